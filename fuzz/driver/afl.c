#include "fuzz/driver/afl.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "process/embedded.h"
#include "process/locate.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    LOG_SHOWN = 1500
};

static const double STOPPING_SECONDS = 3;
static const double HELP_SECONDS = 30;

EMBED_MODULE(mutator_image);

struct afl_instance {
    process started;
    spar_text log;
};

bool afl_check_installed(failure *error) {
    static const char *const programs[] = {"afl-fuzz", "afl-showmap"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        char *path = locate_program(programs[i]);
        if (!path) {
            return FAIL(error, STATUS_ENVIRONMENT,
                        "%s is not on PATH. Install AFL++ (on Debian: apt install afl++)",
                        programs[i]);
        }
        free(path);
    }
    return true;
}

/* From the first line of its help, such as "afl-fuzz++4.04c". NULL if that is not there. */
static char *installed_version(void) {
    static const char name[] = "afl-fuzz++";
    spar_text help = {0};
    int code = 0;
    process_spec spec = {(char *[]){"afl-fuzz", "-h", NULL}, .output = &help, .errors = &help};
    process_run(&spec, HELP_SECONDS, &code, &(failure){0});
    const char *found = strstr(text_string(&help), name);
    const char *number = found ? found + strlen(name) : NULL;
    char *version = number ? heap_format("%.*s", (int)strcspn(number, " \033\n"), number) : NULL;
    text_free(&help);
    return version;
}

bool afl_check_version(const fuzz_entry *entry, failure *error) {
    char *built = entry_fact(entry, AFL_VERSION_FACT);
    char *installed = built ? installed_version() : NULL;
    bool ok = !installed || strcmp(built, installed) == 0 ||
              FAIL(error, STATUS_ENVIRONMENT,
                   "%s was built with AFL++ %s, but afl-fuzz is %s. Build it again, and if it was "
                   "installed, install it again",
                   entry->program, built, installed);
    free(installed);
    free(built);
    return ok;
}

/* A harness may change its working folder. */
static char *absolute_setting(const char *variable, const char *path) {
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *setting = heap_format("%s=%s%s%s", variable, here ? here : "", here ? "/" : "", path);
    free(here);
    return setting;
}

string_list afl_environment(const fuzz_target *target, const char *suspects, int counters) {
    static const char *const fixed[] = {
        /* Without these, afl-fuzz wants the system's settings changed or a core to itself. A crash
         * that a core dump handler makes look like a hang is told apart by the replay. */
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
        "AFL_SKIP_CPUFREQ=1",
        "AFL_NO_AFFINITY=1",
        "AFL_NO_UI=1",
        "AFL_NO_CRASH_README=1",
        "AFL_FAST_CAL=1",
        "AFL_HANG_TMOUT=500",
        "AFL_FORKSRV_INIT_TMOUT=30000",
        "AFL_SYNC_TIME=1",
    };
    string_list settings = fuzz_environment(target, FOR_AFL);
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        string_list_add(&settings, fixed[i]);
    }
    string_list_take(&settings, absolute_setting(SUSPECTS_VARIABLE, suspects));
    string_list_take(&settings, heap_format(COUNTERS_VARIABLE "=%d", counters));
    return settings;
}

static void add_option(string_list *arguments, const char *flag, const char *value) {
    if (value) {
        string_list_add(arguments, flag);
        string_list_add(arguments, value);
    }
}

static string_list arguments_for(const afl_fleet *fleet, int index, int dictionary) {
    string_list arguments = {0};
    string_list_add(&arguments, "afl-fuzz");
    add_option(&arguments, "-i", fleet->corpus);
    add_option(&arguments, "-o", fleet->folder);
    add_option(&arguments, "-t", AFL_TIMEOUT_MS);
    string_list_add(&arguments, "-G");
    string_list_take(&arguments, heap_format("%" PRIu64, fleet->target->entry->longest));
    string_list_add(&arguments, "-s");
    string_list_take(&arguments, heap_format("%" PRIu64, fleet->seed + (uint64_t)index));
    if (fleet->jobs > 1) {
        string_list_add(&arguments, index == 0 ? "-M" : "-S");
        string_list_take(&arguments, heap_format("job%d", index + 1));
    }
    /* CmpLog from the same binary: given a second one, AFL++ 4.04 silently runs the wrong file. */
    add_option(&arguments, "-c", index % 2 == 0 ? "0" : NULL);
    /* In a dictionary's path, afl-fuzz takes an @ for the start of a level. */
    string_list_add(&arguments, "-x");
    string_list_take(&arguments, heap_format("/proc/self/fd/%d", dictionary));
    add_option(&arguments, "--", fleet->target->entry->program);
    return arguments;
}

