#include "check/format/generate.h"

#include "check/format/draw.h"
#include "check/format/extremes.h"

enum {
    ATTEMPTS = 400,    /* at one input. A rule that one draw in twenty meets is then never missed */
    ROW_ATTEMPTS = 30, /* at one repetition, so that a single dead end does not spoil thousands */
    FAITHFUL_ATTEMPTS = 4, /* keep the family's style and the exact size; later ones give way */
    /* A repetition's counts are at most this part of its share of the room. That leaves enough for
     * a weighted tree with queries. */
    VALUES_PER_COUNT = 16,
    /* All attempts together may make this many times the largest input, which takes a second. */
    EFFORT = 6,
};

/* In the order of value_style. */
const spar_family format_families[] = {
    {"ties", .summary = "values from a narrow band"},
    {"small", .summary = "values about as large as the counts"},
    {"bounds", .summary = "values at either bound"},
    {"highest", .summary = "values at the upper bound"},
    {"magnitudes", .summary = "values with any number of digits"},
    {"anywhere", .summary = "values from the whole range"},
    {"mixed", .summary = "another style for each name"},
};
const size_t format_family_count = COUNT_OF(format_families);

typedef struct generator {
    const input_format *format;
    spar_context *context;
    int size;
    bool exact;      /* counts are as high as they may be */
    bool many_tests; /* or else there are as few as may be */
    bool is_retry;   /* of a repetition, whose values then come from anywhere */
    value_style styles[MOST_NAMES];
    bindings known;
    sum_totals totals;
    int64_t rows_left; /* this repetition and those to come, which share the sums and the room */
    int64_t room;      /* for values; negative once the input has proved too large */
    int64_t effort;    /* left for all attempts */
    parse_error *obstacle;
} generator;

static bool make_parts(generator *self, const rule_list *rules, datum *parts);

static bool dead_end(const generator *self, const rule *item, const char *cause) {
    return format_fail(self->obstacle, item->place, "no input was found for this format: %s %s",
                       item->name, cause);
}

static bool make_rows(generator *self, const rule *item, int64_t count, datum *made) {
    if (count < 0) {
        return dead_end(self, item, "has a negative count");
    }
    int64_t cost = least(count, MOST_VALUES + 1) * greatest(1, (int64_t)item->body.count - 1);
    self->room -= item->kind == RULE_LINE_END ? 0 : cost;
    self->effort -= least(cost, MOST_VALUES);
    if (self->room < 0 || self->effort < 0) {
        return dead_end(self, item, "makes it too large");
    }
    *made = datum_make(item, (size_t)count, self->context);
    return true;
}

/* Lowers the upper bound to this value's fair share of each sum. */
static void share_sums(const generator *self, const rule *item, extent *span) {
    for (size_t i = 0; item->sums && i < self->format->sum_count; i++) {
        int64_t bound = 0;
        if (item->sums >> i & 1 &&
            expression_evaluate(self->format->sums[i].bound, &self->known, &bound)) {
            __int128 share =
                (bound - self->totals.of[i]) / self->rows_left / greatest(1, span->count);
            span->high = share < span->low    ? span->low
                         : share < span->high ? (int64_t)share
                                              : span->high;
        }
    }
}

static int64_t draw_count(const generator *self, const rule *item, extent span) {
    const rule *graph = item->edges_of;
    int64_t vertices = 0;
    if (graph && graph->high->names >> item->slot == 0 &&
        expression_evaluate(graph->high, &self->known, &vertices)) {
        extent edges = graph_edge_range(graph, clamp(vertices, 0, MOST_VALUES));
        span.low = clamp(edges.low, span.low, span.high);
        span.high = clamp(edges.high, span.low, span.high);
    }
    int64_t cap = self->rows_left > 1
                      ? least(self->size, self->room / self->rows_left / VALUES_PER_COUNT)
                      : self->size;
    int64_t high = clamp(cap, span.low, span.high);
    if (item->counts_tests && !self->many_tests) {
        return clamp(1, span.low, high);
    }
    if (self->exact && !self->is_retry) {
        return high;
    }
    int64_t first = spar_draw(self->context, span.low, high);
    return greatest(first,
                    one_in(self->context, 2) ? first : spar_draw(self->context, span.low, high));
}

static bool make_numbers(generator *self, const rule *item, extent span, datum *made) {
    if (item->distinct && span.count > 0 &&
        (uint64_t)span.high - (uint64_t)span.low < (uint64_t)span.count - 1) {
        return dead_end(self, item, "has too few distinct values to choose from");
    }
    if (rule_is_count(self->format, item)) {
        made->numbers[0] = draw_count(self, item, span);
    } else {
        draw_numbers(self->context, self->is_retry ? VALUES_ANYWHERE : self->styles[item->slot],
                     self->size, span, made);
    }
    if (rule_is_single(item)) {
        self->known.of[item->slot] = made->numbers[0];
    }
    return true;
}

static bool make_string(generator *self, const rule *item, extent span, datum *made) {
    if (!make_rows(self, item, draw_count(self, item, span), made)) {
        return false;
    }
    draw_string(self->context, self->styles[item->slot], made);
    return true;
}

