#include "fuzz/driver/fuzz_target.h"

#include "base/files.h"
#include "process/locate.h"
#include "process/parent.h"
#include "process/process.h"
#include "runtime/problem/problem.h"

#include <inttypes.h>
#include <string.h>

static const double DESCRIBING_SECONDS = 60;

bool entry_has_target(const fuzz_entry *entry, fuzz_kind kind) {
    if (!entry->tested) {
        return kind == FUZZ_PARSER && !entry->error;
    }
    return kind == FUZZ_PARSER ? entry->tested->problem != NULL : entry->tested->family_count > 0;
}

subject entry_subject(const fuzz_entry *entry) {
    return entry->tested ? *entry->tested : (subject){.name = entry->name};
}

char *twin_locate(program_kind kind, failure *error) {
    char *self = locate_self();
    const char *named = parent_of_process()->twin;
    char *path =
        named ? heap_copy(named)
              : heap_format("%s-%s", self, kind == PROGRAM_FOR_FUZZING ? "fuzz" : "coverage");
    free(self);
    if (is_file(path)) {
        return path;
    }
    failure_set(error, STATUS_ENVIRONMENT,
                "the fuzz target %s is missing. Install AFL++ (on Debian: apt install afl++ "
                "libclang-rt-dev), then run cmake and build again; a program of your own also "
                "needs spar_add_fuzz_target in its CMakeLists.txt",
                path);
    free(path);
    return NULL;
}

/* Of two values for one option, the later counts. */
static void add_sanitizer_options(const fuzz_entry *entry, fuzz_purpose purpose,
                                  string_list *settings) {
    static const char *const options[] = {
        [FOR_AFL] = "abort_on_error=1:symbolize=0:malloc_context_size=0:quarantine_size_mb=16:"
                    "handle_segv=0:handle_sigbus=0:handle_sigfpe=0",
        [FOR_REPLAY] = "symbolize=0:print_stacktrace=1:handle_abort=1:handle_sigill=1:"
                       "handle_sigtrap=1",
        [FOR_EXPLAINING] = "allow_addr2line=1:print_stacktrace=1:handle_abort=1:handle_sigill=1:"
                           "handle_sigtrap=1:print_legend=0",
    };
    const uint64_t megabyte = 1 << 20;
    string_list_take(settings,
                     heap_format("ASAN_OPTIONS=allocator_may_return_null=0:%sleak_check_at_exit=0:"
                                 "detect_leaks=%d:max_allocation_size_mb=%" PRIu64 ":%s",
                                 entry->sanitizer_options ? entry->sanitizer_options : "",
                                 entry->looks_for_leaks && purpose != FOR_AFL,
                                 (entry->memory + megabyte - 1) / megabyte, options[purpose]));
    /* A problem's replay has many calls, and must die in the one that is at fault. */
    string_list_take(settings, heap_format("UBSAN_OPTIONS=halt_on_error=%d:%s",
                                           entry->tested && purpose != FOR_AFL, options[purpose]));
    /* afl-fuzz refuses to start if these hold what it does not expect. */
    string_list_add(settings, "LSAN_OPTIONS=");
    string_list_add(settings, "MSAN_OPTIONS=");
}

string_list fuzz_environment(const fuzz_target *target, fuzz_purpose purpose) {
    const fuzz_entry *entry = target->entry;
    string_list settings = {0};
    string_list_take(&settings, entry->tested ? heap_format(TARGET_VARIABLE "=%s/%s", entry->name,
                                                            fuzz_kind_name(target->kind))
                                              : heap_copy(TARGET_VARIABLE "=" HARNESS_TARGET));
    string_list_take(&settings, heap_format(MEMORY_VARIABLE "=%" PRIu64, entry->memory));
    string_list_take(&settings, heap_format(LONGEST_VARIABLE "=%" PRIu64, entry->longest));
    bool looks_for_leaks = entry->looks_for_leaks && target->kind == FUZZ_PARSER;
    string_list_add(&settings, looks_for_leaks ? LEAKS_VARIABLE "=1" : LEAKS_VARIABLE "=");
    add_sanitizer_options(entry, purpose, &settings);
    if (purpose == FOR_AFL) {
        /* That is how spar ends when an input wants too much memory. */
        string_list_take(&settings, heap_format("AFL_CRASH_EXITCODE=%d", STATUS_ENVIRONMENT));
    }
    return settings;
}

static bool refuse_program(const fuzz_entry *entry, const char *said, failure *error) {
    if (strstr(said, "LeakSanitizer has encountered a fatal error")) {
        return FAIL(error, STATUS_ENVIRONMENT,
                    "leaks cannot be looked for here, as under a debugger or where ptrace is "
                    "forbidden; add --no-leaks");
    }
    return FAIL(error, STATUS_ENVIRONMENT, "%s does not start:\n%s", entry->program, said);
}

bool entry_describe(fuzz_entry *entry, failure *error) {
    string_list settings = fuzz_environment(&(fuzz_target){entry}, FOR_REPLAY);
    string_list_add(&settings, DESCRIBE_VARIABLE "=1");
    string_list_add(&settings, "LLVM_PROFILE_FILE=/dev/null");
    spar_text errors = {0};
    process_spec spec = {.argv = (char *[]){entry->program, "/dev/null", NULL},
                         .environment = settings.items,
                         .output = &entry->description,
                         .errors = &errors};
    int code = 0;
    bool ok = process_run(&spec, DESCRIBING_SECONDS, &code, error) &&
              (code == 0 || refuse_program(entry, text_string(&errors), error));
    text_free(&errors);
    string_list_free(&settings);
    return ok;
}
