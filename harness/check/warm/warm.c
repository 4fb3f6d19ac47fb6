#include "check/warm/warm.h"

#include "base/files.h"
#include "base/hash/hash.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "base/words.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern const char warm_python_source[], warm_java_source[];

/* A case that takes longer gains nothing from a warm start. A JVM on a busy machine may need the
 * second on top for its first. */
static const double LONGEST_CASE = 0.5;
static const double LONGEST_START = 2;

enum {
    LARGEST_INPUT = 4096, /* bytes. Past some hundreds of values, time and memory start to matter */
    /* A setback costs about one fresh start, so one in ten cases still leaves a gain. */
    FREE_SETBACKS = 3,
    CASES_PER_SETBACK = 10,
    ICPC_ACCEPTS = 42,
    LOOK_EVERY_MS = 20, /* for Ctrl-C, as a runner does */
};

bool warm_suits(const program *target) {
    return target->from_source && !target->folder &&
           (target->language == LANGUAGE_PYTHON || target->language == LANGUAGE_JAVA);
}

/* Its words are "java -cp FOLDER CLASS", as are the program's. */
static bool prepare_java_server(warm_runner *self, const program *target, const char *cache,
                                failure *error) {
    char *path =
        heap_format("%s/warm-%s.java", cache, format_hash(hash_string(warm_java_source, 0)).text);
    bool ok =
        (is_file(path) || file_replace(path, warm_java_source, strlen(warm_java_source), error)) &&
        program_prepare(&self->server, path, &(build_options){cache}, error);
    string_list compiled = self->server.words;
    self->server.words = (string_list){0};
    for (size_t i = 0; i < compiled.count; i++) {
        string_list_add(&self->server.words, compiled.items[i]);
        /* No class lives long enough to repay the optimising compiler. */
        split_on_space(i == 0 ? "-XX:TieredStopAtLevel=1" : "", &self->server.words);
    }
    string_list_free(&compiled);
    string_list_add(&self->server.words, self->keeper.folder);
    for (size_t i = target->entry_words - 2; i < target->entry_words; i++) {
        string_list_add(&self->server.words, target->words.items[i]);
    }
    free(path);
    return ok;
}

static void prepare_python_server(warm_runner *self, const program *target) {
    self->server = (program){heap_copy(target->name), LANGUAGE_PYTHON};
    const char *words[] = {target->words.items[0],
                           "-B",
                           "-c",
                           warm_python_source,
                           self->keeper.folder,
                           target->words.items[target->entry_words - 1]};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        string_list_add(&self->server.words, words[i]);
    }
}

/* Opened both ways, a FIFO never blocks its opener, and never breaks when the server ends. */
static int open_fifo(const warm_runner *self, const char *name) {
    char *path = heap_format("%s/%s", self->keeper.folder, name);
    int descriptor =
        mkfifo(path, S_IRUSR | S_IWUSR) == 0 ? open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK) : -1;
    free(path);
    return descriptor;
}

bool warm_open(warm_runner *self, const program *target, const run_limits *limits,
               const char *cache, failure *error) {
    *self = (warm_runner){target->name, .limits = *limits};
    if (!runner_start(&self->keeper, error)) {
        return false;
    }
    self->limits.seconds = INFINITY;
    program bare = *target;
    bare.words.count = target->entry_words;
    string_list command = program_command(&bare, limits, NULL);
    self->entry_words = command.count;
    string_list_free(&command);
    self->requests = open_fifo(self, "requests");
    self->replies = open_fifo(self, "replies");
    bool ok =
        (self->requests >= 0 && self->replies >= 0) ||
        FAIL_ERRNO(error, STATUS_ENVIRONMENT, "cannot make a FIFO in %s", self->keeper.folder);
    if (ok && target->language == LANGUAGE_JAVA) {
        ok = prepare_java_server(self, target, cache, error);
    } else if (ok) {
        prepare_python_server(self, target);
    }
    if (!ok) {
        warm_close(self);
    }
    return ok;
}

void warm_close(warm_runner *self) {
    runner_stop(&self->keeper);
    close(self->requests);
    close(self->replies);
    program_free(&self->server);
    outcome_free(&self->fresh);
}

static void stop_server(warm_runner *self) {
    if (self->is_serving) {
        runner_dismiss(&self->keeper);
    }
    self->is_serving = false;
    char unread[PIPE_BUF];
    while (read(self->requests, unread, sizeof unread) > 0 ||
           read(self->replies, unread, sizeof unread) > 0) {
    }
}

static bool is_trusted(const warm_runner *self) {
    return self->setbacks <= FREE_SETBACKS + self->served / CASES_PER_SETBACK;
}

