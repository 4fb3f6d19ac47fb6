/* What the readers of result files share. Each format is one file, which only says what its fields
 * mean; result_file.c finds out which of them a file is in. */
#pragma once

#include "base/text.h"
#include "bench/stats/timings.h"

enum {
    MOST_METRICS = 256 /* in one file; judging takes a pass over the benchmarks for each */
};

/* The reading of one file. */
typedef struct reading {
    timings *file;      /* which takes the warnings, so that each is given once */
    timings *sweep;     /* the same, or one of its runs */
    const char *source; /* the file's name, for errors */
    failure *error;
    json_t *namesakes;   /* for each name, the different benchmarks that bear it */
    size_t documents;    /* how many JSON documents of this file have been read */
    size_t usable;       /* how many values have been added */
    json_t *scoped;      /* by their names, the benchmarks that were named with a scope */
    spar_text go_output; /* what the events of `go test -json` hold */
    metric metrics[MOST_METRICS];
    size_t metric_count; /* above MOST_METRICS if the file has too many */
} reading;

/* Each of these is false, with the error set, if the document is malformed. */
bool read_google_json(reading *from, const json_t *document);
bool read_hyperfine(reading *from, const json_t *document);
bool read_pytest(reading *from, const json_t *document);
bool read_criterion_message(reading *from, const json_t *document);
bool read_action_data(reading *from, const json_t *document);
bool read_action_custom(reading *from, const json_t *document);
bool read_bencher(reading *from, const json_t *document);
bool read_go_event(reading *from, const json_t *document);

/* These two formats have no key of their own, and are told by their shape. */
bool is_action_custom(const json_t *document);
bool is_bencher(const json_t *document);

/* Each of these passes over the lines that are not its own, which have no colours or line ends. */
void read_google_console(reading *from, const string_list *lines);
void read_go(reading *from, const string_list *lines);
void read_cargo(reading *from, const string_list *lines);
void read_criterion(reading *from, const string_list *lines);
void read_catch2_console(reading *from, const string_list *lines);
void read_catch2_xml(reading *from, const string_list *lines);
void read_plain(reading *from, const string_list *lines);

/* Go's time and rate are the built-in metrics, and any other unit is a counter. */
metric metric_of_go_unit(const char *unit, double *scale);

/* Follows cargo's "Running" lines: `*executable` becomes the one that is running, or stays. */
void note_cargo_executable(const char *line, char **executable);

/* Both are NULL, and add nothing, unless the value is a number above 0. A project's own metric may
 * be 0 too, so there an aggregate that is not given is NAN. */
timing *add_repetition(reading *from, const char *name, metric measured, double value);
timing *add_aggregates(reading *from, const char *name, metric measured, aggregates given);

/* Adds a repetition, or says that it was left out. */
timing *add_figure(reading *from, const char *name, metric measured, double value);

/* For a benchmark that has only a summary of its wall time. Says so if that is of no use. */
void add_wall_summary(reading *from, const char *name, aggregates given);

/* Warnings, each given once. A failure is also kept as such. */
void add_warning(reading *from, const char *name, const char *what);
void leave_out(reading *from, const char *name, const char *why);
void add_failure(reading *from, const char *name, const char *message);

/* Different benchmarks may share a name; the second becomes "NAME #2". The caller frees it. */
char *distinct_name(reading *from, const char *name, double identity);

/* The same where a scope tells them apart, which is "NAME (SCOPE)" until settle_scopes. In a
 * binding scope, one name is one benchmark however often it comes. `within.name` may be NULL. */
char *scoped_name(reading *from, const char *name, double identity, scope within);

/* Gives the timings their scopes, and takes those out of the names that have no namesake. */
void settle_scopes(reading *from);

/* Each keeps the first that it is given, and ignores NULL. */
void keep_text(char **field, const char *text);
void keep_date(timings *sweep, const char *text);
void keep_program(timings *sweep, const char *path);

/* Ignores what is not a count. */
void keep_cpus(timings *sweep, double cpus);

/* A number, which a script may have written as a string; or NAN. */
double member_figure(const json_t *object, const char *key);

/* The words of a line, for the caller to free. */
string_list split_words(const char *line);

/* The first `count` words as one string, for the caller to free. */
char *join_words(const string_list *words, size_t count);

/* The text with one space between its words, for the caller to free. */
char *tidy_words(const char *text);

/* The word at `place` as a number; or it and the next as a time, in seconds. Otherwise NAN. */
double number_at(const string_list *words, size_t place);
double seconds_at(const string_list *words, size_t place);
