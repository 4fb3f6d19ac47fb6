#include "runtime/kernel/registry.h"

#include "runtime/kernel/kernel_subject.h"
#include "runtime/problem/problem.h"
#include "runtime/problem/problem_subject.h"

enum {
    /* Benchmarks start at one short vector, and go up by a factor that gives a handful of lengths.
     */
    SHORTEST_TIMED = 16,
    TIMED_FACTOR = 4,
    MOST_TIMED = 16, /* that reaches INT_MAX */
};

typedef struct registered_kernel {
    subject tested;
    kernel_test test;
    spar_family families[CONTENTS_KINDS + 1];
    int timed_lengths[MOST_TIMED + 1];
    struct registered_kernel *next;
} registered_kernel;

static registered_kernel *first_kernel;

static const spar_family families[CONTENTS_KINDS] = {
    [CONTENTS_RANDOM] = {"random", .summary = "any values"},
    [CONTENTS_ZEROS] = {"zeros", .summary = "all zero, or as near as the range allows"},
    [CONTENTS_ONES] = {"ones", .summary = "all bits set, or the top of the range"},
    [CONTENTS_EXTREME] = {"extreme", .summary = "the least and the greatest values"},
    [CONTENTS_ONE_ODD] = {"one-odd", .summary = "all the same but for one element"},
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

void spar_kernel_register(const char *name, void (*enter)(spar_test *, spar_function),
                          const spar_variant *versions, size_t count, const char *place) {
    registered_kernel *kernel = heap_zeroed(1, sizeof *kernel);
    kernel->test = (kernel_test){
        name, place, enter, heap_zeroed(count, sizeof *versions), count, kernel->families};
    memcpy(kernel->test.versions, versions, count * sizeof *versions);
    memcpy(kernel->families, families, sizeof families);
    kernel->families[CONTENTS_RANDOM].bench_sizes = kernel->timed_lengths;
    const spar_solver *solvers = solvers_for(&kernel->test);
    kernel->tested = (subject){.name = name,
                               .summary = heap_format("the kernel test at %s", place),
                               .version = 1,
                               .families = kernel->families,
                               .family_count = CONTENTS_KINDS,
                               .data = &kernel->test};
    subject_set_solvers(&kernel->tested, solvers, solvers + 2);
    kernel_set_methods(&kernel->tested);
    registered_kernel **last = &first_kernel;
    while (*last) {
        last = &(*last)->next;
    }
    *last = kernel;
}

subject *const *program_subjects(const spar_problem *const *problems) {
    static subject **all;
    size_t count = 0;
    for (; problems && problems[count]; count++) {
        all = heap_resize(all, count + 1, sizeof(subject *));
        all[count] = heap_zeroed(1, sizeof(subject));
        *all[count] = problem_subject(problems[count]);
    }
    for (registered_kernel *each = first_kernel; each; each = each->next) {
        all = heap_resize(all, count + 1, sizeof(subject *));
        all[count++] = &each->tested;
    }
    all = heap_resize(all, count + 1, sizeof(subject *));
    all[count] = NULL;
    return all;
}

static registered_kernel *find_kernel(const subject *tested) {
    registered_kernel *each = first_kernel;
    while (each && &each->tested != tested) {
        each = each->next;
    }
    return each;
}

/* A test without a length has the one size 1. */
length_bounds kernel_find_bounds(const subject *tested) {
    size_t bounds[] = {1, 1};
    spar_context context = {0};
    test_run(test_of_thread(),
             &(run_order){tested->data, .context = &context, .made = &(kernel_record){0},
                          .exact_length = -1, .bounds = bounds});
    context_free(&context);
    return (length_bounds){bounds[0], bounds[1]};
}

void kernel_set_bounds(subject *tested, length_bounds bounds) {
    registered_kernel *kernel = find_kernel(tested);
    if (!kernel) {
        return;
    }
    int high = bounds.high > 0 ? (int)bounds.high : 1;
    tested->sizes =
        (spar_sizes){.min = (int)bounds.low, .max = high, .stretch = high, .limit = high};
    int *timed = kernel->timed_lengths;
    for (size_t length = SHORTEST_TIMED; length < bounds.high; length *= TIMED_FACTOR) {
        if (length >= bounds.low) {
            *timed++ = (int)length;
        }
    }
    *timed = high;
}
