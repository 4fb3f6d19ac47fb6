#include "bench/plan.h"

#include "base/pattern.h"
#include "problem/problem.h"

#include <string.h>

const char *workload_family_name(const workload *work) {
    return work->family ? work->family->name : "samples";
}

static void add_row(workload *work, const regex_t *filter, const char *who, row_kind kind,
                    const spar_solver *solver) {
    char *name = heap_format("%s/%s/%s/%d", work->problem->name, who, workload_family_name(work),
                             work->size);
    bool wanted = regexec(filter, name, 0, NULL, 0) == 0;
    for (size_t i = 0; i < work->row_count; i++) { /* a solver may itself be called "best" */
        wanted = wanted && strcmp(work->rows[i].name, name) != 0;
    }
    if (!wanted) {
        free(name);
        return;
    }
    work->rows = heap_grow(work->rows, work->row_count, sizeof *work->rows);
    work->rows[work->row_count++] = (plan_row){name, who, kind, solver};
}

static void add_workload(sweep_plan *plan, const regex_t *filter, workload work) {
    if (problem_is_solvable(work.problem)) {
        add_row(&work, filter, "reference", ROW_REFERENCE, work.problem->references);
        const spar_solver *solver = NULL;
        for (size_t i = 1; (solver = problem_solver_at(work.problem, i)); i++) {
            if (!solver_lacks(solver)) {
                add_row(&work, filter, solver->name, ROW_SOLVER, solver);
            }
        }
        add_row(&work, filter, "best", ROW_BEST, NULL);
    }
    if (!problem_is_built(work.problem)) {
        add_row(&work, filter, "parse", ROW_PARSE, NULL);
        add_row(&work, filter, "memcpy", ROW_MEMCPY, NULL);
    }
    if (work.row_count > 0) {
        plan->workloads = heap_grow(plan->workloads, plan->count, sizeof *plan->workloads);
        plan->workloads[plan->count++] = work;
    }
}

static bool names_its_sizes(const spar_problem *problem) {
    for (size_t i = 0; i < family_count(problem); i++) {
        if (problem->families[i].bench_sizes && problem->families[i].bench_sizes[0]) {
            return true;
        }
    }
    return false;
}

static bool add_problem(sweep_plan *plan, const regex_t *filter, const spar_problem *problem,
                        failure *error) {
    spar_sizes bounds = problem_sizes(problem);
    const int largest[] = {bounds.max, 0};
    for (size_t i = 0; i < family_count(problem); i++) {
        const spar_family *family = &problem->families[i];
        const int *size = names_its_sizes(problem) ? family->bench_sizes : largest;
        for (; size && *size; size++) {
            if (*size < bounds.min || *size > bounds.limit) {
                return FAIL(error, STATUS_ENVIRONMENT,
                            "the `bench_sizes` of %s/%s have %d, but its `sizes` allow %d to %d",
                            problem->name, family->name, *size, bounds.min, bounds.limit);
            }
            add_workload(plan, filter, (workload){problem, family, *size});
        }
    }
    int samples = 0;
    while (problem->samples && problem->samples[samples]) {
        samples++;
    }
    if (family_count(problem) == 0 && samples > 0) {
        add_workload(plan, filter, (workload){problem, NULL, samples});
    }
    return true;
}

bool plan_make(sweep_plan *plan, const spar_problem *const *problems, const char *filter,
               failure *error) {
    *plan = (sweep_plan){0};
    regex_t compiled;
    failure malformed;
    if (!pattern_compile(&compiled, filter ? filter : ".", &malformed)) {
        return FAIL(error, STATUS_USAGE, "--filter: %s", malformed.message);
    }
    bool ok = true;
    for (; ok && *problems; problems++) {
        ok = add_problem(plan, &compiled, *problems, error);
    }
    regfree(&compiled);
    return ok;
}

string_list plan_names(const sweep_plan *plan) {
    string_list names = {0};
    for (const workload *work = plan->workloads; work < plan->workloads + plan->count; work++) {
        for (const plan_row *row = work->rows; row < work->rows + work->row_count; row++) {
            if (!row->left_out) {
                string_list_add(&names, row->name);
            }
        }
    }
    return names;
}

static void workload_free(workload *work) {
    for (size_t row = 0; row < work->row_count; row++) {
        free(work->rows[row].name);
    }
    free(work->rows);
}

void plan_keep(sweep_plan *plan, const bool *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (wanted[i]) {
            plan->workloads[kept++] = plan->workloads[i];
        } else {
            workload_free(&plan->workloads[i]);
        }
    }
    plan->count = kept;
}

void plan_free(sweep_plan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        workload_free(&plan->workloads[i]);
    }
    free(plan->workloads);
    *plan = (sweep_plan){0};
}
