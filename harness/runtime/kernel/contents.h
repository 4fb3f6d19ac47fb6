/* What goes into an input buffer. */
#pragma once

#include "base/context.h"
#include "runtime/kernel/elements.h"

/* The values that a buffer's elements may have. */
typedef struct domain {
    element_type type;
    bool is_narrowed;     /* it is less than the whole type, as that of floats always is */
    uint64_t low, high;   /* as elements */
    const char *alphabet; /* optional */
    bool has_special_floats;
} domain;

/* All of an integer type, or the floats from -1 to 1. */
domain domain_of(element_type type);

/* The nearest value in the domain. That to 0 is its plainest. */
uint64_t domain_conform(const domain *values, uint64_t bits);
/* All bits set, if the domain has that, or else its highest. */
uint64_t domain_ones(const domain *values);

/* The families of a kernel test, in this order. Seeds and saved draws depend on it. */
typedef enum contents_kind {
    CONTENTS_RANDOM,
    CONTENTS_ZEROS,
    CONTENTS_ONES,
    CONTENTS_EXTREME,
    CONTENTS_ONE_ODD,
    CONTENTS_RUNS,
    CONTENTS_PERIODIC,
    CONTENTS_MAGNITUDES,
    CONTENTS_KINDS
} contents_kind;

void contents_fill(const domain *values, uint64_t bits, void *elements, size_t count);
void contents_draw(const domain *values, contents_kind kind, draw_source *draws, void *elements,
                   size_t count);