void warm_distrust(warm_runner *self) {
    self->setbacks += CASES_PER_SETBACK;
    stop_server(self);
}

static bool send_request(const warm_runner *self, const program *target,
                         const string_list *arguments) {
    string_list command = program_command(target, &self->limits, arguments);
    spar_text line = {0};
    bool ok = true;
    for (size_t i = self->entry_words; i < command.count; i++) {
        ok &= !strpbrk(command.items[i], "\t\r\n");
        spar_printf(&line, "%s\t", command.items[i]);
    }
    text_add(&line, "\n");
    ok = ok && write_fully(self->requests, line.data, line.length);
    text_free(&line);
    string_list_free(&command);
    return ok;
}

/* The keeper's socket is readable once the server has ended or broken a limit. */
static bool await_reply(warm_runner *self, double seconds, run_outcome *outcome, bool *goes_on) {
    struct pollfd watched[] = {{self->replies, POLLIN}, {self->keeper.link.socket, POLLIN}};
    double deadline = clock_seconds() + seconds;
    while (poll(watched, COUNT_OF(watched), LOOK_EVERY_MS) <= 0) {
        if (interrupted() || clock_seconds() > deadline) {
            return false;
        }
    }
    char reply[PIPE_BUF];
    ssize_t length = read(self->replies, reply, sizeof reply - 1);
    if (length <= 0) {
        return false;
    }
    reply[length] = '\0';
    char *at = reply;
    outcome->wait_status = (int)strtol(at, &at, 10);
    outcome->seconds = self->fresh.seconds + 1e-6 * strtod(at, &at);
    uint64_t memory = strtoull(at, &at, 10);
    outcome->memory = memory > self->fresh.memory ? memory : self->fresh.memory;
    *goes_on = strtol(at, &at, 10) != 0;
    return true;
}

static bool ended_well(const run_outcome *outcome) {
    int status = outcome_exit_status(outcome);
    return status == 0 || status == ICPC_ACCEPTS;
}

/* False if a fresh process must decide. Half the time limit is the most that is taken on trust,
 * since a warm runtime is the faster. */
static bool run_in_server(warm_runner *self, const program *target, const string_list *arguments,
                          const spar_text *input, const run_limits *limits, run_outcome *outcome) {
    double seconds = LONGEST_CASE + (self->is_serving ? 0 : LONGEST_START);
    bool goes_on = false;
    bool replied = runner_reset_streams(&self->keeper, input);
    self->is_serving = self->is_serving || runner_host(&self->keeper, &self->server, &self->limits);
    replied = replied && self->is_serving && send_request(self, target, arguments) &&
              await_reply(self, seconds, outcome, &goes_on);
    if (!goes_on) {
        stop_server(self);
        self->setbacks++;
    }
    self->served += replied;
    outcome->verdict = outcome->wait_status ? VERDICT_CRASH : VERDICT_OK;
    outcome->stalled = false;
    text_truncate(&outcome->errors, 0);
    return replied && outcome->wait_status == self->fresh.wait_status &&
           2 * outcome->seconds < limits->seconds &&
           outcome->memory <= program_resident_limit(target, limits->memory) &&
           runner_hosted_output(&self->keeper, limits->output, &outcome->output);
}

/* The first run that ends well is done both ways, and the two must agree. */
static void prove(warm_runner *self, const program *target, const string_list *arguments,
                  const spar_text *input, const run_limits *limits, const run_outcome *fresh) {
    run_outcome warm = {0};
    self->fresh = (run_outcome){
        .wait_status = fresh->wait_status, .seconds = fresh->seconds, .memory = fresh->memory};
    self->is_proved = run_in_server(self, target, arguments, input, limits, &warm) &&

                      text_equal(&warm.output, &fresh->output);
    self->setbacks += !self->is_proved;
    outcome_free(&warm);
}

bool warm_run(warm_runner *self, runner *cold, const program *target, const string_list *arguments,
              const spar_text *input, const run_limits *limits, run_outcome *outcome,
              failure *error) {
    bool suits = is_trusted(self) && input->length <= LARGEST_INPUT && runner_is_wanted(cold);
    if (suits && self->is_proved &&
        run_in_server(self, target, arguments, input, limits, outcome)) {
        return true;
    }
    if (!is_trusted(self)) {
        stop_server(self);
    }
    if (!runner_run(cold, target, arguments, input, limits, outcome, error)) {
        return false;
    }
    if (suits && !self->is_proved && ended_well(outcome)) {
        prove(self, target, arguments, input, limits, outcome);
    }
    return true;
}
