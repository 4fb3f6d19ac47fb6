#include "findings/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

problem_result *result_add_problem(run_result *run, const char *name) {
    run->problems = heap_grow(run->problems, run->problem_count, sizeof *run->problems);
    run->problems[run->problem_count] = (problem_result){.name = heap_copy(name)};
    return &run->problems[run->problem_count++];
}

void result_note(problem_result *result, const char *format, ...) {
    char *note = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&note, format, arguments);
    va_end(arguments);
    if (!string_list_has(&result->notes, heap_checked(length < 0 ? NULL : note))) {
        string_list_add(&result->notes, note);
    }
    free(note);
}

void result_add_finding(problem_result *result, finding *found) {
    result->findings = heap_grow(result->findings, result->finding_count, sizeof *found);
    result->findings[result->finding_count++] = *found;
    *found = (finding){0};
}

void result_count_cases(problem_result *result) {
    uint64_t estimate = sketch_estimate(&result->verified->inputs);
    result->cases = result->verified->checked.cases;
    result->distinct = estimate < result->cases ? estimate : result->cases;
}

bool result_checked_something(const problem_result *result) {
    uint64_t checks = 0;
    for (int kind = 0; kind < CHECK_KINDS; kind++) {
        checks += result->verified->checked.checks[kind];
    }
    return checks > 0;
}

static void merge_strings(string_list *into, const string_list *other) {
    for (size_t i = 0; i < other->count; i++) {
        if (!string_list_has(into, other->items[i])) {
            string_list_add(into, other->items[i]);
        }
    }
}

static void merge_finding(problem_result *result, finding *found) {
    for (size_t i = 0; i < result->finding_count; i++) {
        finding *known = &result->findings[i];
        if (known->verdict == found->verdict && strcmp(known->solver, found->solver) == 0) {
            if (found->input.text.length > 0 &&
                (known->input.text.length == 0 ||
                 found->input.text.length < known->input.text.length)) {
                finding larger = *known;
                *known = *found;
                *found = larger;
            }
            return;
        }
    }
    result_add_finding(result, found);
}

static void merge_problem(problem_result *result, problem_result *part) {
    result->generator_version = part->generator_version;
    result->seconds = part->seconds > result->seconds ? part->seconds : result->seconds;
    merge_strings(&result->solvers, &part->solvers);
    merge_strings(&result->not_run, &part->not_run);
    merge_strings(&result->notes, &part->notes);
    for (size_t i = 0; i < part->finding_count; i++) {
        merge_finding(result, &part->findings[i]);
    }
    if (!result->verified) {
        result->verified = heap_zeroed(1, sizeof *result->verified);
    }
    tally_add(&result->verified->checked, &part->verified->checked);
    sketch_merge(&result->verified->inputs, &part->verified->inputs);
    result_count_cases(result);
}

void result_merge(run_result *run, run_result *part) {
    run->seconds = part->seconds > run->seconds ? part->seconds : run->seconds;
    run->interrupted |= part->interrupted;
    for (size_t i = 0; i < part->problem_count; i++) {
        size_t at = 0;
        while (at < run->problem_count &&
               strcmp(run->problems[at].name, part->problems[i].name) != 0) {
            at++;
        }
        merge_problem(at < run->problem_count ? &run->problems[at]
                                              : result_add_problem(run, part->problems[i].name),
                      &part->problems[i]);
    }
    result_free(part);
}

size_t result_failures(const problem_result *result) {
    size_t count = 0;
    for (size_t i = 0; i < result->finding_count; i++) {
        count += !result->findings[i].ignored;
    }
    return count;
}

exit_status result_status(const run_result *run) {
    if (run->interrupted) {
        return STATUS_INTERRUPTED;
    }
    for (size_t i = 0; i < run->problem_count; i++) {
        if (result_failures(&run->problems[i]) > 0) {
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
    free(result->verified);
    string_list_free(&result->solvers);
    string_list_free(&result->not_run);
    string_list_free(&result->notes);
}

void result_free(run_result *run) {
    for (size_t i = 0; i < run->problem_count; i++) {
        problem_result_free(&run->problems[i]);
    }
    free(run->problems);
    *run = (run_result){0};
}