/* A fuzzer and its target take turns, and waking one on another CPU is slow. So each instance keeps
 * to one of ours, counted from the one that we are on, which spreads out runs side by side. */
static bool start_pinned(process *started, const process_spec *spec, int *cpu, failure *error) {
    cpu_set_t allowed;
    if (*cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return process_start(started, spec, error);
    }
    while (!CPU_ISSET((size_t)*cpu % CPU_SETSIZE, &allowed)) {
        ++*cpu;
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)*cpu % CPU_SETSIZE, &one);
    ++*cpu;
    sched_setaffinity(0, sizeof one, &one);
    bool ok = process_start(started, spec, error);
    sched_setaffinity(0, sizeof allowed, &allowed);
    return ok;
}

/* Sets `*module` to a descriptor for the instances to inherit, if the harness has a mutator. */
static bool add_mutator(const afl_fleet *fleet, string_list *settings, int *module,
                        failure *error) {
    const fuzz_entry *entry = fleet->target->entry;
    char *fact = entry->tested ? NULL : entry_fact(entry, MUTATOR_FACT);
    if (!fact) {
        return true;
    }
    free(fact);
    *module = embedded_open(mutator_image, mutator_image_end, "the custom mutator's module", error);
    string_list_take(settings, heap_format("AFL_CUSTOM_MUTATOR_LIBRARY=/proc/self/fd/%d", *module));
    string_list_take(settings, heap_format(MUTATOR_PROGRAM_VARIABLE "=%s", entry->program));
    string_list_take(settings, absolute_setting(MUTATOR_TOKENS_VARIABLE, fleet->dictionary));
    return *module >= 0;
}

bool afl_start(afl_fleet *fleet, failure *error) {
    fleet->instances = heap_zeroed((size_t)fleet->jobs, sizeof *fleet->instances);
    int dictionary = open(fleet->dictionary, O_RDONLY); /* for the instances to inherit */
    if (dictionary < 0) {
        return FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot read %s", fleet->dictionary);
    }
    string_list settings = afl_environment(fleet->target, fleet->suspects, fleet->counters);
    int module = -1;
    bool ok = folder_make(fleet->folder, error) && add_mutator(fleet, &settings, &module, error);
    for (int i = 0, cpu = sched_getcpu(); ok && i < fleet->jobs; i++) {
        afl_instance *instance = &fleet->instances[i];
        string_list arguments = arguments_for(fleet, i, dictionary);
        process_spec spec = {.argv = arguments.items,
                             .environment = settings.items,
                             .output = &instance->log,
                             .errors = &instance->log};
        ok = start_pinned(&instance->started, &spec, &cpu, error);
        string_list_free(&arguments);
    }
    string_list_free(&settings);
    close(dictionary);
    if (module >= 0) {
        close(module);
    }
    return ok;
}

/* The end of the log, from AFL++'s last complaint on, without its colours. */
static bool fail_with_log(const spar_text *log, failure *error) {
    const char *rest = text_string(log) + (log->length > LOG_SHOWN ? log->length - LOG_SHOWN : 0);
    const char *complaint = strstr(rest, "[-]");
    spar_text plain = {0};
    for (rest = complaint ? complaint : rest; *rest; rest++) {
        size_t length = strcspn(rest, "\033\016\017");
        spar_write(&plain, rest, length);
        rest += length;
        rest += *rest == '\033' ? strcspn(rest, "mhB") : 0;
        if (!*rest) {
            break;
        }
    }
    failure_set(error, STATUS_ENVIRONMENT, "afl-fuzz stopped early:\n%s", text_string(&plain));
    text_free(&plain);
    return false;
}

bool afl_wait(afl_fleet *fleet, double seconds, failure *error) {
    for (int i = 0; i < fleet->jobs; i++) {
        afl_instance *instance = &fleet->instances[i];
        if (process_wait(&instance->started, i == 0 ? seconds : 0) && !interrupted()) {
            return fail_with_log(&instance->log, error);
        }
    }
    return true;
}

void afl_stop(afl_fleet *fleet) {
    for (int i = 0; i < fleet->jobs; i++) {
        if (fleet->instances[i].started.running) {
            kill(fleet->instances[i].started.pid, SIGINT); /* so that they wind up side by side */
        }
    }
    for (int i = 0; i < fleet->jobs; i++) {
        process_stop(&fleet->instances[i].started, STOPPING_SECONDS);
        text_free(&fleet->instances[i].log);
    }
    free(fleet->instances);
    fleet->instances = NULL;
}
