#include "findings/sanitizer_report.h"

#include "base/heap.h"

#include <string.h>

/* "#1 0x4d2 in parse /src/mine.c:12:5". The C library's frames have relative paths, or none. */
static bool add_source_line(const char *frame, spar_text *site) {
    const char *function = strstr(frame, " in ");
    const char *path = function ? strstr(function, " /") : NULL;
    if (!path || starts_with(function, " in __") || starts_with(path, " /usr/")) {
        return false;
    }
    size_t length = strcspn(path, ":");
    length += path[length] ? 1 + strspn(path + length + 1, "0123456789") : 0;
    text_truncate(site, 0);
    spar_write(site, path + 1, length - 1);
    return true;
}

/* "#1 0x4d2  (/build/mine-fuzz+0x4d2)" */
static bool add_address(const char *frame, spar_text *site) {
    const char *address = strstr(frame, "-fuzz+0x");
    if (address) {
        address += strlen("-fuzz");
        spar_write(site, address, strcspn(address, ")"));
    }
    return address != NULL;
}

void sanitizer_crash_site(const char *report, spar_text *site) {
    /* The stack runs out in whichever function of the recursion happens to be next. */
    if (strstr(report, "Sanitizer: stack-overflow")) {
        return;
    }
    char *trace = heap_copy(report);
    char *rest = strstr(trace, "    #0 ");
    int addresses = 0;
    for (const char *frame; (frame = strsep(&rest, "\n")) && starts_with(frame, "    #");) {
        if (add_source_line(frame, site)) {
            break;
        }
        addresses += addresses < 2 && add_address(frame, site);
    }
    free(trace);
}

/* Where a stack passes from the user's code to spar's. */
static bool is_engine_frame(const char *frame) {
    return strstr(frame, "/harness/problem/") || strstr(frame, "/harness/subject/") ||
           strstr(frame, "/harness/read/input.c") || strstr(frame, " in LLVMFuzzer");
}

char *sanitizer_tidy(const char *report) {
    spar_text tidy = {0};
    char *lines = heap_copy(report);
    bool in_engine = false;
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n")) && !starts_with(line, "Shadow bytes");) {
        in_engine = starts_with(line, "    #") && !starts_with(line, "    #0 ") &&
                    (in_engine || is_engine_frame(line));
        bool chatter = starts_with(line, "Running LLVMFuzzer") ||
                       starts_with(line, "continue...") || starts_with(line, "=====");
        if (!in_engine && !chatter && (rest || line[0])) {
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

bool sanitizer_reported(const char *output) {
    return strstr(output, "Sanitizer:") || strstr(output, ": runtime error: ");
}
