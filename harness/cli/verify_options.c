#include "cli/verify_options.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/units.h"
#include "cli/mix_options.h"
#include "faults/remote.h"
#include "faults/replay.h"
#include "process/locate.h"
#include "process/parent.h"
#include "runtime/kernel/examine.h"
#include "runtime/problem/problem.h"
#include "runtime/problem/problem_subject.h"
#include "verify/limit_plan.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double DEFAULT_SECONDS = 5;
/* With no option that says how much to check, each problem gets at least its first so many cases.
 * For wallbreak they take a second or two, and include one exact shape, such as 1 x 32, eight
 * times. */
static const uint64_t LEAST_CASES = 150000;
static const uint64_t EMULATOR_SLOWDOWN = 20;
static const uint64_t ENDLESS = UINT64_MAX / 2; /* leaves counters room to overshoot */
/* Without --time, --limits leaves a problem once each thread has worked on it for so long. That is
 * a few times what the built-in problems need on one thread. */
static const double LIMITS_SECONDS = 240;
/* Under --limits, each thread may hold a case that takes gigabytes. */
static const uint64_t LIMITS_MEMORY_PER_THREAD = (uint64_t)4 << 30;

static bool is_generated(const invocation *call) {
    return !option_given(call, "exhaustive") && !option_given(call, "corpus") &&
           !option_given(call, "input");
}

bool verify_check_options(const invocation *call, shard_label *shard, failure *error) {
    static const char *const modes[] = {"cases", "time", "exhaustive", "corpus", "input", NULL};
    static const char *const sources[] = {"limits", "cases", "exhaustive", "corpus", "input", NULL};
    if (!options_exclusive(call, modes, error) || !options_exclusive(call, sources, error)) {
        return false;
    }
    if (option_given(call, "limits") &&
        (option_given(call, "family") || option_given(call, "size"))) {
        return FAIL(error, STATUS_USAGE, "--limits chooses its own families and sizes");
    }
    if (!is_generated(call) && (option_given(call, "family") || option_given(call, "size"))) {
        return FAIL(error, STATUS_USAGE, "--family and --size apply only to generated cases");
    }
    if (is_generated(call) && option_given(call, "shard") && !option_given(call, "seed")) {
        return FAIL(error, STATUS_USAGE, "--shard needs --seed, the same for every shard");
    }
    return option_shard(call, shard, error);
}

static bool add_files_in(char *folder, string_list *files, failure *error) {
    bool ok = !folder || !is_folder(folder) || folder_find(folder, ".in", files, error);
    free(folder);
    return ok;
}

static bool find_saved(verify_task *task, failure *error) {
    static const char *const kinds[] = {"examples", "regressions"};
    bool ok = store_list(task->folder, &task->saved, error);
    for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
        char *relative = heap_format("corpora/%s/%s", task->tested.name, kinds[i]);
        ok = add_files_in(locate_data(relative), &task->shipped, error);
        free(relative);
    }
    return ok;
}

static bool use_generated(const invocation *call, verify_request *wanted, verify_task *task,
                          failure *error) {
    case_source *source = &task->job.source;
    source->mix = case_mix_for(&task->tested, wanted->seed, true);
    if (!mix_apply_options(call, &source->mix, error)) {
        return false;
    }
    uint64_t cases = option_integer(call, "cases", ENDLESS);
    source->length = cases < case_mix_length(&source->mix) ? cases : case_mix_length(&source->mix);
    if (!option_given(call, "cases") && !option_given(call, "time")) {
        uint64_t parts = (source->shards ? source->shards : 1) *
                         (parent_of_process()->guest ? EMULATOR_SLOWDOWN : 1);
        task->job.least_cases = (LEAST_CASES + parts - 1) / parts;
    }
    return find_saved(task, error);
}

/* Without --time, all the cases are owed however busy the machine is. With it, only the first. */
static bool use_limits(const invocation *call, verify_request *wanted, verify_task *task,
                       failure *error) {
    verify_job *job = &task->job;
    job->source.kind = SOURCE_LIMITS;
    job->source.mix = case_mix_for(&task->tested, wanted->seed, true);
    job->source.length = limit_plan_length(&job->source.mix);
    job->least_cases = option_given(call, "time") ? 1 : job->source.length;
    uint64_t afforded = machine_memory() / LIMITS_MEMORY_PER_THREAD;
    if (!option_given(call, "jobs") && afforded < (uint64_t)job->threads) {
        job->threads = afforded > 0 ? (int)afforded : 1;
    }
    return find_saved(task, error);
}

/* With several problems, the corpus has a folder for each. */
static bool use_corpus(const char *corpus, bool alone, verify_task *task, failure *error) {
    const char *name = task->tested.name;
    char *own = heap_format("%s/%s", corpus, name);
    bool has_own = is_folder(own);
    bool ok =
        has_own || alone
            ? folder_find(has_own ? own : corpus, ".in", &task->files, error)
            : FAIL(error, STATUS_USAGE,
                   "%s has no folder %s; name the problem that its files are for", corpus, name);
    free(own);
    return ok && (task->files.count > 0 ||
                  FAIL(error, STATUS_USAGE, "%s has no NAME.in files for %s", corpus, name));
}

