#include "cli/cluster_relay.h"

#include "process/process.h"
#include "runtime/packet.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The socket's descriptor, the rank and the number of ranks. */
#define RELAY_VARIABLE "SPAR_CLUSTER"

enum {
    SERVE_EVERY_MS = 1
};

typedef struct relay_request {
    enum {
        RELAY_AGREE,
        RELAY_TAKE,
        RELAY_GATHER /* its text follows */
    } kind;
    uint64_t counter, value;
} relay_request;

static void answer(const cluster *ranks, const spar_text *packet, spar_text *reply) {
    packet_reader reader = packet_open(packet);
    relay_request request;
    PACKET_TAKE(&reader, request);
    if (request.kind != RELAY_GATHER) {
        uint64_t value = request.kind == RELAY_AGREE
                             ? ranks->agree(ranks->self, request.value)
                             : ranks->take(ranks->self, request.counter, request.value);
        PACKET_PUT(reply, value);
        return;
    }
    string_list others = {0};
    char *own = packet_take_string(&reader);
    ranks->gather(ranks->self, own, &others);
    for (size_t i = 0; i < others.count; i++) {
        packet_put_string(reply, others.items[i]);
    }
    string_list_free(&others);
    free(own);
}

static void relay(const cluster *ranks, int socket) {
    spar_text packet = {0};
    spar_text reply = {0};
    for (bool is_open = true; is_open; ranks->serve(ranks->self)) {
        if (poll(&(struct pollfd){socket, POLLIN}, 1, SERVE_EVERY_MS) > 0 &&
            (is_open = packet_receive(socket, &packet))) {
            text_truncate(&reply, 0);
            answer(ranks, &packet, &reply);
            is_open = packet_send(socket, &reply);
        }
    }
    text_free(&packet);
    text_free(&reply);
}

exit_status cluster_relay_run(const cluster *ranks, const char *program, char *const *arguments,
                              failure *error) {
    int ends[2];
    pid_t pid = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0) {
        char *setting = heap_format("%d %d %d", ends[1], ranks->rank, ranks->size);
        setenv(RELAY_VARIABLE, setting, 1);
        free(setting);
        pid = fork();
    }
    if (pid < 0) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot start %s", program);
        return error->status;
    }
    if (pid == 0) {
        close(ends[0]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execv(program, arguments);
        perror(program);
        _exit(STATUS_ENVIRONMENT);
    }
    close(ends[1]);
    relay(ranks, ends[0]);
    close(ends[0]);
    process ended = {pid};
    TEMP_FAILURE_RETRY(waitpid(pid, &ended.wait_status, 0));
    return (exit_status)process_exit_code(&ended);
}

static spar_text ask(const int *socket, relay_request request, const char *text) {
    spar_text packet = {0};
    PACKET_PUT(&packet, request);
    packet_put_string(&packet, text);
    if (!packet_send(*socket, &packet) || !packet_receive(*socket, &packet)) {
        fputs("spar: spar-mpi has gone\n", stderr);
        exit(STATUS_ENVIRONMENT);
    }
    return packet;
}

static uint64_t ask_number(const int *socket, relay_request request) {
    spar_text reply = ask(socket, request, "");
    packet_reader reader = packet_open(&reply);
    uint64_t value = 0;
    PACKET_TAKE(&reader, value);
    text_free(&reply);
    return value;
}

static uint64_t agree(void *self, uint64_t value) {
    return ask_number(self, (relay_request){RELAY_AGREE, 0, value});
}

static uint64_t take(void *self, size_t counter, uint64_t count) {
    return ask_number(self, (relay_request){RELAY_TAKE, counter, count});
}

static void leave_to_relay(void *self) {
    (void)self;
}

static void gather(void *self, const char *text, string_list *others) {
    spar_text reply = ask(self, (relay_request){RELAY_GATHER}, text);
    for (packet_reader reader = packet_open(&reply); reader.left > 0;) {
        string_list_take(others, packet_take_string(&reader));
    }
    text_free(&reply);
}

const cluster *cluster_relay_join(void) {
    static int socket;
    static cluster relayed = {.self = &socket, agree, take, leave_to_relay, gather};
    char *setting = getenv(RELAY_VARIABLE);
    if (!setting) {
        return NULL;
    }
    socket = (int)strtol(setting, &setting, 10);
    relayed.rank = (int)strtol(setting, &setting, 10);
    relayed.size = (int)strtol(setting, NULL, 10);
    unsetenv(RELAY_VARIABLE);
    return &relayed;
}
