/* A build that puts its program outside its own tree gives every revision the same file, which is
 * then compared with itself. */
#pragma once

#include "target/project.h"

/* Such a file that the suite runs, for the caller to free; or NULL. The revision lies in `top`, and
 * its build started at `started`, as file_change_time has it. `users` is the user's own checkout.
 */
char *find_shared_program(const target *suite, const char *top, const repository *users,
                          double started);
