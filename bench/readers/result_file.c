/* Tells a result file's format by its content, and hands it to that format's reader. */
#include "bench/readers/reading.h"

#include "base/files.h"
#include "base/json/lenient_json.h"
#include "bench/readers/log_text.h"
#include "bench/readers/result_file.h"

#include <string.h>

#define JSON_SPACE " \t\r\n"

enum {
    /* Each brace that is never closed costs a pass over the rest of the file. */
    MOST_UNCLOSED = 16,
};

typedef bool json_reader(reading *from, const json_t *document);

static json_reader *reader_for(const json_t *document) {
    if (member_text(document, "reason")) { /* a group's message has "benchmarks" too */
        return member_is(document, "reason", "benchmark-complete") ? read_criterion_message : NULL;
    }
    if (member_text(document, "Action")) {
        return read_go_event;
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

/* A line of a log may have the shape of a project's own figures. So these wait in `unsure`, and are
 * read only if the file has nothing else. */
static bool read_document(reading *from, json_t *document, json_t *unsure) {
    json_reader *read = reader_for(document);
    if (!read && (is_action_custom(document) || is_bencher(document))) {
        json_array_append(unsure, document);
    }
    bool sound = !read || read(from, document);
    from->documents += read && read != read_go_event;
    return sound;
}

/* The brace or the bracket with which a document starts on this line, or NULL. */
static const char *opening_mark(const char *line) {
    static const char script[] = "window.BENCHMARK_DATA";
    line += strspn(line, " \t");
    if (starts_with(line, script)) {
        line += strlen(script);
        line += strspn(line, " =");
    }
    bool is_list = *line == '[' && line[1 + strspn(line + 1, JSON_SPACE)] == '{';
    return *line == '{' || is_list ? line : NULL;
}

/* Just past the mark that closes this one; NULL if none does. */
static const char *closing_mark(const char *at) {
    const char *pair = *at == '{' ? "{}" : "[]";
    size_t depth = 0;
    for (bool in_string = false; *at; at++) {
        if (in_string && *at == '\\' && at[1]) {
            at++;
        } else if (*at == '"') {
            in_string = !in_string;
        } else if (!in_string && *at == pair[0]) {
            depth++;
        } else if (!in_string && *at == pair[1] && --depth == 0) {
            return at + 1;
        }
    }
    return NULL;
}

/* Whether what is not JSON was meant as results, rather than being a line of a log. */
static bool was_meant(const char *start, size_t length, bool is_alone) {
    static const char *const keys[] = {"\"benchmarks\"", "\"context\"", "\"results\"",
                                       "\"entries\"", "\"machine_info\""};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (memmem(start, length, keys[i], strlen(keys[i]))) {
            return true;
        }
    }
    return is_alone && memmem(start, length, "\"value\"", strlen("\"value\""));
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
static bool read_documents(reading *from, spar_text *text, json_t *unsure) {
    const char *first = text_string(text) + strspn(text_string(text), JSON_SPACE);
    size_t unclosed = 0;
    bool sound = true;
    for (const char *at = text_string(text); sound && *at && unclosed < MOST_UNCLOSED;) {
        const char *start = opening_mark(at);
        const char *end = start ? closing_mark(start) : NULL;
        if (start) {
            size_t length = end ? (size_t)(end - start) : strlen(start);
            failure ignored;
            json_t *document = lenient_json_parse(start, length, from->source, &ignored);
            /* A brace in a log may stay open, but no tool follows its own with anything but a key.
             */
            bool is_alone = start == first && !start[length + strspn(start + length, JSON_SPACE)];
            bool has_key = start[strspn(start, "[{" JSON_SPACE)] == '"';
            sound = document ? read_document(from, document, unsure)
                             : !has_key || !was_meant(start, length, is_alone) ||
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

static bool has_found_nothing(const reading *from) {
    return from->documents == 0 && from->usable == 0 && from->sweep->warnings.count == 0;
}

static bool read_own_documents(reading *from, const json_t *documents) {
    bool sound = true;
    for (size_t i = 0; sound && i < json_array_size(documents); i++) {
        const json_t *document = json_array_get(documents, i);
        sound = (json_is_array(document) ? read_action_custom : read_bencher)(from, document);
        from->documents++;
    }
    return sound;
}

static bool read_lines(reading *from, const char *text, const json_t *unsure) {
    static void (*const readers[])(reading *, const string_list *) = {
        read_google_console, read_go,        read_cargo, read_criterion,
        read_catch2_console, read_catch2_xml};
    string_list lines = log_lines(from->go_output.length ? from->go_output.data : text);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        readers[i](from, &lines);
    }
    bool sound = !has_found_nothing(from) || read_own_documents(from, unsure);
    if (has_found_nothing(from) && from->go_output.length == 0) {
        read_plain(from, &lines);
    }
    string_list_free(&lines);
    return sound;
}

static bool refuse_content(const reading *from, bool is_empty) {
    const string_list *warnings = &from->sweep->warnings;
    if (from->documents > 0 || warnings->count > 0) {
        return FAIL(from->error, STATUS_USAGE, "%s: no benchmark has a usable time%s%s",
                    from->source, warnings->count ? "; " : "",
                    warnings->count ? warnings->items[0] : "");
    }
    return FAIL(from->error, STATUS_USAGE,
                "%s: %s; spar reads lines of NAME VALUE UNIT, Google Benchmark's JSON or console "
                "text, hyperfine's JSON, the "
                "output of go test -bench, cargo bench, Criterion or Catch2 (console or XML), "
                "pytest-benchmark's JSON, Bencher's JSON, and github-action-benchmark's data.js or "
                "custom JSON",
                from->source, is_empty ? "it is empty" : "no benchmark results were recognised");
}

static bool finish(reading *from, bool sound, bool is_empty) {
    settle_scopes(from);
    json_decref(from->namesakes);
    json_decref(from->scoped);
    text_free(&from->go_output);
    sound = sound &&
            (from->metric_count <= MOST_METRICS ||
             FAIL(from->error, STATUS_USAGE, "%s: it has more than %d different units and counters",
                  from->source, MOST_METRICS));
    from->sweep->processes++;
    from->sweep->only_failures = sound && from->usable == 0 && from->sweep->failures;
    return sound && (from->usable > 0 || refuse_content(from, is_empty));
}

bool timings_add(timings *sweep, const json_t *document, const char *source, failure *error) {
    reading from = {sweep, sweep, source, error};
    json_reader *read = reader_for(document);
    from.documents = read != NULL;
    return finish(&from, !read || read(&from, document), false);
}

bool timings_parse(timings *sweep, const char *bytes, size_t length, const char *source,
                   failure *error) {
    if (!check_density(bytes, length, source, error)) {
        return false;
    }
    reading from = {sweep, sweep, source, error};
    spar_text text = {0};
    log_decode(&text, bytes, length);
    json_t *unsure = json_array();
    bool sound = read_documents(&from, &text, unsure) &&
                 (from.documents > 0 || read_lines(&from, text_string(&text), unsure));
    json_decref(unsure);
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
