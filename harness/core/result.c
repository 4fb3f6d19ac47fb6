#include "result.h"

problem_result *result_add_problem(run_result *run, const char *name) {
    run->problems = heap_grow(run->problems, run->problem_count, sizeof *run->problems);
    run->problems[run->problem_count] = (problem_result){.name = heap_copy(name)};
    return &run->problems[run->problem_count++];
}

void result_add_finding(problem_result *result, finding *found) {
    result->findings = heap_grow(result->findings, result->finding_count, sizeof *found);
    result->findings[result->finding_count++] = *found;
    *found = (finding){0};
}

exit_status result_status(const run_result *run) {
    if (run->interrupted) {
        return STATUS_INTERRUPTED;
    }
    for (size_t i = 0; i < run->problem_count; i++) {
        if (run->problems[i].finding_count > 0) {
            return STATUS_FINDING;
        }
    }
    return STATUS_OK;
}

static void problem_result_free(problem_result *result) {
    for (size_t i = 0; i < result->finding_count; i++) {
        finding_free(&result->findings[i]);
    }
    free(result->findings);
    free(result->name);
    string_list_free(&result->solvers);
    string_list_free(&result->notes);
}

void result_free(run_result *run) {
    for (size_t i = 0; i < run->problem_count; i++) {
        problem_result_free(&run->problems[i]);
    }
    free(run->problems);
    *run = (run_result){0};
}
