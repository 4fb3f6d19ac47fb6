/* One commit's files, with its submodules, in a repository of their own that borrows the user's
 * objects. `git clone --shared` would not do: from a shallow clone it takes only the branches. */
#pragma once

#include "build/git.h"

/* `folder` must be absent or empty. It gets all the files, or the call fails. */
bool checkout_commit(const repository *source, const char *commit, const char *folder,
                     failure *error);
