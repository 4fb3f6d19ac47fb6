#include "output/finding_text.h"

#include "base/units.h"
#include "output/style.h"

#include <string.h>

enum {
    MOST_LINES = 48,
    MOST_COLUMNS = 160,
};

static void add_indented(spar_text *text, const char *bytes, size_t length) {
    size_t at = 0;
    for (int line = 0; line < MOST_LINES && at < length; line++) {
        const char *end = memchr(bytes + at, '\n', length - at);
        size_t width = end ? (size_t)(end - bytes) - at : length - at;
        text_add(text, width ? "    " : "");
        text_add_printable(text, bytes + at, width < MOST_COLUMNS ? width : MOST_COLUMNS);
        text_add(text, width > MOST_COLUMNS ? "...\n" : "\n");
        at += width + 1;
    }
    if (at < length) {
        spar_printf(text, "    ... (%s in all)\n", format_size(length).text);
    }
}

static void add_field(spar_text *text, const char *name, const char *value, bool shorten) {
    if (!value) {
        return;
    }
    size_t length = strlen(value);
    if (shorten && (strchr(value, '\n') || length > MOST_COLUMNS)) {
        spar_printf(text, "  %s\n", name);
        add_indented(text, value, length);
        return;
    }
    spar_printf(text, "  %-9s ", name);
    text_add_styled(text, STYLE_PLAIN, length ? value : "(nothing)");
    text_add(text, "\n");
}

void finding_describe(const finding *found, const char *problem, bool colour, spar_text *text) {
    static const char *const how_small[] = {
        [SHRINK_UNFINISHED] = "may not be minimal",
        [SHRINK_MINIMAL] = "minimal",
        [SHRINK_SMALLEST] = "no smaller input fails",
    };
    text_add_styled(text, colour ? STYLE_BAD : STYLE_PLAIN, verdict_name(found->verdict));
    char *culprit = heap_format(": %s on %s", found->solver ? found->solver : "?", problem);
    text_add_styled(text, STYLE_PLAIN, culprit);
    free(culprit);
    spar_printf(text, "\n  input (%s)\n", how_small[found->shrunk]);
    add_indented(text, text_string(&found->input.text), found->input.text.length);
    add_field(text, "expected", found->expected, true);
    add_field(text, "actual", found->actual, true);
    add_field(text, "why", found->drawing, true);
    add_field(text, "detail", found->detail, true);
    add_field(text, "saved", found->file, false);
    add_field(text, "replay", found->replay, false);
}

void finding_print(const finding *found, const char *problem) {
    spar_text text = {0};
    finding_describe(found, problem, wants_colour(stdout), &text);
    puts(text_string(&text));
    text_free(&text);
}
