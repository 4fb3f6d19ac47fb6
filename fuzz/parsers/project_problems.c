#include "fuzz/parsers/parsers.h"

#include "base/text.h"
#include "bench/profile/callgrind.h"
#include "bench/profile/cause.h"
#include "build/web_address.h"
#include "target/acceptance.h"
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
    REQUIRE((each->command.text != NULL) + (each->source_count > 0) + (each->script.text != NULL) +
                (each->harness.text != NULL) ==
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
               "  c: {command: d e}\n  f: {run: \"g {results}\"}\n  h: {harness: i, corpus: j}\n",
               "kernels:\n  a: {sources: &s [a.c, src/*.c], flags: -Ib}\nfuzz:\n"
               "  c: {sources: d.c, flags: [-DE], seeds: f, dictionary: g}\n  h: {script: i.sh, "
               "growth: true}\n",
               "overlay: [a, b/c]\nrules:\n  - {match: 'a/*', metric: b, better: lower, threshold: "
               "0}\n  - {match: c, advisory: true}\n");

static void check_trailers(const char *text, size_t length) {
    (void)length;
    acceptances list = {0};
    acceptances_read(&list, "1a2b3c4", text);
    for (size_t i = 0; i < list.patterns.count; i++) {
        char *why = acceptance_of(&list, list.patterns.items[i]);
        REQUIRE(is_acceptance(why) && !strchr(list.patterns.items[i], '\n'));
        free(why);
    }
    acceptances_free(&list);
}
PARSER_PROBLEM(trailers, "Subject\n\nSpar-Accept: codec/*\r\nspar-accept:read\n");

static void check_remote(const char *text, size_t length) {
    (void)length;
    char *address = commit_address(text);
    REQUIRE(!address || (starts_with(address, "http") && !strpbrk(address, "@ \n\"'<>()[]\\")));
    free(address);
}
PARSER_PROBLEM(remote, "git@example.org:a/b.git", "https://me:token@example.org:8443/a/b/");

/* Two dumps, with a bar between them. */
static void check_callgrind(const char *text, size_t length) {
    (void)length;
    char *first = heap_format("%.*s", (int)strcspn(text, "|"), text);
    profile before = {0};
    profile after = {0};
    callgrind_read(&before, first);
    callgrind_read(&after, text + strlen(first) + (text[strlen(first)] == '|'));
    if (before.total > 0 && after.total > 0) {
        json_t *cause = cause_from_profiles(&before, &after, after.total < before.total);
        REQUIRE(json_is_string(json_object_get(cause, "explanation")));
        json_decref(cause);
    }
    json_t *reached = json_object();
    callgrind_read_code(reached, first);
    REQUIRE(json_object_size(reached) <= strlen(first) && callgrind_summarize(first).job < 128);
    json_decref(reached);
    free(callgrind_unreadable_file(text));
    profile_free(&before);
    profile_free(&after);
    free(first);
}
PARSER_PROBLEM(
    callgrind,
    "\ndesc: Trigger: Client Request: spar's loop a 10\nfn=int a::b<c>(d) const\n0x1 0 9\n"
    "totals: 9\n|ob=/b\nfn=c.part.0\n0x1 1 5\ncob=/d\ncfn=0x1\ncalls=1 0x2 0\n0x2 1 7\n"
    "ob=/d\nfn=0x1\n0x2 0 7\nfn=e::operator()'2\n0x3 0 1\n");
