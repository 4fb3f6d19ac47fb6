/* Judges simulated or real histories night by night, and prints how often the verdicts are wrong.
 *
 *   simulate-histories NOISE STEP THRESHOLD HISTORIES NIGHTS   noise like that of hosted runners
 *   simulate-histories - STEP THRESHOLD HISTORIES NIGHTS       rows on standard input, shuffled
 *   simulate-histories = STEP THRESHOLD PLACES NIGHTS          the same rows, in their own order
 *
 * NOISE, STEP and THRESHOLD are in percent. A NOISE below 0 is Gaussian, and nothing is shared.
 * False alarms are counted over up to NIGHTS nights, and the step comes after them. Rows in their
 * own order have real steps too, so there an alarm is false if its step does not last, and the step
 * is planted at each of PLACES places in turn. */
#include "base/hash/hash.h"
#include "base/heap.h"
#include "history/review.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    BENCHMARKS = 26,
    NIGHTS_TO_FIND = 14,
    NIGHTS_TO_LAST = 10,
    MOST_ROWS = 1000,
};

static double times[MOST_ROWS][BENCHMARKS];
static size_t rows, columns = BENCHMARKS;

static double uniform(void) {
    static uint64_t draws;
    draws++;
    return ((double)(hash_bytes(&draws, sizeof draws, 0) >> 12) + 0.5) * 0x1p-52;
}

static double normal(void) {
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * M_PI * uniform());
}

/* Three CPU models, which four benchmarks in five follow, each to its own degree. Half the variance
 * is a benchmark's own, and one value in 200 spikes to between two and ten times its level. */
static void draw_times(double noise) {
    double following[BENCHMARKS];
    for (size_t i = 0; i < columns; i++) {
        following[i] = uniform() < 0.8 ? 0.6 + 0.8 * uniform() : 0;
    }
    for (size_t row = 0; row < rows; row++) {
        double draw = uniform();
        double model = (draw > 0.6) + (draw > 0.9) * 1.2;
        for (size_t i = 0; i < columns; i++) {
            double spike = uniform() < 0.005 ? 2 * pow(5, uniform()) : 1;
            times[row][i] =
                noise < 0 ? exp(noise * normal())
                          : spike * exp(noise * (following[i] * model + M_SQRT1_2 * normal()));
        }
    }
}

static void read_times(size_t wanted) {
    char line[4096];
    for (rows = 0; rows < wanted && fgets(line, sizeof line, stdin); rows++) {
        char *at = line;
        for (columns = 0; columns < BENCHMARKS && *at && *at != '\n'; at += *at != '\0') {
            times[rows][columns++] = strtod(at, &at);
        }
    }
}

static void shuffle_times(void) {
    for (size_t row = rows; row > 1; row--) {
        size_t other = (size_t)(uniform() * (double)row);
        for (size_t i = 0; i < columns; i++) {
            double kept = times[row - 1][i];
            times[row - 1][i] = times[other][i];
            times[other][i] = kept;
        }
    }
}

typedef struct trial {
    double step, threshold;
    bool has_real_steps;
    series lines[BENCHMARKS];
    double nights, false_alarms, true_alarms; /* nights, among those before a step is planted */
    double planted, found;
} trial;

static double median_time(size_t column, size_t first, size_t end) {
    double values[NIGHTS_TO_LAST];
    for (size_t row = first; row < end; row++) {
        values[row - first] = times[row][column];
    }
    return median(values, end - first);
}

/* Whether the nights after the alarm are slower, by the threshold, than those before its step. */
static bool lasts(const trial *test, size_t column, size_t step, size_t alarm) {
    double before = median_time(column, step > NIGHTS_TO_LAST ? step - NIGHTS_TO_LAST : 0, step);
    return test->has_real_steps && alarm + NIGHTS_TO_LAST < rows &&
           median_time(column, alarm + 1, alarm + 1 + NIGHTS_TO_LAST) >=
               before * (1 + test->threshold / 100);
}

/* A bit for each benchmark. */
typedef struct alarms {
    uint32_t all, lasting;
} alarms;

