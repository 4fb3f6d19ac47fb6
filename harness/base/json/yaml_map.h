/* A YAML document whose root is a map, as every settings file is. */
#pragma once

#include "base/failure.h"

#include <yaml.h>

/* On success the caller deletes `document`, and `*root` is its map, or NULL if it is empty. `name`
 * is for the message, which is "name:line:column: cause". */
bool yaml_map_parse(yaml_document_t *document, const yaml_node_t **root, const char *name,
                    const char *bytes, size_t length, failure *error);
