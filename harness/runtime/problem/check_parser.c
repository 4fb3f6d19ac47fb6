#include "runtime/problem/check_parser.h"

#include <inttypes.h>
#include <string.h>

enum {
    PIECES = 3,
    IN_PIECES_EVERY = 7, /* by length, so that most of a fuzzer's inputs stay quick */
    LONGEST_IN_SINGLE_BYTES = 1 << 16,
    ODD_PIECE = 4093, /* a prime, so that it keeps step with no row and no vector */
};

/* What a reader made of some bytes. */
typedef struct reading {
    const void *input;
    parse_error error;
} reading;

static reading read_bytes(examiner *self, const char *bytes, size_t length, read_mode mode) {
    reading result = {0};
    status_enter(CALLBACK_PARSE);
    result.input = input_parse(self->tested->data, bytes, length, mode, &self->held, &result.error);
    return result;
}

static const char *describe(examiner *self, const reading *result) {
    const parse_error *error = &result->error;
    if (!result->input) {
        return spar_string(&self->held, "refused at %" PRIu64 ":%" PRIu64 ": %s", error->line,
                           error->column, error->message)
            .text;
    }
    if (!self->tested->print) {
        return "accepted";
    }
    subject_print(self->tested, result->input, &self->reprinted);
    return spar_string(&self->held, "%s", text_string(&self->reprinted)).text;
}

static bool report(examiner *self, const char *fault, const char *expected, const char *actual) {
    examiner_report(self, NULL, (mismatch){CULPRIT_PARSER, expected, actual, fault});
    return false;
}

/* `first`, if it was accepted, is in `self->printed`. */
static bool same_outcome(examiner *self, const reading *first, const reading *second) {
    if (!first->input || !second->input) {
        return !first->input && !second->input && first->error.line == second->error.line &&
               first->error.column == second->error.column &&
               strcmp(first->error.message, second->error.message) == 0;
    }
    if (!self->tested->print) {
        return true;
    }
    subject_print(self->tested, second->input, &self->reprinted);
    return text_equal(&self->printed, &self->reprinted);
}

static bool check_same(examiner *self, const reading *first, const reading *second,
                       const char *fault) {
    return same_outcome(self, first, second) ||
           report(self, fault, describe(self, first), describe(self, second));
}

/* A position may be one past the end of its line. No character is shorter than a byte. */
static bool lies_inside(const parse_error *error, const char *bytes, size_t length) {
    if (error->line < 1 || error->column < 1) {
        return false;
    }
    bool maybe_utf16 = length >= 2 && (uint8_t)bytes[0] >= 0xFE;
    if (maybe_utf16) {
        return error->line + error->column <= length + 2;
    }
    uint64_t line = 1;
    uint64_t width = 0;
    for (size_t i = 0; i < length; i++) {
        bool ends =
            bytes[i] == '\n' || (bytes[i] == '\r' && (i + 1 == length || bytes[i + 1] != '\n'));
        if (ends && line == error->line) {
            break;
        }
        line += ends;
        width = ends ? 0 : width + 1;
    }
    return line == error->line && error->column <= width + 1;
}

static bool check_pieces_of(examiner *self, const reading *whole, const char *bytes, size_t length,
                            size_t piece) {
    reading piecemeal = {0};
    status_enter(CALLBACK_PARSE);
    piecemeal.input =
        input_parse_pieces(self->tested->data, bytes, length, piece, &self->held, &piecemeal.error);
    return check_same(self, whole, &piecemeal, "the reader differs when the bytes come in pieces");
}

/* Thirds make even a short input refill the window in the middle of a value, and a long one arrives
 * as a file does. Single bytes end the window at every place in turn. */
static bool check_in_pieces(examiner *self, const reading *whole, const char *bytes,
                            size_t length) {
    bool is_due = self->asked.is_replay || length % IN_PIECES_EVERY == 0;
    size_t small_piece = length <= LONGEST_IN_SINGLE_BYTES ? 1 : ODD_PIECE;
    return !is_due ||
           (check_pieces_of(self, whole, bytes, length, length / PIECES + 1) &&
            (!self->asked.is_deep || check_pieces_of(self, whole, bytes, length, small_piece)));
}

