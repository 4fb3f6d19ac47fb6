#include "runtime/packet.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Far more than any input, so a greater length can only come from a child gone astray. */
static const size_t LONGEST_PACKET = (size_t)1 << 34;

void packet_put_bytes(spar_text *packet, const void *bytes, size_t length) {
    PACKET_PUT(packet, length);
    spar_write(packet, length ? bytes : "", length);
}

void packet_put_text(spar_text *packet, const spar_text *text) {
    packet_put_bytes(packet, text->data, text->length);
}

void packet_put_string(spar_text *packet, const char *string) {
    packet_put_bytes(packet, string, strlen(string));
}

packet_reader packet_open(const spar_text *packet) {
    return (packet_reader){text_string(packet), packet->length};
}

static const char *advance(packet_reader *reader, size_t *length) {
    *length = *length < reader->left ? *length : reader->left;
    reader->left -= *length;
    reader->at += *length;
    return reader->at - *length;
}

void packet_take(packet_reader *reader, void *value, size_t size) {
    memset(value, 0, size);
    const char *bytes = advance(reader, &size);
    memcpy(value, bytes, size);
}

const char *packet_take_bytes(packet_reader *reader, size_t *length) {
    PACKET_TAKE(reader, *length);
    return advance(reader, length);
}

void packet_take_text(packet_reader *reader, spar_text *text) {
    size_t length = 0;
    const char *bytes = packet_take_bytes(reader, &length);
    text_truncate(text, 0);
    spar_write(text, bytes, length);
}

char *packet_take_string(packet_reader *reader) {
    spar_text text = {0};
    packet_take_text(reader, &text);
    return text_release(&text);
}

/* The length and the bytes go in one call, so that the other side wakes once. */
bool packet_send(int socket, const spar_text *packet) {
    size_t length = packet->length;
    struct iovec parts[] = {{&length, sizeof length}, {packet->data, packet->length}};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
        ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
        if (sent <= 0) {
            return false;
        }
        for (size_t i = 0, left = (size_t)sent; left > 0; i++) {
            size_t done = left < parts[i].iov_len ? left : parts[i].iov_len;
            parts[i] = (struct iovec){(char *)parts[i].iov_base + done, parts[i].iov_len - done};
            left -= done;
        }
    }
    return true;
}

static bool receive_fully(int socket, char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(socket, bytes + done, length - done));
        if (got <= 0) {
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

bool packet_receive(int socket, spar_text *packet) {
    size_t length = 0;
    text_truncate(packet, 0);
    return receive_fully(socket, (char *)&length, sizeof length) && length <= LONGEST_PACKET &&
           receive_fully(socket, text_extend(packet, length), length);
}
