/* A sweep's document as a person reads it. */
#pragma once

#include "json/json.h"

void sweep_print_table(const json_t *document);
