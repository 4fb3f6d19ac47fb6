#include "cli/help.h"

#include <string.h>

static const char *program_name(const invocation *call) {
    const char *slash = strrchr(call->program, '/');
    return slash ? slash + 1 : call->program;
}

void help_print_overview(const invocation *call, FILE *stream) {
    const char *name = program_name(call);
    fprintf(stream, "Fast code spars with obvious code.\n\nUsage: %s COMMAND [ARGUMENT...]\n\n",
            name);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, "  %-10s%s\n", (*each)->name, (*each)->summary);
    }
    fputs("\nProblems:", stream);
    for (subject *const *each = call->subjects; *each; each++) {
        fprintf(stream, " %s", (*each)->name);
    }
    fputs("\n\nExit status: 0 all well, 1 a finding or a regression,\n2 wrong usage or unreadable "
          "input, "
          "3 the environment failed, 130 interrupted.\n",
          stream);
    fprintf(stream, "\nExample:\n  %s verify --time 30s\n\n`%s COMMAND --help` has the rest.\n",
            name, name);
}

void help_print_command(const invocation *call) {
    const command *chosen = call->command;
    const char *name = program_name(call);
    printf("%s %s: %s\n\nUsage: %s %s%s%s [OPTION...]\n\n", name, chosen->name, chosen->summary,
           name, chosen->name, chosen->operands[0] ? " " : "", chosen->operands);
    for (const option *each = chosen->options; each && each->name; each++) {
        char *form = heap_format("--%s %s", each->name, each->placeholder ? each->placeholder : "");
        printf("  %-22s %s\n", form, each->help);
        free(form);
    }
    printf("  %-22s %s\n\nExample:\n  %s %s\n", "--help", "show this", name, chosen->example);
}
