/* What the readers of result files share. Each format is one file, which only says what its fields
 * mean; result_file.c finds out which of them a file is in. */
#pragma once

#include "base/text.h"
#include "bench/stats/timings.h"

/* The reading of one file. */
typedef struct reading {
    timings *sweep;
    const char *source; /* the file's name, for errors */
    failure *error;
    json_t *namesakes; /* for each name, the different benchmarks that bear it */
    size_t documents;  /* how many JSON documents of this file have been read */
    size_t usable;     /* how many values have been added */
} reading;

/* Each of these is false, with the error set, if the document is malformed. */
bool read_google_json(reading *from, const json_t *document);
bool read_hyperfine(reading *from, const json_t *document);
bool read_pytest(reading *from, const json_t *document);
bool read_criterion_message(reading *from, const json_t *document);
bool read_action_data(reading *from, const json_t *document);

/* Each of these passes over the lines that are not its own, which have no colours or line ends. */
void read_google_console(reading *from, const string_list *lines);
void read_go(reading *from, const string_list *lines);
void read_cargo(reading *from, const string_list *lines);
void read_criterion(reading *from, const string_list *lines);
void read_catch2_console(reading *from, const string_list *lines);
void read_catch2_xml(reading *from, const string_list *lines);

/* Both are NULL, and add nothing, unless the value is a number above 0. A repetition of a project's
 * own metric may be 0 too. */
timing *add_repetition(reading *from, const char *name, metric measured, double value);
timing *add_aggregates(reading *from, const char *name, metric measured, aggregates given);

/* For a benchmark that has only a summary of its wall time. Says so if that is of no use. */
void add_wall_summary(reading *from, const char *name, aggregates given);

/* Warnings, each given once. A failure is also kept as such. */
void add_warning(reading *from, const char *name, const char *what);
void leave_out(reading *from, const char *name, const char *why);
void add_failure(reading *from, const char *name, const char *message);

/* Different benchmarks may share a name; the second becomes "NAME #2". The caller frees it. */
char *distinct_name(reading *from, const char *name, double identity);

/* Each keeps the first that it is given, and ignores NULL. */
void keep_text(char **field, const char *text);
void keep_date(timings *sweep, const char *text);
void keep_program(timings *sweep, const char *path);

/* Ignores what is not a count. */
void keep_cpus(timings *sweep, double cpus);

/* The words of a line, for the caller to free. */
string_list split_words(const char *line);

/* The first `count` words as one string, for the caller to free. */
char *join_words(const string_list *words, size_t count);

/* The word at `place` as a number; or it and the next as a time, in seconds. Otherwise NAN. */
double number_at(const string_list *words, size_t place);
double seconds_at(const string_list *words, size_t place);
