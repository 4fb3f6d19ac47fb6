#include "cli/verify_ranks.h"

#include "output/shard_json.h"

/* Each rank reports as a shard would, so the same code joins both. */
static char *report_of(const cluster *ranks, const run_result *run, const failure *error) {
    shard_label label = {(uint64_t)ranks->rank + 1, (uint64_t)ranks->size, ""};
    /* Rank 0 may be on another machine, and saves every finding again. */
    json_t *document = shard_to_json(run, &label, (finding_style){.exact_inputs = true});
    json_object_set_new(document, "status", json_integer(error->status));
    json_object_set_new(document, "error", json_text(error->message));
    char *text = heap_checked(json_dumps(document, JSON_COMPACT));
    json_decref(document);
    return text;
}

static void add_report(const char *text, run_result *run, failure *error) {
    json_t *document = json_loads(text, JSON_ALLOW_NUL, NULL);
    run_result part = {0};
    shard_label label;
    if (shard_from_json(document, "a rank's report", &part, &label, error)) {
        exit_status status = (exit_status)json_integer_value(json_object_get(document, "status"));
        if (status != STATUS_OK && error->status == STATUS_OK) {
            failure_set(error, status, "rank %d: %s", (int)label.index - 1,
                        json_string_value(json_object_get(document, "error")));
        }
        result_merge(run, &part);
    }
    result_free(&part);
    json_decref(document);
}

void verify_gather(const cluster *ranks, run_result *run, failure *error) {
    char *own = report_of(ranks, run, error);
    string_list others = {0};
    ranks->gather(ranks->self, own, &others);
    for (size_t i = 0; i < others.count; i++) {
        add_report(others.items[i], run, error);
    }
    string_list_free(&others);
    free(own);
}
