/* --help, made from the commands' descriptions. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

void help_print_overview(const invocation *call, FILE *stream);
void help_print_command(const invocation *call);
