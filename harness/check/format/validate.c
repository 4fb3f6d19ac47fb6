#include "check/format/validate.h"

#include "check/format/graph_check.h"
#include "check/format/sets.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_WORD = 64 /* of a decimal, or past a literal's length: enough to quote what was found */
};

/* What an either must put back when a branch does not fit. */
typedef struct position {
    spar_reader reader;
    sum_totals totals;
    bool line_has_token;
} position;

typedef struct validator {
    const input_format *format;
    position now;
    bindings known;
    spar_context *context;
} validator;

static bool read_parts(validator *self, const rule_list *rules, datum *parts);

static bool parse_decimal(const char *word, int places, bool strict, int64_t *value) {
    bool is_negative = *word == '-';
    word += is_negative;
    size_t whole = strspn(word, "0123456789");
    size_t fraction = word[whole] == '.' ? strspn(word + whole + 1, "0123456789") : 0;
    bool ok = whole > 0 && !word[whole + (fraction ? fraction + 1 : 0)] &&
              fraction <= (size_t)places && !(strict && whole > 1 && *word == '0');
    *value = 0;
    for (; ok && *word; word++) {
        ok = *word == '.' || (!__builtin_mul_overflow(*value, 10, value) &&
                              !__builtin_add_overflow(*value, *word - '0', value));
    }
    return ok && !(strict && is_negative && *value == 0) &&
           !__builtin_mul_overflow(
               *value, power_of_ten(places - (int)fraction) * (is_negative ? -1 : 1), value);
}

static bool read_decimal(spar_reader *reader, const rule *item, extent span, int64_t *value) {
    const char *word = spar_read_word(reader, item->name, LONGEST_WORD);
    if (!word || (parse_decimal(word, item->places, spar_strict(reader), value) &&
                  *value >= span.low && *value <= span.high)) {
        return word != NULL;
    }
    spar_text range = {0};
    print_decimal(&range, span.low, item->places);
    text_add(&range, " to ");
    print_decimal(&range, span.high, item->places);
    spar_reject(reader, "expected %s (%s, with up to %d places), found '%s'", item->name,
                text_string(&range), item->places, word);
    text_free(&range);
    return false;
}

static bool read_numbers(validator *self, extent span, datum *made) {
    const rule *item = made->rule;
    spar_reader *reader = &self->now.reader;
    number_set seen =
        item->distinct ? number_set_make(made->count, self->context) : (number_set){0};
    for (size_t i = 0; i < made->count; i++) {
        int64_t *value = &made->numbers[i];
        span.high = item->kind == RULE_PARENTS ? (int64_t)i + 1 : span.high;
        if (item->is_decimal ? !read_decimal(reader, item, span, value)
                             : !spar_read_int(reader, item->name, span.low, span.high, value)) {
            return false;
        }
        if (item->sorted && i > 0 && *value < value[-1]) {
            return spar_reject(reader, "%s must be sorted, but it falls here", item->name);
        }
        if (item->distinct && !number_set_add(&seen, *value)) {
            return spar_reject(reader, "%s has this value twice", item->name);
        }
    }
    if (rule_is_single(item)) {
        self->known.of[item->slot] = made->numbers[0];
    }
    return true;
}

static bool read_string(validator *self, const rule *item, extent span, datum *made) {
    spar_reader *reader = &self->now.reader;
    bool is_empty = span.low <= 0 && (span.high <= 0 || ends_line(reader_peek(reader)));
    const char *word = is_empty ? "" : spar_read_word(reader, item->name, MOST_VALUES);
    if (!word) {
        return false;
    }
    int64_t length = (int64_t)strlen(word);
    if (length < span.low || length > span.high) {
        return spar_reject(reader,
                           "expected %s of %" PRId64 " to %" PRId64 " characters, found %" PRId64,
                           item->name, span.low, span.high, length);
    }
    *made = datum_make(item, (size_t)length, self->context);
    for (size_t i = 0; i < made->count; i++) {
        const char *found = strchr(item->text, word[i]);
        if (!found) {
            reader->last_value.column += i;
            return spar_reject(reader, "%s may hold only the characters %s", item->name,
                               item->text);
        }
        made->numbers[i] = found - item->text;
    }
    return true;
}

static bool read_literal(spar_reader *reader, const rule *item) {
    const char *word = spar_read_word(reader, item->text, strlen(item->text) + LONGEST_WORD);
    return word && (strcmp(word, item->text) == 0 ||
                    spar_reject(reader, "expected '%s', found '%s'", item->text, word));
}

/* A tolerant reader has already stepped over a line that should be empty. */
static bool read_line_end(position *now) {
    bool is_there = now->line_has_token || spar_strict(&now->reader);
    now->line_has_token = false;
    return !is_there || spar_end_line(&now->reader);
}

