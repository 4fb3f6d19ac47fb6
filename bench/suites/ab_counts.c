#include "bench/suites/ab_counts.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/output/style.h"
#include "bench/profile/cause.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    MOST_COUNTS = 3, /* enough to see a program's own scatter */
    LONGEST_FOLDER_NAME = 80,
};

const char *pair_refusal(const unit_pair *pair) {
    const char *refusal = pair->counted[NEW_SIDE].refusal;
    return refusal ? refusal : pair->counted[OLD_SIDE].refusal;
}

/* On every side that has it. */
static bool is_counted(const unit_pair *pair) {
    return (!pair->sides[OLD_SIDE] || count_succeeded(&pair->counted[OLD_SIDE])) &&
           (!pair->sides[NEW_SIDE] || count_succeeded(&pair->counted[NEW_SIDE]));
}

/* A count that time has cut short leaves the one before it in place. */
static void swap_jobs(count_job *a, count_job *b) {
    count_job held = *a;
    *a = *b;
    *b = held;
}

/* Leaves in `wanted` those that were counted. Where a second count fails, the first stays. */
static void count_pairs(ab_test *ab, bool *wanted) {
    unit_pair *earlier = heap_zeroed(ab->count, sizeof *earlier);
    count_job **jobs = heap_zeroed(SIDES * ab->count, sizeof(count_job *));
    size_t count = 0;
    for (size_t i = 0; i < ab->count; i++) {
        for (size_t side = 0; wanted[i] && side < SIDES; side++) {
            count_job *job = &ab->pairs[i].counted[side];
            earlier[i].counted[side] = *job;
            *job = (count_job){job->unit, job->other_side};
            jobs[count] = job;
            count += job->unit != NULL;
        }
    }
    count_all(&ab->room, jobs, count, ab->rules.jobs, &ab->rules.how);
    for (size_t i = 0; i < ab->count; i++) {
        bool has_failed = wanted[i] && !is_counted(&ab->pairs[i]);
        wanted[i] &= !has_failed;
        for (size_t side = 0; side < SIDES; side++) {
            if (has_failed && ab->pairs[i].has_count) {
                swap_jobs(&earlier[i].counted[side], &ab->pairs[i].counted[side]);
            }
            count_job_clear(&earlier[i].counted[side]);
        }
    }
    free(jobs);
    free(earlier);
}

static void add_counts(ab_test *ab, const bool *counted) {
    for (size_t i = 0; i < ab->count; i++) {
        unit_pair *pair = &ab->pairs[i];
        pair->has_count |= counted[i];
        for (size_t side = 0; counted[i] && side < SIDES; side++) {
            if (pair->sides[side]) {
                count_add_to(&ab->results[side], &pair->counted[side]);
                count_add_counters(&ab->results[side], &pair->counted[side]);
            }
        }
    }
}

static bool has_repeated(const ab_test *ab, const judgement *judged) {
    bool repeats = true;
    for (size_t side = 0; side < SIDES; side++) {
        const timing *measured =
            timings_find(&ab->results[side], judged->name, judged->gauge.metric);
        repeats &= measured->count == 2 &&
                   measured->repetitions[0].value == measured->repetitions[1].value;
    }
    return repeats;
}

/* A program that hashes at random, or reads the clock, counts differently each time. So a change is
 * believed only once it has repeated exactly, or its scatter is known. */
static bool needs_recount(const ab_test *ab, const compared_benchmark *benchmark) {
    bool any = false;
    for (const judgement *each = benchmark->metrics; each < benchmark->metrics + benchmark->count;
         each++) {
        any |= each->gauge.is_watched && !isnan(each->ratio) && each->verdict != SPEED_UNCHANGED &&
               !has_repeated(ab, each);
    }
    return any;
}

static void choose_recounts(const ab_test *ab, bool *wanted) {
    comparison so_far =
        compare_timings(&ab->results[OLD_SIDE], &ab->results[NEW_SIDE], ab->rules.least);
    for (size_t i = 0; i < ab->count; i++) {
        const bench_unit *unit = ab->pairs[i].sides[NEW_SIDE];
        wanted[i] = wanted[i] && unit && needs_recount(ab, comparison_find(&so_far, unit->name));
    }
    comparison_free(&so_far);
}

