/* Progress on standard error: one line redrawn on a terminal, a plain line now and then in a log.
 * Work that is over quickly shows nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *title;
    const char *unit; /* "cases"; NULL to show only a percentage */
    double started, due;
    bool on_terminal, drawn;
} progress;

progress progress_start(const char *title, const char *unit);

/* Cheap enough to call often. `fraction` is how much of the whole is done, or 0 if unknown. */
void progress_update(progress *line, uint64_t done, double fraction);

/* Wipes the line. Call it at the end, and before printing anything else. */
void progress_clear(progress *line);
