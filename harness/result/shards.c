#include "result/shards.h"

#include "base/hash/hash.h"
#include "base/json/lenient_json.h"
#include "base/output/style.h"
#include "result/result_json.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_NAMED = 20
};

typedef struct shard_file {
    const char *path;
    run_result *run;
} shard_file;

void shard_name_sweep(run_result *run) {
    const string_list *names = &run->shard.names;
    uint64_t hash = 0;
    for (size_t i = 0; i < names->count; i++) {
        hash = hash_string(names->items[i], hash);
    }
    const char *commit = member_text(run->context, "spar_commit");
    run->shard.run = heap_format("bench of %zu names, %s%s%s", names->count, format_hash(hash).text,
                                 commit ? ", at " : "", commit ? commit : "");
}

static bool decode(const shard_file *file, const json_t *document, failure *error) {
    uint64_t format = member_count(json_object_get(document, "shard"), "format");
    file->run->command = json_object_get(document, "benchmarks") ? BY_BENCH : BY_VERIFY;
    if (format == 0) {
        return FAIL(error, STATUS_USAGE, "%s is not the output of %s --shard I/N --json",
                    file->path, searcher_name(file->run->command));
    }
    if (format > SHARD_FORMAT) {
        return FAIL(error, STATUS_USAGE, "%s is from a newer spar; merge with that one",
                    file->path);
    }
    return (result_from_json(file->run, document) && !file->run->is_listing) ||
           FAIL(error, STATUS_USAGE, "%s is a damaged shard; run that shard again", file->path);
}

static bool load(const shard_file *file, failure *error) {
    json_t *document = lenient_json_read(file->path, error);
    bool ok = document && decode(file, document, error);
    json_decref(document);
    return ok;
}

static bool is_same_run(const shard_file *a, const shard_file *b) {
    return a->run->command == b->run->command && a->run->shard.count == b->run->shard.count &&
           strcmp(a->run->shard.run, b->run->shard.run) == 0;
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
    const char *named = strstr(file->run->shard.run, "; ");
    for (size_t i = 0; i < file->run->problem_count; i++) {
        char *entry = heap_format("; %s v", file->run->problems[i].name);
        bool is_next =
            named && starts_with(named, entry) && !file->run->problems[i].verified->lacks_sketch;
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
                        file->path, file->run->shard.index, file->run->shard.count,
                        file->run->shard.run, model->path, model->run->shard.count,
                        model->run->shard.run);
        }
        if (file->run->interrupted || file->run->shard.is_incomplete) {
            return FAIL(error, STATUS_USAGE,
                        "%s: shard %" PRIu64 "/%" PRIu64
                        " was interrupted, or ended with an error; run it again",
                        file->path, file->run->shard.index, file->run->shard.count);
        }
        if (file->run->command == BY_VERIFY && !has_its_problems(file)) {
            return FAIL(error, STATUS_USAGE,
                        "%s is a damaged shard: its problems are not those of its run (%s); run "
                        "that shard again",
                        file->path, file->run->shard.run);
        }
    }
    return true;
}

static int by_index(const void *a, const void *b) {
    uint64_t first = ((const shard_file *)a)->run->shard.index;
    uint64_t second = ((const shard_file *)b)->run->shard.index;
    return (first > second) - (first < second);
}

static bool check_complete(const shard_file *sorted, size_t count, failure *error) {
    uint64_t total = sorted[0].run->shard.count;
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].run->shard.index == sorted[i - 1].run->shard.index) {
            return FAIL(error, STATUS_USAGE, "shard %" PRIu64 "/%" PRIu64 " is repeated: %s and %s",
                        sorted[i].run->shard.index, total, sorted[i - 1].path, sorted[i].path);
        }
    }
    spar_text missing = {0};
    for (uint64_t index = 1, present = 0; index <= total && index - present <= MOST_NAMED;
         index++) {
        if (present < count && sorted[present].run->shard.index == index) {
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

static json_t *list_under(json_t *lists, const char *key) {
    if (!json_object_get(lists, key)) {
        json_object_set_new(lists, key, json_array());
    }
    return json_object_get(lists, key);
}

/* A `run` suite's names were not known when the sweep was planned, and come last. */
static void put_in_order(json_t *rows, const string_list *names) {
    json_t *by_name = json_object();
    for (size_t i = 0; i < names->count; i++) {
        list_under(by_name, names->items[i]);
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_array_append(list_under(by_name, member_or_empty(row, "run_name")), row);
    }
    json_array_clear(rows);
    const char *name = NULL;
    json_t *group = NULL;
    json_object_foreach(by_name, name, group) {
        json_array_extend(rows, group);
    }
    json_decref(by_name);
}

static void join(run_result *whole, const shard_file *files, size_t count) {
    whole->command = files->run->command;
    whole->seed = files->run->seed;
    string_list names = files->run->shard.names;
    files->run->shard.names = (string_list){0};
    bool is_one_cpu = true;
    for (size_t i = 0; i < count; i++) {
        is_one_cpu &= i == 0 || member_is(files[i].run->context, "spar_cpu",
                                          member_or_empty(whole->context, "spar_cpu"));
        result_merge(whole, files[i].run);
    }
    if (!is_one_cpu) {
        print_warning("the shards ran on different CPUs, and the result names only the first's");
    }
    put_in_order(whole->rows, &names);
    string_list_free(&names);
}

bool shards_join(run_result *whole, const string_list *paths, failure *error) {
    size_t count = paths->count;
    run_result *runs = heap_zeroed(count, sizeof *runs);
    shard_file *files = heap_zeroed(count, sizeof *files);
    bool ok = count > 0;
    for (size_t i = 0; ok && i < count; i++) {
        files[i] = (shard_file){paths->items[i], &runs[i]};
        ok = load(&files[i], error);
    }
    ok = ok && check_belonging(files, count, error);
    if (ok) {
        qsort(files, count, sizeof *files, by_index);
    }
    ok = ok && check_complete(files, count, error);
    if (ok) {
        join(whole, files, count);
    }
    for (size_t i = 0; i < count; i++) {
        result_free(&runs[i]);
    }
    free(files);
    free(runs);
    return ok;
}
