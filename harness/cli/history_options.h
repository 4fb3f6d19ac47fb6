/* The options that the commands around the history share. */
#pragma once

#include "command.h"

/* clang-format off */
#define DB_OPTION {"db", OPTION_PATH, "FILE", "the history (default: history.db in the --out folder)"}
#define THRESHOLD_OPTION {"threshold", OPTION_REAL, "PERCENT", "the smallest change worth reporting (default: 5)"}
#define MACHINE_OPTION {"machine", OPTION_TEXT, "NAME", "the machine's name in the history (default: its host name)"}
#define COMMIT_OPTION {"commit", OPTION_TEXT, "ID", "the commit that was measured"}
/* clang-format on */

/* The caller frees the path. */
char *option_db(const invocation *call);

double option_threshold(const invocation *call);
