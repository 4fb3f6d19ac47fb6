/* A finding as a person reads it. */
#pragma once

#include "result/finding.h"

void finding_describe(const finding *found, const char *problem, bool colour, spar_text *text);

/* Prints that on standard output. */
void finding_print(const finding *found, const char *problem);
