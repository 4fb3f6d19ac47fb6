#include "cli/command.h"

#include "base/files.h"
#include "base/words.h"
#include "check/check.h"
#include "check/check_output.h"
#include "check/format/format.h"
#include "check/icpc/compare.h"
#include "cli/publish.h"
#include "result/result_json.h"
#include "runtime/problem/problem.h"

#include <string.h>

static bool find_problem(const invocation *call, check_request *request, failure *error) {
    const char *name = call->operands.items[0];
    request->problem = subject_find(call->subjects, name, error);
    if (request->problem) {
        return subject_require_solvers(request->problem, error);
    }
    if (is_folder(name)) {
        request->package = name;
        *error = (failure){0};
        return true;
    }
    return strchr(name, '/') && FAIL(error, STATUS_USAGE, "there is no folder %s", name);
}

static bool read_operands(const invocation *call, check_request *request, failure *error) {
    char *const *operands = call->operands.items;
    if (call->operands.count == 2) {
        request->solution = operands[1];
        return find_problem(call, request, error) &&
               (!request->problem || !request->reference ||
                FAIL(error, STATUS_USAGE, "%s has its own reference; drop --ref", operands[0])) &&
               (!request->problem || !request->format ||
                FAIL(error, STATUS_USAGE, "%s has its own inputs; drop --input-format",
                     operands[0]));
    }
    bool has_inputs = request->generators.count > 0 || request->format || request->input;
    if (has_inputs && (request->reference || !is_folder(operands[0]))) {
        request->solution = operands[0];
        return true;
    }
    if (is_folder(operands[0]) && !has_inputs) {
        request->package = operands[0];
        return true;
    }
    return FAIL(error, STATUS_USAGE,
                "expected PROBLEM SOLUTION, PACKAGE SOLUTION, PACKAGE, or SOLUTION with --gen or "
                "--input-format, as in: %s %s",
                call->program, call->command->example);
}

static bool read_words(const invocation *call, const char *name, string_list *words,
                       failure *error) {
    const char *flags = option_text(call, name, "");
    return split_command(flags, strlen(flags), words) != COMMAND_UNBALANCED ||
           FAIL(error, STATUS_USAGE, "--%s: a quote is never closed", name);
}

static bool read_flags(const invocation *call, check_request *request, failure *error) {
    split_on_space(option_text(call, "compare", ""), &request->compare_flags);
    if (option_given(call, "float-tolerance")) {
        string_list_add(&request->compare_flags, "float_tolerance");
        string_list_add(&request->compare_flags, option_text(call, "float-tolerance", NULL));
    }
    option_values(call, "gen", &request->generators);
    if (request->repeats && !request->input) {
        return FAIL(error, STATUS_USAGE, "--repeat needs --input");
    }
    return options_exclusive(call, (const char *[]){"cases", "time", "input", NULL}, error) &&
           options_exclusive(call, (const char *[]){"checker", "float-tolerance", NULL}, error) &&
           options_exclusive(call, (const char *[]){"checker", "compare", NULL}, error) &&
           match_rules_parse(&(match_rules){0}, &request->compare_flags, error) &&
           read_words(call, "compile-flags", &request->compile_flags, error) &&
           read_words(call, "jury-compile-flags", &request->jury_compile_flags, error);
}

static void add_word(spar_text *line, const char *before, const char *word) {
    text_add(line, before);
    text_add_shell_word(line, word);
}

