#include "bench/against.h"

#include "base/draws.h"
#include "base/interrupt.h"
#include "base/locate.h"
#include "base/machine.h"
#include "base/process.h"
#include "bench/budget.h"
#include "output/progress.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_ROUNDS = 3 /* below this the noise between processes cannot be measured */
};

typedef struct side {
    const char *program;
    timings *times;
} side;

/* One workload as both sides are asked for it. */
typedef struct bout {
    char *filter; /* NULL if it has nothing to time */
    size_t inputs;
} bout;

void against_choose_default(sweep_plan *plan) {
    for (workload *work = plan->workloads; work < plan->workloads + plan->count; work++) {
        for (plan_row *row = work->rows; row < work->rows + work->row_count; row++) {
            row->left_out =
                !workload_is_headline(work) || (row->kind != ROW_BEST && row->kind != ROW_PARSE);
        }
    }
}

static char *exact_filter(const workload *work) {
    spar_text filter = {0};
    for (const plan_row *row = work->rows; row < work->rows + work->row_count; row++) {
        if (row->left_out) {
            continue;
        }
        text_add(&filter, filter.length ? "|^" : "^");
        for (const char *at = row->name; *at; at++) {
            spar_printf(&filter, "%s%c", strchr("\\.[()*+?{|^$", *at) ? "\\" : "", *at);
        }
        text_add(&filter, "$");
    }
    return filter.length ? text_release(&filter) : NULL;
}

static string_list command_for(const char *program, const bout *match, const string_list *more) {
    string_list argv = {0};
    const char *const words[] = {program, "bench", "--json", "--filter", match->filter};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        string_list_add(&argv, words[i]);
    }
    if (match->inputs) {
        string_list_take(&argv, heap_format("--inputs=%zu", match->inputs));
    }
    for (size_t i = 0; i < more->count; i++) {
        string_list_add(&argv, more->items[i]);
    }
    return argv;
}

static bool explain_failure(const char *program, int code, const json_t *document, const char *said,
                            failure *error) {
    json_t *problem = json_array_get(json_object_get(document, "problems"), 0); /* the only one */
    json_t *found = json_array_get(json_object_get(problem, "findings"), 0);
    const char *replay = json_string_value(json_object_get(found, "replay"));
    if (code == STATUS_FINDING && replay) {
        return FAIL(error, STATUS_FINDING, "%s fails a check, so it is not timed; see: %s", program,
                    replay);
    }
    if (code == STATUS_OK) {
        return FAIL(error, STATUS_USAGE, "%s is no spar program: `bench --json` gave no JSON",
                    program);
    }
    return FAIL(error, STATUS_ENVIRONMENT, "%s bench ended with status %d: %.*s", program, code,
                (int)strcspn(said, "\n"), said);
}

/* `*document` is left NULL if the program has none of the benchmarks. */
static bool run_process(const char *program, const bout *match, const against_options *options,
                        json_t **document, failure *error) {
    string_list argv = command_for(program, match, options->passed_on);
    spar_text output = {0};
    spar_text errors = {0};
    process_spec spec = {argv.items, .output = &output, .errors = &errors};
    int code = 0;
    bool ok = process_run(&spec, INFINITY, &code, error);
    *document = ok && code != STATUS_USAGE ? json_loads(text_string(&output), 0, NULL) : NULL;
    if (ok && code != STATUS_USAGE && (code != STATUS_OK || !*document)) {
        ok = explain_failure(program, code, *document, text_string(&errors), error);
    }
    text_free(&output);
    text_free(&errors);
    string_list_free(&argv);
    return ok;
}

/* A first run, which is not counted, settles how many inputs both sides get. */
static bool prepare_bout(bout *match, const char *program, const against_options *options,
                         failure *error) {
    json_t *document = NULL;
    bool ok = run_process(program, match, options, &document, error);
    json_t *rows = json_object_get(document, "benchmarks");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        size_t count =
            (size_t)json_integer_value(json_object_get(json_array_get(rows, i), "spar_inputs"));
        match->inputs = match->inputs && match->inputs < count ? match->inputs : count;
    }
    if (!document) {
        free(match->filter);
        match->filter = NULL;
    }
    json_decref(document);
    return ok;
}

static bool time_side(const side *who, const bout *match, const against_options *options,
                      failure *error) {
    json_t *document = NULL;
    bool ok = run_process(who->program, match, options, &document, error) &&
              (!document || timings_add(who->times, document, who->program, error));
    json_decref(document);
    return ok;
}

static bool run_rounds(const side *sides, const bout *bouts, size_t count,
                       const against_options *options, failure *error) {
    draw_source coin = draws_from_seed(seed_fresh());
    progress line = progress_start("bench", NULL);
    bool ok = true;
    for (uint64_t round = 0; ok && round < options->rounds; round++) {
        double now = clock_seconds();
        if (round >= FEWEST_ROUNDS &&
            now + (now - line.started) / (double)round > options->deadline) {
            break;
        }
        for (size_t i = 0; ok && i < count; i++) {
            progress_update(&line, round,
                            (double)(round * count + i) / (double)count / (double)options->rounds);
            uint64_t first = draws_next(&coin, 1);
            ok = !bouts[i].filter || (time_side(&sides[first], &bouts[i], options, error) &&
                                      time_side(&sides[!first], &bouts[i], options, error));
        }
    }
    progress_clear(&line);
    return ok;
}

bool against_run(const sweep_plan *plan, const against_options *options, timings *theirs,
                 timings *ours, failure *error) {
    char *self = locate_self();
    bout *bouts = heap_zeroed(plan->count, sizeof *bouts);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->count; i++) {
        bouts[i] = (bout){exact_filter(&plan->workloads[i]), options->inputs};
        ok = !bouts[i].filter || prepare_bout(&bouts[i], self, options, error);
    }
    theirs->took_turns = ours->took_turns = true;
    const side sides[] = {{options->other, theirs}, {self, ours}};
    ok = ok && run_rounds(sides, bouts, plan->count, options, error);
    for (size_t i = 0; i < plan->count; i++) {
        free(bouts[i].filter);
    }
    free(bouts);
    free(self);
    return ok || interrupted();
}
