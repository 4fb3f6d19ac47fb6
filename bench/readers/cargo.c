/* The output of `cargo bench`, and of Criterion's --output-format bencher:
 * test NAME ... bench:  1,234.50 ns/iter (+/- 56) = 78 MB/s */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

static string_list words_without_commas(const char *text) {
    spar_text plain = {0};
    for (; *text; text++) {
        spar_write(&plain, text, *text != ',');
    }
    string_list words = split_words(text_string(&plain));
    text_free(&plain);
    return words;
}

/* The "+/-" is a range in one tool and a deviation in the other, so it is not used. */
static void read_figures(reading *from, const char *name, const char *text) {
    string_list words = words_without_commas(text);
    bool is_time = words.count >= 2 && strcmp(words.items[1], "ns/iter") == 0;
    if (!is_time || !add_repetition(from, name, METRIC_WALL_TIME, number_at(&words, 0) * 1e-9)) {
        leave_out(from, name, "no usable time in ns/iter");
    } else if (strcmp(words.items[words.count - 1], "MB/s") == 0) {
        add_repetition(from, name, METRIC_RATE, number_at(&words, words.count - 2) * 1e6);
    }
    string_list_free(&words);
}

/* A panic under Criterion, or a signal, leaves no line for the benchmark. Only cargo tells of it.
 */
static void read_death(reading *from, const string_list *lines) {
    for (size_t i = 0; i < lines->count && !from->sweep->failures; i++) {
        if (starts_with(lines->items[i], "error: bench failed")) {
            add_failure(from, "cargo bench", lines->items[i] + strlen("error: "));
        }
    }
}

void read_cargo(reading *from, const string_list *lines) {
    double executable = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        executable += starts_with(line, "running ");
        const char *dots =
            starts_with(line, "test ") ? strstr(line + strlen("test "), " ... ") : NULL;
        if (!dots) {
            continue;
        }
        const char *outcome = dots + strlen(" ... ");
        const char *start = line + strlen("test ");
        while (dots > start && dots[-1] == ' ') {
            dots--;
        }
        char *written = heap_format("%.*s", (int)(dots - start), start);
        char *name = distinct_name(from, written, executable);
        if (starts_with(outcome, "bench:")) {
            read_figures(from, name, outcome + strlen("bench:"));
        } else if (starts_with(outcome, "FAILED")) {
            add_failure(from, name, "it failed");
        }
        free(name);
        free(written);
    }
    read_death(from, lines);
}
