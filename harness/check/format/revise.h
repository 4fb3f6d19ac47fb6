/* Copying an input with one edit, and mending what depends on it: counts follow what they count,
 * positions are renumbered, and values are brought back within their bounds. The copy may still
 * break a rule such as `distinct`; the shrinker reads every candidate before it is used. */
#pragma once

#include "check/format/datum.h"

/* Dropping rows takes something away that the failure may need. These put it back. */
typedef enum drop_manner {
    DROP_PLAINLY,
    DROP_MERGING, /* an element is added to its neighbour, and a vertex merges with one */
    DROP_RAISING, /* the elements that are left rise to their bound, as an overflow needs */
    DROP_MANNERS,
} drop_manner;

typedef struct edit {
    enum {
        EDIT_DROP,    /* rows of a string, or of all that a count counts */
        EDIT_FLATTEN, /* rows of the target become their plainest */
        EDIT_SET,     /* one row of the target becomes `to` */
        EDIT_REPLACE, /* every value equal to `from` becomes `to` */
        EDIT_DIVIDE,  /* every value is divided by `to` */
    } kind;
    const datum *target;
    int64_t first, count; /* the rows */
    drop_manner manner;
    int64_t from, to;
} edit;

const datum *format_revise(const input_format *format, const datum *input, const edit *change,
                           spar_context *context);
