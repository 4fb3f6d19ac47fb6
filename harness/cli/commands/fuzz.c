#include "cli/command.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/afl.h"
#include "fuzz/driver/fuzz_summary.h"
#include "output/finding_text.h"
#include "problem/problem.h"

#include <stdio.h>
#include <string.h>

static const double DEFAULT_SECONDS = 60;

static void add_problem(run_result *run, const spar_problem *problem) {
    problem_result *result = result_add_problem(run, problem->name);
    result->generator_version = problem->version;
    for (const spar_solver *solver = problem->solvers; solver && solver->name; solver++) {
        if (!solver_lacks(solver)) {
            string_list_add(&result->solvers, solver->name);
        }
    }
}

/* The only problem, or else the one whose folder the file is in. */
static const spar_problem *problem_of_file(const spar_problem *const *problems, const char *path) {
    if (!problems[1]) {
        return problems[0];
    }
    const spar_problem *innermost = NULL;
    for (const char *part = path, *slash; (slash = strchr(part, '/')); part = slash + 1) {
        for (const spar_problem *const *each = problems; *each; each++) {
            bool named = starts_with(part, (*each)->name) && part + strlen((*each)->name) == slash;
            innermost = named ? *each : innermost;
        }
    }
    return innermost;
}

static bool replay_file(const invocation *call, const campaign *plan,
                        const spar_problem *const *problems, run_result *run, failure *error) {
    const char *path = option_text(call, "replay", NULL);
    fuzz_target target = {plan->binary, problem_of_file(problems, path), target_kind_of_file(path)};
    if (!target.problem) {
        return FAIL(error, STATUS_USAGE,
                    "name the problem that %s is for: %s fuzz PROBLEM --replay FILE", path,
                    call->program);
    }
    add_problem(run, target.problem);
    triage sorter = {plan->program, plan->out, plan->time_limit, .result = run->problems};
    double started = clock_seconds();
    if (!triage_replay(&sorter, &target, path, error)) {
        return false;
    }
    run->seconds = run->problems->seconds = clock_seconds() - started;
    if (option_given(call, "json")) {
        fuzz_print_json(run, &(problem_tally){0});
    } else if (run->problems->finding_count > 0) {
        finding_print(run->problems->findings, target.problem->name);
    } else {
        printf("%s: no fault in %s's %s target\n", path, target.problem->name,
               target_kind_name(target.kind));
    }
    return true;
}

static bool check_given_files(const campaign *plan, failure *error) {
    if (plan->seeds && !is_folder(plan->seeds)) {
        return FAIL(error, STATUS_USAGE, "--seeds: %s is not a folder", plan->seeds);
    }
    return !plan->dictionary || is_file(plan->dictionary) ||
           FAIL(error, STATUS_USAGE, "--dictionary: %s is not a file", plan->dictionary);
}

static bool checked_anything(const run_result *run, failure *error) {
    for (size_t i = 0; i < run->problem_count; i++) {
        if (run->problems[i].cases > 0) {
            return true;
        }
    }
    return run->interrupted ||
           FAIL(error, STATUS_USAGE, "--time was over before any input had been run");
}

static bool search(const invocation *call, const campaign *plan,
                   const spar_problem *const *problems, run_result *run, failure *error) {
    if (!check_given_files(plan, error) || !afl_check_installed(error)) {
        return false;
    }
    for (const spar_problem *const *each = problems; *each; each++) {
        add_problem(run, *each);
    }
    problem_tally *tallies = heap_zeroed(run->problem_count, sizeof *tallies);
    double started = clock_seconds();
    bool ok = campaign_run(plan, problems, run, tallies, error);
    run->seconds = clock_seconds() - started;
    run->interrupted = interrupted();
    ok = ok && checked_anything(run, error);
    if (ok) {
        error->message[0] = '\0';
    }
    /* What was found before a failure is still told. */
    if (ok || result_status(run) == STATUS_FINDING) {
        (option_given(call, "json") ? fuzz_print_json : fuzz_print_text)(run, tallies);
    }
    free(tallies);
    return ok;
}

static exit_status run_fuzz(const invocation *call, failure *error) {
    if (!options_exclusive(call, (const char *[]){"replay", "time", NULL}, error)) {
        return error->status;
    }
    const spar_problem **problems = operand_problems(call, error);
    campaign plan = {.program = call->program,
                     .out = option_out(call),
                     .binary = problems ? target_locate(error) : NULL,
                     .seeds = option_text(call, "seeds", NULL),
                     .dictionary = option_text(call, "dictionary", NULL),
                     .seconds = option_real(call, "time", DEFAULT_SECONDS),
                     .time_limit = option_real(call, "time-limit", DEFAULT_FUZZ_TIME_LIMIT),
                     .seed = option_seed(call),
                     .jobs = option_jobs(call)};
    run_result run = {.seed = plan.seed};
    interrupt_catch();
    bool ok = plan.binary && (option_given(call, "replay") ? replay_file : search)(
                                 call, &plan, problems, &run, error);
    exit_status status = ok ? result_status(&run) : error->status;
    result_free(&run);
    free(plan.binary);
    free(problems);
    return status;
}

const command fuzz_command = {
    .name = "fuzz",
    .summary = "fuzz the parsers and solvers with AFL++ and the sanitizers",
    .operands = PROBLEMS_OR_SOURCES,
    .max_operands = SIZE_MAX,
    .example = "fuzz --time 10m",
    .options =
        (const option[]){
            {"time", OPTION_DURATION, "T", "the budget for the whole command (default: 60s)"},
            JOBS_OPTION,
            {"replay", OPTION_PATH, "FILE", "run one saved input instead"},
            {"time-limit", OPTION_DURATION, "T", "a longer parse or solve is a hang (default: 2s)"},
            {"seeds", OPTION_PATH, "DIR", "more files for the parser to start from"},
            {"dictionary", OPTION_PATH, "FILE", "more tokens, in AFL++'s format"},
            {"seed", OPTION_NUMBER, "N", "for AFL++'s random choices (default: drawn)"},
            SOURCE_OPTIONS,
            OUT_OPTION,
            JSON_OPTION,
            {0}},
    .run = run_fuzz,
};
