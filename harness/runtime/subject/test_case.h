/* One case, in a form that can be kept, sent to a child and made into an input there. */
#pragma once

#include "runtime/packet.h"
#include "runtime/subject/subject.h"

/* Everything that decides one generated input. */
typedef struct case_recipe {
    const spar_family *family; /* NULL if there is no recipe */
    int size;
    bool exact; /* every dimension is `size` */
    uint64_t seed;
    size_t plain_draws; /* so many come out lowest before the seed takes over */
    size_t combination; /* its position among the subject's, from 1; 0 for any */
} case_recipe;

typedef enum case_form {
    CASE_TEXT,    /* an input that the parser accepts */
    CASE_PRINTED, /* what `print` wrote, which the parser must read back unchanged */
    CASE_BYTES,   /* anything at all, for the parser to accept or refuse */
    CASE_DRAWS,   /* a fuzzer's bytes, which stand for a family, a size and the draws */
    CASE_SAVED_FORMS,
    /* These have no text yet. remote_render gives them one. */
    CASE_GENERATED = CASE_SAVED_FORMS,
    CASE_ENUMERATED,
    CASE_DAMAGED, /* a generated input, printed and then damaged; it is saved as CASE_BYTES */
} case_form;

/* The layout of CASE_DRAWS. Saved findings and corpora depend on it. */
enum {
    DRAWS_FAMILY,
    DRAWS_SIZE,
    DRAWS_HEADER
};

/* Start from {0}. It owns its text and its tape. */
typedef struct test_case {
    case_form form;
    spar_text text;
    uint64_t index;     /* in the enumeration */
    case_recipe recipe; /* which made the text, if that is known... */
    draw_tape tape;     /* ...with these draws before those of its seed */
} test_case;

/* The input that a recipe makes. If `record` is set, the draws are appended to it. */
const void *case_generate(const subject *tested, const case_recipe *recipe, const draw_tape *tape,
                          draw_tape *record, spar_context *context);

/* The same for CASE_DRAWS. It sets `recipe`, and gives NULL if the bytes are too few. */
const void *case_generate_from_bytes(const subject *tested, const spar_text *bytes,
                                     case_recipe *recipe, draw_tape *record, spar_context *context);

void case_assign(test_case *copy, const test_case *original);
void case_free(test_case *owned);

/* A recipe means something only to a fork. */
void case_put(spar_text *packet, const test_case *sent);
void case_take(packet_reader *packet, test_case *received);