static alarms judge_night(trial *test, size_t night) {
    static stored_run runs[MOST_ROWS];
    for (size_t row = 0; row <= night; row++) {
        runs[row].build = "";
    }
    for (size_t i = 0; i < columns; i++) {
        test->lines[i].count = night + 1;
    }
    review reviewed = {
        {.runs = runs, .run_count = night + 1, .series = test->lines, .series_count = columns},
        .threshold_percent = test->threshold};
    review_judge(&reviewed);
    alarms raised = {0};
    for (size_t i = 0; i < columns; i++) {
        const change *step = reviewed.trends[i].unreported;
        if (step) {
            raised.all |= 1U << i;
            raised.lasting |= (uint32_t)lasts(test, i, step->after->first, night) << i;
            test->lines[i].alerted_before = night + 1;
        }
        free(reviewed.trends[i].levels.stretches);
        free(reviewed.trends[i].changes);
    }
    free(reviewed.trends);
    return raised;
}

static void make_series(trial *test, size_t slowed, size_t slowed_from) {
    static const stored_machine machine = {1, "box", "box"};
    static point points[BENCHMARKS][MOST_ROWS];
    for (size_t i = 0; i < columns; i++) {
        test->lines[i] = (series){
            .machine = &machine, .name = "b", .suite = "", .workload = "", .points = points[i]};
        test->lines[i].gauge = gauge_for(NULL, "b", METRIC_WALL_TIME, test->threshold);
        for (size_t row = 0; row < rows; row++) {
            double factor = i == slowed && row >= slowed_from ? 1 + test->step : 1;
            points[i][row] = (point){row, times[row][i] * factor,
                                     M_PI_2 * UNKNOWN_SPREAD * UNKNOWN_SPREAD, .is_single = true};
        }
    }
}

static void count_alarms(trial *test) {
    make_series(test, 0, rows);
    for (size_t night = 0; night < rows - NIGHTS_TO_FIND; night++) {
        alarms raised = judge_night(test, night);
        test->nights++;
        test->false_alarms += raised.all && !raised.lasting;
        test->true_alarms += raised.lasting != 0;
    }
}

/* Whatever came before the step has been reported. */
static void plant_step(trial *test, size_t column, size_t first) {
    make_series(test, column, first);
    judge_night(test, first - 1);
    bool found = false;
    for (size_t night = first; !found && night < first + NIGHTS_TO_FIND; night++) {
        found = judge_night(test, night).all >> column & 1;
    }
    test->planted++;
    test->found += found;
}

static void live_through(trial *test, const char *noise, size_t histories) {
    size_t last_place = rows - NIGHTS_TO_FIND;
    if (test->has_real_steps) {
        count_alarms(test);
    }
    for (size_t i = 0; i < histories; i++) {
        if (test->has_real_steps) {
            plant_step(test, i % columns, 1 + (size_t)(uniform() * (double)last_place));
            continue;
        }
        if (strcmp(noise, "-") == 0) {
            shuffle_times();
        } else {
            draw_times(strtod(noise, NULL) / 100);
        }
        count_alarms(test);
        plant_step(test, 0, last_place);
    }
}

int main(int count, char **arguments) {
    if (count != 6) {
        fputs("usage: simulate-histories NOISE|-|= STEP THRESHOLD HISTORIES NIGHTS\n", stderr);
        return 2;
    }
    trial test = {.step = strtod(arguments[2], NULL) / 100,
                  .threshold = strtod(arguments[3], NULL),
                  .has_real_steps = strcmp(arguments[1], "=") == 0};
    rows = (size_t)fmin(MOST_ROWS, fabs(strtod(arguments[5], NULL)) + NIGHTS_TO_FIND);
    if (test.has_real_steps || strcmp(arguments[1], "-") == 0) {
        read_times(rows);
    }
    if (rows <= NIGHTS_TO_FIND) {
        fputs("simulate-histories: too few nights\n", stderr);
        return 2;
    }
    live_through(&test, arguments[1], strtoul(arguments[4], NULL, 10));
    printf("{\"nights\": %.0f, \"false_alarms\": %.2f, \"true_alarms\": %.0f, \"found\": %.0f}\n",
           test.nights, 100 * test.false_alarms / test.nights, test.true_alarms,
           100 * test.found / test.planted);
    return 0;
}
