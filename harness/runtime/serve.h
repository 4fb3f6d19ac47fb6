/* The child's side of process/child.h. */
#pragma once

#include "runtime/packet.h"
#include "runtime/status.h"

typedef void request_handler(void *data, packet_reader *request, spar_text *reply);

/* Answers requests until the supervisor has gone. */
_Noreturn void serve(int socket, status_page *page, request_handler *handle, void *data);

/* A child that is another program finds the descriptors of its socket and its page here. */
#define SERVE_VARIABLE "SPAR_SERVE"

/* Returns only if this program was not started as such a child. */
void serve_if_asked(request_handler *handle, void *data);
