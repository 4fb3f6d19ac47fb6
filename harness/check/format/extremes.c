#include "check/format/extremes.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct sweeper {
    input_format *format;
    bool takes_highest;
    bindings known;
    parse_error *error;
} sweeper;

bool format_fail(parse_error *error, text_place place, const char *message, ...) {
    *error = (parse_error){place.line, place.column};
    va_list arguments;
    va_start(arguments, message);
    vsnprintf(error->message, sizeof error->message, message, arguments);
    va_end(arguments);
    return false;
}

static bool apply_sums(const sweeper *self, const rule *item, extent *span) {
    for (size_t i = 0; i < self->format->sum_count; i++) {
        const sum_rule *sum = &self->format->sums[i];
        int64_t bound = INT64_MAX;
        if (item->sums >> i & 1 && !expression_evaluate(sum->bound, &self->known, &bound)) {
            return format_fail(self->error, sum->place, "the bound overflows or divides by zero");
        }
        span->high = span->low >= 0 ? least(span->high, bound) : span->high;
    }
    return true;
}

static bool note_count(sweeper *self, const rule *item, int64_t count) {
    if (count > MOST_VALUES) {
        return format_fail(self->error, item->place,
                           "too large: %s may count %" PRId64 ", and the most is %d", item->name,
                           count, MOST_VALUES);
    }
    self->format->largest_count = (int)greatest(self->format->largest_count, count);
    return true;
}

static bool extremes_rule(sweeper *self, const rule *item, const rule *next) {
    extent span;
    if (!rule_extent(item, &self->known, &span)) {
        return format_fail(self->error, item->place, "%s overflows 64 bits or divides by zero",
                           item->name);
    }
    if (item->high && !item->low->names && !item->high->names && span.low > span.high) {
        return format_fail(self->error, item->place, "the range of %s is empty", item->name);
    }
    bool varies_from_empty = item->kind == RULE_STRING && item->low != item->high && span.low <= 0;
    if (varies_from_empty && next && next->kind != RULE_LINE_END) {
        return format_fail(self->error, item->place, "%s may be empty, so it must end its line",
                           item->name);
    }
    if (!apply_sums(self, item, &span)) {
        return false;
    }
    if (rule_is_single(item)) {
        self->known.of[item->slot] = self->takes_highest ? span.high : span.low;
    }
    bool high_counts =
        item->kind == RULE_STRING || item->kind == RULE_GRAPH || rule_is_count(self->format, item);
    return note_count(self, item, span.count) &&
           (!high_counts || note_count(self, item, span.high));
}

static bool extremes_rules(sweeper *self, const rule_list *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        const rule *next = i + 1 < rules->count ? rules->items[i + 1] : NULL;
        if (!extremes_rule(self, rules->items[i], next) ||
            !extremes_rules(self, &rules->items[i]->body)) {
            return false;
        }
    }
    return true;
}

bool format_check_extremes(input_format *format, parse_error *error) {
    return extremes_rules(&(sweeper){format, false, .error = error}, &format->rules) &&
           extremes_rules(&(sweeper){format, true, .error = error}, &format->rules);
}
