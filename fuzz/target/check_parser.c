#include "fuzz/target/checks.h"

#include "base/files.h"
#include "fuzz/target/protocol.h"
#include "read/input.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_SOLVED = 1 << 14,
    PIECES = 3,
    IN_PIECES_EVERY = 7, /* by length: it takes system calls */
};

/* What a reader made of some bytes. */
typedef struct reading {
    const void *input;
    parse_error error;
} reading;

static reading read_bytes(fuzz_run *run, const char *bytes, size_t length, read_mode mode) {
    reading result = {0};
    result.input = input_parse(run->problem, bytes, length, mode, &run->context, &result.error);
    return result;
}

static const char *describe(fuzz_run *run, const reading *result) {
    const parse_error *error = &result->error;
    if (!result->input) {
        return spar_string(&run->context, "refused at %" PRIu64 ":%" PRIu64 ": %s", error->line,
                           error->column, error->message)
            .text;
    }
    if (!run->problem->print) {
        return "accepted";
    }
    input_print(run->problem, result->input, &run->reprinted);
    return spar_string(&run->context, "%s", text_string(&run->reprinted)).text;
}

/* `first`, if it was accepted, is in `run->printed`. */
static bool same_outcome(fuzz_run *run, const reading *first, const reading *second) {
    if (!first->input || !second->input) {
        return !first->input && !second->input && first->error.line == second->error.line &&
               first->error.column == second->error.column &&
               strcmp(first->error.message, second->error.message) == 0;
    }
    if (run->problem->print) {
        input_print(run->problem, second->input, &run->reprinted);
    }
    return text_equal(&run->printed, &run->reprinted);
}

static void check_same(fuzz_run *run, const reading *first, const reading *second,
                       const char *fault) {
    if (!same_outcome(run, first, second)) {
        run_fail(run, fault, describe(run, first), describe(run, second));
    }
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
static void check_in_pieces(fuzz_run *run, const reading *whole, const char *bytes, size_t length) {
    int ends[2];
    if (length > (size_t)PIECES * PIPE_BUF || pipe2(ends, O_DIRECT | O_NONBLOCK) != 0) {
        return;
    }
    bool sent = true;
    for (size_t i = 0; sent && i < PIECES; i++) {
        size_t from = length * i / PIECES;
        sent = write_fully(ends[1], bytes + from, length * (i + 1) / PIECES - from);
    }
    close(ends[1]);
    const char *path = spar_string(&run->context, "/proc/self/fd/%d", ends[0]).text;
    reading piecemeal = {0};
    piecemeal.input =
        input_load(run->problem, path, READ_TOLERANT, &run->context, &piecemeal.error);
    close(ends[0]);
    if (sent) {
        check_same(run, whole, &piecemeal, "the reader differs when the bytes come in pieces");
    }
}

static void check_refusal(fuzz_run *run, const reading *result, const char *bytes, size_t length) {
    if (!result->input && !lies_inside(&result->error, bytes, length)) {
        run_fail(run, "an error's position lies outside the input", "a position in the input",
                 describe(run, result));
    }
}

static void check_accepted(fuzz_run *run, const reading *tolerant, size_t length) {
    if (run->problem->print) {
        reading again =
            read_bytes(run, text_string(&run->printed), run->printed.length, READ_TOLERANT);
        check_same(run, tolerant, &again, "what is printed does not parse back the same");
    }
    /* With one input of each size, the fuzzer would solve the same few over and over. */
    if (run->trace || (length <= LONGEST_SOLVED && !run->problem->sizes.one_each)) {
        check_solvers(run, tolerant->input, run->trace);
    }
}

void check_parser(fuzz_run *run, const uint8_t *bytes, size_t length) {
    const char *text = (const char *)bytes;
    run_reset(run);
    run_enter(run, STAGE_PARSER);
    reading tolerant = read_bytes(run, text, length, READ_TOLERANT);
    check_refusal(run, &tolerant, text, length);
    if (tolerant.input && run->problem->print) {
        run_print(run, tolerant.input);
    }

    reading slow = read_bytes(run, text, length, READ_TOLERANT_SLOWLY);
    check_same(run, &tolerant, &slow, "the reader differs with its vector paths off");
    if (run->trace || length % IN_PIECES_EVERY == 0) {
        check_in_pieces(run, &tolerant, text, length);
    }

    reading strict = read_bytes(run, text, length, READ_STRICT);
    check_refusal(run, &strict, text, length);
    if (strict.input) {
        check_same(run, &tolerant, &strict, "the strict reader accepts it as something else");
    }
    if (tolerant.input) {
        check_accepted(run, &tolerant, length);
    }
}
