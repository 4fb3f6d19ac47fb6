/* Catch2's XML reporter, whose times are in nanoseconds:
 * <BenchmarkResults name="" samples=""> <mean value=""/> <standardDeviation value=""/> ...
 * It escapes every "<" in text and writes a tag on one line, so tags need no parser to be found. */
#include "bench/readers/reading.h"

#include <math.h>
#include <string.h>

enum {
    DEEPEST_SECTION = 32 /* that goes into a name */
};

/* Appends the character or entity at `at`, and returns its length. */
static size_t add_unescaped(spar_text *text, const char *at) {
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&apos;", "'"}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (starts_with(at, entities[i][0])) {
            text_add(text, entities[i][1]);
            return strlen(entities[i][0]);
        }
    }
    spar_write(text, at, 1);
    return 1;
}

/* `opening` is like ` name="`. Empty if the tag lacks it. The caller frees it. */
static char *attribute(const char *tag, const char *opening) {
    const char *at = memmem(tag, strcspn(tag + 1, "<") + 1, opening, strlen(opening));
    spar_text value = {0};
    for (at = at ? at + strlen(opening) : ""; *at && *at != '"';) {
        at += add_unescaped(&value, at);
    }
    return text_release(&value);
}

static double number_in(const char *tag, const char *opening) {
    char *text = attribute(tag, opening);
    double value = 0;
    bool is_number = parse_real(text, &value);
    free(text);
    return is_number ? value : NAN;
}

typedef struct document {
    string_list titles; /* of the open test case and its open sections */
    char *name;         /* NULL outside <BenchmarkResults> */
    aggregates given;
    char *trouble;   /* the test case's first */
    bool has_failed; /* one of its benchmarks has */
    size_t tags;
} document;

static void add_title(document *open, const char *tag) {
    char *title = attribute(tag, " name=\"");
    string_list_take(&open->titles, tidy_words(title));
    free(title);
}

static void drop_title(document *open) {
    if (open->titles.count > 1) {
        heap_replace(&open->titles.items[--open->titles.count], NULL);
    }
}

static void open_benchmark(reading *from, document *open, const char *tag) {
    char *written = attribute(tag, " name=\"");
    char *test_case = join_words(&open->titles, open->titles.count);
    free(open->name);
    open->name = scoped_name(from, written, (double)open->tags, (scope){test_case});
    open->given = (aggregates){.count = number_in(tag, " samples=\"")};
    free(test_case);
    free(written);
}

static void fail_benchmark(reading *from, document *open, const char *message) {
    add_failure(from, open->name, message);
    heap_replace(&open->name, NULL);
    open->has_failed = true;
}

/* An element's text is on the line after its tag. The caller frees it. */
static char *text_on(const char *line) {
    spar_text text = {0};
    for (const char *at = line + strspn(line, " \t"); *at && *at != '<';) {
        at += add_unescaped(&text, at);
    }
    return text_release(&text);
}

static bool is_trouble(const char *tag) {
    return starts_with(tag, "<Expression success=\"false\"") || starts_with(tag, "<Exception ") ||
           starts_with(tag, "<FatalErrorCondition ") || starts_with(tag, "<Failure ") ||
           starts_with(tag, "<Skip ");
}

static void keep_trouble(document *open, const char *tag, const string_list *lines, size_t at) {
    at += 1 + starts_with(tag, "<Expression ");
    char *file = attribute(tag, " filename=\"");
    char *what = text_on(at < lines->count ? lines->items[at] : "");
    open->trouble = heap_format("%s:%.0f: %s", file, number_in(tag, " line=\""), what);
    free(what);
    free(file);
}

/* A test case that fails or is skipped never comes to its later benchmarks. */
static void close_test_case(reading *from, document *open, const char *tag) {
    const char *title = open->titles.count ? open->titles.items[0] : "Catch2";
    bool is_failure = starts_with(tag, "<OverallResult success=\"false\"");
    const char *message = open->trouble ? open->trouble : "it failed";
    if (is_failure && open->name) {
        fail_benchmark(from, open, message);
    } else if (is_failure && !open->has_failed) {
        add_failure(from, title, message);
    } else if (!is_failure && open->trouble) {
        leave_out(from, title, message);
    }
    heap_replace(&open->trouble, NULL);
    string_list_free(&open->titles);
    open->has_failed = false;
}

static void read_benchmark_tag(reading *from, document *open, const char *tag) {
    if (starts_with(tag, "<mean ")) {
        open->given.mean = number_in(tag, " value=\"") * 1e-9;
    } else if (starts_with(tag, "<standardDeviation ")) {
        open->given.deviation = number_in(tag, " value=\"") * 1e-9;
    } else if (starts_with(tag, "<failed ")) {
        char *message = attribute(tag, " message=\"");
        fail_benchmark(from, open, open->trouble ? open->trouble : message);
        free(message);
    } else if (starts_with(tag, "</BenchmarkResults>")) {
        add_wall_summary(from, open->name, open->given);
        heap_replace(&open->name, NULL);
    }
}

static void read_tag(reading *from, document *open, const char *tag) {
    if (starts_with(tag, "<Catch2TestRun ") || starts_with(tag, "<Catch ")) {
        char *program = attribute(tag, " name=\"");
        keep_program(from->sweep, program);
        free(program);
    } else if (starts_with(tag, "<TestCase ")) {
        string_list_free(&open->titles);
        add_title(open, tag);
    } else if (starts_with(tag, "<Section ") && open->titles.count < DEEPEST_SECTION) {
        add_title(open, tag);
    } else if (starts_with(tag, "</Section>")) {
        drop_title(open);
    } else if (starts_with(tag, "<BenchmarkResults ")) {
        open_benchmark(from, open, tag);
    } else if (starts_with(tag, "<OverallResult ")) {
        close_test_case(from, open, tag);
    } else if (open->name) {
        read_benchmark_tag(from, open, tag);
    }
}

void read_catch2_xml(reading *from, const string_list *lines) {
    document open = {0};
    for (size_t i = 0; i < lines->count; i++) {
        for (const char *tag = lines->items[i]; (tag = strchr(tag, '<')); tag++, open.tags++) {
            if (!open.trouble && is_trouble(tag)) {
                keep_trouble(&open, tag, lines, i);
            }
            read_tag(from, &open, tag);
        }
    }
    if (open.name) {
        fail_benchmark(from, &open, "the output ends in the middle of it");
    }
    free(open.trouble);
    string_list_free(&open.titles);
}
