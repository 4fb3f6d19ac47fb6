/* The start of a command that runs a saved input again. */
#pragma once

/* Where spar built this program from sources: how spar was typed, and the sources with their
 * options, quoted for a shell. The program passes both on to the stages of a night. */
#define REPLAY_PROGRAM_VARIABLE "SPAR_REPLAY_PROGRAM"
#define REPLAY_SOURCES_VARIABLE "SPAR_REPLAY_SOURCES"

/* "PROGRAM COMMAND [SOURCES] NAME OPTION", for the caller to free. */
char *replay_command_for(const char *program, const char *command, const char *name,
                         const char *option);
