#include "runtime/subject/examiner.h"

#include "runtime/subject/arrangements.h"
#include "runtime/subject/damage.h"

enum {
    HELD_BYTES = 1 << 17 /* of inputs in one batch, so that they stay in the cache */
};

/* On top of the time limit, which a slow parser could pass on a text of 100 MB without any fault.
 */
static const double SECONDS_PER_BYTE = 1e-6;

void examiner_start(examiner *self, const subject *tested, const examination *asked,
                    examiner_listener listener) {
    self->tested = tested;
    self->asked = *asked;
    self->listener = listener;
    self->held.memory.limit = asked->memory ? asked->memory : HALF_OF_AVAILABLE;
    self->scratch.memory.limit = self->held.memory.limit;
    self->held.memory.poison = poisons[0];
    self->held.memory.poisoned_bytes = asked->is_deep ? DEEPLY_POISONED_BYTES : 0;
}

void examiner_free(examiner *self) {
    context_free(&self->held);
    context_free(&self->scratch);
    text_free(&self->printed);
    text_free(&self->reprinted);
    text_free(&self->given);
}

void examiner_report(examiner *self, const examined_case *item, mismatch found) {
    item = item ? item : &self->cases[self->count];
    found.number = item->number;
    found.length = item->length;
    found.trusted = item->trusted;
    found.arranged = status_own->at.arranged;
    self->listener.mismatch(self->listener.data, &found);
}

/* Reading the text back runs the parser's own fast paths on every case. */
static const void *read_back(examiner *self, const spar_text *printed, spar_context *context) {
    parse_error refusal;
    const void *input = subject_read(self->tested, printed, READ_TOLERANT, context, &refusal);
    if (input) {
        subject_print(self->tested, input, &self->reprinted);
    }
    if (input && text_equal(printed, &self->reprinted)) {
        return input;
    }
    examiner_report(self, NULL,
                    (mismatch){CULPRIT_PARSER, text_string(printed),
                               input ? text_string(&self->reprinted) : refusal.message,
                               ROUND_TRIP_FAULT});
    return NULL;
}

/* Text is read with the parser's fast paths off, so that read_back shows a fault in one of them. */
static const void *make_input(examiner *self, const test_case *added, parse_error *refusal) {
    const subject *tested = self->tested;
    bool is_plain_text = added->form < CASE_DRAWS && !tested->examine_bytes;
    switch (is_plain_text ? CASE_TEXT : added->form) {
    case CASE_GENERATED:
    case CASE_DAMAGED:
        return case_generate(tested, &added->recipe, &added->tape, NULL, &self->held);
    case CASE_ENUMERATED:
        return subject_enumerate(tested, added->index, &self->held);
    case CASE_DRAWS:
        return case_generate_from_bytes(tested, &added->text, &(case_recipe){0}, NULL, &self->held);
    case CASE_BYTES:
        return tested->examine_bytes(self, text_string(&added->text), added->text.length);
    case CASE_PRINTED:
        return tested->print
                   ? read_back(self, &added->text, &self->held)
                   : tested->examine_bytes(self, text_string(&added->text), added->text.length);
    default:
        return subject_read(tested, &added->text, READ_TOLERANT_SLOWLY, &self->held, refusal);
    }
}

static void allow_for_length(const examiner *self, const examined_case *item) {
    if (self->asked.is_deep) {
        status_allow_extra(SECONDS_PER_BYTE * (double)item->length);
    }
}

static void examine_given(examiner *self) {
    arena_mark mark = self->held.memory.top;
    self->tested->examine_bytes(self, text_string(&self->given), self->given.length);
    arena_rewind(&self->held.memory, mark);
}

static void check_printed_input(examiner *self, const examined_case *item) {
    bool survives = read_back(self, &self->printed, &self->scratch) != NULL;
    context_clear(&self->scratch);
    if (survives && self->asked.is_deep) {
        text_assign(&self->given, &self->printed);
        examine_given(self);
        subject_print(self->tested, item->input, &self->printed);
    }
}

/* What a parser leaves unwritten, such as the border of a grid, shows in no printed text. It shows
 * in the answers, so the solvers get the parser's own work, from a path that the text decides. */
static void take_from_parser(examiner *self, examined_case *item) {
    const spar_text *printed = &self->printed;
    bool is_slow_turn =
        seed_for(printed->length, (uint8_t)text_string(printed)[printed->length / 2]) % 2;
    const void *parsed =
        subject_read(self->tested, printed, is_slow_turn ? READ_TOLERANT_SLOWLY : READ_TOLERANT,
                     &self->held, NULL);
    if (parsed) {
        subject_print(self->tested, parsed, &self->reprinted);
        item->input = text_equal(printed, &self->reprinted) ? parsed : item->input;
    }
}