static bool check_refusal(examiner *self, const reading *result, const char *bytes, size_t length) {
    return result->input || lies_inside(&result->error, bytes, length) ||
           report(self, "an error's position lies outside the input", "a position in the input",
                  describe(self, result));
}

static bool check_slowly(examiner *self, const reading *tolerant, const char *bytes,
                         size_t length) {
    reading slow = read_bytes(self, bytes, length, READ_TOLERANT_SLOWLY);
    return check_same(self, tolerant, &slow, "the reader differs with its vector paths off");
}

static bool check_portably(examiner *self, const reading *tolerant, const char *bytes,
                           size_t length) {
    reading portable = read_bytes(self, bytes, length, READ_TOLERANT_PORTABLY);
    return check_same(self, tolerant, &portable, "the reader differs on a CPU without vectors");
}

/* Whether a strict parse should accept the bytes. `tolerant` has been printed. */
static spar_opinion is_strictly_valid(const examiner *self, const reading *tolerant,
                                      const char *bytes, size_t length) {
    const spar_problem *problem = self->tested->data;
    if (!problem->keeps_bounds || !problem->print || !tolerant->input) {
        return SPAR_CANNOT_TELL;
    }
    if (length != self->printed.length || memcmp(bytes, text_string(&self->printed), length) != 0) {
        return SPAR_NO;
    }
    status_enter(CALLBACK_CHECK);
    return problem->keeps_bounds(tolerant->input);
}

static bool check_opinion(examiner *self, const reading *result, spar_opinion is_valid,
                          const char *fault) {
    return is_valid != (result->input ? SPAR_NO : SPAR_YES) ||
           report(self, fault, is_valid == SPAR_YES ? "accepted" : "refused",
                  describe(self, result));
}

static bool check_strictly(examiner *self, const reading *tolerant, const char *bytes,
                           size_t length) {
    reading strict = read_bytes(self, bytes, length, READ_STRICT);
    bool holds = strict.input ? check_same(self, tolerant, &strict,
                                           "the strict reader accepts it as something else")
                              : check_refusal(self, &strict, bytes, length);
    return holds &&
           check_opinion(
               self, &strict, is_strictly_valid(self, tolerant, bytes, length),
               "the strict reader must take the contest's layout and bounds, and no other");
}

static bool check_printed(examiner *self, const reading *tolerant) {
    reading again =
        read_bytes(self, text_string(&self->printed), self->printed.length, READ_TOLERANT);
    return check_same(self, tolerant, &again, "what is printed does not parse back the same");
}

/* The parser's paths share code, so they may agree on a mistake. */
static bool check_validity(examiner *self, const reading *tolerant, const char *bytes,
                           size_t length) {
    const spar_problem *problem = self->tested->data;
    if (!problem->is_valid) {
        return true;
    }
    status_enter(CALLBACK_CHECK);
    return check_opinion(self, tolerant, problem->is_valid(bytes, length),
                         "the problem's `is_valid` disagrees with its parser");
}

const void *check_parser(examiner *self, const char *bytes, size_t length) {
    reading tolerant = read_bytes(self, bytes, length, READ_TOLERANT);
    if (!examiner_tests(self, CULPRIT_PARSER)) {
        return tolerant.input;
    }
    bool is_printed = tolerant.input && self->tested->print;
    if (is_printed) {
        subject_print(self->tested, tolerant.input, &self->printed);
    }
    bool holds = check_refusal(self, &tolerant, bytes, length) &&
                 check_slowly(self, &tolerant, bytes, length) &&
                 (!self->asked.is_deep || check_portably(self, &tolerant, bytes, length)) &&
                 check_in_pieces(self, &tolerant, bytes, length) &&
                 check_strictly(self, &tolerant, bytes, length) &&
                 (!is_printed || check_printed(self, &tolerant)) &&
                 check_validity(self, &tolerant, bytes, length);
    return holds ? tolerant.input : NULL;
}
