/* A subject is whatever is being tested, as the engine sees it: a few facts, and methods over a
 * data pointer, so that one can be put together at run time. Any method may be NULL. A subject with
 * none is plain text, for outside programs.
 *
 * The one rule: methods run the user's code, so only a child may call them, and only through the
 * functions below, which mark the status page. A supervisor goes through faults/remote.h. */
#pragma once

#include "runtime/read/input.h"
#include "runtime/status.h"

/* A culprit is what a failure can be put on: a solver, by its position, or the parser. The
 * references come first, and the very first is the trusted one. */
enum {
    MAX_SOLVERS = 60,
    CULPRIT_PARSER = MAX_SOLVERS,
    CULPRITS,
    NO_CULPRIT = -1,
};

enum {
    MAX_CHECKS = 8
};

typedef uint64_t culprit_set;

static inline culprit_set culprit_bit(int culprit) {
    return (culprit_set)1 << culprit;
}

/* The parser's name where a solver's is expected. */
#define PARSER_NAME "parse"

typedef uint64_t byte_hasher(const void *bytes, size_t length, uint64_t seed);

/* A call that is ready to be timed. */
typedef struct timed_call {
    void (*run)(void *data, uint64_t calls); /* NULL if the solver has no code of its own for it */
    void *data;
    uint64_t bytes;             /* that one call works on */
    void (*resume)(void *data); /* optional: to be called first, if another may have run since */
} timed_call;

typedef struct subject subject;
typedef struct examiner examiner;
typedef struct examined_case examined_case;

struct subject {
    const char *name;
    const char *summary;         /* optional */
    const spar_problem *problem; /* that it stands for; NULL for a kernel test or a format */
    int version;
    spar_sizes sizes; /* with the defaults filled in */
    const spar_family *families;
    size_t family_count;
    const char *const *samples;           /* inputs as text, ended by NULL; optional */
    const spar_limit_group *limit_groups; /* optional */
    const spar_check *checks;             /* optional */
    const spar_solver *references, *solvers;
    int reference_count, solver_count; /* the second includes the first */
    culprit_set runnable;              /* the solvers that this CPU can run */
    uint64_t enumeration_length;       /* see remote_count_enumeration */
    string_list combinations;          /* of a kernel test's parameters, each like "filter:1/w:8" */
    bool needs_processes;   /* its code may have global state, which threads would share */
    bool prefers_low_bytes; /* of equally long texts, that with the lower sum of bytes is smaller */
    bool has_one_fault_each; /* a solver's wrong answer and its crash may be one fault, seen two
                                ways */

    const void *data;
    /* Making and reading inputs. They behave as the fields of spar_problem do. */
    const void *(*generate)(const void *data, const spar_family *, int size, spar_context *);
    const void *(*enumerate)(const void *data, uint64_t index, spar_context *);
    uint64_t (*count_enumeration)(const void *data);
    const void *(*read)(const void *data, const char *bytes, size_t length, read_mode,
                        spar_context *, parse_error *);
    void (*print)(const void *data, const void *input, spar_text *);
    uint64_t (*measure)(const void *data, const void *input);
    const void *(*shrink)(const void *data, const void *input, uint64_t move, spar_context *);
    void (*explain)(const void *data, const void *input, spar_text *, spar_context *);

    /* A kernel test's sizes and combinations; see runtime/kernel/outline.h. */
    void (*outline)(const void *data, spar_text *packet);
    /* Optional: it stands in for the printed input in digests, and saves printing every case. */
    uint64_t (*fingerprint)(const void *input, byte_hasher *hash);
    /* Optional: then benchmarks time this, and not solvers on parsed texts. */
    timed_call (*start_timing)(const void *data, const void *input, int solver);

    /* Judging the subject's own solvers; see runtime/subject/examiner.h. Without the first, the
     * parser is not under test. */
    const void *(*examine_bytes)(examiner *, const char *bytes, size_t length);
    void (*settle)(examiner *, examined_case *);
    void (*examine)(examiner *);

    /* Judging an outside program's output. */
    const char *(*answer)(const subject *, const void *input, spar_context *);
    bool (*accepts)(const void *data, const void *input, const char *expected, const char *actual);
};

static inline const spar_solver *subject_solver(const subject *tested, int position) {
    return position < tested->reference_count
               ? &tested->references[position]
               : &tested->solvers[position - tested->reference_count];
}

/* False for one that is only a parser. */
static inline bool subject_is_solvable(const subject *tested) {
    return tested->reference_count > 0;
}

/* False at the end of a list of groups, and for no list. */
static inline bool is_limit_group(const spar_limit_group *group) {
    return group && (group->cases != 0 || group->nearly_valid != 0);
}

const char *culprit_name(const subject *tested, int culprit);
/* NO_CULPRIT if there is none of that name. */
int culprit_find(const subject *tested, const char *name);

/* For a callback that was running when a child died: its culprit, or NO_CULPRIT if it is trusted;
 * its name in a finding, such as "fast" or "generator"; and its role in a sentence, such as
 * "reference" or "print callback". */
int callback_culprit(callback running, int solver);
const char *callback_name(const subject *tested, callback running, int solver);
const char *callback_role(callback running, int solver);

const void *subject_enumerate(const subject *tested, uint64_t index, spar_context *context);
/* `refusal` may be NULL. */
const void *subject_read(const subject *tested, const spar_text *text, read_mode mode,
                         spar_context *context, parse_error *refusal);
/* Replaces `text`. */
void subject_print(const subject *tested, const void *input, spar_text *text);
/* The subject's own measure of the input. Only if it has none is `text` needed, for its length. */
uint64_t subject_measure(const subject *tested, const void *input, const spar_text *text);
const void *subject_shrink(const subject *tested, const void *input, uint64_t move,
                           spar_context *context);
