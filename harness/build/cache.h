/* What has been built, kept between runs.
 *
 * A recipe is the hash of a command and of all else that is known before it runs. RECIPE.inputs
 * lists what the command reported as its inputs last time, and the product is the folder named by
 * the hash of the recipe and of those inputs as they are now. */
#pragma once

#include "build/inputs.h"

/* NULL on failure. Where the user's cache cannot be written, it is a temporary folder that goes
 * when the command ends. The first call must come before any thread starts. */
const char *cache_folder(failure *error);

/* Builds in `draft`, an empty folder, and adds what it has read. */
typedef bool cache_maker(void *data, const char *draft, build_inputs *read, failure *error);

/* The product's folder, which the caller frees; or NULL. It is made only if the cache does not have
 * it. Either way, `read` gains its inputs. */
char *cache_get(uint64_t recipe, cache_maker *make, void *data, build_inputs *read, failure *error);

/* A seal lists the files below a folder, since a cleaner may delete any of them later. */
bool folder_seal(const char *folder, failure *error);
bool folder_is_intact(const char *folder);
void folder_unseal(const char *folder);
/* When it was sealed, in seconds since 1970; 0 if it is not. */
double folder_seal_time(const char *folder);

/* Whether a build in this folder, which printed `messages`, failed for want of room on the disk. */
bool ran_out_of_disk(const char *folder, const char *messages);
