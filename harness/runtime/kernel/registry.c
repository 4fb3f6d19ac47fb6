#include "runtime/kernel/registry.h"

#include "runtime/kernel/kernel_subject.h"
#include "runtime/kernel/outline.h"
#include "runtime/problem/problem.h"
#include "runtime/problem/problem_subject.h"

#define REFERENCE_LEVEL "reference"

enum {
    /* Benchmarks start at one short vector, and go up by a factor that gives a handful of lengths.
     */
    SHORTEST_TIMED = 16,
    TIMED_FACTOR = 4,
    MOST_TIMED = 16, /* that reaches INT_MAX */
};

typedef struct registered_kernel {
    subject tested; /* first, so that a pointer to it is one to the whole */
    kernel_test test;
    spar_family families[CONTENTS_KINDS + 1];
    int timed_lengths[MOST_TIMED + 1];
} registered_kernel;

static subject **subjects;
static size_t subject_count;
static spar_function *announced;
static size_t announced_count;

static const spar_family families[CONTENTS_KINDS] = {
    [CONTENTS_RANDOM] = {"random", .summary = "any values"},
    [CONTENTS_ZEROS] = {"zeros", .summary = "all zero, or as near as the range allows"},
    [CONTENTS_ONES] = {"ones", .summary = "all bits set, or the top of the range"},
    [CONTENTS_EXTREME] = {"extreme", .summary = "the least and the greatest values"},
    [CONTENTS_ONE_ODD] = {"one-odd", .summary = "all the same but for one element"},
    [CONTENTS_RUNS] = {"runs", .summary = "runs of equal values"},
    [CONTENTS_PERIODIC] = {"periodic", .summary = "a short piece, repeated"},
    [CONTENTS_MAGNITUDES] = {"magnitudes", .summary = "values of every order of magnitude"},
};

/* The reference, an empty entry, the variants and another. */
static spar_solver *solvers_for(const kernel_test *test) {
    spar_solver *solvers = heap_zeroed(test->version_count + 2, sizeof *solvers);
    for (size_t i = 0; i < test->version_count; i++) {
        solvers[i + (i > 0)] =
            (spar_solver){test->versions[i].name, .features = test->versions[i].features};
    }
    return solvers;
}

spar_function kernel_function(const subject *tested, int position) {
    const kernel_test *test = tested->data;
    return test->versions[position].function;
}

subject *kernel_subject_new(const char *name, const char *place, const spar_variant *versions,
                            size_t count) {
    registered_kernel *kernel = heap_zeroed(1, sizeof *kernel);
    kernel->test = (kernel_test){name,  place,           NULL, heap_zeroed(count, sizeof *versions),
                                 count, kernel->families};
    memcpy(kernel->test.versions, versions, count * sizeof *versions);
    memcpy(kernel->families, families, sizeof families);
    const spar_solver *solvers = solvers_for(&kernel->test);
    kernel->tested = (subject){.name = name,
                               .summary = heap_format("the kernel test at %s", place),
                               .version = 2,
                               .families = kernel->families,
                               .family_count = CONTENTS_KINDS,
                               .data = &kernel->test};
    subject_set_solvers(&kernel->tested, solvers, solvers + 2);
    kernel->test.runnable = kernel->tested.runnable;
    kernel_set_methods(&kernel->tested);
    return &kernel->tested;
}

void program_add_subject(subject *added) {
    subjects = heap_resize(subjects, subject_count + 2, sizeof(subject *));
    subjects[subject_count++] = added;
    subjects[subject_count] = NULL;
}

void spar_kernel_register(const char *name, void (*enter)(spar_test *, spar_function),
                          const spar_variant *versions, size_t count, const char *place) {
    subject *tested = kernel_subject_new(name, place, versions, count);
    kernel_test *test = &((registered_kernel *)tested)->test;
    test->enter = enter;
    test->is_dispatched = strcmp(versions->name, REFERENCE_LEVEL) == 0 && !versions->function;
    program_add_subject(tested);
}

void spar_levels_register(const char *name, void (*enter)(spar_test *, spar_function),
                          const char *const *levels, size_t count, const char *place) {
    spar_variant *versions = heap_zeroed(count + 1, sizeof *versions);
    versions[0] = (spar_variant){REFERENCE_LEVEL, NULL, ""};
    for (size_t i = 0; i < count; i++) {
        versions[i + 1] = (spar_variant){levels[i][0] ? levels[i] : "baseline", NULL, levels[i]};
    }
    spar_kernel_register(name, enter, versions, count + 1, place);
    free(versions);
}

void spar_kernel_announce(spar_function do_register) {
    announced = heap_grow(announced, announced_count, sizeof *announced);
    announced[announced_count++] = do_register;
}

/* Objects that an earlier release compiled have registered their tests already. */
subject *const *program_subjects(const spar_problem *const *problems) {
    static subject *const none[] = {NULL};
    subject **early = subjects;
    subjects = NULL;
    subject_count = 0;
    for (; problems && *problems; problems++) {
        subject *made = heap_zeroed(1, sizeof *made);
        *made = problem_subject(*problems);
        program_add_subject(made);
    }
    for (size_t i = 0; early && early[i]; i++) {
        program_add_subject(early[i]);
    }
    free(early);
    for (size_t i = 0; i < announced_count; i++) {
        announced[i]();
    }
    return subjects ? subjects : none;
}

static void set_sizes(registered_kernel *kernel, const outline_head *head) {
    int high = head->high > 0 ? (int)head->high : 1;
    kernel->tested.sizes =
        (spar_sizes){.min = (int)head->low, .max = high, .stretch = high, .limit = high};
    int *timed = kernel->timed_lengths;
    for (size_t length = SHORTEST_TIMED; length < head->high; length *= TIMED_FACTOR) {
        if (length >= head->low) {
            *timed++ = (int)length;
        }
    }
    *timed = high;
    kernel->test.timed_contents = head->timed_contents % CONTENTS_KINDS;
    kernel->families[kernel->test.timed_contents].bench_sizes = kernel->timed_lengths;
}

bool kernel_lacks_outline(const subject *tested) {
    return tested->outline && tested->sizes.max == 0;
}

void kernel_take_outline(subject *tested, const spar_text *packet) {
    registered_kernel *kernel = (registered_kernel *)tested;
    packet_reader reader = packet_open(packet);
    outline_head head;
    PACKET_TAKE(&reader, head);
    set_sizes(kernel, &head);
    size_t count = reader.left / sizeof(combination);
    combination *all = heap_zeroed(count, sizeof *all);
    packet_take(&reader, all, count * sizeof *all);
    for (size_t i = 0; i < count; i++) {
        string_list_take(&tested->combinations, heap_format("%.*s", LONGEST_LABEL, all[i].label));
    }
    kernel->test.combinations = all;
}

void kernel_outline_here(subject *tested) {
    if (kernel_lacks_outline(tested)) {
        spar_text packet = {0};
        tested->outline(tested->data, &packet);
        kernel_take_outline(tested, &packet);
        text_free(&packet);
    }
}
