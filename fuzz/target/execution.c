#include "fuzz/target/execution.h"

#include "runtime/subject/arrangements.h"

#include <stdlib.h>

/* Most executions must be quick, so what is slow has to be paid for in length, or is left out. */
enum {
    LONGEST_SOLVED = 1 << 14,
    BYTES_TO_PASS_THE_REFERENCE = 512,
    LONGEST_IN_ANY_BATCH = 256,
    SMALL_BATCH = 5, /* fills the lanes of a vector once, and leaves a rest */
};

static void abort_at_mismatch(void *data, const mismatch *found) {
    mismatch_print(data, found);
    abort();
}

static uint16_t batch_for(const uint8_t *bytes, size_t length) {
    if (length == 0 || length > LONGEST_IN_ANY_BATCH) {
        return SMALL_BATCH;
    }
    return cheap_batch_size_for(seed_for(length, bytes[length / 2]));
}

/* Further references are slow. With one input of each size, the parser's target would solve the
 * same few over and over. */
static culprit_set culprits_for(const subject *tested, case_form form, size_t length) {
    culprit_set solvers = culprit_bit(tested->solver_count) - culprit_bit(tested->reference_count);
    if (form == CASE_DRAWS) {
        return solvers;
    }
    bool is_solved = length <= LONGEST_SOLVED && !tested->sizes.one_each;
    return culprit_bit(CULPRIT_PARSER) | (is_solved ? solvers : 0);
}

void execute(examiner *judge, const subject *tested, case_form form, uint64_t memory,
             const uint8_t *bytes, size_t length) {
    examination asked = {.tested = culprits_for(tested, form, length),
                         .how = EXAMINE_FOCUSED,
                         .focus = {batch_for(bytes, length), poisons[length % POISON_COUNT]},
                         .skips_unreferenced =
                             form != CASE_DRAWS || length < BYTES_TO_PASS_THE_REFERENCE,
                         .memory = memory};
    examiner_start(judge, tested, &asked,
                   (examiner_listener){abort_at_mismatch, .data = (void *)tested});
    examiner_add(judge, 0, &(test_case){form, {(char *)bytes, length}}, NULL, NULL);
}
