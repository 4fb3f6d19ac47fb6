#include "problem/problem.h"

#include "base/cpu.h"
#include "base/machine.h"
#include "base/suggest.h"

#include <string.h>

enum {
    DEFAULT_MAX_SIZE = 100
};

/* The position of `name` among the `known`, which this frees; -1 with a suggestion if absent. */
static int position_of(const char *kind, const char *name, string_list *known, failure *error) {
    int position = (int)known->count - 1;
    while (position >= 0 && strcmp(known->items[position], name) != 0) {
        position--;
    }
    if (position < 0) {
        failure_set_unknown(error, kind, name, known);
    }
    string_list_free(known);
    return position;
}

const spar_problem *problem_find(const spar_problem *const *problems, const char *name,
                                 failure *error) {
    string_list known = {0};
    for (size_t i = 0; problems[i]; i++) {
        string_list_add(&known, problems[i]->name);
    }
    int position = position_of("problem", name, &known, error);
    return position < 0 ? NULL : problems[position];
}

const spar_family *family_find(const subject *tested, const char *name, failure *error) {
    string_list known = {0};
    for (size_t i = 0; i < tested->family_count; i++) {
        string_list_add(&known, tested->families[i].name);
    }
    int position = position_of("family", name, &known, error);
    return position < 0 ? NULL : &tested->families[position];
}

const spar_solver *solver_find(const spar_problem *problem, const char *name, failure *error) {
    if (strcmp(name, "reference") == 0 && problem_is_solvable(problem)) {
        return problem->references;
    }
    string_list known = {0};
    for (size_t i = 0; problem_solver_at(problem, i); i++) {
        string_list_add(&known, problem_solver_at(problem, i)->name);
    }
    int position = position_of("solver", name, &known, error);
    const spar_solver *solver = position < 0 ? NULL : problem_solver_at(problem, (size_t)position);
    if (solver && solver_lacks(solver)) {
        failure_set(error, STATUS_ENVIRONMENT, "%s needs %s, which this CPU or SPAR_ISA rules out",
                    name, solver_lacks(solver));
        return NULL;
    }
    return solver;
}

/* Names become file names and parts of benchmark names. */
static bool is_good_name(const char *name) {
    return name && name[0] && name[0] != '.' && name[0] != '-' && !strpbrk(name, "/ \t\n");
}

static bool are_complete(const spar_family *families) {
    for (const spar_family *family = families; family && family->name; family++) {
        if (!family->generate || !is_good_name(family->name)) {
            return false;
        }
    }
    return true;
}

static const char *what_limits_lack(const spar_problem *problem) {
    for (const spar_limit_group *group = problem->limit_groups; is_limit_group(group); group++) {
        if (group->min > group->max || group->cases < 0 || group->nearly_valid < 0) {
            return "`limit_groups` with min <= max and no negative count";
        }
        if (group->families && (!group->families->name || !are_complete(group->families))) {
            return "a name and a `generate` for each family of its `limit_groups`";
        }
    }
    for (int i = 0; problem->checks && problem->checks[i].name; i++) {
        if (i == MAX_CHECKS || !problem->checks[i].is_right) {
            return "at most 8 `checks`, each with an `is_right`";
        }
    }
    return NULL;
}

static const char *what_lists_lack(const spar_problem *problem) {
    if (problem_is_built(problem)) {
        return NULL;
    }
    if (!are_complete(problem->families)) {
        return "a `generate` and a name without spaces or slashes for each family";
    }
    const spar_solver *solver = NULL;
    for (size_t i = 0; (solver = problem_solver_at(problem, i)); i++) {
        if (!solver->solve || !is_good_name(solver->name)) {
            return "a `solve` and a name without spaces or slashes for each solver";
        }
    }
    return what_limits_lack(problem);
}

