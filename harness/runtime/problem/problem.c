#include "runtime/problem/problem.h"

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

subject *subject_find(subject *const *subjects, const char *name, failure *error) {
    string_list known = {0};
    for (size_t i = 0; subjects[i]; i++) {
        string_list_add(&known, subjects[i]->name);
    }
    int position = position_of("problem", name, &known, error);
    return position < 0 ? NULL : subjects[position];
}

const spar_family *family_find(const subject *tested, const char *name, failure *error) {
    string_list known = {0};
    for (size_t i = 0; i < tested->family_count; i++) {
        string_list_add(&known, tested->families[i].name);
    }
    int position = position_of("family", name, &known, error);
    return position < 0 ? NULL : &tested->families[position];
}

const spar_solver *solver_find(const subject *tested, const char *name, failure *error) {
    if (strcmp(name, "reference") == 0 && subject_is_solvable(tested)) {
        return tested->references;
    }
    string_list known = {0};
    for (int i = 0; i < tested->solver_count; i++) {
        string_list_add(&known, subject_solver(tested, i)->name);
    }
    int position = position_of("solver", name, &known, error);
    const spar_solver *solver = position < 0 ? NULL : subject_solver(tested, position);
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
    if (family_count(problem) > 0 && !problem->print) {
        return "a `print` for the inputs that it generates";
    }
    if (!problem->enumerate != !problem->enumeration_length) {
        return "both `enumerate` and `enumeration_length`, or neither";
    }
    if (sizes.min < 0 || sizes.min > sizes.max || sizes.stretch > sizes.limit) {
        return "`sizes` with 0 <= min <= max <= stretch <= limit";
    }
    return what_lists_lack(problem);
}

bool subject_check(const subject *tested, failure *error) {
    const char *lack = tested->solver_count > MAX_SOLVERS
                           ? "to have at most 60 references and solvers"
                       : tested->problem ? what_it_lacks(tested->problem)
                                         : NULL;
    bool ok = !lack || FAIL(error, STATUS_ENVIRONMENT, "the problem '%s' needs %s",
                            tested->name ? tested->name : "", lack);
    for (int i = 0; ok && i < tested->solver_count; i++) {
        const spar_solver *solver = subject_solver(tested, i);
        ok = cpu_features_check(solver->features, solver->name, error);
    }
    return ok;
}

bool problem_is_solvable(const spar_problem *problem) {
    return solver_count(problem->references) > 0;
}

bool subject_require_parser(const subject *tested, failure *error) {
    return tested->problem ||
           FAIL(error, STATUS_USAGE, "%s is a kernel test: it can be verified, fuzzed and timed",
                tested->name);
}

bool subject_require_solvers(const subject *tested, failure *error) {
    return subject_require_parser(tested, error) &&
           (subject_is_solvable(tested) ||
            FAIL(error, STATUS_USAGE, "%s is only a parser: it can be validated, fuzzed and timed",
                 tested->name));
}

void subject_set_solvers(subject *made, const spar_solver *references, const spar_solver *solvers) {
    made->references = references;
    made->solvers = solvers;
    made->reference_count = (int)solver_count(references);
    made->solver_count = made->reference_count + (int)solver_count(solvers);
    for (int position = 0; position < made->solver_count && position < MAX_SOLVERS; position++) {
        bool runnable = !solver_lacks(subject_solver(made, position));
        made->runnable |= runnable ? culprit_bit(position) : 0;
    }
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
