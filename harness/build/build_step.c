#include "build/build_step.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/machine.h"
#include "base/output/progress.h"
#include "base/paths.h"
#include "build/cache.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct step_queue {
    build_step *steps;
    size_t count, next;
    pthread_mutex_t lock;
    failure error; /* the first */
    progress line;
} step_queue;

static uint64_t recipe_of(const build_step *step) {
    char *folder = step->is_relative ? getcwd(NULL, 0) : NULL;
    uint64_t hash = hash_command(&step->command, hash_string(folder ? folder : "", 0));
    free(folder);
    return step->kind == TOOL_SCRIPT ? hash_environment(hash) : hash;
}

static bool run_in_draft(void *data, const char *draft, build_inputs *read, failure *error) {
    const build_step *step = data;
    if (step->kind == TOOL_SCRIPT && isatty(STDERR_FILENO)) {
        fprintf(stderr, "building with %s\n", step->name);
    }
    char *output = path_from(draft, step->output);
    bool ok =
        folder_make_above(output, error) &&
        tool_run(&(tool_call){step->name, step->kind, &step->command, output, draft}, read, error);
    free(output);
    return ok;
}

static bool run_step(build_step *step, failure *error) {
    char *folder = cache_get(recipe_of(step), run_in_draft, step, &step->inputs, error);
    step->product = folder ? path_from(folder, step->output) : NULL;
    free(folder);
    return step->product != NULL;
}

static void *work(void *shared) {
    step_queue *queue = shared;
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->count && queue->error.status == STATUS_OK) {
        build_step *step = &queue->steps[queue->next++];
        pthread_mutex_unlock(&queue->lock);
        failure error;
        bool ok = run_step(step, &error);
        pthread_mutex_lock(&queue->lock);
        if (queue->line.on_terminal) {
            progress_update(&queue->line, queue->next, (double)queue->next / (double)queue->count);
        }
        if (!ok && queue->error.status == STATUS_OK) {
            queue->error = error;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool build_steps_run(build_step *steps, size_t count, failure *error) {
    step_queue queue = {steps, count, 0, PTHREAD_MUTEX_INITIALIZER,
                        .line = progress_start("building", NULL)};
    size_t wanted = (size_t)machine_cpus() < count ? (size_t)machine_cpus() : count;
    pthread_t *threads = heap_zeroed(wanted, sizeof *threads);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, work, &queue) == 0) {
        started++;
    }
    work(&queue);
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    progress_clear(&queue.line);
    free(threads);
    if (queue.error.status != STATUS_OK) {
        *error = queue.error;
    }
    return queue.error.status == STATUS_OK;
}

void build_step_free(build_step *step) {
    free(step->name);
    free(step->output);
    free(step->product);
    string_list_free(&step->command);
    inputs_release(&step->inputs);
}
