/* The child's side of faults/probe.h, in a fork and in a fuzz target alike.
 *
 * A request is an examination, a count and so many cases. The reply is empty if none of them shows
 * a mismatch. Otherwise it is the first of those. */
#pragma once

#include "runtime/subject/examiner.h"

/* A request_handler whose data is the subject. */
void probe_serve(void *tested, packet_reader *request, spar_text *reply);
