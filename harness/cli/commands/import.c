#include "cli/history_options.h"

#include "history/record.h"
#include "output/style.h"
#include "timings/date.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

static bool read_origin(const invocation *call, run_origin *origin, failure *error) {
    origin->machine = option_text(call, "machine", NULL);
    origin->commit = option_text(call, "commit", NULL);
    const char *date = option_text(call, "date", NULL);
    return !date || date_parse(date, strlen(date), &origin->date) ||
           FAIL(error, STATUS_USAGE,
                "--date: expected a date such as 2026-03-01 or 2026-03-01T02:30:00+01:00, found "
                "'%s'",
                date);
}

static bool read_files(const string_list *paths, timings *sweeps, failure *error) {
    for (size_t i = 0; i < paths->count; i++) {
        if (!timings_read(&sweeps[i], paths->items[i], error)) {
            return false;
        }
        warn_of_left_out(&sweeps[i], paths->items[i]);
    }
    return true;
}

static int64_t modified(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_mtime : time(NULL);
}

static void print_outcome(const invocation *call, const char *path, size_t added, int64_t runs) {
    size_t known = call->operands.count - added;
    if (option_given(call, "json")) {
        json_t *document = json_document();
        json_object_update_new(document,
                               json_pack("{sI sI sI}", "imported", (json_int_t)added, "duplicates",
                                         (json_int_t)known, "runs", (json_int_t)runs));
        json_print(document);
        return;
    }
    printf("imported %zu run%s", added, added == 1 ? "" : "s");
    if (known > 0) {
        printf(" (%zu already there)", known);
    }
    printf("; %s now holds %lld\n", path, (long long)runs);
}

/* All the files go in, or none. */
static bool store_files(const invocation *call, const char *path, const timings *sweeps,
                        run_origin origin, failure *error) {
    database *store = database_begin(path, DATABASE_CREATE, error);
    if (!store) {
        return false;
    }
    size_t added = 0;
    for (size_t i = 0; i < call->operands.count; i++) {
        origin.source = call->operands.items[i];
        origin.fallback_date = modified(origin.source);
        if (!run_is_recorded(store, &sweeps[i], &origin)) {
            record_run(store, &sweeps[i], &origin);
            added++;
        }
    }
    int64_t runs = DATABASE_RUN(store, "SELECT count(*) FROM runs", "");
    if (!database_end(store, error)) {
        return false;
    }
    print_outcome(call, path, added, runs);
    return true;
}

static exit_status run_import(const invocation *call, failure *error) {
    run_origin origin = {0};
    timings *sweeps = heap_zeroed(call->operands.count, sizeof *sweeps);
    char *path = option_db(call);
    bool stored = read_origin(call, &origin, error) && read_files(&call->operands, sweeps, error) &&
                  store_files(call, path, sweeps, origin, error);
    for (size_t i = 0; i < call->operands.count; i++) {
        timings_free(&sweeps[i]);
    }
    free(sweeps);
    free(path);
    return stored ? STATUS_OK : error->status;
}

const command import_command = {
    .name = "import",
    .summary = "add Google Benchmark or hyperfine results to the history",
    .operands = "FILE.json...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .example = "import results.json --commit $(git rev-parse HEAD)",
    .options = (const option[]){DB_OPTION,
                                COMMIT_OPTION,
                                {"date", OPTION_TEXT, "ISO8601",
                                 "when it was measured (default: what the file says, or its age)"},
                                MACHINE_OPTION,
                                OUT_OPTION,
                                JSON_OPTION,
                                {0}},
    .run = run_import,
};
