#include "cli/verify.h"

#include "base/interrupt.h"
#include "base/output/progress.h"
#include "cli/verify_options.h"
#include "result/result_json.h"
#include "runtime/problem/problem.h"
#include "verify/older_cpus.h"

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

static bool run_task(const invocation *call, verify_request *wanted, size_t task, double seconds,
                     run_result *run, failure *error) {
    verify_job job = wanted->tasks[task].job;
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
    if (ok && is_first_rank(call->ranks)) {
        verify_on_older_cpus(&job, result);
    }
    note_single_pass(&job, result);
    return ok;
}

/* Time that a problem with few cases leaves unused goes to those after it. */
static void run_tasks(const invocation *call, verify_request *wanted, run_result *run) {
    double left = wanted->seconds;
    for (size_t task = 0; task < wanted->task_count && !interrupted(); task++) {
        double share = left / (double)(wanted->task_count - task);
        failure cause;
        if (!run_task(call, wanted, task, share, run, &cause)) {
            result_fail(run, wanted->tasks[task].tested.name, &cause);
        }
        double used = run->problems[task].seconds;
        left -= used < share ? used : share;
    }
    run->interrupted = interrupted();
}

/* The other ranks may have saved theirs on other machines. */
static void save_gathered(const verify_request *wanted, run_result *run) {
    for (size_t task = 0; task < run->problem_count; task++) {
        problem_result *result = &run->problems[task];
        const store *findings = &wanted->tasks[task].job.findings;
        for (finding *found = result->findings; found < result->findings + result->finding_count;
             found++) {
            failure cause;
            if ((!found->file || starts_with(found->file, findings->folder)) &&
                !store_save(findings, found, &cause)) {
                result_fail(run, result->name, &cause);
            }
        }
    }
}

/* On rank 0, `run` becomes the whole run's. That rank may be on another machine, and so gets every
 * input in full. */
static void gather(const cluster *ranks, run_result *run) {
    json_t *own = result_to_exact_json(run);
    char *text = heap_checked(json_dumps(own, JSON_COMPACT));
    string_list others = {0};
    ranks->gather(ranks->self, text, &others);
    for (size_t i = 0; i < others.count; i++) {
        json_t *document = json_loads(others.items[i], JSON_ALLOW_NUL, NULL);
        run_result part = {BY_VERIFY};
        if (!result_from_json(&part, document)) {
            failure cause;
            failure_set(&cause, STATUS_ENVIRONMENT, "the report of rank %zu is damaged", i + 1);
            result_fail(&part, "a rank's cases", &cause);
        }
        if (run->error.status !=
            STATUS_OK) { /* every rank meets the same trouble, at another case */
            part.error = (failure){0};
            unchecked_free(&part.unchecked);
        }
        result_merge(run, &part);
        json_decref(document);
    }
    string_list_free(&others);
    free(text);
    json_decref(own);
}

/* Problems that are only parsers have nothing to verify. */
static bool list_own(const invocation *call, run_result *run, failure *error) {
    for (size_t i = 0; i < call->operands.count; i++) {
        if (!subject_find(call->subjects, call->operands.items[i], error)) {
            return false;
        }
    }
    for (subject *const *each = call->subjects; *each; each++) {
        bool is_chosen =
            call->operands.count == 0 || string_list_has(&call->operands, (*each)->name);
        if (is_chosen && subject_is_solvable(*each)) {
            string_list_add(&run->names, (*each)->name);
        }
    }
    return true;
}

bool verify_own(const invocation *call, run_result *run, failure *error) {
    if (option_given(call, "list")) {
        return list_own(call, run, error);
    }
    verify_request wanted;
    bool ok = verify_request_read(call, run, &wanted, error);
    if (ok) {
        run_tasks(call, &wanted, run);
    } else {
        run->error = *error;
    }
    if (call->ranks) {
        gather(call->ranks, run);
    }
    if (ok && call->ranks && call->ranks->rank == 0 && run->problem_count <= wanted.task_count) {
        save_gathered(&wanted, run);
    }
    verify_request_free(&wanted);
    return ok;
}
