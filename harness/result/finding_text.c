#include "result/finding_text.h"

#include "base/output/style.h"
#include "base/units.h"
#include "result/hex_dump.h"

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

static void add_input(spar_text *text, const spar_text *input, const char *how_small) {
    if (input->length > 0 && !is_binary(input)) {
        spar_printf(text, "\n  input (%s)\n", how_small);
        add_indented(text, input->data, input->length);
        return;
    }
    spar_printf(text, "\n  input (%s), %zu byte%s\n", how_small, input->length,
                input->length == 1 ? "" : "s");
    text_add_hex_dump(text, input, MOST_LINES);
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
    add_input(text, &found->input.text, how_small[found->shrunk]);
    add_field(text, "expected", found->expected, true);
    add_field(text, "actual", found->actual, true);
    add_field(text, "why", found->drawing, true);
    add_field(text, "detail", found->detail, true);
    add_field(text, "ignored", found->ignored, true);
    add_field(text, "saved", found->file, false);
    add_field(text, "replay", found->replay, false);
}

/* It has been read in full before, and must not bury what is new. */
static void add_ignored(spar_text *text, const finding *found, const char *problem) {
    char *cause = finding_cause(found);
    char *heading = heap_format("ignored on %s: %s", problem, cause);
    text_add_styled(text, STYLE_PLAIN, heading);
    text_add(text, "\n");
    add_field(text, "why", found->ignored, true);
    add_field(text, "saved", found->file, false);
    add_field(text, "replay", found->replay, false);
    free(heading);
    free(cause);
}

void finding_print(const finding *found, const char *problem) {
    spar_text text = {0};
    if (found->ignored) {
        add_ignored(&text, found, problem);
    } else {
        finding_describe(found, problem, wants_colour(stdout), &text);
    }
    puts(text_string(&text));
    text_free(&text);
}
