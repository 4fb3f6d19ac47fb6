/* Several inputs for one process, for a fault that needs the state that the earlier ones leave.
 * It is saved like any other bytes: a heading, and then one quoted input to a line. */
#pragma once

#include "base/text.h"

/* Start from {0}. */
typedef struct sequence {
    spar_text *inputs;
    size_t count;
} sequence;

bool is_sequence(const spar_text *text);

void sequence_add(sequence *list, const char *bytes, size_t length);

/* Lines that hold no input are passed over. */
sequence sequence_read(const spar_text *text);

/* Appends the heading, or one input's line. */
void sequence_write_heading(spar_text *text);
void sequence_write_input(spar_text *text, const char *bytes, size_t length);

void sequence_free(sequence *list);