static const char *what_it_lacks(const spar_problem *problem) {
    spar_sizes sizes = problem_sizes(problem);
    if (!is_good_name(problem->name) || !problem->parse) {
        return "a `parse` and a `name` without spaces or slashes";
    }
    if (solver_count(problem->solvers) > 0 && !problem_is_solvable(problem)) {
        return "`references` to check its solvers against";
    }
    if (problem_is_solvable(problem) && family_count(problem) == 0) {
        return "`families` of inputs";
    }
    if (family_count(problem) > 0 && !problem->print && !problem_is_built(problem)) {
        return "a `print` for the inputs that it generates";
    }
    if (!problem->enumerate != !problem->enumeration_length) {
        return "both `enumerate` and `enumeration_length`, or neither";
    }
    if (sizes.min < 0 || sizes.min > sizes.max || sizes.stretch > sizes.limit) {
        return "`sizes` with 0 <= min <= max <= stretch <= limit";
    }
    if (problem_solver_at(problem, MAX_SOLVERS)) {
        return "to have at most 60 references and solvers";
    }
    return what_lists_lack(problem);
}

bool problem_check(const spar_problem *problem, failure *error) {
    const char *lack = what_it_lacks(problem);
    bool ok = !lack || FAIL(error, STATUS_ENVIRONMENT, "the problem '%s' needs %s",
                            problem->name ? problem->name : "", lack);
    for (size_t i = 0; ok && problem_solver_at(problem, i); i++) {
        const spar_solver *solver = problem_solver_at(problem, i);
        ok = cpu_features_check(solver->features, solver->name, error);
    }
    return ok;
}

const void *parse_built_problem(spar_reader *reader, spar_context *context) {
    (void)context;
    return spar_reject(reader, "a kernel test's inputs can only be verified, fuzzed and timed");
}

bool problem_is_built(const spar_problem *problem) {
    return problem->parse == parse_built_problem;
}

bool problem_is_solvable(const spar_problem *problem) {
    return solver_count(problem->references) > 0;
}

bool problem_require_solvers(const spar_problem *problem, failure *error) {
    if (problem_is_built(problem)) {
        return FAIL(error, STATUS_USAGE,
                    "%s is a kernel test: it can be verified, fuzzed and timed", problem->name);
    }
    return problem_is_solvable(problem) ||
           FAIL(error, STATUS_USAGE, "%s is only a parser: it can be validated, fuzzed and timed",
                problem->name);
}

spar_sizes problem_sizes(const spar_problem *problem) {
    spar_sizes sizes = problem->sizes;
    sizes.max = sizes.max ? sizes.max : DEFAULT_MAX_SIZE;
    sizes.stretch = sizes.stretch > sizes.max ? sizes.stretch : sizes.max;
    sizes.limit = sizes.limit ? sizes.limit : sizes.stretch;
    return sizes;
}

size_t family_count(const spar_problem *problem) {
    size_t count = 0;
    while (problem->families && problem->families[count].name) {
        count++;
    }
    return count;
}

size_t solver_count(const spar_solver *solvers) {
    size_t count = 0;
    while (solvers && solvers[count].name) {
        count++;
    }
    return count;
}

const spar_solver *problem_solver_at(const spar_problem *problem, size_t index) {
    size_t references = solver_count(problem->references);
    if (index < references) {
        return &problem->references[index];
    }
    index -= references;
    return index < solver_count(problem->solvers) ? &problem->solvers[index] : NULL;
}

const char *solver_lacks(const spar_solver *solver) {
    return !isa_available(solver->isa) ? isa_name(solver->isa)
           : solver->features          ? cpu_lacks(solver->features)
                                       : NULL;
}

bool solver_fits(const spar_solver *solver, const void *input) {
    return !solver_lacks(solver) && (!solver->fits || solver->fits(input));
}

const spar_solver *solver_best(const spar_problem *problem, const void *input) {
    for (const spar_solver *solver = problem->solvers; solver && solver->name; solver++) {
        if (solver_fits(solver, input)) {
            return solver;
        }
    }
    return problem->references;
}

spar_answer solver_run(const spar_solver *solver, const void *input, spar_context *context) {
    context->solver = solver;
    return solver->solve(solver->convert ? solver->convert(input, context) : input, context);
}
