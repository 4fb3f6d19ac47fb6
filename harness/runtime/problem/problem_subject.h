#pragma once

#include "runtime/subject/subject.h"

/* A spar_problem as the engine sees it. Nothing of the user's runs to make it. */
subject problem_subject(const spar_problem *problem);