static bool read_graph(validator *self, extent span, datum *made) {
    spar_reader *reader = &self->now.reader;
    text_place *places = spar_alloc(self->context, (made->count + 1) * sizeof *places);
    places[0] = reader->last_value;
    for (size_t edge = 0; edge < made->count; edge++) {
        int64_t *ends = &made->numbers[2 * edge];
        self->now.line_has_token = true;
        bool ok = spar_read_int(reader, "a vertex", 1, span.high, &ends[0]);
        places[edge] = reader->last_value;
        if (!ok || !spar_read_int(reader, "a vertex", 1, span.high, &ends[1]) ||
            !read_parts(self, &made->rule->body, datum_row(made, edge))) {
            return false;
        }
    }
    size_t edge = 0;
    const char *flaw = graph_flaw(made, span.high, &edge, self->context);
    return !flaw || reader_fail_at(reader, places[edge], "%s %s", made->rule->name, flaw);
}

static bool is_further(const parse_error *a, const parse_error *b) {
    return a->line != b->line ? a->line > b->line : a->column > b->column;
}

/* The first branch that fits is taken. If none does, the one that got furthest says why. */
static bool read_either(validator *self, const rule *item, datum *made) {
    position start = self->now;
    parse_error *refusal = start.reader.error;
    parse_error furthest = {0};
    for (size_t i = 0; i < item->body.count; i++) {
        *made = datum_make(item->body.items[i], 1, self->context);
        if (read_parts(self, &made->rule->body, made->parts)) {
            return true;
        }
        furthest = is_further(refusal, &furthest) ? *refusal : furthest;
        refusal->line = 0;
        self->now = start;
    }
    *refusal = furthest;
    return false;
}

static bool read_repeat(validator *self, datum *made) {
    bool ok = true;
    for (size_t row = 0; ok && row < made->count; row++) {
        ok = read_parts(self, &made->rule->body, datum_row(made, row));
    }
    return ok;
}

static bool read_content(validator *self, const rule *item, extent span, datum *made) {
    *made = datum_make(item, item->kind == RULE_EITHER ? 0 : (size_t)span.count, self->context);
    bool ok = false;
    switch (item->kind) {
    case RULE_LINE_END:
        return read_line_end(&self->now);
    case RULE_GRAPH:
        return read_graph(self, span, made);
    case RULE_EITHER:
        return read_either(self, item, made);
    case RULE_REPEAT:
        return read_repeat(self, made);
    case RULE_LITERAL:
        ok = read_literal(&self->now.reader, item);
        break;
    case RULE_STRING:
        ok = read_string(self, item, span, made);
        break;
    default:
        ok = read_numbers(self, span, made);
    }
    self->now.line_has_token |= made->count > 0;
    return ok;
}

static bool check_sums(validator *self, unsigned among) {
    const sum_rule *sum = totals_exceeded(&self->now.totals, self->format, among, &self->known);
    return !sum || spar_reject(&self->now.reader, "the sum of %s is past its bound", sum->name);
}

static bool read_rule(validator *self, const rule *item, datum *made) {
    spar_reader *reader = &self->now.reader;
    extent span;
    if (!rule_extent(item, &self->known, &span)) {
        return spar_reject(reader, "%s overflows 64 bits or divides by zero here", item->name);
    }
    int64_t vertices = item->kind == RULE_GRAPH ? span.high : 0;
    if (least(span.count, vertices) < 0 || greatest(span.count, vertices) > MOST_VALUES) {
        return spar_reject(reader, "%s cannot have a count of %" PRId64, item->name,
                           vertices < 0 || vertices > MOST_VALUES ? vertices : span.count);
    }
    if (!read_content(self, item, span, made)) {
        return false;
    }
    totals_add(&self->now.totals, made);
    return span.low < 0 || check_sums(self, item->sums); /* or else later values may lower it */
}

static bool read_parts(validator *self, const rule_list *rules, datum *parts) {
    bool ok = true;
    for (size_t i = 0; ok && i < rules->count; i++) {
        ok = read_rule(self, rules->items[i], &parts[i]);
    }
    return ok;
}

static spar_reader reader_over(const char *bytes, size_t length, read_mode mode,
                               spar_context *context, parse_error *refusal) {
    *refusal = (parse_error){0};
    return (spar_reader){stream_of_bytes(bytes, length),
                         mode,
                         LAYOUT_LINES,
                         .place = {1, 1},
                         .last_value = {1, 1},
                         .context = context,
                         .error = refusal};
}

/* An either goes back in the text, so UTF-16 is decoded beforehand and not as it is read. */
static const datum *read_once(const input_format *format, spar_reader reader) {
    stream_detect_utf16(&reader.bytes);
    if (reader.bytes.utf16) {
        size_t length = 0;
        const char *decoded = spar_read_all(&reader, &length);
        stream_free(&reader.bytes);
        if (!decoded) {
            return NULL;
        }
        reader.bytes = stream_of_bytes(decoded, length);
    }
    validator self = {format, {reader}, .context = reader.context};
    datum *root = datum_make_root(format, self.context);
    bool ok = read_parts(&self, &format->rules, root->parts) && check_sums(&self, ~0U) &&
              reader_finish(&self.now.reader);
    return ok ? root : NULL;
}

/* The exact layout is tried first in any mode, since only it tells an empty string from a gap. */
const datum *format_read(const input_format *format, const char *bytes, size_t length,
                         read_mode mode, spar_context *context, parse_error *refusal) {
    const datum *input =
        read_once(format, reader_over(bytes, length, READ_STRICT, context, refusal));
    return input || mode == READ_STRICT
               ? input
               : read_once(format, reader_over(bytes, length, mode, context, refusal));
}
