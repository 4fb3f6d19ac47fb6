#include "sources/build_step.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/locate.h"
#include "base/machine.h"
#include "base/process.h"
#include "judge/cache.h"
#include "judge/depfile.h"
#include "judge/words.h"
#include "output/progress.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A large generated source can take minutes under the sanitizers. */
static const double STEP_SECONDS = 1800;

enum {
    MOST_QUOTED = 3600 /* of a script's output, so that it fits a failure's message */
};

typedef struct step_queue {
    build_step *steps;
    size_t count, next;
    const char *cache;
    pthread_mutex_t lock;
    failure error; /* the first */
    progress line;
} step_queue;

static uint64_t recipe_of(const build_step *step) {
    char *tool = locate_program(step->tool);
    char *folder = step->is_relative ? getcwd(NULL, 0) : NULL;
    struct stat status = {0};
    if (tool) {
        stat(tool, &status);
    }
    uint64_t hash =
        hash_string(folder ? folder : "", (uint64_t)status.st_mtime + (uint64_t)status.st_size);
    for (size_t i = 0; i < step->command.count; i++) {
        hash = hash_string(step->command.items[i], hash);
    }
    free(folder);
    free(tool);
    return hash;
}

/* Where to quote a script's long output from: its end, unless a compiler's error lies before that.
 */
static const char *telling_part(const char *said) {
    size_t length = strlen(said);
    const char *start = said + (length > MOST_QUOTED ? length - MOST_QUOTED : 0);
    const char *complaint = strstr(said, " error: ");
    if (!complaint || complaint >= start) {
        return start;
    }
    const char *line_before = memrchr(said, '\n', (size_t)(complaint - said));
    return line_before ? line_before + 1 : said;
}

static bool refuse(const build_step *step, int code, spar_text *messages, failure *error) {
    text_truncate(messages, messages->length - ends_with(text_string(messages), "\n"));
    const char *said = text_string(messages);
    if (step->kind == STEP_SCRIPT) {
        return FAIL(error, STATUS_USAGE, "%s failed with exit status %d:\n%s", step->name, code,
                    telling_part(said));
    }
    if (step->kind == STEP_LINK && strstr(said, "undefined reference to `main'")) {
        return FAIL(error, STATUS_USAGE,
                    "%s hold nothing to run: no SPAR_KERNEL and no SPAR_MAIN. Only `spar fuzz` "
                    "takes an LLVMFuzzerTestOneInput, which in C++ must be extern \"C\"",
                    step->name);
    }
    bool tool_broke = code > 125 || strstr(said, "No space left on device");
    return FAIL(error, tool_broke ? STATUS_ENVIRONMENT : STATUS_USAGE, "%s %s:\n%s", step->name,
                step->kind == STEP_LINK ? "do not link" : "does not compile", said);
}

static bool run_in_draft(build_step *step, const char *draft, failure *error) {
    char *output = heap_format("%s/%s", draft, step->output);
    char *rule_path = heap_format("%s/rule.d", draft);
    char *settings[] = {heap_format("TMPDIR=%s", draft), NULL};
    string_list words = {0};
    words_append(&words, &step->command);
    if (step->kind == STEP_COMPILE) {
        split_on_space("-MMD -MF", &words);
        string_list_add(&words, rule_path);
    }
    string_list_add(&words, "-o");
    string_list_add(&words, output);
    *strrchr(output, '/') = '\0';
    spar_text messages = {0};
    spar_text rule = {0};
    int code = 0;
    process_spec spec = {words.items, settings, .output = &messages, .errors = &messages,
                         .scratch = draft};
    if (step->kind == STEP_SCRIPT && isatty(STDERR_FILENO)) {
        fprintf(stderr, "building with %s\n", step->name);
    }
    double seconds = step->kind == STEP_SCRIPT ? INFINITY : STEP_SECONDS;
    bool ok = folder_make(output, error) && process_run(&spec, seconds, &code, error) &&
              (code == 0 || refuse(step, code, &messages, error));
    if (ok && file_read(rule_path, &rule, &(failure){0})) {
        depfile_parse(text_string(&rule), rule.length, &step->inputs);
    }
    text_free(&rule);
    text_free(&messages);
    string_list_free(&words);
    free(settings[0]);
    free(rule_path);
    free(output);
    return ok;
}

static bool run_step(build_step *step, const char *cache, failure *error) {
    uint64_t recipe = recipe_of(step);
    char *folder = cache_find(cache, recipe);
    char *draft = folder ? NULL : cache_draft(cache, error);
    if (draft) {
        folder = run_in_draft(step, draft, error)
                     ? cache_keep(cache, recipe, draft, &step->inputs, error)
                     : NULL;
        folder_remove(draft);
    }
    step->product = folder ? heap_format("%s/%s", folder, step->output) : NULL;
    free(draft);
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
        bool ok = run_step(step, queue->cache, &error);
        pthread_mutex_lock(&queue->lock);
        if (queue->line.on_terminal) { /* elsewhere a parent may take the first line for an error */
            progress_update(&queue->line, queue->next, (double)queue->next / (double)queue->count);
        }
        if (!ok && queue->error.status == STATUS_OK) {
            queue->error = error;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool build_steps_run(build_step *steps, size_t count, const char *cache, failure *error) {
    step_queue queue = {steps,
                        count,
                        0,
                        cache,
                        PTHREAD_MUTEX_INITIALIZER,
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

void build_step_add_input(build_step *step, const char *path) {
    string_list_add(&step->command, path);
    string_list_add(&step->inputs, path);
}

void build_step_free(build_step *step) {
    free(step->name);
    free(step->output);
    free(step->product);
    string_list_free(&step->command);
    string_list_free(&step->inputs);
}
