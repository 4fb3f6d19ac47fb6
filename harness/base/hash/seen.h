/* A set of texts, kept as hashes. Start from {0}. It stops growing at a few million. */
#pragma once

#include "base/text.h"

typedef struct seen_slot seen_slot;

typedef struct seen_set {
    seen_slot *slots;
    size_t count, capacity;
} seen_set;

/* Remembers the text with a `note`. If it was there already, returns false and swaps in the note
 * that it has. `note` may be NULL. */
bool seen_add(seen_set *set, const spar_text *text, uint32_t *note);

bool seen_has(const seen_set *set, const spar_text *text);
void seen_free(seen_set *set);
