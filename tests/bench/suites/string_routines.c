/* Exits with 0 if libc's string routines, or whatever stands in for them, agree with plain loops.
 * Its argument moves the strings, up to the end of a page. */
#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096,
    LONGEST = 100,
};

static _Alignas(PAGE) char pages[3 * PAGE];

static void require(int holds) {
    if (!holds) {
        abort();
    }
}

static void spell(char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)(0xF0 + i % 7);
    }
    text[length] = '\0';
}

static void check_searches(const char *text, size_t length) {
    require(strlen(text) == length && strnlen(text, 5) == (length < 5 ? length : 5));
    const char *first = length > 3 ? text + 3 : NULL;
    const char *last = length > 3 ? text + 3 + (length - 4) / 7 * 7 : NULL;
    require(strchr(text, 0xF3) == first && memchr(text, 0xF3, length) == first);
    require(strrchr(text, 0xF3) == last && memrchr(text, 0xF3, length) == last);
    require(strchrnul(text, 'x') == text + length && strchr(text, 0) == text + length);
    require(strrchr(text, 0) == text + length);
}

/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy): it is one of those under test */
static void check_copies(char *copy, const char *text, size_t length) {
    require(memset(copy, 'x', length + 2) == copy && copy[length + 1] == 'x');
    require(stpcpy(copy, text) == copy + length && copy[length + 1] == 'x');
    require(strcmp(copy, text) == 0 && memcmp(strcpy(copy, text), text, length + 1) == 0);
    memmove(copy + 3, copy, length + 1);
    require(strcmp(copy + 3, text) == 0);
    memmove(copy, copy + 3, length + 1);
    require(strcmp(copy, text) == 0 && mempcpy(copy, text, length) == copy + length);
    if (length > 0) {
        copy[length - 1] = 'a';
        require(strcmp(copy, text) < 0 && memcmp(text, copy, length) > 0);
        require(strncmp(copy, text, length - 1) == 0 && strncmp(copy, text, length + 9) < 0);
    }
}
/* NOLINTEND(clang-analyzer-security.insecureAPI.strcpy) */

int main(int argc, char **argv) {
    char *text = pages + strtol(argv[argc - 1], NULL, 10);
    for (size_t length = 0; length < LONGEST; length++) {
        spell(text, length);
        check_searches(text, length);
        check_copies(text + PAGE, text, length);
    }
    return 0;
}
