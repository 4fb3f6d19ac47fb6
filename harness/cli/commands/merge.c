#include "cli/command.h"

#include "cli/bench_shards.h"
#include "cli/verify_output.h"
#include "json/lenient_json.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_NAMED = 20
};

typedef struct shard_file {
    const char *path;
    json_t *document;
    shard_label label;
    run_result run;
} shard_file;

static bool is_same_run(const shard_file *a, const shard_file *b) {
    return a->label.count == b->label.count && strcmp(a->label.run, b->label.run) == 0;
}

/* The run that most of the files belong to, so that the odd one out is the one named. */
static const shard_file *most_typical(const shard_file *files, size_t count) {
    const shard_file *leader = files;
    for (size_t i = 0, lead = 0; i < count; i++) {
        leader = lead == 0 ? &files[i] : leader;
        lead = is_same_run(leader, &files[i]) ? lead + 1 : lead - 1;
    }
    return leader;
}

/* The label names the run's problems in order, each as "; NAME vVERSION". */
static bool has_its_problems(const shard_file *file) {
    const char *named = strstr(file->label.run, "; ");
    for (size_t i = 0; i < file->run.problem_count; i++) {
        char *entry = heap_format("; %s v", file->run.problems[i].name);
        bool is_next = named && starts_with(named, entry);
        free(entry);
        if (!is_next) {
            return false;
        }
        named = strstr(named + 1, "; ");
    }
    return !named;
}

static bool check_belonging(const shard_file *files, size_t count, failure *error) {
    const shard_file *model = most_typical(files, count);
    for (const shard_file *file = files; file < files + count; file++) {
        if (!is_same_run(model, file)) {
            return FAIL(error, STATUS_USAGE,
                        "%s is shard %" PRIu64 "/%" PRIu64 " of another run (%s) than %s (%" PRIu64
                        " shards; %s)",
                        file->path, file->label.index, file->label.count, file->label.run,
                        model->path, model->label.count, model->label.run);
        }
        if (file->run.interrupted) {
            return FAIL(error, STATUS_USAGE,
                        "%s: shard %" PRIu64 "/%" PRIu64 " was interrupted; run it again",
                        file->path, file->label.index, file->label.count);
        }
        if (!has_its_problems(file)) {
            return FAIL(error, STATUS_USAGE,
                        "%s is a damaged shard: its problems are not those of its run (%s); run "
                        "that shard again",
                        file->path, file->label.run);
        }
    }
    return true;
}

static int by_index(const void *a, const void *b) {
    uint64_t first = ((const shard_file *)a)->label.index;
    uint64_t second = ((const shard_file *)b)->label.index;
    return (first > second) - (first < second);
}

static bool check_complete(const shard_file *sorted, size_t count, failure *error) {
    uint64_t total = sorted[0].label.count;
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].label.index == sorted[i - 1].label.index) {
            return FAIL(error, STATUS_USAGE, "shard %" PRIu64 "/%" PRIu64 " is repeated: %s and %s",
                        sorted[i].label.index, total, sorted[i - 1].path, sorted[i].path);
        }
    }
    spar_text missing = {0};
    for (uint64_t index = 1, present = 0; index <= total && index - present <= MOST_NAMED;
         index++) {
        if (present < count && sorted[present].label.index == index) {
            present++;
        } else {
            spar_printf(&missing, "%s %" PRIu64 "/%" PRIu64, missing.length ? "," : "", index,
                        total);
        }
    }
    bool ok = count == total ||
              FAIL(error, STATUS_USAGE, "missing shard%s%s%s", total - count > 1 ? "s" : "",
                   text_string(&missing), total - count > MOST_NAMED ? ", and more" : "");
    text_free(&missing);
    return ok;
}

static bool read_shard(shard_file *file, failure *error) {
    return is_bench_shard(file->document)
               ? bench_shard_read(file->document, file->path, &file->label, error)
               : shard_from_json(file->document, file->path, &file->run, &file->label, error);
}

static bool load_shards(const string_list *paths, shard_file *files, failure *error) {
    for (size_t i = 0; i < paths->count; i++) {
        shard_file *file = &files[i];
        file->path = paths->items[i];
        file->document = lenient_json_read(file->path, error);
        if (!file->document || !read_shard(file, error)) {
            return false;
        }
    }
    if (!check_belonging(files, paths->count, error)) {
        return false;
    }
    qsort(files, paths->count, sizeof *files, by_index);
    return check_complete(files, paths->count, error);
}

static exit_status merge_verify(const invocation *call, shard_file *files, size_t count,
                                failure *error) {
    run_result whole = {.seed = files[0].run.seed};
    for (size_t i = 0; i < count; i++) {
        result_merge(&whole, &files[i].run);
    }
    exit_status status = verify_conclude(call, &whole, NULL, error);
    result_free(&whole);
    return status;
}

static exit_status merge_bench(const invocation *call, shard_file *files, size_t count,
                               failure *error) {
    json_t *documents = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append(documents, files[i].document);
    }
    exit_status status = bench_shards_merge(call, documents, error);
    json_decref(documents);
    return status;
}

static exit_status run_merge(const invocation *call, failure *error) {
    size_t count = call->operands.count;
    shard_file *files = heap_zeroed(count, sizeof *files);
    exit_status status = STATUS_OK;
    if (!load_shards(&call->operands, files, error)) {
        status = error->status;
    } else if (is_bench_shard(files[0].document)) {
        status = merge_bench(call, files, count, error);
    } else {
        status = merge_verify(call, files, count, error);
    }
    for (size_t i = 0; i < count; i++) {
        result_free(&files[i].run);
        json_decref(files[i].document);
    }
    free(files);
    return status;
}

const command merge_command = {
    .name = "merge",
    .summary = "join the JSON of verify's or bench's shards into the whole run's result",
    .operands = "SHARD.json...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .example = "merge shard-*.json --json",
    .options = (const option[]){JSON_OPTION, JUNIT_OPTION, {0}},
    .run = run_merge,
};
