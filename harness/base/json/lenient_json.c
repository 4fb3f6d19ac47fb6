#include "base/json/lenient_json.h"

#include "base/files.h"

#include <iconv.h>
#include <string.h>
#include <strings.h>

static bool add_from_utf16(spar_text *text, const char *bytes, size_t length) {
    if (length < 2 || (memcmp(bytes, "\xFF\xFE", 2) != 0 && memcmp(bytes, "\xFE\xFF", 2) != 0)) {
        return false;
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return false;
    }
    size_t room = 2 * length;
    char *from = (char *)bytes;
    char *to = text_extend(text, room);
    /* What cannot be converted ends the text there, which the parser then points out. */
    iconv(converter, &from, &length, &to, &room);
    iconv_close(converter);
    text_truncate(text, text->length - room);
    return true;
}

static void add_from_utf8(spar_text *text, const char *bytes, size_t length) {
    size_t copied = length >= 3 && memcmp(bytes, "\uFEFF", 3) == 0 ? 3 : 0;
    for (size_t at = copied; at < length;) {
        uint32_t character = 0;
        size_t size =
            (uint8_t)bytes[at] < 0x80 ? 1 : utf8_decode(bytes + at, length - at, &character);
        if (size == 0) {
            spar_write(text, bytes + copied, at - copied);
            text_add(text, "\uFFFD");
            copied = at + 1;
        }
        at += size ? size : 1;
    }
    spar_write(text, bytes + copied, length - copied);
}

void text_add_decoded(spar_text *text, const char *bytes, size_t length) {
    if (!add_from_utf16(text, bytes, length)) {
        add_from_utf8(text, bytes, length);
    }
}

/* Old Google Benchmarks wrote the path as it was. Its lone backslashes become slashes. */
static void mend_windows_path(spar_text *text) {
    static const char key[] = "\"executable\": \"";
    char *at = text->length ? strstr(text->data, key) : NULL;
    for (at = at ? at + strlen(key) : NULL; at && *at && *at != '"'; at++) {
        if (*at != '\\') {
            continue;
        }
        bool is_unicode = at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4;
        if (is_unicode || (at[1] && strchr("\\\"/", at[1]))) {
            at++;
        } else {
            *at = '/';
        }
    }
}

static size_t non_finite_length(const char *text) {
    static const char *const spellings[] = {"infinity", "inf", "nan"};
    size_t sign = text[0] == '-';
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strncasecmp(text + sign, spellings[i], strlen(spellings[i])) == 0) {
            return sign + strlen(spellings[i]);
        }
    }
    return 0;
}

/* Each becomes an empty array of the same width, so that errors keep their columns. */
static void blank_non_finite(spar_text *text) {
    bool in_string = false;
    for (size_t at = 0; at < text->length; at++) {
        char *here = &text->data[at];
        if (*here == '"') {
            in_string = !in_string;
        } else if (in_string) {
            at += *here == '\\';
        } else if (*here > ' ') {
            size_t width = non_finite_length(here);
            if (width > 0) {
                memset(here, ' ', width);
                here[0] = '[';
                here[1] = ']';
            }
        }
    }
}

/* What a value or a line costs in memory, in bytes, is known from the marks around it. Real results
 * take three to seven times their size. */
bool check_density(const char *bytes, size_t length, const char *source, failure *error) {
    static const uint16_t costs[UINT8_MAX + 1] = {
        ['{'] = 250, ['['] = 100, ['"'] = 20, [','] = 40, ['\n'] = 40, ['\r'] = 40};
    const uint64_t allowance = 64 << 20;
    const uint64_t most_per_byte = 12;
    uint64_t cost = 0;
    for (size_t at = 0; at < length; at++) {
        cost += costs[(uint8_t)bytes[at]];
    }
    return cost <= allowance + most_per_byte * length ||
           FAIL(error, STATUS_USAGE,
                "%s: it holds too many tiny values or lines to be results; reading it would take "
                "more "
                "than %d times its size in memory",
                source, (int)most_per_byte);
}

static json_t *parse(const char *bytes, size_t length, size_t flags, const char *source,
                     failure *error) {
    spar_text text = {0};
    text_add_decoded(&text, bytes, length);
    mend_windows_path(&text);
    blank_non_finite(&text);
    json_error_t cause;
    json_t *document = json_loadb(text_string(&text), text.length, flags | JSON_ALLOW_NUL, &cause);
    if (!document) {
        failure_set(error, STATUS_USAGE, "%s:%d:%d: not JSON: %s", source, cause.line, cause.column,
                    text.length ? cause.text : "it is empty");
    }
    text_free(&text);
    return document;
}

json_t *lenient_json_parse(const char *bytes, size_t length, const char *source, failure *error) {
    return parse(bytes, length, JSON_DECODE_INT_AS_REAL, source, error);
}

json_t *lenient_json_read(const char *path, failure *error) {
    spar_text text = {0};
    bool is_read = file_read_up_to(path, LARGEST_RESULT_FILE, &text, error) &&
                   check_density(text_string(&text), text.length, path, error);
    json_t *document = is_read ? parse(text_string(&text), text.length, 0, path, error) : NULL;
    text_free(&text);
    return document;
}
