#include "faults/replay.h"

#include "base/text.h"
#include "process/parent.h"

char *replay_command_for(const char *program, const char *command, const char *name,
                         const char *option) {
    const char *builder = parent_of_process()->program;
    const char *sources = parent_of_process()->operands;
    spar_text line = {0};
    text_add_shell_words(&line, (const char *[]){builder ? builder : program, command, NULL});
    text_add(&line, sources ? sources : "");
    text_add_shell_words(&line, (const char *[]){name, option, NULL});
    return text_release(&line);
}
