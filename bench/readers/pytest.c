/* pytest-benchmark's --benchmark-json and its saved runs, whose times are in seconds. */
#include "bench/readers/reading.h"

#include "base/json/json.h"

static void read_context(timings *sweep, const json_t *document) {
    const json_t *machine = json_object_get(document, "machine_info");
    const json_t *cpu = json_object_get(machine, "cpu");
    const json_t *commit = json_object_get(document, "commit_info");
    keep_text(&sweep->host, member_text(machine, "node"));
    keep_text(&sweep->cpu, member_text(cpu, "brand_raw"));
    keep_cpus(sweep, member_number(cpu, "count"));
    if (!member_is(commit, "id", "unversioned") && !member_is(commit, "id", "unknown")) {
        keep_text(&sweep->commit, member_text(commit, "id"));
    }
    keep_date(sweep, member_text(document, "datetime"));
}

bool read_pytest(reading *from, const json_t *document) {
    read_context(from->sweep, document);
    const json_t *rows = json_object_get(document, "benchmarks");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *written = member_text(row, member_text(row, "fullname") ? "fullname" : "name");
        if (!written) {
            return FAIL(from->error, STATUS_USAGE, "%s: benchmarks[%zu] has no \"name\"",
                        from->source, i);
        }
        /* Its rounds can number a million, so the history takes only their summary. */
        const json_t *stats = json_object_get(row, "stats");
        char *name = distinct_name(from, written, (double)i);
        add_wall_summary(from, name,
                         (aggregates){member_number(stats, "median"), member_number(stats, "mean"),
                                      member_number(stats, "stddev"),
                                      member_number(stats, "rounds")});
        free(name);
    }
    return true;
}
