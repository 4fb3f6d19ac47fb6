/* The stages that search for faults. */
#include "nightly/steps.h"

#include "base/interrupt.h"
#include "json/json.h"

#include <math.h>
#include <string.h>

static void summarize_search(stage *part) {
    const json_t *problems = json_object_get(part->result, "problems");
    double cases = 0;
    size_t findings = 0;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        cases += fmax(0, member_number(problem, "cases"));
        findings += count_unignored(json_object_get(problem, "findings"));
        if (member_text(problem, "error")) {
            const char *error = member_text(problem, "error");
            string_list_take(&part->notes, heap_format("%s: %.*s", member_or_empty(problem, "name"),
                                                       (int)strcspn(error, "\n"), error));
        }
        const json_t *notes = json_object_get(problem, "notes");
        for (size_t each = 0; each < json_array_size(notes); each++) {
            const char *note = json_string_value(json_array_get(notes, each));
            string_list_take(&part->notes, heap_format("%s: %s", member_or_empty(problem, "name"),
                                                       note ? note : ""));
        }
    }
    stage_summarize(part, "%s cases, %zu finding%s", format_count((uint64_t)cases).text, findings,
                    findings == 1 ? "" : "s");
}

static void run_search(const night *tonight, stage *part, double seconds, bool to_limits) {
    bool verifies = to_limits || part == &tonight->verify;
    string_list arguments = step_arguments(tonight, part->name, seconds, verifies);
    add_option(&arguments, "--seed", tonight->plan.seed);
    add_option(&arguments, "--jobs", tonight->plan.jobs);
    if (to_limits) {
        string_list_add(&arguments, "--limits");
    }
    stage_run(part, &arguments, seconds);
    string_list_free(&arguments);
}

/* Both runs list the same problems in the same order. */
static void join_limits(stage *part, const stage *limits) {
    const json_t *problems = json_object_get(limits->result, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        const json_t *joined = json_array_get(json_object_get(part->result, "problems"), i);
        json_array_extend(json_object_get(joined, "findings"),
                          json_object_get(problem, "findings"));
        uint64_t cases = (uint64_t)member_number(problem, "cases");
        uint64_t planned = cases + (uint64_t)member_number(problem, "unreached");
        string_list_take(&part->notes,
                         heap_format("%s: --limits checked %s of its %s cases",
                                     member_or_empty(problem, "name"), format_count(cases).text,
                                     format_count(planned).text));
    }
    part->seconds += limits->seconds;
    if (part->outcome == STAGE_DONE && limits->outcome == STAGE_FAILED) {
        part->outcome = STAGE_FAILED;
        stage_summarize(part, "with --limits, %s", limits->summary);
    }
}

/* --limits has an end, so it goes first, and what it leaves of its half goes to the usual cases. */
static void run_verify(const night *tonight, stage *part, double seconds) {
    stage limits = {.name = part->name};
    run_search(tonight, &limits, seconds / 2, true);
    if (interrupted()) {
        *part = limits;
        return;
    }
    run_search(tonight, part, fmax(seconds - limits.seconds, seconds / 4), false);
    join_limits(part, &limits);
    stage_free(&limits);
}

void step_search(night *tonight, stage *part, double seconds) {
    if (part == &tonight->verify) {
        run_verify(tonight, part, seconds);
    } else {
        run_search(tonight, part, seconds, false);
    }
    summarize_search(part);
    if (part->outcome == STAGE_FAILED) {
        string_list_take(&part->notes,
                         heap_format("to do without this stage, add --skip %s", part->name));
    }
}
