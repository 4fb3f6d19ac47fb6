/* A harness's custom mutator, for fuzz/mutator to call. It is sanitized code, which afl-fuzz cannot
 * load, so it stays in the target. */
#pragma once

#include "runtime/packet.h"

/* A request_handler for the mutation_requests of protocol.h. */
void serve_mutations(void *unused, packet_reader *request, spar_text *reply);
