/* Compiled programs, kept between runs.
 *
 * A recipe is the hash of the sources, the compiler and its flags. RECIPE.deps lists the other
 * files that the compiler read last time, and the product is the folder named by the hash of the
 * recipe and those files. */
#pragma once

#include "base/failure.h"
#include "base/heap.h"

/* The cache's folder, or a copy of `fallback` if that cannot be written. The caller frees it. */
char *cache_folder(const char *fallback);

/* Mixes a file's bytes into `hash`; an unreadable file counts as different from any other. */
uint64_t hash_file(const char *path, uint64_t hash);

/* The product's folder, which the caller frees, or NULL if it has to be built. */
char *cache_find(const char *cache, uint64_t recipe);

/* An empty folder to build in, which the caller frees; NULL on failure. */
char *cache_draft(const char *cache, failure *error);

/* Turns the draft into the product and returns its folder, or NULL on failure. If one of the files
 * that were `read` changed during the build, no later run will find the product. */
char *cache_keep(const char *cache, uint64_t recipe, const char *draft, const string_list *read,
                 failure *error);