static bool make_row(generator *self, const datum *whole, size_t row) {
    sum_totals before = self->totals;
    bool was_retry = self->is_retry;
    bool ok = false;
    for (int i = 0; !ok && i < ROW_ATTEMPTS && self->room >= 0 && self->effort >= 0; i++) {
        self->totals = before;
        ok = make_parts(self, &whole->rule->body, datum_row(whole, row));
        self->is_retry = true;
    }
    self->is_retry = was_retry;
    return ok;
}

static bool make_bodies(generator *self, const datum *whole) {
    int64_t outer = self->rows_left;
    bool ok = true;
    for (size_t row = 0; ok && row < whole->count; row++) {
        self->rows_left = least(outer * (int64_t)(whole->count - row), MOST_VALUES);
        ok = make_row(self, whole, row);
    }
    self->rows_left = outer;
    return ok;
}

static bool make_graph(generator *self, extent span, datum *made) {
    extent edges = graph_edge_range(made->rule, clamp(span.high, 0, MOST_VALUES));
    if (span.high < 0 || span.high > MOST_VALUES || span.count < edges.low ||
        span.count > edges.high) {
        return dead_end(self, made->rule, "cannot have that many edges on its vertices");
    }
    draw_graph(self->context, span.high, made);
    return make_bodies(self, made);
}

static bool make_content(generator *self, const rule *item, extent span, datum *made) {
    if (item->kind == RULE_STRING) {
        return make_string(self, item, span, made);
    }
    if (item->kind == RULE_EITHER) {
        item = item->body.items[spar_draw(self->context, 0, (int64_t)item->body.count - 1)];
    }
    if (!make_rows(self, item, span.count, made)) {
        return false;
    }
    switch (item->kind) {
    case RULE_NUMBERS:
        return make_numbers(self, item, span, made);
    case RULE_PARENTS:
        draw_parents(self->context, made);
        return true;
    case RULE_GRAPH:
        return make_graph(self, span, made);
    case RULE_REPEAT:
        return make_bodies(self, made);
    default:
        return make_parts(self, &item->body, made->parts);
    }
}

static bool make_rule(generator *self, const rule *item, datum *made) {
    extent span;
    if (!rule_extent(item, &self->known, &span)) {
        return dead_end(self, item, "overflows 64 bits or divides by zero");
    }
    if (span.count > 0 && span.low > span.high) {
        return dead_end(self, item, "has an empty range");
    }
    share_sums(self, item, &span);
    if (!make_content(self, item, span, made)) {
        return false;
    }
    totals_add(&self->totals, made);
    return true;
}

static bool make_parts(generator *self, const rule_list *rules, datum *parts) {
    bool ok = true;
    for (size_t i = 0; ok && i < rules->count; i++) {
        ok = make_rule(self, rules->items[i], &parts[i]);
    }
    return ok;
}

/* A range that follows a count, such as 1..n, is narrow already, and is mostly used in full. */
static void choose_styles(generator *self, size_t family) {
    for (int slot = 0; slot < self->format->name_count; slot++) {
        const rule *item = self->format->named[slot];
        bool is_position = item->kind == RULE_NUMBERS && item->high->names & self->format->counts;
        self->styles[slot] =
            (value_style)(family < VALUE_STYLES ? (int64_t)family
                                                : spar_draw(self->context, 0, VALUE_STYLES - 1));
        if (is_position && !one_in(self->context, 3)) {
            self->styles[slot] = VALUES_ANYWHERE;
        }
    }
}

static const datum *attempt(generator *self, size_t family) {
    choose_styles(self, family);
    self->many_tests = one_in(self->context, 3);
    self->totals = (sum_totals){0};
    self->rows_left = 1;
    self->room = MOST_VALUES + MOST_NAMES;
    datum *root = datum_make_root(self->format, self->context);
    if (!make_parts(self, &self->format->rules, root->parts)) {
        return NULL;
    }
    const sum_rule *sum = totals_exceeded(&self->totals, self->format, ~0U, &self->known);
    if (sum) {
        format_fail(self->obstacle, sum->place,
                    "no input was found for this format: the sum of %s is past its bound",
                    sum->name);
    }
    return sum ? NULL : root;
}

/* After the faithful attempts, a size that was too large is lowered, and any other is redrawn: it
 * may be too small for a rule as well as too large. */
static void give_way(generator *self, int asked, int number) {
    if (self->room < 0) {
        self->size = self->size / 4 + 1;
    } else if (number >= FAITHFUL_ATTEMPTS) {
        self->exact = false;
        int64_t reach = number < ATTEMPTS / 2 ? asked : greatest(asked, number);
        self->size = (int)draw_value(self->context, VALUES_MAGNITUDE, 1, 1, reach);
    }
}

const datum *format_generate(const input_format *format, const spar_family *family, int size,
                             spar_context *context, parse_error *obstacle) {
    generator self = {format,
                      context,
                      size,
                      spar_size_is_exact(context),
                      .effort = (int64_t)EFFORT * MOST_VALUES,
                      .obstacle = obstacle};
    arena_mark start = context->memory.top;
    for (int number = 0; number < ATTEMPTS && self.effort >= 0; number++) {
        bool keeps_style = number < FAITHFUL_ATTEMPTS || number % 2 == 0;
        const datum *input =
            attempt(&self, keeps_style ? (size_t)(family - format_families) : VALUE_STYLES);
        if (input) {
            return input;
        }
        arena_rewind(&context->memory, start);
        give_way(&self, size, number);
    }
    return NULL;
}
