/* A project where a command takes problems. Such a command lists PROJECT_OPTION, and its operands
 * are then the keys of the project's entries. */
#pragma once

#include "cli/command.h"
#include "project/project.h"

/* Whether there is a project file, from --project or in this folder, and the operands name neither
 * a problem nor a source. A user's own SPAR_MAIN program never works on a project. */
bool works_on_project(const invocation *call);

/* Free the project whatever the outcome. */
bool invocation_project(const invocation *call, project *loaded, failure *error);

/* Fails if an operand is none of `keys`. `kind` says what they are, as in "fuzz target". */
bool check_project_operands(const invocation *call, const char *kind, const string_list *keys,
                            failure *error);

/* The same for the keys of all its sections. */
bool check_any_project_operands(const invocation *call, const project *plan, failure *error);

/* Whether the operands name this key, or name none. */
bool operands_choose(const invocation *call, const char *key);
