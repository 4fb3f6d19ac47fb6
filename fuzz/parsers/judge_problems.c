#include "fuzz/parsers/parsers.h"

#include "base/words.h"
#include "build/depfile.h"
#include "build/reports.h"
#include "check/icpc/compare.h"
#include "check/icpc/settings.h"
#include "check/programs/java_source.h"
#include "faults/shrink/token_moves.h"

#include <string.h>

enum {
    LONGEST_EDITED = 512
};

static bool agree(match_rules rules, const spar_text *expected, const spar_text *actual) {
    spar_text why = {0};
    bool agreed = outputs_agree(&rules, expected, actual, &why);
    REQUIRE(agreed || why.length > 0);
    text_free(&why);
    return agreed;
}

/* An answer and a program's output, with a bar between them. */
static void check_outputs(const char *text, size_t length) {
    const char *bar = memchr(text, '|', length);
    size_t split = bar ? (size_t)(bar - text) : length;
    spar_text answer = {0};
    spar_text output = {0};
    spar_write(&answer, text, split);
    spar_write(&output, text + split + (bar != NULL), length - split - (bar != NULL));

    match_rules exact = {.case_sensitive = true, .space_sensitive = true};
    match_rules tokens = {0};
    match_rules close = {.has_tolerance = true, .absolute = 1e-6, .relative = 1e-6};
    REQUIRE(agree(exact, &answer, &answer) && agree(close, &answer, &answer));
    REQUIRE(agree(exact, &answer, &output) == text_equal(&answer, &output));
    REQUIRE(agree(tokens, &answer, &output) == agree(tokens, &output, &answer));
    REQUIRE(agree(close, &answer, &output) || !agree(tokens, &answer, &output));
    output_tidy(&answer, &output);
    REQUIRE(output.length <= answer.length + 1);
    text_free(&answer);
    text_free(&output);
}
PARSER_PROBLEM(outputs, "Yes 1.0000001\n|yes  1e0\r\n", "-0.5 nan\n|-.5 NaN 7");

static void check_commands(const char *text, size_t length) {
    string_list words = {0};
    split_command(text, length, &words);
    string_list_free(&words);

    /* What spar quotes for a shell can be shown, and a printable word reads back as itself. */
    spar_text quoted = {0};
    text_add(&quoted, "program ");
    text_add_shell_word(&quoted, text);
    spar_text shown = {0};
    text_add_printable(&shown, quoted.data, quoted.length);
    REQUIRE(text_equal(&shown, &quoted));
    text_truncate(&shown, 0);
    text_add_printable(&shown, text, strlen(text));
    if (strcmp(text_string(&shown), text) == 0) {
        REQUIRE(split_command(quoted.data, quoted.length, &words) == COMMAND_PLAIN);
        REQUIRE(words.count == 2 && strcmp(words.items[1], text) == 0);
    }
    text_free(&shown);
    text_free(&quoted);
    string_list_free(&words);

    split_on_space(text, &words);
    match_rules rules = {0};
    failure error;
    REQUIRE(!match_rules_parse(&rules, &words, &error) ||
            (rules.absolute >= 0 && rules.relative >= 0));
    string_list_free(&words);
}
PARSER_PROBLEM(commands, "python3 'a b.py' \"c\\\"\" | cat", "case_sensitive float_tolerance 1e-6");

static void check_sources(const char *text, size_t length) {
    java_names names = java_names_scan(text, length);
    /* It becomes the name of a file. */
    REQUIRE(!names.public_type || (names.public_type[0] && !strchr(names.public_type, '/')));
    java_names_free(&names);

    string_list paths = {0};
    depfile_parse(text, length, &paths);
    has_include_read(text, &paths);
    linker_trace_read(text, &paths);
    REQUIRE(!has_assembler_include(text) || strchr(text, '.'));
    driver_report report = {0};
    driver_report_read(&report, text);
    driver_report_free(&report);
    string_list_free(&paths);
}
PARSER_PROBLEM(
    sources,
    "package a.b; /* c */ public class D { char e = '\\''; String f = \"\"\"\n\"\"\"; // g\n"
    "static class H { public static void main(String[] i) {} } }",
    "a.o: a.c b\\ c.h \\\n d$$.h\nb.h:\n");

static void check_settings(const char *text, size_t length) {
    settings known = {0};
    failure error = {0};
    if (settings_parse(&known, "input", text, length, &error)) {
        string_list words = {0};
        for (size_t i = 0; i < known.count; i++) {
            settings_add_words(&known, known.items[i].key, &words);
        }
        string_list_free(&words);
    } else {
        REQUIRE(starts_with(error.message, "input"));
    }
    settings_free(&known);
}
PARSER_PROBLEM(settings, "name: &a b\nlimits:\n  memory: 256\nflags: [c, 'd', *a]\n");

/* Every edit that the token shrinker would propose at one place. */
static void write_edits(const token_sheet *sheet, const token_pass *pass, size_t choice) {
    size_t places = pass->by_line ? sheet->line_count : sheet->token_count;
    edit_list edits = {0};
    if (places > 0) {
        pass->propose(sheet, choice % places, pass->has_scale ? 1 + choice / places % 4 : 1,
                      &edits);
    }
    for (size_t i = 0; i < edits.count; i++) {
        spar_text edited = {0};
        sheet_write(sheet, &edits.items[i], &edited);
        text_free(&edited);
    }
    free(edits.items);
}

static void check_tokens(const char *text, size_t length) {
    token_sheet sheet = sheet_read(text, length);
    spar_text written = {0};
    sheet_write(&sheet, &(sheet_edit){0}, &written);
    token_sheet again = sheet_read(text_string(&written), written.length);
    REQUIRE(again.token_count == sheet.token_count && again.line_count == sheet.line_count);
    for (const token_pass *pass = token_passes; pass->propose && length <= LONGEST_EDITED; pass++) {
        write_edits(&sheet, pass, length);
    }
    sheet_free(&again);
    text_free(&written);
    sheet_free(&sheet);
}
PARSER_PROBLEM(tokens, "3 2\n1 2 -5\n2 3 7\n", "2 3\n.#.\n##.\n");
