/* The suite under which a history keeps a project, so that two projects in one history stay apart.
 */
#pragma once

#include "history/database.h"
#include "target/project.h"

/* "spar.yaml" for the first project, and "spar.yaml in FOLDER" for any other. A project keeps its
 * suite when it is moved or cloned afresh. The caller frees it. */
char *project_suite(database *store, const project *plan);

static inline bool is_project_suite(const char *suite) {
    return starts_with(suite, PROJECT_FILE_NAME);
}
