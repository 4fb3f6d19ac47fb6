/* A guest is a program of kernel tests that runs under an emulator, and answers for them to a spar
 * outside it. faults/stand_in.h is the other side. Both are 64-bit and little-endian, so packets
 * need no conversion.
 *
 * A request starts with a guest_request. All but the first two go on with a test's name. */
#pragma once

#include "runtime/subject/examiner.h"

typedef enum guest_request {
    GUEST_LIST, /* -> for each test: name, place, `runnable`, count, and each name and features */
    GUEST_SIGNATURES, /* an array of signed_function -> */
    GUEST_OUTLINE,    /* -> the outline */
    GUEST_MAKE,       /* guest_order, case -> guest_input, printed text */
    GUEST_EXAMINE,    /* examination, and each number and case -> remarks, checks, mismatches */
} guest_request;

typedef struct guest_order {
    bool prints, shrinks;
    uint64_t move;
} guest_order;

typedef struct guest_input {
    bool is_made;
    parse_error refusal;
    uint64_t fingerprint, measure;
} guest_input;

/* A case, with its family by position. */
void guest_put_case(spar_text *packet, const spar_family *families, const test_case *sent);

/* Returns only if this program was not started as a guest. */
void guest_serve_if_asked(subject *const *subjects);
