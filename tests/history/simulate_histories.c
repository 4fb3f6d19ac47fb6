/* Judges simulated or real histories night by night, and prints how often the verdicts are wrong.
 *
 *   simulate-histories NOISE STEP THRESHOLD HISTORIES NIGHTS   noise like that of hosted runners
 *   simulate-histories - STEP THRESHOLD HISTORIES NIGHTS     the rows of times on standard input,
 * shuffled
 *
 * NOISE, STEP and THRESHOLD are in percent. A NOISE below 0 is Gaussian, and nothing is shared.
 * False alarms are counted over up to NIGHTS nights, and the step comes after them. */
#include "base/hash/hash.h"
#include "base/heap.h"
#include "history/review.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    BENCHMARKS = 26,
    NIGHTS_TO_FIND = 14,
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

/* Judges the first `nights`, and returns a bit for each benchmark that raises an alarm. */
static uint32_t judge_night(series *lines, size_t nights, double threshold) {
    static stored_run runs[MOST_ROWS];
    runs[nights - 1].build = runs[0].build = "";
    for (size_t i = 0; i < columns; i++) {
        lines[i].count = nights;
        lines[i].gauge = gauge_for(NULL, lines[i].name, METRIC_WALL_TIME, threshold);
    }
    review reviewed = {
        {.runs = runs, .run_count = nights, .series = lines, .series_count = columns},
        .threshold_percent = threshold};
    review_judge(&reviewed);
    uint32_t alarms = 0;
    for (size_t i = 0; i < columns; i++) {
        if (reviewed.trends[i].unreported) {
            alarms |= 1U << i;
            lines[i].alerted_before = nights;
        }
        free(reviewed.trends[i].levels.stretches);
        free(reviewed.trends[i].changes);
    }
    free(reviewed.trends);
    return alarms;
}

/* The first benchmark is slowed for the last nights. Returns whether that was found. */
static bool live_through(double step, double threshold, size_t *false_alarms) {
    static const stored_machine machine = {1, "box", "box"};
    static point points[BENCHMARKS][MOST_ROWS];
    size_t slowed_from = rows - NIGHTS_TO_FIND;
    series lines[BENCHMARKS];
    for (size_t i = 0; i < columns; i++) {
        lines[i] = (series){
            .machine = &machine, .name = "b", .suite = "", .workload = "", .points = points[i]};
        for (size_t row = 0; row < rows; row++) {
            double factor = i == 0 && row >= slowed_from ? 1 + step : 1;
            points[i][row] =
                (point){row, times[row][i] * factor, M_PI_2 * UNKNOWN_SPREAD * UNKNOWN_SPREAD};
        }
    }
    bool found = false;
    for (size_t night = 0; night < rows; night++) {
        uint32_t alarms = judge_night(lines, night + 1, threshold);
        *false_alarms += night < slowed_from && alarms;
        found |= night >= slowed_from && (alarms & 1);
    }
    return found;
}

int main(int count, char **arguments) {
    if (count != 6) {
        fputs("usage: simulate-histories NOISE|- STEP THRESHOLD HISTORIES NIGHTS\n", stderr);
        return 2;
    }
    bool is_real = strcmp(arguments[1], "-") == 0;
    size_t wanted = (size_t)fmin(MOST_ROWS, fabs(strtod(arguments[5], NULL)) + NIGHTS_TO_FIND);
    rows = wanted;
    if (is_real) {
        read_times(wanted);
    }
    double histories = strtod(arguments[4], NULL);
    size_t false_alarms = 0;
    double found = 0;
    for (int i = 0; i < histories && rows > NIGHTS_TO_FIND; i++) {
        if (is_real) {
            shuffle_times();
        } else {
            draw_times(strtod(arguments[1], NULL) / 100);
        }
        found += live_through(strtod(arguments[2], NULL) / 100, strtod(arguments[3], NULL),
                              &false_alarms);
    }
    printf("{\"false_alarms\": %.2f, \"found\": %.0f}\n",
           100 * (double)false_alarms / (histories * (double)(rows - NIGHTS_TO_FIND)),
           100 * found / histories);
    return 0;
}
