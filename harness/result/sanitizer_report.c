#include "result/sanitizer_report.h"

#include "runtime/status.h"

#include <string.h>

#define LEAK_HEADING "LeakSanitizer: detected memory leaks"

enum {
    LINES_BEFORE = 3 /* enough for an assertion's message, and for an uncaught exception's */
};

bool sanitizer_reported(const char *output) {
    return strstr(output, "Sanitizer:") || strstr(output, ": runtime error: ");
}

bool sanitizer_is_leak(const char *report) {
    return starts_with(report, "Direct leak of ") || starts_with(report, "Indirect leak of ");
}

static bool add_leaks_of_kind(const char *section, const char *heading, string_list *reports) {
    size_t before = reports->count;
    for (const char *leak = section; (leak = strstr(leak, heading));) {
        const char *end = strstr(++leak, "\n\n");
        string_list_take(
            reports, heap_format("%.*s\n", (int)(end ? end - leak : strchr(leak, 0) - leak), leak));
    }
    return reports->count > before;
}

/* What only a lost block points to is no fault of its own, unless they all point to each other. */
static void add_leaks(const char *section, string_list *reports) {
    if (!add_leaks_of_kind(section, "\nDirect leak of ", reports)) {
        add_leaks_of_kind(section, "\nIndirect leak of ", reports);
    }
}

static void add_report(const char *section, string_list *reports) {
    const char *undefined = strstr(section, ": runtime error: ");
    const char *start = undefined ? undefined : strstr(section, "Sanitizer:");
    for (int lines = 0; start > section && (start[-1] != '\n' || lines++ < LINES_BEFORE);) {
        start--;
    }
    string_list_add(reports, start);
}

void sanitizer_split(const char *output, string_list *reports) {
    for (const char *rest = output; *rest;) {
        const char *summary = strstr(rest, "\nSUMMARY: ");
        const char *end = summary ? strchrnul(summary + 1, '\n') : strchr(rest, '\0');
        end += *end == '\n';
        char *section = heap_format("%.*s", (int)(end - rest), rest);
        if (strstr(section, LEAK_HEADING)) {
            add_leaks(section, reports);
        } else if (sanitizer_reported(section)) {
            add_report(section, reports);
        }
        free(section);
        rest = end;
    }
}

char *sanitizer_error_name(const char *report) {
    static const char *const aborts[][2] = {{"Assertion `", "failed assertion"},
                                            {"terminate called", "uncaught exception"},
                                            {"it called exit(", "exit"},
                                            {"", "abort"}};
    const char *summary = strstr(report, "SUMMARY: ");
    const char *name = summary ? strstr(summary, "Sanitizer: ") : NULL;
    if (!name || sanitizer_is_leak(report)) {
        return sanitizer_is_leak(report) ? heap_copy("memory taken") : NULL;
    }
    name = strchr(name, ' ') + 1;
    for (size_t i = 0; starts_with(name, "ABRT") && i < COUNT_OF(aborts); i++) {
        if (strstr(report, aborts[i][0])) {
            return heap_copy(aborts[i][1]);
        }
    }
    return heap_format("%.*s", (int)strcspn(name, " \n"), name);
}

static bool has_in_line(const char *line, const char *words) {
    return memmem(line, strcspn(line, "\n"), words, strlen(words)) != NULL;
}

static bool is_runtime_frame(const char *line) {
    return starts_with(line, FRAME_START) && has_in_line(line, runtime_folder());
}

/* Whether the stack passes here from the user's code to the engine that called it. The user's code
 * also calls into the runtime, but only through its public functions. `rest` is what follows. */
static bool is_engine_frame(const char *frame, const char *rest) {
    const char *outermost = frame;
    while (rest && is_runtime_frame(rest)) {
        outermost = rest;
        rest = strchr(rest, '\n');
        rest = rest ? rest + 1 : NULL;
    }
    return has_in_line(frame, " in " RUNTIME_PREFIX "call") ||
           (is_runtime_frame(frame) && !has_in_line(outermost, " in spar_"));
}

static bool is_chatter(const char *line) {
    return starts_with(line, "=====") || starts_with(line, "AddressSanitizer:DEADLYSIGNAL") ||
           starts_with(line, "AddressSanitizer can not provide");
}

char *sanitizer_tidy(const char *report) {
    spar_text tidy = {0};
    char *lines = heap_copy(report);
    bool in_engine = false;
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n")) && !starts_with(line, "Shadow bytes");) {
        in_engine = starts_with(line, FRAME_START) && !starts_with(line, FRAME_START "0 ") &&
                    (in_engine || is_engine_frame(line, rest));
        if (!in_engine && !is_chatter(line) && (rest || line[0])) {
            const char *build_id = strstr(line, " (BuildId: ");
            spar_write(&tidy, line, build_id ? (size_t)(build_id - line) : strlen(line));
            text_add(&tidy, "\n");
        }
    }
    if (strstr(report, "Sanitizer: use-after-poison")) {
        text_add(&tidy, "That is an overflow: spar poisons what lies around each block from "
                        "spar_alloc, and around the input.\n");
    }
    free(lines);
    return text_release(&tidy);
}
