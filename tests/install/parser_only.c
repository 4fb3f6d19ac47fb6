/* A problem that is only a parser. Its globals have names that spar uses inside. */
#include <spar/spar.h>

#include <string.h>

const char *const commands[] = {"a=b", "key=value", NULL};
const char file_read = '=';

static const void *parse(spar_reader *reader, spar_context *context) {
    (void)context;
    size_t length = 0;
    const char *text = spar_read_bytes(reader, &length);
    if (text && !memchr(text, file_read, length)) {
        return spar_reject_at(reader, length, "expected '='");
    }
    return text;
}

static const spar_problem pair = {.name = "pair", .parse = parse, .samples = commands};

SPAR_MAIN(&pair)
