/* Tells a result file's format by its content, and hands it to that format's reader. */
#include "bench/readers/reading.h"

#include "base/files.h"
#include "base/json/lenient_json.h"
#include "bench/readers/result_file.h"

#include <math.h>
#include <string.h>

enum {
    /* Each brace that is never closed costs a pass over the rest of the file. */
    MOST_UNCLOSED = 16,
};

typedef bool json_reader(reading *from, const json_t *document);

static json_reader *reader_for(const json_t *document) {
    if (member_text(document, "reason")) { /* a group's message has "benchmarks" too */
        return member_is(document, "reason", "benchmark-complete") ? read_criterion_message : NULL;
    }
    const json_t *benchmarks = json_object_get(document, "benchmarks");
    if (json_is_array(benchmarks)) {
        bool is_pytest = json_object_get(document, "machine_info") ||
                         json_is_object(json_object_get(json_array_get(benchmarks, 0), "stats"));
        return is_pytest ? read_pytest : read_google_json;
    }
    if (json_is_array(json_object_get(document, "results"))) {
        return read_hyperfine;
    }
    return json_is_object(json_object_get(document, "entries")) ? read_action_data : NULL;
}

static bool read_document(reading *from, const json_t *document) {
    json_reader *read = reader_for(document);
    bool sound = !read || read(from, document);
    from->documents += read != NULL;
    return sound;
}

/* The brace with which a document starts on this line, or NULL. */
static const char *opening_brace(const char *line) {
    static const char script[] = "window.BENCHMARK_DATA";
    line += strspn(line, " \t");
    if (starts_with(line, script)) {
        line += strlen(script);
        line += strspn(line, " =");
    }
    return *line == '{' ? line : NULL;
}

/* Just past the brace that closes this one; NULL if none does. */
static const char *closing_brace(const char *at) {
    size_t depth = 0;
    for (bool in_string = false; *at; at++) {
        if (in_string && *at == '\\' && at[1]) {
            at++;
        } else if (*at == '"') {
            in_string = !in_string;
        } else if (!in_string && *at == '{') {
            depth++;
        } else if (!in_string && *at == '}' && --depth == 0) {
            return at + 1;
        }
    }
    return NULL;
}

/* Whether what is not JSON was meant as results, rather than being a line of a log. */
static bool was_meant(const char *start, size_t length) {
    static const char *const keys[] = {"\"benchmarks\"", "\"context\"", "\"results\"",
                                       "\"entries\"", "\"machine_info\""};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (memmem(start, length, keys[i], strlen(keys[i]))) {
            return true;
        }
    }
    return false;
}

/* Parses it again with what comes before it blanked, so that the error has the file's own line. */
static bool refuse_document(reading *from, spar_text *text, const char *start, size_t length) {
    size_t offset = (size_t)(start - text->data);
    for (size_t i = 0; i < offset; i++) {
        text->data[i] = text->data[i] == '\n' ? '\n' : ' ';
    }
    json_decref(lenient_json_parse(text->data, offset + length, from->source, from->error));
    return false;
}

/* Every document that starts a line is read, so a log may stand around them. */
static bool read_documents(reading *from, spar_text *text) {
    size_t unclosed = 0;
    bool sound = true;
    for (const char *at = text_string(text); sound && *at && unclosed < MOST_UNCLOSED;) {
        const char *start = opening_brace(at);
        const char *end = start ? closing_brace(start) : NULL;
        if (start) {
            size_t length = end ? (size_t)(end - start) : strlen(start);
            failure ignored;
            json_t *document = lenient_json_parse(start, length, from->source, &ignored);
            /* A brace in a log may stay open, but no tool follows its own with anything but a key.
             */
            bool has_key = start[1 + strspn(start + 1, " \t\r\n")] == '"';
            sound = document ? read_document(from, document)
                             : !has_key || !was_meant(start, length) ||
                                   refuse_document(from, text, start, length);
            unclosed += !end;
            json_decref(document);
        }
        at = end ? end : at;
        at += strcspn(at, "\r\n");
        at += *at != '\0';
    }
    return sound;
}

/* Without the colours, and the carriage returns, that a terminal would not show. */
static string_list plain_lines(const char *text) {
    string_list lines = {0};
    while (*text) {
        spar_text line = {0};
        while (*text && *text != '\n' && *text != '\r') {
            size_t width = strcspn(text + 1, "\n\r\x1B") + 1;
            if (starts_with(text, "\x1B[")) {
                text += 2 + strspn(text + 2, "0123456789;");
                text += *text > ' ';
            } else {
                spar_write(&line, text, width);
                text += width;
            }
        }
        string_list_add(&lines, text_string(&line));
        text_free(&line);
        text += *text == '\r';
        text += *text == '\n';
    }
    return lines;
}

static void read_lines(reading *from, const char *text) {
    static void (*const readers[])(reading *, const string_list *) = {
        read_google_console, read_go,        read_cargo, read_criterion,
        read_catch2_console, read_catch2_xml};
    string_list lines = plain_lines(text);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i](from, &lines);
    }
    string_list_free(&lines);
}

static bool refuse_content(const reading *from, bool is_empty) {
    const string_list *warnings = &from->sweep->warnings;
    if (from->documents > 0 || warnings->count > 0) {
        return FAIL(from->error, STATUS_USAGE, "%s: no benchmark has a usable time%s%s",
                    from->source, warnings->count ? "; " : "",
                    warnings->count ? warnings->items[0] : "");
    }
    return FAIL(from->error, STATUS_USAGE,
                "%s: %s; spar reads Google Benchmark's JSON or console text, hyperfine's JSON, the "
                "output of go test -bench, cargo bench, Criterion or Catch2 (console or XML), "
                "pytest-benchmark's JSON, and github-action-benchmark's data.js",
                from->source, is_empty ? "it is empty" : "no benchmark results were recognised");
}

static bool finish(reading *from, bool sound, bool is_empty) {
    json_decref(from->namesakes);
    from->sweep->processes++;
    from->sweep->only_failures = sound && from->usable == 0 && from->sweep->failures;
    return sound && (from->usable > 0 || refuse_content(from, is_empty));
}

bool timings_add(timings *sweep, const json_t *document, const char *source, failure *error) {
    reading from = {sweep, source, error};
    return finish(&from, read_document(&from, document), false);
}

bool timings_parse(timings *sweep, const char *bytes, size_t length, const char *source,
                   failure *error) {
    if (!check_density(bytes, length, source, error)) {
        return false;
    }
    reading from = {sweep, source, error};
    spar_text text = {0};
    text_add_decoded(&text, bytes, length);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\0') { /* one in a log must not hide the results after it */
            text.data[i] = ' ';
        }
    }
    bool sound = read_documents(&from, &text);
    if (sound && from.documents == 0) {
        read_lines(&from, text_string(&text));
    }
    text_free(&text);
    return finish(&from, sound, length == 0);
}

bool timings_read(timings *sweep, const char *path, failure *error) {
    spar_text text = {0};
    bool added = file_read_up_to(path, LARGEST_RESULT_FILE, &text, error) &&
                 timings_parse(sweep, text_string(&text), text.length, path, error);
    text_free(&text);
    return added;
}
