/* Callgrind's options and output.
 *
 * To count only Google Benchmark's timed loop in a program that knows nothing of Valgrind,
 * Callgrind is told to dump its counts whenever the library starts or stops its clock. A dump that
 * was made on stopping, right after one that was made on starting, then holds a timed stretch. */
#pragma once

#include "base/heap.h"
#include "bench/suites/profile.h"

/* Adds the words that go before a command, for it to leave its dumps and its log in `folder`. */
void callgrind_add_words(string_list *argv, const char *folder, bool has_timed_loop);

/* Start from {0}, and give it the dumps of a run in the order in which they were made. */
typedef struct callgrind_reader {
    profile whole;     /* of every dump */
    profile last_loop; /* the timed stretches of the last loop that was finished */
    profile open_loop;
    bool is_timing;
} callgrind_reader;

void callgrind_read(callgrind_reader *reader, const char *dump);
void callgrind_reader_free(callgrind_reader *reader);
