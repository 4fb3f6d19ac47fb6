#include "fuzz/driver/fuzz_target.h"

#include "base/files.h"
#include "base/locate.h"
#include "fuzz/target/protocol.h"

/* Leaks are not looked for: in persistent mode none could be tied to an input. */
#define SHARED_OPTIONS "detect_leaks=0:max_allocation_size_mb=1024:allocator_may_return_null=0:"

const char *target_kind_name(target_kind kind) {
    return kind == TARGET_PARSER ? "parser" : "solver";
}

char *target_locate(failure *error) {
    char *self = locate_self();
    const char *named = getenv(FUZZ_PROGRAM_VARIABLE);
    char *path = named ? heap_copy(named) : heap_format("%s-fuzz", self);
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

string_list target_environment(const fuzz_target *target, target_purpose purpose) {
    static const char *const options[] = {
        [FOR_AFL] = "abort_on_error=1:symbolize=0:malloc_context_size=0:quarantine_size_mb=16:"
                    "handle_segv=0:handle_sigbus=0:handle_sigfpe=0",
        [FOR_REPLAY] = "symbolize=0:print_stacktrace=1:handle_abort=1:handle_sigill=1",
        [FOR_EXPLAINING] = "allow_addr2line=1:print_stacktrace=1:handle_abort=1:handle_sigill=1:"
                           "print_legend=0",
    };
    string_list settings = {0};
    string_list_take(&settings, heap_format(TARGET_VARIABLE "=%s/%s", target->problem->name,
                                            target_kind_name(target->kind)));
    string_list_take(&settings, heap_format("ASAN_OPTIONS=" SHARED_OPTIONS "%s", options[purpose]));
    string_list_take(&settings, heap_format("UBSAN_OPTIONS=%s", options[purpose]));
    string_list_add(&settings, "LSAN_OPTIONS=");
    if (purpose == FOR_AFL) {
        /* That is how spar ends when an input wants too much memory. */
        string_list_take(&settings, heap_format("AFL_CRASH_EXITCODE=%d", STATUS_ENVIRONMENT));
    }
    return settings;
}
