#include "problem/check_parser.h"

#include "base/files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    PIECES = 3,
    IN_PIECES_EVERY = 7, /* by length: it takes system calls */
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

/* A pipe in packet mode hands over one write at a time, so even a short input makes the reader
 * refill its window in the middle of a value. */
static bool check_in_pieces(examiner *self, const reading *whole, const char *bytes,
                            size_t length) {
    int ends[2];
    bool is_due = self->asked.is_replay || length % IN_PIECES_EVERY == 0;
    if (!is_due || length > (size_t)PIECES * PIPE_BUF || pipe2(ends, O_DIRECT | O_NONBLOCK) != 0) {
        return true;
    }
    bool sent = true;
    for (size_t i = 0; sent && i < PIECES; i++) {
        size_t from = length * i / PIECES;
        sent = write_fully(ends[1], bytes + from, length * (i + 1) / PIECES - from);
    }
    close(ends[1]);
    const char *path = spar_string(&self->held, "/proc/self/fd/%d", ends[0]).text;
    reading piecemeal = {0};
    status_enter(CALLBACK_PARSE);
    piecemeal.input =
        input_load(self->tested->data, path, READ_TOLERANT, &self->held, &piecemeal.error);
    close(ends[0]);
    return !sent ||
           check_same(self, whole, &piecemeal, "the reader differs when the bytes come in pieces");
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

static bool check_strictly(examiner *self, const reading *tolerant, const char *bytes,
                           size_t length) {
    reading strict = read_bytes(self, bytes, length, READ_STRICT);
    return strict.input ? check_same(self, tolerant, &strict,
                                     "the strict reader accepts it as something else")
                        : check_refusal(self, &strict, bytes, length);
}

static bool check_printed(examiner *self, const reading *tolerant) {
    reading again =
        read_bytes(self, text_string(&self->printed), self->printed.length, READ_TOLERANT);
    return check_same(self, tolerant, &again, "what is printed does not parse back the same");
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
                 check_in_pieces(self, &tolerant, bytes, length) &&
                 check_strictly(self, &tolerant, bytes, length) &&
                 (!is_printed || check_printed(self, &tolerant));
    return holds ? tolerant.input : NULL;
}