/* Damage may make a valid input that is far slower than the first, so none is solved. */
static void admit_damaged(examiner *self, examined_case *item, uint64_t seed) {
    subject_print(self->tested, item->input, &self->given);
    text_damage(&self->given, seed);
    item->length = self->given.length;
    allow_for_length(self, item);
    item->checks = 1U << CHECK_NEARLY_VALID;
    examine_given(self);
    if (self->listener.settled) {
        self->listener.settled(self->listener.data, item, &self->given);
    }
    self->count++;
}

static void admit(examiner *self, examined_case *item, case_form form) {
    const subject *tested = self->tested;
    bool has_parser = tested->print && tested->examine_bytes &&
                      !(self->asked.retired & culprit_bit(CULPRIT_PARSER));
    bool is_read_back = form == CASE_BYTES || (form == CASE_PRINTED && !self->asked.is_deep);
    bool checks_parser = has_parser && !is_read_back && examiner_tests(self, CULPRIT_PARSER);
    bool is_parsed_again = has_parser && self->asked.is_deep;
    if (checks_parser || is_parsed_again ||
        (tested->print && self->listener.settled && !tested->fingerprint)) {
        subject_print(tested, item->input, &self->printed);
        item->length = self->printed.length;
        allow_for_length(self, item);
    }
    if (checks_parser) {
        check_printed_input(self, item);
    }
    if (is_parsed_again) {
        take_from_parser(self, item);
    }
    bool tests_solvers = self->asked.tested & ~culprit_bit(CULPRIT_PARSER);
    if (tested->settle && (tests_solvers || self->listener.settled)) {
        tested->settle(self, item);
    }
    if (self->listener.settled) {
        self->listener.settled(self->listener.data, item, &self->printed);
    }
    self->count++;
}

/* Bytes that the parser refuses make no case, but its paths have been held to each other. */
static bool is_checked_refusal(const examiner *self, case_form form) {
    return form == CASE_BYTES && self->tested->examine_bytes &&
           examiner_tests(self, CULPRIT_PARSER);
}

static admission why_none(const subject *tested, case_form form) {
    return form == CASE_TEXT || (form < CASE_DRAWS && !tested->examine_bytes) ? REFUSED
           : form == CASE_GENERATED || form == CASE_DAMAGED                   ? NOT_MADE
                                                                              : PASSED_OVER;
}

admission examiner_add(examiner *self, uint64_t number, const test_case *added,
                       const char *stored_answer, parse_error *refusal) {
    bool needs_parser = added->form < CASE_DRAWS || added->form == CASE_DAMAGED;
    if (needs_parser && self->asked.retired & culprit_bit(CULPRIT_PARSER)) {
        return PASSED_OVER;
    }
    bool is_lone = self->asked.how != EXAMINE_STREAM;
    if (is_lone) { /* so that no earlier case has a part in what happens */
        context_forget_states(&self->scratch);
        status_note_expected("");
    }
    status_own->at = (work_in_hand){number, number + 1};
    examined_case *item = &self->cases[self->count];
    *item = (examined_case){number, added->text.length, NULL, stored_answer, NO_CULPRIT};
    allow_for_length(self, item);
    item->input = make_input(self, added, refusal);
    admission outcome = item->input ? ADMITTED : why_none(self->tested, added->form);
    if (item->input && added->form == CASE_DAMAGED) {
        admit_damaged(self, item, added->recipe.seed);
    } else if (item->input) {
        admit(self, item, added->form);
    } else if (is_checked_refusal(self, added->form)) {
        self->checks[CHECK_NEARLY_VALID]++;
    }
    if (is_lone || self->count == LARGEST_BATCH || self->held.memory.top.handed_out > HELD_BYTES) {
        examiner_flush(self);
    }
    return outcome;
}

void examiner_add_settled(examiner *self, const examined_case *item) {
    self->cases[self->count++] = *item;
    if (self->count == LARGEST_BATCH) {
        examiner_flush(self);
    }
}

void examiner_flush(examiner *self) {
    if (self->count > 0 && self->tested->examine) {
        self->tested->examine(self);
    }
    for (size_t i = 0; i < self->count; i++) {
        for (int kind = 0; kind < CHECK_KINDS; kind++) {
            self->checks[kind] += self->cases[i].checks >> kind & 1;
        }
        if (self->listener.finished) {
            self->listener.finished(self->listener.data, &self->cases[i]);
        }
    }
    status_allow_extra(0);
    self->count = 0;
    context_clear(&self->held);
}
