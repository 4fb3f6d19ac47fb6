/* Running a compiler, a linker or a build script in a draft, and learning what it has read. */
#pragma once

#include "build/inputs.h"

typedef enum tool_kind {
    TOOL_COMPILER = 1, /* gcc or clang, on sources */
    TOOL_LINKER = 2,   /* the same on objects; with both bits, it does both */
    TOOL_OTHER = 4,    /* another language's compiler, which is not asked what it reads */
    TOOL_SCRIPT = 8,   /* nor is this */
    TOOL_NASM = 16,
} tool_kind;

typedef struct tool_call {
    const char *name; /* for messages: "codec.c does not compile" */
    unsigned kind;
    const string_list *command;
    const char *output; /* is added after -o; optional */
    const char *draft;  /* takes its temporary files, so that an interrupt leaves none */
    const char *folder; /* where it runs; optional */
} tool_call;

/* The tool's own complaint is STATUS_USAGE. A tool that is missing or killed, or a full disk, is
 * STATUS_ENVIRONMENT. */
bool tool_run(const tool_call *call, build_inputs *read, failure *error);