/* This command, less what only steers the search. */
static char *replay_start(const invocation *call) {
    static const char *const kept[] = {
        "ref",           "validator",       "checker", "float-tolerance", "compare",
        "compile-flags", "jury-time-limit", "out",     "input-format",    "jury-compile-flags"};
    spar_text line = {0};
    add_word(&line, "", call->program);
    text_add(&line, " check");
    for (size_t i = 0; i < call->operands.count; i++) {
        add_word(&line, call->operands.items[i][0] == '-' ? " ./" : " ", call->operands.items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const char *value = option_text(call, kept[i], NULL);
        if (value) {
            spar_printf(&line, " --%s", kept[i]);
            add_word(&line, value[0] == '-' ? "=" : " ", value);
        }
    }
    text_add(&line, option_given(call, "sanitize") ? " --sanitize" : "");
    return text_release(&line);
}

static exit_status check_and_print(const invocation *call, const check_request *request,
                                   failure *error) {
    check_report report;
    failure cause;
    bool ok = check_run(request, &report, &cause);
    run_result *run = &report.run;
    if (!ok) {
        result_fail(run, request->solution ? request->solution : request->package, &cause);
    }
    if (ok && request->reference && request->solution &&
        strcmp(request->reference, request->solution) == 0) {
        unchecked_add(&run->unchecked, UNCHECKED_DOUBT, request->solution,
                      "it is its own reference");
    }
    json_t *members = result_to_json(run);
    if (option_given(call, "json")) {
        check_extend_json(&report, members);
    } else if (ok || run->problems->finding_count > 0) {
        check_print_text(&report);
    }
    exit_status status = publish(call, run, members, error);
    check_report_free(&report);
    return status;
}

static exit_status run_check(const invocation *call, failure *error) {
    char *replay = replay_start(call);
    const char *format_text = option_text(call, "input-format", NULL);
    input_format format = {0};
    check_request request = {
        .format = format_text ? &format : NULL,
        .reference = option_text(call, "ref", NULL),
        .validator = option_text(call, "validator", NULL),
        .checker = option_text(call, "checker", NULL),
        .input = option_text(call, "input", NULL),
        .sanitize = option_given(call, "sanitize"),
        .cold = option_given(call, "cold"),
        .limits = {option_real(call, "time-limit", 0), option_integer(call, "memory-limit", 0),
                   option_integer(call, "output-limit", 0)},
        .jury_seconds = option_real(call, "jury-time-limit", 0),
        .cases = option_integer(call, "cases", 0),
        .repeats = option_integer(call, "repeat", 0),
        .seconds = option_real(call, "time", 0),
        .shrink_seconds = option_real(call, "shrink-time", 0),
        .seed = option_seed(call),
        .jobs = option_jobs(call),
        .out = option_out(call),
        .replay = replay,
    };
    exit_status status = read_flags(call, &request, error) &&
                                 read_operands(call, &request, error) &&
                                 (!format_text || format_load(&format, format_text, error))
                             ? check_and_print(call, &request, error)
                             : error->status;
    string_list_free(&request.compare_flags);
    string_list_free(&request.compile_flags);
    string_list_free(&request.jury_compile_flags);
    string_list_free(&request.generators);
    format_free(&format);
    free(replay);
    return status;
}

static const option check_options[] = {
    {"cases", OPTION_COUNT, "N", "run this many fresh cases"},
    {"time", OPTION_DURATION, "T", "search for this long (default: 10s)"},
    {"input", OPTION_PATH, "FILE", "run this one input"},
    {"repeat", OPTION_COUNT, "N", "run that input up to N times, until it fails"},
    {"shrink-time", OPTION_DURATION, "T", "shrink for this long (default: 10s; not with --input)"},
    {"time-limit", OPTION_DURATION, "T", "CPU time a case (default: 2s; Java, Node 5s; Python 8s)"},
    {"memory-limit", OPTION_SIZE, "SIZE", "memory and stack a case (default: 512M)"},
    {"output-limit", OPTION_SIZE, "SIZE", "output a case (default: 64M)"},
    {"sanitize", OPTION_FLAG, NULL, "build a C or C++ solution with ASan and UBSan"},
    {"cold", OPTION_FLAG, NULL, "start Python and Java afresh for every case"},
    {"compile-flags", OPTION_TEXT, "FLAGS", "more flags for the solution's compiler"},
    {"jury-compile-flags", OPTION_TEXT, "FLAGS",
     "the same for the generator, reference and the rest"},
    {"input-format", OPTION_PATH, "FORMAT", "makes and shrinks inputs, as in 'n:1..9; a[n]:0..99'"},
    {"gen", OPTION_PATH, "PROGRAM",
     "prints an input; its seed goes last, or at {seed}; {size} grows"},
    {"ref", OPTION_PATH, "PROGRAM", "a solution to trust"},
    {"validator", OPTION_PATH, "PROGRAM", "exits 0 or 42 on a valid input; allows shrinking"},
    {"checker", OPTION_PATH, "PROGRAM", "called as: checker input output answer"},
    {"float-tolerance", OPTION_REAL, "E", "accept numbers within E, absolute or relative"},
    {"compare", OPTION_TEXT, "FLAGS", "ICPC comparison flags, such as case_sensitive"},
    {"jury-time-limit", OPTION_DURATION, "T",
     "for --gen, --ref, --validator and --checker (default: 10s)"},
    SEED_OPTION,
    JOBS_OPTION,
    OUT_OPTION,
    JSON_OPTION,
    JUNIT_OPTION,
    STRICT_OPTION,
    {0},
};

const command check_command = {
    .name = "check",
    .summary = "find the smallest input that breaks a program of yours",
    .operands = "[PROBLEM|PACKAGE] [SOLUTION]",
    .min_operands = 1,
    .max_operands = 2,
    .example = "check wallbreak Main.java",
    .options = check_options,
    .run = run_check,
};
