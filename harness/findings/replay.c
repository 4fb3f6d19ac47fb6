#include "findings/replay.h"

#include "base/text.h"

#include <stdlib.h>

char *replay_command_for(const char *program, const char *command, const char *name,
                         const char *option) {
    const char *builder = getenv(REPLAY_PROGRAM_VARIABLE);
    const char *sources = getenv(REPLAY_SOURCES_VARIABLE);
    spar_text line = {0};
    text_add_shell_words(&line, (const char *[]){builder ? builder : program, command, NULL});
    if (sources) {
        spar_printf(&line, " %s", sources);
    }
    text_add_shell_words(&line, (const char *[]){name, option, NULL});
    return text_release(&line);
}
