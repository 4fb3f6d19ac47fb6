/* Fills in the man page, the manual's page of commands and the shell completion from the command
 * table, so that none of them drifts. */
#include "base/files.h"
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

static const char MARKER[] = "@COMMANDS@\n";

/* The rest of a line of roff. The leading \& keeps a dot from being read as a request. */
static void add_roff(spar_text *page, const char *words) {
    text_add(page, "\\&");
    for (; *words; words++) {
        const char *escape = *words == '-'    ? "\\-"
                             : *words == '\\' ? "\\e"
                             : *words == '\'' ? "\\(aq"
                                              : NULL;
        spar_write(page, escape ? escape : words, escape ? strlen(escape) : 1);
    }
    text_add(page, "\n");
}

static void describe_for_man(spar_text *page) {
    for (const command *const *each = commands; *each; each++) {
        spar_printf(page, ".SS spar %s ", (*each)->name);
        add_roff(page, (*each)->operands);
        add_roff(page, (*each)->summary);
        for (const option *flag = (*each)->options; flag && flag->name; flag++) {
            char *form =
                heap_format("--%s %s", flag->name, flag->placeholder ? flag->placeholder : "");
            text_add(page, ".TP\n.B ");
            add_roff(page, form);
            add_roff(page, flag->help);
            free(form);
        }
        text_add(page, ".PP\nExample: spar ");
        add_roff(page, (*each)->example);
    }
}

/* Within a table, a bar has to be escaped even in a span of code. */
static void add_markdown(spar_text *page, const char *words, const char *special) {
    for (; *words; words++) {
        spar_printf(page, "%s%c", strchr(special, *words) ? "\\" : "", *words);
    }
}

static void describe_for_markdown(spar_text *page) {
    for (const command *const *each = commands; *each; each++) {
        spar_printf(page, "\n## %s\n\n`spar %s%s%s`: %s.\n\n    spar %s\n", (*each)->name,
                    (*each)->name, (*each)->operands[0] ? " " : "", (*each)->operands,
                    (*each)->summary, (*each)->example);
        for (const option *flag = (*each)->options; flag && flag->name; flag++) {
            text_add(page, flag == (*each)->options ? "\n| option | meaning |\n|---|---|\n" : "");
            spar_printf(page, "| `--%s%s", flag->name, flag->placeholder ? " " : "");
            add_markdown(page, flag->placeholder ? flag->placeholder : "", "|");
            text_add(page, "` | ");
            add_markdown(page, flag->help, "|*<[");
            text_add(page, " |\n");
        }
    }
}

static void add_options(spar_text *script, const command *chosen, bool only_with_value) {
    for (const option *flag = chosen->options; flag && flag->name; flag++) {
        if (!only_with_value || flag->kind != OPTION_FLAG) {
            spar_printf(script, " --%s", flag->name);
        }
    }
}

static void describe_for_bash(spar_text *script) {
    text_add(script, "    1:* | 2:help) commands='help");
    for (const command *const *each = commands; *each; each++) {
        spar_printf(script, " %s", (*each)->name);
    }
    text_add(script, "' ;;\n");
    for (const command *const *each = commands; *each; each++) {
        spar_printf(script, "    *:%s)\n        options='", (*each)->name);
        add_options(script, *each, false);
        text_add(script, "'\n        with_value='");
        add_options(script, *each, true);
        text_add(script, "'\n        operands=");
        text_add_shell_word(script, (*each)->operands);
        text_add(script, " ;;\n");
    }
}

static bool fill_in(const char *from, void (*describe)(spar_text *), const char *to,
                    failure *error) {
    spar_text form = {0};
    spar_text filled = {0};
    bool ok = file_read(from, &form, error);
    const char *start = text_string(&form);
    const char *marker = strstr(start, MARKER);
    ok = ok && (marker || FAIL(error, STATUS_USAGE, "%s has no place for the commands", from));
    if (ok) {
        spar_write(&filled, start, (size_t)(marker - start));
        describe(&filled);
        text_add(&filled, marker + strlen(MARKER));
        ok = file_replace(to, text_string(&filled), filled.length, error);
    }
    text_free(&form);
    text_free(&filled);
    return ok;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*describe)(spar_text *);
    } forms[] = {{"man", describe_for_man},
                 {"markdown", describe_for_markdown},
                 {"bash", describe_for_bash}};
    failure error = {.status = STATUS_USAGE,
                     .message = "usage: spar_describe man|markdown|bash TEMPLATE OUTPUT"};
    for (size_t i = 0; argc == 4 && i < COUNT_OF(forms); i++) {
        if (strcmp(argv[1], forms[i].name) == 0 &&
            fill_in(argv[2], forms[i].describe, argv[3], &error)) {
            return STATUS_OK;
        }
    }
    fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