void ab_count(ab_test *ab) {
    bool *wanted = heap_zeroed(ab->count, sizeof *wanted);
    memset(wanted, true, ab->count * sizeof *wanted);
    for (int pass = 0; pass < (ab->rules.counts_once ? 1 : MOST_COUNTS); pass++) {
        count_pairs(ab, wanted);
        add_counts(ab, wanted);
        choose_recounts(ab, wanted);
    }
    free(wanted);
}

/* The pair of a benchmark whose speed has changed in the way that is sought; otherwise NULL. */
static unit_pair *changed_pair(const ab_test *ab, const compared_benchmark *benchmark) {
    const judgement *lead = benchmark->metrics;
    bool has_changed =
        lead->verdict == (ab->rules.seeks_gain ? SPEED_IMPROVEMENT : SPEED_REGRESSION);
    return has_changed && metric_is_built_in(lead->gauge.metric) ? ab_pair_of(ab, lead->name)
                                                                 : NULL;
}

void ab_count_changed(ab_test *ab) {
    bool *wanted = heap_zeroed(ab->count, sizeof *wanted);
    for (size_t i = 0; i < ab->compared.count; i++) {
        const unit_pair *pair = changed_pair(ab, &ab->compared.items[i]);
        if (pair) {
            wanted[pair - ab->pairs] = true;
        }
    }
    count_pairs(ab, wanted);
    free(wanted);
}

/* The hash keeps apart the names that differ only in what a file's name cannot hold. */
static char *folder_for(const char *out, const char *name) {
    spar_text path = {0};
    spar_printf(&path, "%s/callgrind/", out);
    for (size_t i = 0; name[i] && i < LONGEST_FOLDER_NAME; i++) {
        spar_write(&path, isalnum((unsigned char)name[i]) ? &name[i] : "_", 1);
    }
    spar_printf(&path, "-%.6s", format_hash(hash_string(name, 0)).text);
    return text_release(&path);
}

static json_t *keep_dumps(const unit_pair *pair, const char *out) {
    char *folder = folder_for(out, pair->sides[NEW_SIDE]->name);
    failure cause = {0};
    folder_remove(folder);
    json_t *paths = json_pack(
        "{so so}", "old", count_keep_dumps(&pair->counted[OLD_SIDE], folder, "old", &cause), "new",
        count_keep_dumps(&pair->counted[NEW_SIDE], folder, "new", &cause));
    if (cause.status != STATUS_OK) {
        print_warning("Callgrind's files were not kept: %s", cause.message);
    }
    free(folder);
    return paths;
}

static json_t *cause_of(const ab_test *ab, const unit_pair *pair) {
    if (!is_counted(pair)) {
        return cause_unknown(pair_refusal(pair) ? pair_refusal(pair) : "no time was left");
    }
    profile counts[SIDES] = {0};
    failure error;
    bool is_read = count_read_profile(&pair->counted[OLD_SIDE], &counts[OLD_SIDE], &error) &&
                   count_read_profile(&pair->counted[NEW_SIDE], &counts[NEW_SIDE], &error);
    json_t *cause =
        is_read ? cause_from_profiles(&counts[OLD_SIDE], &counts[NEW_SIDE], ab->rules.seeks_gain)
                : cause_unknown(error.message);
    json_object_set_new(cause, "callgrind", keep_dumps(pair, ab->rules.how.out));
    profile_free(&counts[OLD_SIDE]);
    profile_free(&counts[NEW_SIDE]);
    return cause;
}

void ab_explain(ab_test *ab) {
    for (size_t i = 0; ab->rules.explains && i < ab->compared.count; i++) {
        compared_benchmark *benchmark = &ab->compared.items[i];
        const unit_pair *pair = changed_pair(ab, benchmark);
        if (pair && pair->sides[OLD_SIDE]) {
            benchmark->cause = cause_of(ab, pair);
        }
    }
}
