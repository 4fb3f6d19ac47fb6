#include "findings/finding.h"

#include "base/files.h"
#include "base/hash.h"
#include "read/input.h"

#include <string.h>

enum {
    LARGEST_DRAWN_INPUT = 2000
};

static const char *const verdict_names[] = {"ok",      "wrong-answer", "crash",
                                            "timeout", "memory-limit", "output-limit"};

const char *verdict_name(verdict kind) {
    return verdict_names[kind];
}

bool verdict_parse(const char *name, verdict *kind) {
    for (size_t i = 0; i < COUNT_OF(verdict_names); i++) {
        if (strcmp(name, verdict_names[i]) == 0) {
            *kind = (verdict)i;
            return true;
        }
    }
    return false;
}

void finding_free(finding *found) {
    char *strings[] = {found->solver,  found->expected, found->actual, found->detail,
                       found->drawing, found->file,     found->replay};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        free(strings[i]);
    }
    text_free(&found->input);
    *found = (finding){0};
}

char *findings_folder(const char *out, const char *problem) {
    return heap_format("%s/findings/%s", out, problem);
}

bool finding_save(finding *found, const char *folder, const char *suffix, failure *error) {
    const char *bytes = text_string(&found->input);
    label name = format_hash(hash_bytes(bytes, found->input.length, 0));
    char *path = heap_format("%s/%s%s", folder, name.text, suffix);
    if (!file_replace(path, bytes, found->input.length, error)) {
        free(path);
        return false;
    }
    free(found->file);
    found->file = path;
    return true;
}

void finding_draw(finding *found, const spar_problem *problem) {
    if (!problem->explain || found->input.length > LARGEST_DRAWN_INPUT) {
        return;
    }
    spar_context context = {0};
    parse_error ignored;
    const void *input = input_parse(problem, text_string(&found->input), found->input.length,
                                    READ_TOLERANT, &context, &ignored);
    if (input) {
        spar_text drawing = {0};
        problem->explain(input, &drawing, &context);
        free(found->drawing);
        found->drawing = drawing.length ? text_release(&drawing) : NULL;
        text_free(&drawing);
    }
    context_free(&context);
}
