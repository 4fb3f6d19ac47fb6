#include "base/output/style.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_WARNING = 4096 /* as long as an error may be */
};

bool is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

bool wants_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && refusal[0]);
}

void text_add_styled(spar_text *text, style look, const char *string) {
    static const char *const codes[] = {[STYLE_GOOD] = "32",
                                        [STYLE_BAD] = "1;31",
                                        [STYLE_WARNING] = "33",
                                        [STYLE_STRONG] = "1",
                                        [STYLE_FAINT] = "2"};
    if (look != STYLE_PLAIN) {
        spar_printf(text, "\033[%sm", codes[look]);
    }
    text_add_printable(text, string, strlen(string));
    text_add(text, look != STYLE_PLAIN ? "\033[0m" : "");
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("spar: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void print_printable_warning(const char *format, ...) {
    char message[LONGEST_WARNING];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    spar_text line = {0};
    text_add_printable(&line, message, strlen(message));
    print_warning("%s", text_string(&line));
    text_free(&line);
}

void print_failure(const failure *error) {
    spar_text line = {0};
    text_add_printable(&line, error->message, strlen(error->message));
    fprintf(stderr, "%s%s\n", error->starts_with_place ? "" : "spar: ", text_string(&line));
    text_free(&line);
}
