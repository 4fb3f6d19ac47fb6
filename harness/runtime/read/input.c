#include "runtime/read/input.h"

#include "runtime/read/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const void *unreadable(parse_error *error, int cause) {
    *error = (parse_error){.unreadable = true};
    snprintf(error->message, sizeof error->message, "%s", strerror(cause));
    return NULL;
}

static const void *parse_stream(const spar_problem *problem, stream bytes, read_mode mode,
                                spar_context *context, parse_error *error) {
    error->line = 0;
    error->unreadable = false;
    spar_reader reader = {.bytes = bytes,
                          .mode = mode,
                          .place = {1, 1},
                          .last_value = {1, 1},
                          .context = context,
                          .error = error};
    const void *input = problem->parse(&reader, context);
    if (!input || error->line != 0 || !reader_finish(&reader)) {
        input =
            spar_reject(&reader, "expected an input for %s, found something else", problem->name);
    }
    stream_free(&reader.bytes);
    return reader.bytes.read_error ? unreadable(error, reader.bytes.read_error) : input;
}

const void *input_parse(const spar_problem *problem, const char *bytes, size_t length,
                        read_mode mode, spar_context *context, parse_error *error) {
    return parse_stream(problem, stream_of_bytes(bytes, length), mode, context, error);
}

const void *input_parse_pieces(const spar_problem *problem, const char *bytes, size_t length,
                               size_t piece, spar_context *context, parse_error *error) {
    return parse_stream(problem, stream_of_pieces(bytes, length, piece), READ_TOLERANT, context,
                        error);
}

static bool is_standard_input(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

const void *input_load(const spar_problem *problem, const char *path, read_mode mode,
                       spar_context *context, parse_error *error) {
    int descriptor = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return unreadable(error, errno);
    }
    const void *input =
        parse_stream(problem, stream_of_descriptor(descriptor), mode, context, error);
    if (!is_standard_input(path)) {
        close(descriptor);
    }
    return input;
}

void failure_set_parse(failure *error, const char *path, const parse_error *cause) {
    const char *name = is_standard_input(path) ? "<stdin>" : path;
    if (cause->unreadable) {
        failure_set(error, STATUS_USAGE, "cannot read %s: %s", name, cause->message);
    } else {
        failure_set(error, STATUS_USAGE, "%s:%" PRIu64 ":%" PRIu64 ": %s", name, cause->line,
                    cause->column, cause->message);
        error->starts_with_place = true;
    }
}

void input_print(const spar_problem *problem, const void *input, spar_text *text) {
    text_truncate(text, 0);
    problem->print(input, text);
}
