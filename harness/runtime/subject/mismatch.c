#include "runtime/subject/mismatch.h"

#include <stdio.h>
#include <string.h>

static void put_string(spar_text *packet, const char *string) {
    packet_put_bytes(packet, string, strnlen(string, LONGEST_SHOWN_ANSWER - 1));
    spar_write(packet, "", 1);
}

void mismatch_put(spar_text *packet, const mismatch *sent) {
    PACKET_PUT(packet, *sent);
    put_string(packet, sent->expected);
    put_string(packet, sent->actual);
    put_string(packet, sent->note);
}

static const char *take_string(packet_reader *packet) {
    size_t length = 0;
    char end = 0;
    const char *string = packet_take_bytes(packet, &length);
    PACKET_TAKE(packet, end);
    return string;
}

mismatch mismatch_take(packet_reader *packet) {
    mismatch received;
    PACKET_TAKE(packet, received);
    received.expected = take_string(packet);
    received.actual = take_string(packet);
    received.note = take_string(packet);
    return received;
}

void mismatch_print(const subject *tested, const mismatch *found) {
    fprintf(stderr, "%s on %s: %s\nexpected: %s\nactual: %s\n",
            culprit_name(tested, found->culprit), tested->name, found->note, found->expected,
            found->actual);
}
