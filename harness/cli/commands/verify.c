#include "cli/command.h"

#include "base/interrupt.h"
#include "base/machine.h"
#include "cli/mix_options.h"
#include "cli/project_operands.h"
#include "cli/verify_options.h"
#include "cli/verify_output.h"
#include "cli/verify_project.h"
#include "cli/verify_ranks.h"
#include "output/progress.h"

typedef struct task_link {
    const cluster *ranks;
    size_t task;
    progress line;
} task_link;

static bool is_first_rank(const cluster *ranks) {
    return !ranks || ranks->rank == 0;
}

static void on_progress(void *listener, uint64_t cases, double fraction) {
    task_link *link = listener;
    if (link->ranks) {
        link->ranks->serve(link->ranks->self);
    }
    if (is_first_rank(link->ranks)) {
        progress_update(&link->line, cases, fraction);
    }
}

static uint64_t deal(void *dealer, uint64_t count) {
    const task_link *link = dealer;
    return link->ranks->take(link->ranks->self, link->task, count);
}

static void note_single_pass(const verify_job *job, problem_result *result) {
    const case_source *source = &job->source;
    if (source->kind == SOURCE_GENERATED && source->length == case_mix_length(&source->mix) &&
        (source->shards || job->dealer.deal || result->cases == source->length)) {
        string_list_add(&result->notes, "there is one input of each size, so each was run once");
    }
}

/* The cases of --limits differ too much in cost to be dealt by the thousand, so the ranks take
 * turns at them, as shards do. */
static void share_with_ranks(verify_job *job, task_link *link) {
    const cluster *ranks = link->ranks;
    if (job->source.kind != SOURCE_LIMITS) {
        job->dealer = (case_dealer){deal, link, ranks->size};
        return;
    }
    uint64_t shards = job->source.shards ? job->source.shards : 1;
    job->source.shard += shards * (uint64_t)ranks->rank;
    job->source.shards = shards * (uint64_t)ranks->size;
}

static bool run_task(const invocation *call, verify_request *request, size_t task, double seconds,
                     run_result *run, failure *error) {
    verify_job job = request->tasks[task].job;
    const char *name = job.tested->name;
    task_link link = {call->ranks, task,
                      progress_start(name, call->ranks ? "cases on rank 0" : "cases")};
    job.seconds = seconds;
    job.on_progress = on_progress;
    job.listener = &link;
    if (call->ranks) {
        share_with_ranks(&job, &link);
    }
    if (!is_first_rank(call->ranks)) {
        job.saved = job.shipped = NULL;
    }
    problem_result *result = result_add_problem(run, name);
    bool ok = verify_subject(&job, result, error);
    progress_clear(&link.line);
    note_single_pass(&job, result);
    return ok;
}

/* Time that a problem with few cases leaves unused goes to those after it. */
static void run_tasks(const invocation *call, verify_request *request, run_result *run,
                      failure *error) {
    double left = request->seconds;
    bool ok = true;
    for (size_t task = 0; ok && task < request->task_count && !interrupted(); task++) {
        double share = left / (double)(request->task_count - task);
        ok = run_task(call, request, task, share, run, error);
        double used = run->problems[task].seconds;
        left -= used < share ? used : share;
    }
    if (ok) {
        *error = (failure){0};
    }
    run->interrupted = interrupted();
}

/* The other ranks may have saved theirs on other machines. */
static void save_gathered(const verify_request *request, run_result *run, failure *error) {
    for (size_t task = 0; task < run->problem_count; task++) {
        problem_result *result = &run->problems[task];
        const store *findings = &request->tasks[task].job.findings;
        for (finding *found = result->findings; found < result->findings + result->finding_count;
             found++) {
            if (!found->file || starts_with(found->file, findings->folder)) {
                store_save(findings, found, error);
            }
        }
    }
}

static exit_status conclude(const invocation *call, const verify_request *request, run_result *run,
                            failure *error) {
    exit_status so_far = error->status;
    /* A run that never began, or met unreadable input and found nothing, is only an error. */
    if ((so_far != STATUS_OK && run->problem_count == 0) ||
        (so_far == STATUS_USAGE && result_status(run) == STATUS_OK)) {
        return so_far;
    }
    if (call->ranks && run->problem_count <= request->task_count) {
        save_gathered(request, run, error);
    }
    /* A shard that failed must not pass for a whole one. */
    bool is_shard = request->shard.count > 0 && so_far == STATUS_OK;
    return verify_conclude(call, run, is_shard ? &request->shard : NULL, error);
}

static exit_status run_verify(const invocation *call, failure *error) {
    if (works_on_project(call)) {
        return verify_project(call, error);
    }
    const cluster *ranks = call->ranks;
    double started = clock_seconds();
    run_result run = {.seed =
                          ranks ? ranks->agree(ranks->self, option_seed(call)) : option_seed(call)};
    verify_request request;
    if (verify_request_read(call, run.seed, &request, error)) {
        interrupt_catch();
        run_tasks(call, &request, &run, error);
    }
    if (ranks) {
        verify_gather(ranks, &run, error);
    }
    run.seconds = clock_seconds() - started;
    exit_status status = is_first_rank(ranks) ? conclude(call, &request, &run, error) : STATUS_OK;
    verify_request_free(&request);
    result_free(&run);
    return status;
}

const command verify_command = {
    .name = "verify",
    .summary = "check the fast solvers against the references, and shrink any mismatch",
    .operands = PROBLEMS_OR_SOURCES,
    .max_operands = SIZE_MAX,
    .example = "verify wallbreak --cases 1M --seed 7",
    .options =
        (const option[]){
            {"cases", OPTION_COUNT, "N", "check N generated cases of each problem"},
            {"time", OPTION_DURATION, "T",
             "or as many as fit into this time in all (default: 5s, and 150k each at least)"},
            {"exhaustive", OPTION_FLAG, NULL, "or every small input"},
            {"limits", OPTION_FLAG, NULL,
             "or sizes up to the limits, with threads and nearly valid inputs; --time cuts it "
             "short"},
            {"corpus", OPTION_PATH, "DIR",
             "or the NAME.in files here, held to NAME.ans or NAME.out"},
            {"input", OPTION_PATH, "FILE", "or one saved input"},
            SEED_OPTION,
            FAMILY_OPTION,
            SIZE_OPTION,
            JOBS_OPTION,
            {"shard", OPTION_TEXT, "I/N", "check part I of N; merge joins the parts' JSON"},
            {"solver", OPTION_TEXT, "NAME", "check only this solver"},
            {"time-limit", OPTION_DURATION, "T", "for one solver on one case (default: 10s)"},
            PROJECT_OPTION,
            SOURCE_OPTIONS,
            OUT_OPTION,
            JSON_OPTION,
            JUNIT_OPTION,
            {0},
        },
    .run = run_verify,
};
