#include "runtime/subject/subject.h"

#include <string.h>

static const struct {
    const char *name, *role;
} callbacks[] = {
    [CALLBACK_NONE] = {"spar", "harness"},
    [CALLBACK_START] = {"spar", "harness"},
    [CALLBACK_SOLVE] = {"solver", "solver"},
    [CALLBACK_PARSE] = {PARSER_NAME, "parser"},
    [CALLBACK_GENERATE] = {"generator", "generator"},
    [CALLBACK_ENUMERATE] = {"enumerate", "enumeration"},
    [CALLBACK_PRINT] = {"print", "print callback"},
    [CALLBACK_MEASURE] = {"measure", "measure callback"},
    [CALLBACK_SHRINK] = {"shrink", "shrink callback"},
    [CALLBACK_ACCEPTS] = {"accepts", "accepts callback"},
    [CALLBACK_RELATION] = {"relation", "relation"},
    [CALLBACK_TEST] = {"test", "test"},
    [CALLBACK_EXPLAIN] = {"explain", "explain callback"},
    [CALLBACK_CHECK] = {"check", "check"},
};

/* A dead child's page may hold anything. */
static callback sound(callback running) {
    return (size_t)running < COUNT_OF(callbacks) ? running : CALLBACK_NONE;
}

const char *culprit_name(const subject *tested, int culprit) {
    return culprit == CULPRIT_PARSER ? PARSER_NAME : subject_solver(tested, culprit)->name;
}

int culprit_find(const subject *tested, const char *name) {
    for (int position = 0; position < tested->solver_count; position++) {
        if (strcmp(subject_solver(tested, position)->name, name) == 0) {
            return position;
        }
    }
    return strcmp(name, PARSER_NAME) == 0 ? CULPRIT_PARSER : NO_CULPRIT;
}

int callback_culprit(callback running, int solver) {
    if (running == CALLBACK_PARSE) {
        return CULPRIT_PARSER;
    }
    return running == CALLBACK_SOLVE && solver > 0 && solver < MAX_SOLVERS ? solver : NO_CULPRIT;
}

const char *callback_name(const subject *tested, callback running, int solver) {
    bool is_solver = running == CALLBACK_SOLVE && solver >= 0 && solver < tested->solver_count;
    return is_solver ? subject_solver(tested, solver)->name : callbacks[sound(running)].name;
}

const char *callback_role(callback running, int solver) {
    return running == CALLBACK_SOLVE && solver == 0 ? "reference" : callbacks[sound(running)].role;
}

const void *subject_enumerate(const subject *tested, uint64_t index, spar_context *context) {
    status_enter(CALLBACK_ENUMERATE);
    return tested->enumerate(tested->data, index, context);
}

const void *subject_read(const subject *tested, const spar_text *text, read_mode mode,
                         spar_context *context, parse_error *refusal) {
    parse_error unwanted;
    status_enter(CALLBACK_PARSE);
    return tested->read(tested->data, text_string(text), text->length, mode, context,
                        refusal ? refusal : &unwanted);
}

void subject_print(const subject *tested, const void *input, spar_text *text) {
    text_truncate(text, 0);
    status_enter(CALLBACK_PRINT);
    tested->print(tested->data, input, text);
}

uint64_t subject_measure(const subject *tested, const void *input, const spar_text *text) {
    if (!tested->measure) {
        return text->length;
    }
    status_enter(CALLBACK_MEASURE);
    return tested->measure(tested->data, input);
}

const void *subject_shrink(const subject *tested, const void *input, uint64_t move,
                           spar_context *context) {
    status_enter(CALLBACK_SHRINK);
    return tested->shrink(tested->data, input, move, context);
}
