/* The start of a command that runs a saved input again. */
#pragma once

/* "PROGRAM COMMAND [OPERANDS] NAME OPTION", for the caller to free. Where another spar runs this
 * one, the program and the operands are those that it has given. */
char *replay_command_for(const char *program, const char *command, const char *name,
                         const char *option);
