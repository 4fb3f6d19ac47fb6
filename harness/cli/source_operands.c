#include "cli/source_operands.h"

#include "base/interrupt.h"
#include "cli/cluster_relay.h"
#include "findings/replay.h"
#include "fuzz/driver/fuzz_target.h"
#include "judge/words.h"
#include "sources/harnesses.h"
#include "sources/source_kind.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool takes_sources(const invocation *call) {
    return strcmp(call->command->operands, PROBLEMS_OR_SOURCES) == 0;
}

bool is_source_operand(const invocation *call, const char *operand) {
    for (subject *const *each = call->subjects; *each; each++) {
        if (strcmp((*each)->name, operand) == 0) {
            return false;
        }
    }
    return file_kind_of(operand) != FILE_OTHER;
}

bool has_source_operands(const invocation *call) {
    for (size_t i = 0; takes_sources(call) && i < call->operands.count; i++) {
        if (is_source_operand(call, call->operands.items[i])) {
            return true;
        }
    }
    return false;
}

bool check_no_source_options(const invocation *call, failure *error) {
    return !takes_sources(call) ||
           !(option_given(call, "compile-flags") || option_given(call, "sanitize")) ||
           FAIL(error, STATUS_USAGE, "--compile-flags and --sanitize apply only to sources");
}

bool invocation_sources(const invocation *call, source_set *sources, failure *error) {
    for (size_t i = 0; i < call->operands.count; i++) {
        if (is_source_operand(call, call->operands.items[i]) &&
            !string_list_has(&sources->files, call->operands.items[i])) {
            string_list_add(&sources->files, call->operands.items[i]);
        }
    }
    sources->sanitize = option_given(call, "sanitize");
    const char *flags = option_text(call, "compile-flags", "");
    return split_command(flags, strlen(flags), &sources->flags) != COMMAND_UNBALANCED ||
           FAIL(error, STATUS_USAGE, "--compile-flags: a quote is never closed");
}

static string_list remaining_arguments(const invocation *call) {
    string_list words = {0};
    string_list_add(&words, call->program);
    string_list_add(&words, call->command->name);
    for (const option *each = call->command->options; each->name; each++) {
        bool is_used_up =
            strcmp(each->name, "compile-flags") == 0 || strcmp(each->name, "sanitize") == 0;
        string_list values = {0};
        if (!is_used_up) {
            option_values(call, each->name, &values);
        }
        for (size_t i = 0; i < values.count; i++) {
            string_list_take(&words,
                             heap_format("--%s%s%s", each->name,
                                         each->kind == OPTION_FLAG ? "" : "=", values.items[i]));
        }
        string_list_free(&values);
    }
    for (size_t i = 0; i < call->operands.count; i++) {
        if (!is_source_operand(call, call->operands.items[i])) {
            string_list_add(&words, call->operands.items[i]);
        }
    }
    return words;
}

char *sources_as_words(const invocation *call, const source_set *sources) {
    spar_text words = {0};
    text_add_shell_words(&words, (const char *const *)sources->files.items);
    if (option_given(call, "compile-flags")) {
        text_add(&words, " --compile-flags=");
        text_add_shell_word(&words, option_text(call, "compile-flags", ""));
    }
    text_add(&words, sources->sanitize ? " --sanitize" : "");
    return text_release(&words);
}

/* A replay must build the sources again, as they will be by then. */
static void pass_on_replay(const invocation *call, const source_set *sources) {
    char *words = sources_as_words(call, sources);
    setenv(REPLAY_PROGRAM_VARIABLE, call->program, 1);
    setenv(REPLAY_SOURCES_VARIABLE, words, 1);
    free(words);
}

static bool is_fuzzing(const invocation *call) {
    return strcmp(call->command->name, "fuzz") == 0;
}

program_kind twin_kind(const invocation *call) {
    return is_fuzzing(call) && option_given(call, "coverage") ? PROGRAM_FOR_COVERAGE
                                                              : PROGRAM_FOR_FUZZING;
}

/* A night goes on without AFL++, and its fuzz stage then says what is missing. */
static bool build_twin(const invocation *call, const source_set *sources, failure *error) {
    bool is_night = strcmp(call->command->name, "nightly") == 0;
    if (is_night ? strstr(option_text(call, "skip", ""), "fuzz") != NULL : !is_fuzzing(call)) {
        return true;
    }
    char *twin = sources_build(sources, twin_kind(call), error);
    if (!twin) {
        return is_night && error->status == STATUS_ENVIRONMENT;
    }
    setenv(FUZZ_PROGRAM_VARIABLE, twin, 1);
    free(twin);
    return true;
}

static exit_status hand_over(const invocation *call, const char *program, failure *error) {
    string_list words = remaining_arguments(call);
    exit_status status = STATUS_ENVIRONMENT;
    setenv("ASAN_OPTIONS", "detect_leaks=0", 0);
    setenv("UBSAN_OPTIONS", "print_stacktrace=1", 0);
    if (call->ranks) {
        status = cluster_relay_run(call->ranks, program, words.items, error);
    } else {
        execv(program, words.items);
        failure_set_errno(error, status, "cannot run %s", program);
    }
    string_list_free(&words);
    return status;
}

static exit_status build_and_hand_over(const invocation *call, const source_set *sources,
                                       failure *error) {
    char *program = sources_build(sources, PROGRAM_PLAIN, error);
    bool is_ready = program && build_twin(call, sources, error) &&
                    (!interrupted() || FAIL(error, STATUS_INTERRUPTED, "interrupted"));
    exit_status status = error->status;
    if (is_ready) {
        pass_on_replay(call, sources);
        status = hand_over(call, program, error);
    }
    free(program);
    return status;
}

exit_status run_sources(const invocation *call, failure *error) {
    source_set sources = {0};
    harness_list harnesses = {0};
    interrupt_catch();
    bool ok = invocation_sources(call, &sources, error) &&
              (!is_fuzzing(call) ||
               ((!option_given(call, "script") ||
                 FAIL(error, STATUS_USAGE, "--script and sources cannot be combined")) &&
                harnesses_from_sources(&sources, twin_kind(call), &harnesses, error)));
    exit_status status = !ok                         ? error->status
                         : harnesses.names.count > 0 ? call->command->run(call, error)
                                                     : build_and_hand_over(call, &sources, error);
    harness_list_free(&harnesses);
    source_set_free(&sources);
    return status;
}
