/* The plain mutations that a custom mutator asks for through LLVMFuzzerMutate. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Reads the tokens of the dictionary that spar has written, to be spliced in. */
void mutations_load_tokens(const char *path);
void mutations_seed(uint64_t seed);

/* Changes the bytes in place, within `room`, and returns their new length. */
size_t mutate_bytes(uint8_t *bytes, size_t length, size_t room);