static bool choose_source(const invocation *call, bool alone, verify_request *wanted,
                          verify_task *task, failure *error) {
    case_source *source = &task->job.source;
    subject *tested = &task->tested;
    if (option_given(call, "limits")) {
        return use_limits(call, wanted, task, error);
    }
    if (is_generated(call)) {
        return use_generated(call, wanted, task, error);
    }
    if (option_given(call, "exhaustive")) {
        source->kind = SOURCE_ENUMERATED;
        bool counted =
            remote_count_enumeration(tested, time_limits_for(task->job.time_limit), error);
        source->length = tested->enumeration_length;
        return counted &&
               (tested->enumerate ||
                FAIL(error, STATUS_USAGE, "%s cannot enumerate its inputs", tested->name));
    }
    bool ok = true;
    if (option_given(call, "input")) {
        const char *path = option_text(call, "input", "");
        string_list_add(&task->files, path);
        /* It is read more than once. */
        ok = is_file(path) || FAIL(error, STATUS_USAGE, "--input: %s is not a file", path);
    } else {
        ok = use_corpus(option_text(call, "corpus", ""), alone, task, error);
    }
    source->kind = SOURCE_FILES;
    source->files = &task->files;
    source->length = task->files.count;
    return ok;
}

static store open_store(const invocation *call, verify_task *task) {
    static const char *const carried[] = {"time-limit", "out", NULL};
    const char *name = task->tested.name;
    task->folder = findings_folder(option_out(call), name);
    task->replay_command = replay_command_for(call->program, "verify", name, "--input");
    char *options = options_repeated(call, carried);
    task->replay_options = heap_format(
        "%s%s", options, getenv(STRICT_VARIABLE) && !task->tested.problem ? " --strict" : "");
    free(options);
    return (store){task->folder, task->replay_command, task->replay_options};
}

static bool choose_solver(const invocation *call, const subject *problem, verify_job *job,
                          failure *error) {
    const char *name = option_text(call, "solver", NULL);
    const spar_solver *solver = name ? solver_find(problem, name, error) : NULL;
    job->only = solver ? solver->name : NULL;
    return solver || !name;
}

static bool add_task(const invocation *call, const subject *problem, bool alone,
                     verify_request *wanted, verify_task *task, failure *error) {
    task->tested = *problem;
    task->job = (verify_job){.tested = &task->tested,
                             .source.shards = wanted->shard.count,
                             .saved = &task->saved,
                             .shipped = &task->shipped,
                             .threads = option_jobs(call),
                             .time_limit = option_real(call, "time-limit", USUAL_VERIFY_TIME_LIMIT),
                             .out = option_out(call),
                             .findings = open_store(call, task),
                             .is_replay = option_given(call, "input")};
    task->job.source.shard = wanted->shard.count ? wanted->shard.index - 1 : 0;
    if (!(subject_is_solvable(problem) || subject_require_solvers(problem, error)) ||
        !choose_solver(call, problem, &task->job, error) ||
        !choose_source(call, alone, wanted, task, error)) {
        return false;
    }
    spar_printf(&wanted->identity, "; %s v%d", problem->name, problem->version);
    if (task->job.source.length < ENDLESS) {
        spar_printf(&wanted->identity, " x%" PRIu64, task->job.source.length);
    }
    return true;
}

static void describe_mode(const invocation *call, verify_request *wanted) {
    spar_text *identity = &wanted->identity;
    if (is_generated(call)) {
        spar_printf(identity, "%sseed %" PRIu64, option_given(call, "limits") ? "limits, " : "",
                    wanted->seed);
    } else {
        text_add(identity, option_given(call, "exhaustive") ? "exhaustive" : "files");
    }
    static const char *const filters[] = {"family", "size", "solver"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (option_given(call, filters[i])) {
            spar_printf(identity, ", %s %s", filters[i], option_text(call, filters[i], ""));
        }
    }
}

static void task_free(verify_task *task) {
    string_list_free(&task->files);
    string_list_free(&task->saved);
    string_list_free(&task->shipped);
    free(task->folder);
    free(task->replay_command);
    free(task->replay_options);
}

/* Where no problem is named, those that the options do not suit are left out. */
static bool add_tasks(const invocation *call, subject *const *problems, size_t count,
                      verify_request *wanted, failure *error) {
    wanted->tasks = heap_zeroed(count, sizeof *wanted->tasks);
    for (size_t i = 0; i < count; i++) {
        verify_task *task = &wanted->tasks[wanted->task_count];
        if (add_task(call, problems[i], count == 1, wanted, task, error)) {
            wanted->task_count++;
            continue;
        }
        task_free(task);
        if (call->operands.count > 0 || error->status != STATUS_USAGE) {
            return false;
        }
    }
    if (wanted->task_count > 0) {
        *error = (failure){0};
    }
    return wanted->task_count > 0;
}

static double seconds_in_all(const invocation *call, size_t problems) {
    if (!is_generated(call) || option_given(call, "cases")) {
        return INFINITY;
    }
    bool is_to_limits = option_given(call, "limits");
    return option_real(call, "time",
                       is_to_limits ? LIMITS_SECONDS * (double)problems : DEFAULT_SECONDS);
}

bool verify_request_read(const invocation *call, run_result *run, verify_request *wanted,
                         failure *error) {
    subject **problems = operand_subjects(call, error);
    size_t count = 0;
    while (problems && problems[count]) {
        count++;
    }
    *wanted = (verify_request){run->seed, seconds_in_all(call, count), .shard = run->shard};
    describe_mode(call, wanted);
    bool ok = problems &&
              (!option_given(call, "input") || count == 1 ||
               FAIL(error, STATUS_USAGE, "--input needs one problem to be named")) &&
              add_tasks(call, problems, count, wanted, error);
    heap_replace(&run->shard.run, text_string(&wanted->identity));
    free(problems);
    return ok;
}

void verify_request_free(verify_request *wanted) {
    for (size_t i = 0; i < wanted->task_count; i++) {
        task_free(&wanted->tasks[i]);
    }
    free(wanted->tasks);
    text_free(&wanted->identity);
}
