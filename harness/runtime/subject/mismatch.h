/* Two answers that should have agreed, or a property of the parser that does not hold. */
#pragma once

#include "runtime/packet.h"
#include "runtime/subject/subject.h"

#define ROUND_TRIP_FAULT "the input does not survive being printed and parsed"

/* It borrows its strings. */
typedef struct mismatch {
    int culprit;
    const char *expected, *actual;
    const char *note; /* for a person; it may be empty */
    bool with_answer_file;
    bool is_crash; /* it went outside its memory, and was caught in the act */
    /* The examiner fills in these. */
    uint64_t number, length;
    int trusted; /* the solver that gave the expected answer, if one did */
    arrangement arranged;
} mismatch;

/* Long answers are cut short. */
void mismatch_put(spar_text *packet, const mismatch *sent);
/* Its strings point into the packet. */
mismatch mismatch_take(packet_reader *packet);

/* On standard error, for a process that has no supervisor to tell. */
void mismatch_print(const subject *tested, const mismatch *found);
