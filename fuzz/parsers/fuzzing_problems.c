/* What `spar fuzz` reads from the sanitizers, AFL++, llvm-cov and a build script. */
#include "fuzz/parsers/parsers.h"

#include "fuzz/driver/afl_output.h"
#include "fuzz/driver/harness_entries.h"
#include "fuzz/driver/lcov.h"
#include "result/fault_site.h"
#include "result/sanitizer_report.h"

#include <string.h>

static void check_fuzzer(const char *text, size_t length) {
    string_list reports = {0};
    sanitizer_split(text, &reports);
    for (size_t i = 0; i < reports.count; i++) {
        REQUIRE(strlen(reports.items[i]) <= length + 1);
        fault_site site = site_of_report(reports.items[i]);
        REQUIRE(site.kind && site_is_reached(&site, &site));
        site_free(&site);
    }
    string_list_free(&reports);
    REQUIRE(afl_statistic(text, "total_edges") == 0 || strstr(text, "total_edges"));
}
PARSER_PROBLEM(fuzzer,
               "a.c:1:2: runtime error: x\n    #0 0x1  (/a+0x1)\nSUMMARY: x\n"
               "==1==ERROR: AddressSanitizer: y\nREAD of size 1\n    #0 0x2 in parse /a.c:1:2\n\n"
               "allocated by thread T0 here:\n    #0 0x3 in xmalloc /a.c:3\n",
               "LeakSanitizer: detected memory leaks\n\nDirect leak of 1\n    #0 0x2 in f /a.c:1\n",
               "total_edges       : 12\n");

static bool is_any(const void *data, const covered_file *file) {
    (void)data;
    return file->path[0] != '\0';
}

static void check_lcov(const char *text, size_t length) {
    line_coverage coverage = {0};
    lcov_read(text, is_any, NULL, &coverage);
    REQUIRE(coverage.covered <= coverage.lines && coverage.lcov.length <= length);
    for (size_t i = 0; i < coverage.unreached_count; i++) {
        const unreached_function *each = &coverage.unreached[i];
        REQUIRE(each->file < coverage.file_count &&
                each->lines <= coverage.files[each->file].lines);
    }
    coverage_free(&coverage);
}
PARSER_PROBLEM(lcov, "SF:/a.c\nFN:1,a.c:f\nFN:3,g\nFNDA:0,a.c:f\nFNDA:2,g\nDA:1,0\nDA:3,2\n"
                     "end_of_record\n");

static void check_options(const char *text, size_t length) {
    entry_list entries = {0};
    fuzz_entry *entry = entry_add(&entries, "read", "/nowhere/read");
    failure error = {0};
    REQUIRE(entry_read_options(entry, "read.options", text, length, &error) ||
            starts_with(error.message, "read.options:"));
    REQUIRE(entry->longest > 0 && entry->memory > 0 && entry->time_limit > 0);
    entry_list_free(&entries);
}
PARSER_PROBLEM(options, "[libfuzzer]\nmax_len = 64\ndict = a.dict\ntimeout=5\nrss_limit_mb = 0\n"
                        "# a comment\n[asan]\ndetect_leaks=0\nredzone=32\n");
