/* Requests and replies between a supervisor and its child. Both are built from the same sources,
 * so values travel as they lie in memory. */
#pragma once

#include "base/text.h"

#define PACKET_PUT(packet, value) spar_write(packet, &(value), sizeof(value))
void packet_put_bytes(spar_text *packet, const void *bytes, size_t length);
void packet_put_text(spar_text *packet, const spar_text *text);
void packet_put_string(spar_text *packet, const char *string);

/* A child's memory may be corrupt, so reading past the end is safe, and gives zeros. */
typedef struct packet_reader {
    const char *at;
    size_t left;
} packet_reader;

packet_reader packet_open(const spar_text *packet);
#define PACKET_TAKE(reader, value) packet_take(reader, &(value), sizeof(value))
void packet_take(packet_reader *reader, void *value, size_t size);
/* What packet_put_bytes wrote, where it lies in the packet. */
const char *packet_take_bytes(packet_reader *reader, size_t *length);
void packet_take_text(packet_reader *reader, spar_text *text); /* replaces `text` */
char *packet_take_string(packet_reader *reader);               /* for the caller to free */

/* These block, and return false once the other side has gone. */
bool packet_send(int socket, const spar_text *packet);
bool packet_receive(int socket, spar_text *packet);
