#include "fuzz/parsers/parsers.h"

#include "base/text.h"
#include "bench/suites/callgrind.h"
#include "target/project.h"

#include <string.h>

enum {
    /* More than this many, and the input could make glob(3) walk the whole disk or regcomp(3)
     * exhaust memory, neither of which is the parser's doing. */
    MOST_WILDCARDS = 2
};

static bool is_costly(const char *text, size_t length) {
    size_t wildcards = 0;
    for (size_t i = 0; i < length; i++) {
        bool starts_count = text[i] == '{' && strspn(text + i + 1, ",0123456789") > 0;
        if (starts_count) {
            return true;
        }
        wildcards += text[i] == '*' || text[i] == '?' || text[i] == '+';
    }
    return wildcards > MOST_WILDCARDS;
}

static void check_target(const target *each) {
    REQUIRE(each->name[0] && each->roles != 0 && each->timeout >= 0);
    REQUIRE((each->command.text != NULL) + (each->source_count > 0) + (each->script.text != NULL) ==
            1);
    for (size_t i = 0; i < each->source_count; i++) {
        REQUIRE(each->sources[i].text[0] && starts_with(each->sources[i].place, "input:"));
    }
}

static void check_project(const char *text, size_t length) {
    if (is_costly(text, length)) {
        return;
    }
    project loaded;
    failure error = {0};
    if (project_parse(&loaded, "input", "/nonexistent", text, length, &error)) {
        for (size_t i = 0; i < loaded.count; i++) {
            check_target(&loaded.targets[i]);
        }
    } else {
        REQUIRE(starts_with(error.message, "input:") && error.status == STATUS_USAGE);
    }
    project_free(&loaded);
}
PARSER_PROBLEM(project,
               "build: make\nbenchmarks:\n  a: {google-benchmark: b, filter: ^BM, timeout: 2m}\n"
               "  c: {command: d e}\n  f: {run: \"g {results}\"}\n",
               "kernels:\n  a: {sources: &s [a.c, src/*.c], flags: -Ib}\nfuzz:\n"
               "  c: {sources: d.c, flags: [-DE], seeds: f, dictionary: g}\n  h: {script: i.sh}\n");

/* Dumps, with a bar between one and the next. */
static void check_callgrind(const char *text, size_t length) {
    (void)length;
    callgrind_reader reader = {0};
    while (*text) {
        size_t width = strcspn(text, "|");
        char *dump = heap_format("%.*s", (int)width, text);
        callgrind_read(&reader, dump);
        free(dump);
        text += width + (text[width] == '|');
    }
    REQUIRE(json_object_size(reader.last_loop.functions) <=
            json_object_size(reader.whole.functions));
    if (reader.last_loop.total > 0) {
        json_t *cause = profile_explain(&reader.last_loop, &reader.whole);
        REQUIRE(json_is_string(json_object_get(cause, "explanation")));
        json_decref(cause);
    }
    callgrind_reader_free(&reader);
}
PARSER_PROBLEM(callgrind,
               "\ndesc: Trigger: --dump-after=benchmark::State::StartKeepRunning()\nfn=a\n0 9\n|"
               "\ndesc: Trigger: --dump-before=benchmark::State::FinishKeepRunning()\nob=/b\n"
               "fn=c.part.0\n1 5\ncfn=0x1\ncalls=1 0\n1 7\nfn=0x1\n0 7\n");
