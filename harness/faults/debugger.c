#include "faults/debugger.h"

#include "base/paths.h"
#include "base/words.h"
#include "process/locate.h"
#include "runtime/subject/debugged.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The solver to stop in, where nothing else would stop the process at the fault; or NO_CULPRIT. */
static int solver_to_enter(const debug_order *order) {
    const subject *tested = order->tested;
    const finding *fault = order->fault;
    if (!fault) {
        return tested->solver_count > tested->reference_count ? tested->reference_count
                                                              : NO_CULPRIT;
    }
    int culprit = culprit_find(tested, fault->solver);
    return fault->verdict == VERDICT_WRONG_ANSWER && culprit != CULPRIT_PARSER ? culprit
                                                                               : NO_CULPRIT;
}

/* Takes over `command`. */
static void add_command(string_list *words, char *command) {
    string_list_add(words, "-ex");
    string_list_take(words, command);
}

/* A sanitizer aborts some frames below the user's own. LeakSanitizer cannot work under gdb, so a
 * leak is stopped where its memory is taken. */
static void add_stops(const debug_order *order, string_list *words) {
    const finding *fault = order->fault;
    const char *named = fault && fault->site.kind ? strstr(fault->site.kind, " in ") : NULL;
    bool leaks = named && fault->verdict == VERDICT_LEAK;
    add_command(words, heap_copy("handle SIGALRM stop nopass"));
    if (leaks) {
        add_command(words, heap_format("break %s", path_name(fault->site.line)));
    } else if (!fault && order->entry) {
        add_command(words, heap_format("tbreak %s", order->entry));
    }
    add_command(words, heap_copy("run"));
    if (solver_to_enter(order) != NO_CULPRIT) {
        add_command(words, heap_copy("tbreak **(void **)&" DEBUGGED_ENTRY));
        add_command(words, heap_copy("continue"));
    } else if (named && !leaks) {
        add_command(words, heap_format("frame function %s", named + strlen(" in ")));
    }
}

static void set_environment(const debug_order *order) {
    bool hangs = order->fault && order->fault->verdict == VERDICT_TIMEOUT;
    char *path = path_from_here(order->path);
    putenv(heap_format(DEBUGGED_VARIABLE "=%d %d %.0f %s", order->form, solver_to_enter(order),
                       hangs ? ceil(order->time_limit) : 0, path));
    for (size_t i = 0; i < order->settings->count; i++) {
        putenv(heap_copy(order->settings->items[i]));
    }
    free(path);
}

bool debugger_open(const debug_order *order, failure *error) {
    char *gdb = locate_program("gdb");
    if (!gdb) {
        return FAIL(error, STATUS_ENVIRONMENT, "--debug needs gdb (on Debian: apt install gdb)");
    }
    char *cause = order->fault ? finding_cause(order->fault) : heap_copy("no fault in this build");
    fprintf(stderr, "%s: %s\n", order->path, cause);
    free(cause);
    string_list words = {0};
    string_list_take(&words, gdb);
    string_list_add(&words, "--quiet");
    add_stops(order, &words);
    string_list_add(&words, "--args");
    for (char *const *word = order->command; *word; word++) {
        string_list_add(&words, *word);
    }
    set_environment(order);
    signal(SIGPIPE, SIG_DFL);
    fflush(stdout);
    execv(gdb, words.items);
    failure_set_errno(error, STATUS_ENVIRONMENT, "cannot run %s", gdb);
    string_list_free(&words);
    return false;
}
