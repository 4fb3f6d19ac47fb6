#include "base/output/progress.h"

#include "base/machine.h"
#include "base/output/style.h"
#include "base/units.h"

static const double REDRAW_SECONDS = 0.2;
static const double FIRST_LOG_SECONDS = 5;
static const double LONGEST_LOG_GAP = 600;

progress progress_start(const char *title, const char *unit) {
    progress line = {title, unit, .started = clock_seconds(), .on_terminal = is_terminal(stderr)};
    line.due = line.started + (line.on_terminal ? REDRAW_SECONDS : FIRST_LOG_SECONDS);
    return line;
}

static void describe(const progress *line, uint64_t done, double fraction, double elapsed,
                     spar_text *text) {
    spar_printf(text, "%s: ", line->title);
    if (line->unit) {
        spar_printf(text, "%s %s, %s", format_count(done).text, line->unit,
                    format_rate((double)done / elapsed).text);
    } else {
        spar_printf(text, "%.0f%%", 100 * fraction);
    }
    if (fraction > 0 && fraction < 1) {
        spar_printf(text, ", %s left", format_duration(elapsed * (1 - fraction) / fraction).text);
    }
}

void progress_update(progress *line, uint64_t done, double fraction) {
    double now = clock_seconds();
    if (now < line->due) {
        return;
    }
    double elapsed = now - line->started;
    spar_text text = {0};
    describe(line, done, fraction, elapsed, &text);
    fprintf(stderr, line->on_terminal ? "\r%s\033[K" : "%s\n", text_string(&text));
    text_free(&text);
    line->drawn = line->on_terminal;
    /* A log's lines thin out, so that a whole night fills a screen and no more. */
    double log_gap = elapsed < LONGEST_LOG_GAP ? elapsed : LONGEST_LOG_GAP;
    line->due = now + (line->on_terminal ? REDRAW_SECONDS : log_gap);
}

void progress_clear(progress *line) {
    if (line->drawn) {
        fputs("\r\033[K", stderr);
        line->drawn = false;
    }
}
