#include "runtime/serve.h"

#include "base/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void serve(int socket, status_page *page, request_handler *handle, void *data) {
    status_attach(page);
    spar_text request = {0};
    spar_text reply = {0};
    while (packet_receive(socket, &request)) {
        packet_reader reader = packet_open(&request);
        text_truncate(&reply, 0);
        status_mark(CALLBACK_START, true);
        status_allow_extra(0);
        handle(data, &reader, &reply);
        fflush(stdout);
        if (!packet_send(socket, &reply)) {
            break;
        }
    }
    _exit(STATUS_OK);
}

void serve_if_asked(request_handler *handle, void *data) {
    char *descriptors = getenv(SERVE_VARIABLE);
    if (!descriptors) {
        return;
    }
    int socket = (int)strtol(descriptors, &descriptors, 10);
    int memory = (int)strtol(descriptors, NULL, 10);
    void *page = mmap(NULL, sizeof(status_page) + sizeof(status_slot), PROT_READ | PROT_WRITE,
                      MAP_SHARED, memory, 0);
    /* What the program has said as it started belongs to no request. */
    if (fflush(stdout) != 0 || ftruncate(STDOUT_FILENO, 0) != 0) {
        _exit(STATUS_ENVIRONMENT);
    }
    serve(socket, heap_checked(page == MAP_FAILED ? NULL : page), handle, data);
}
