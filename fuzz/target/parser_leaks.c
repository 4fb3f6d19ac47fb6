#include "fuzz/target/parser_leaks.h"

#include "fuzz/target/heap_watch.h"
#include "fuzz/target/watch.h"
#include "runtime/problem/check_parser.h"
#include "runtime/subject/examiner.h"

/* A problem has no way to free an input, so what an input points to is no leak. Every input that is
 * parsed here is therefore kept, with its arena, for as long as this replay lasts. */
static struct {
    const spar_problem *problem;
    spar_context context;
    const void **inputs;
    size_t count;
} kept;

/* The reader may yet refuse what `parse` returns, for what comes after it in the file. */
static const void *parse_and_keep(spar_reader *reader, spar_context *context) {
    leaks_open();
    const void *input = kept.problem->parse(reader, context);
    leaks_close();
    if (input) {
        kept.inputs[kept.count++] = input;
    }
    return input;
}

static void check_leaks(const spar_problem *problem, const char *bytes, size_t length) {
    kept.problem = problem;
    kept.inputs = heap_resize(kept.inputs, kept.count + 1, sizeof *kept.inputs);
    size_t count = kept.count;
    arena_mark mark = kept.context.memory.top;
    spar_problem keeping = {.name = problem->name, .parse = parse_and_keep};
    status_enter(CALLBACK_PARSE);
    watch_begin();
    input_parse(&keeping, bytes, length, READ_TOLERANT, &kept.context, &(parse_error){0});
    if (kept.count == count) {
        arena_rewind(&kept.context.memory, mark);
    }
    watch_die_if_faulty(watch_end());
}

static const void *examine_bytes(examiner *judge, const char *bytes, size_t length) {
    const void *input = check_parser(judge, bytes, length);
    if (examiner_tests(judge, CULPRIT_PARSER)) {
        check_leaks(judge->tested->data, bytes, length);
    }
    return input;
}

void add_leak_check(subject *tested) {
    if (tested->examine_bytes == check_parser) {
        tested->examine_bytes = examine_bytes;
    }
}
