/* A loadable module that travels inside the program, so that a user's program needs no file beside
 * it. The build names the module, through spar_embed_module. */
#pragma once

#include "base/failure.h"

/* Defines the arrays NAME and NAME_end, between which its bytes lie. */
#define EMBED_MODULE(name)                                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" EMBEDDED_MODULE "\"\n" #name            \
            "_end:\n.popsection");                                                                 \
    extern const char(name)[] __attribute__((visibility("hidden")));                               \
    extern const char name##_end[] __attribute__((visibility("hidden")))

/* A descriptor of a file in memory that holds the bytes, which children inherit; or -1. */
int embedded_open(const char *start, const char *end, const char *what, failure *error);
