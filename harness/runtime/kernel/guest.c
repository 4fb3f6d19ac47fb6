#include "runtime/kernel/guest.h"

#include "base/failure.h"
#include "runtime/kernel/registry.h"
#include "runtime/kernel/test.h"
#include "runtime/serve.h"

#include <stdio.h>

void guest_put_case(spar_text *packet, const spar_family *families, const test_case *sent) {
    size_t family = sent->recipe.family ? (size_t)(sent->recipe.family - families) : 0;
    PACKET_PUT(packet, family);
    case_put(packet, sent);
}

static void take_case(packet_reader *packet, const subject *tested, test_case *received) {
    size_t family = 0;
    PACKET_TAKE(packet, family);
    case_take(packet, received);
    received->recipe.family = &tested->families[family];
}

static void list(subject *const *subjects, spar_text *reply) {
    for (; *subjects; subjects++) {
        const kernel_test *kernel = (*subjects)->data;
        if ((*subjects)->problem) {
            continue;
        }
        packet_put_string(reply, kernel->name);
        packet_put_string(reply, kernel->place);
        PACKET_PUT(reply, (*subjects)->runnable);
        PACKET_PUT(reply, kernel->version_count);
        for (size_t i = 0; i < kernel->version_count; i++) {
            packet_put_string(reply, kernel->versions[i].name);
            packet_put_string(reply, kernel->versions[i].features);
        }
    }
}

static void take_signatures(packet_reader *request) {
    size_t count = request->left / sizeof(signed_function);
    signed_function *functions = heap_zeroed(count, sizeof *functions);
    packet_take(request, functions, count * sizeof *functions);
    signatures_set(functions, count);
}

/* A guest is built without the hash library. */
static uint64_t hash_slowly(const void *bytes, size_t length, uint64_t seed) {
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               length - at < sizeof word ? length - at : sizeof word);
        seed = seed_for(seed, word);
    }
    return seed_for(seed, length);
}

static void make(const subject *tested, packet_reader *request, spar_text *reply) {
    static spar_context context;
    guest_order order;
    test_case given = {0};
    PACKET_TAKE(request, order);
    take_case(request, tested, &given);
    guest_input made = {0};
    const void *input =
        given.form == CASE_GENERATED
            ? case_generate(tested, &given.recipe, NULL, NULL, &context)
            : subject_read(tested, &given.text, READ_TOLERANT, &context, &made.refusal);
    input = input && order.shrinks ? subject_shrink(tested, input, order.move, &context) : input;
    spar_text printed = {0};
    if (input) {
        made = (guest_input){true, .fingerprint = tested->fingerprint(input, hash_slowly),
                             subject_measure(tested, input, NULL)};
    }
    if (input && order.prints) {
        subject_print(tested, input, &printed);
    }
    PACKET_PUT(reply, made);
    packet_put_text(reply, &printed);
    text_free(&printed);
    case_free(&given);
    context_clear(&context);
}

static void keep_mismatch(void *found_so_far, const mismatch *found) {
    mismatch_put(found_so_far, found);
}

static void examine(const subject *tested, packet_reader *request, spar_text *reply) {
    static examiner judge;
    examination asked;
    PACKET_TAKE(request, asked);
    spar_text found = {0};
    judge.remarks = (remark_sets){0};
    judge.checks[CHECK_REFERENCE] = 0;
    examiner_start(&judge, tested, &asked, (examiner_listener){keep_mismatch, .data = &found});
    test_case each = {0};
    while (request->left > 0) {
        uint64_t number = 0;
        PACKET_TAKE(request, number);
        take_case(request, tested, &each);
        examiner_add(&judge, number, &each, NULL, NULL);
    }
    examiner_flush(&judge);
    PACKET_PUT(reply, judge.remarks);
    PACKET_PUT(reply, judge.checks[CHECK_REFERENCE]);
    spar_write(reply, text_string(&found), found.length);
    text_free(&found);
    case_free(&each);
}

static subject *take_subject(subject *const *subjects, packet_reader *request) {
    char *name = packet_take_string(request);
    while (*subjects && strcmp((*subjects)->name, name) != 0) {
        subjects++;
    }
    free(name);
    if (!*subjects) {
        status_give_up("the program has changed while it was running");
    }
    return *subjects;
}

static void answer(void *subjects, packet_reader *request, spar_text *reply) {
    guest_request kind = GUEST_LIST;
    PACKET_TAKE(request, kind);
    subject *tested = kind >= GUEST_OUTLINE ? take_subject(subjects, request) : NULL;
    if (kind == GUEST_LIST) {
        list(subjects, reply);
    } else if (!tested) {
        take_signatures(request);
    } else if (kind == GUEST_OUTLINE) {
        tested->outline(tested->data, reply);
    } else {
        kernel_outline_here(tested);
        (kind == GUEST_MAKE ? make : examine)(tested, request, reply);
    }
}

void guest_serve_if_asked(subject *const *subjects) {
    serve_if_asked(answer, (void *)subjects);
}

#ifdef SPAR_GUEST
/* A program for another architecture holds none of spar's commands. */
int spar_main(int argc, char **argv, const spar_problem *const *problems) {
    (void)argc, (void)argv;
    guest_serve_if_asked(program_subjects(problems));
    fputs("this program is only for `spar verify --arch` to run\n", stderr);
    return STATUS_USAGE;
}
#endif
