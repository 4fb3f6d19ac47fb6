#include "bench/suites/units.h"

#include "base/machine.h"
#include "base/pattern.h"
#include "bench/suites/driver.h"
#include "target/building.h"

#include <string.h>

/* A spar program's suite has no name, and adds none. */
static char *whole_name(const target *suite, const char *own) {
    bool has_both = suite->name[0] && own[0];
    return heap_format("%s%s%s", suite->name, has_both ? "/" : "", own);
}

/* What follows the suite's name; NULL if the benchmark is not in the suite. */
static const char *own_name(const target *suite, const char *name) {
    const char *rest = starts_with(name, suite->name) ? name + strlen(suite->name) : NULL;
    if (!rest || !suite->name[0] || !rest[0]) {
        return rest;
    }
    return rest[0] == '/' ? rest + 1 : NULL;
}

/* As in Google Benchmark, a leading minus turns a suite's filter round. */
static bool passes_suite_filter(const target *suite, const char *own) {
    const char *filter = suite->filter;
    if (!filter || !own[0]) {
        return true;
    }
    return filter[0] == '-' ? !pattern_matches(filter + 1, own) : pattern_matches(filter, own);
}

static bool is_chosen(const selection *chosen, const target *suite, const char *name) {
    return passes_suite_filter(suite, own_name(suite, name)) &&
           pattern_matches(chosen->filter, name) &&
           (!chosen->names || string_list_has(chosen->names, name)) &&
           (!chosen->except || !string_list_has(chosen->except, name));
}

static bool may_have_chosen(const selection *chosen, const target *suite) {
    bool has_one = !chosen->names;
    for (size_t i = 0; !has_one && i < chosen->names->count; i++) {
        has_one = own_name(suite, chosen->names->items[i]) != NULL;
    }
    return has_one && target_is_chosen(suite, ROLE_BENCH, chosen->suites);
}

bool selection_takes(const selection *chosen, const project *plan, const char *name) {
    bool takes = false;
    for (size_t i = 0; i < plan->count; i++) {
        const target *suite = &plan->targets[i];
        const char *own = own_name(suite, name);
        takes |= own && may_have_chosen(chosen, suite) &&
                 ((suite->kind == TARGET_RUN && !own[0]) || is_chosen(chosen, suite, name));
    }
    return takes;
}

static void add_unit(unit_list *found, bench_unit whole, const char *own, const selection *chosen) {
    bench_unit unit = whole;
    unit.name = whole_name(whole.suite, own ? own : "");
    unit.own = own ? own_name(whole.suite, unit.name) : NULL;
    if (whole.suite->kind != TARGET_RUN && !is_chosen(chosen, whole.suite, unit.name)) {
        free(unit.name);
        return;
    }
    found->items = heap_grow(found->items, found->count, sizeof *found->items);
    found->items[found->count++] = unit;
}

void units_add_fault(unit_list *found, const target *suite, const failure *cause) {
    for (size_t i = 0; i < found->fault_count; i++) {
        if (found->faults[i].suite == suite) {
            return;
        }
    }
    found->faults = heap_grow(found->faults, found->fault_count, sizeof *found->faults);
    found->faults[found->fault_count++] = (suite_fault){suite, *cause};
}

void units_report_faults(const unit_list *found, run_result *run) {
    for (size_t i = 0; i < found->fault_count; i++) {
        target_fail(found->faults[i].suite, run, &found->faults[i].cause);
    }
}

static void refuse_shared_program(unit_list *found, const target *suite) {
    failure cause;
    failure_set(
        &cause, STATUS_ENVIRONMENT,
        "it runs %s, which lies outside the revision that was built, so both sides would run one "
        "file; have `build` keep its programs in the project's folder, and name them from there",
        suite->shared_program);
    units_add_fault(found, suite, &cause);
}

/* Those who choose among a lone program's benchmarks know their names already. */
static void add_listed(unit_list *found, bench_unit whole, const selection *chosen,
                       double seconds) {
    string_list listed = {0};
    failure cause = {0};
    bool is_given = !whole.suite->name[0] && chosen->names;
    if (!target_build(whole.owner, whole.suite, PROGRAM_PLAIN, &cause) ||
        (!is_given &&
         !driver_for(&whole)->list(&whole, clock_seconds() + seconds, &listed, &cause))) {
        units_add_fault(found, whole.suite, &cause);
        is_given = false;
    }
    const string_list *names = is_given ? chosen->names : &listed;
    json_t *seen = json_object();
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i][0] && !json_object_get(seen, names->items[i])) {
            json_object_set_new_nocheck(seen, names->items[i], json_true());
            add_unit(found, whole, names->items[i], chosen);
        }
    }
    json_decref(seen);
    string_list_free(&listed);
}

void units_find(unit_list *found, project *built, const selection *chosen, double seconds) {
    for (size_t i = 0; i < built->count; i++) {
        bench_unit whole = {.owner = built, .suite = &built->targets[i]};
        if (!may_have_chosen(chosen, whole.suite)) {
            continue;
        }
        if (whole.suite->shared_program) {
            refuse_shared_program(found, whole.suite);
        } else if (driver_for(&whole)->list) {
            add_listed(found, whole, chosen, seconds);
        } else {
            add_unit(found, whole, NULL, chosen);
        }
    }
}

void units_free(unit_list *found) {
    for (size_t i = 0; i < found->count; i++) {
        free(found->items[i].name);
    }
    free(found->items);
    free(found->faults);
    *found = (unit_list){0};
}

/* The second of two benchmarks with one name is called "NAME #2". */
bool unit_covers(const bench_unit *unit, const char *name) {
    if (!unit->own) {
        return own_name(unit->suite, name) != NULL;
    }
    const char *rest = starts_with(name, unit->name) ? name + strlen(unit->name) : NULL;
    return rest && (!rest[0] || starts_with(rest, " #"));
}

bool unit_needs_first_run(const bench_unit *unit) {
    return unit->suite->kind != TARGET_RUN && !unit->tuned.is_known;
}

char *unit_command(const bench_unit *unit) {
    const target *suite = unit->suite;
    return suite->kind != TARGET_COMMAND ? NULL
           : suite->prepare ? heap_format("%s; %s", suite->prepare, suite->command.text)
                            : heap_copy(suite->command.text);
}

static void take_results(const bench_unit *unit, const selection *chosen, const timings *part,
                         timings *into) {
    char *command = unit_command(unit);
    for (size_t i = 0; i < part->count; i++) {
        char *name = whole_name(unit->suite, part->items[i].name);
        if (is_chosen(chosen, unit->suite, name)) {
            timing measured = part->items[i];
            measured.command = command;
            timings_add_median(into, name, &measured);
        }
        free(name);
    }
    free(command);
    const char *own = NULL;
    json_t *message = NULL;
    json_object_foreach(part->failures, own, message) {
        char *name = whole_name(unit->suite, own);
        if (is_chosen(chosen, unit->suite, name)) {
            timings_add_failure(into, name, json_string_value(message));
        }
        free(name);
    }
}

unit_outcome unit_time(bench_unit *unit, const selection *chosen, const effort *how, timings *into,
                       failure *error) {
    timings part = {0};
    effort limited = *how;
    double started = clock_seconds();
    if (how->longest > 0 && started + how->longest < how->deadline) {
        limited.deadline = started + how->longest;
    }
    unit_outcome outcome = driver_for(unit)->time(unit, &limited, &part, error);
    unit->seconds = clock_seconds() - started;
    if (outcome == UNIT_DONE) {
        unit->tuned.is_known = true;
        take_results(unit, chosen, &part, into);
    }
    timings_free(&part);
    return outcome;
}
