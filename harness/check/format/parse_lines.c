/* Lines and blocks. A line becomes its items and a RULE_LINE_END, so a block is one flat list. */
#include "check/format/parse.h"

#include <string.h>

static void parse_block(scanner *source, rule_list *rules);

static void append(scanner *source, rule_list *rules, rule *item) {
    if ((rules->count & (rules->count - 1)) == 0) {
        rule **roomier = scan_allocate(source, (2 * rules->count + 1) * sizeof(rule *));
        for (size_t i = 0; i < rules->count; i++) {
            roomier[i] = rules->items[i];
        }
        rules->items = roomier;
    }
    rules->items[rules->count++] = item;
}

static bool at_line_end(scanner *source) {
    scan_spaces(source);
    return source->at == source->end || (*source->at && strchr("\n;|}", *source->at));
}

static void parse_rest_of_line(scanner *source, rule_list *rules) {
    while (!at_line_end(source)) {
        append(source, rules, parse_item(source));
        if (!is_space(scan_peek(source)) && !at_line_end(source)) {
            scan_expected(source, "a space or the end of the line");
        }
    }
    append(source, rules, rule_make(source, RULE_LINE_END, "the line"));
}

/* Reads the number of vertices, and takes the edges to be those of a tree. */
static void parse_vertices(scanner *source, rule *item) {
    item->low = make_number(source, 1);
    item->high = as_count(source, scan_expression(source));
    item->count = make_operation(source, OPERATION_SUBTRACT, item->high, item->low);
}

static bool parse_property(scanner *source, rule *graph) {
    static const char *const words[] = {"simple", "connected", "directed", "acyclic"};
    bool *flags[] = {&graph->simple, &graph->connected, &graph->directed, &graph->acyclic};
    scan_spaces(source);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (scan_keyword(source, words[i])) {
            *flags[i] = true;
            return true;
        }
    }
    return false;
}

static void parse_graph(scanner *source, rule *graph, bool is_tree) {
    graph->name = is_tree ? "the tree" : "the graph";
    graph->connected = graph->acyclic = is_tree;
    parse_vertices(source, graph);
    if (!is_tree) {
        scan_require(source, ",");
        scan_spaces(source);
        graph->count = as_count(source, scan_expression(source));
    }
    scan_require(source, ")");
    if (graph->count->kind == OPERATION_NAME) {
        source->format->named[graph->count->number]->edges_of = graph;
    }
    while (!is_tree && parse_property(source, graph)) {
    }
    name_set outside = source->visible;
    parse_rest_of_line(source, &graph->body);
    source->visible = outside;
}

static void open_brace(scanner *source) {
    do {
        scan_spaces(source);
    } while (scan_take(source, "\n"));
    scan_require(source, "{");
}

static void parse_body(scanner *source, rule *owner) {
    name_set outside = source->visible;
    scan_descend(source);
    parse_block(source, &owner->body);
    if (owner->body.count == 0) {
        scan_expected(source, "a line of the input");
    }
    source->depth--;
    source->visible = outside;
}

static void parse_repeat(scanner *source, rule *repeat) {
    input_format *format = source->format;
    name_set counts_before = format->counts;
    scan_spaces(source);
    repeat->count = as_count(source, scan_expression(source));
    open_brace(source);
    int names_before = format->name_count;
    parse_body(source, repeat);
    scan_require(source, "}");
    bool has_own_counts = names_before < MOST_NAMES && format->counts >> names_before;
    if (has_own_counts && repeat->count->kind == OPERATION_NAME) {
        format->named[repeat->count->number]->counts_tests =
            !(counts_before & repeat->count->names);
    }
}

static void parse_either(scanner *source, rule *either) {
    open_brace(source);
    do {
        rule *branch = rule_make(source, RULE_BRANCH, "the branch");
        parse_body(source, branch);
        append(source, &either->body, branch);
    } while (scan_take(source, "|"));
    scan_require(source, "}");
}

static void parse_sum(scanner *source) {
    input_format *format = source->format;
    scan_spaces(source);
    sum_rule sum = {.place = scan_place(source)};
    if (!(sum.name = scan_name(source))) {
        scan_expected(source, "the name to sum");
    }
    scan_spaces(source);
    scan_require(source, "<=");
    scan_spaces(source);
    sum.bound = scan_expression(source);
    if (format->sum_count == MOST_SUMS) {
        scan_fail(source, sum.place, "a format may have at most %d sums", MOST_SUMS);
    } else {
        format->sums[format->sum_count++] = sum;
    }
}

static void parse_line(scanner *source, rule_list *rules) {
    rule *item = rule_make(source, RULE_GRAPH, "");
    bool is_tree = scan_take(source, "tree(");
    if (is_tree || scan_take(source, "graph(")) {
        parse_graph(source, item, is_tree);
        append(source, rules, item);
    } else if (scan_take(source, "parents(")) {
        *item = (rule){RULE_PARENTS, item->place, "a parent", NO_SLOT};
        parse_vertices(source, item);
        scan_require(source, ")");
        append(source, rules, item);
        parse_rest_of_line(source, rules);
    } else if (scan_keyword(source, "repeat")) {
        *item = (rule){RULE_REPEAT, item->place, "the repeat", NO_SLOT};
        parse_repeat(source, item);
        append(source, rules, item);
    } else if (scan_keyword(source, "either")) {
        *item = (rule){RULE_EITHER, item->place, "the either", NO_SLOT};
        parse_either(source, item);
        append(source, rules, item);
    } else if (scan_keyword(source, "sum")) {
        parse_sum(source);
    } else {
        parse_rest_of_line(source, rules);
    }
}

static void parse_block(scanner *source, rule_list *rules) {
    do {
        if (!at_line_end(source)) {
            parse_line(source, rules);
        }
        if (!at_line_end(source)) {
            scan_expected(source, "the end of the line");
        }
    } while (scan_take(source, "\n") || scan_take(source, ";"));
}

/* A sum covers the whole input, so its bound must be fixed before the first value is read. */
static void attach_sum(scanner *source, size_t position) {
    input_format *format = source->format;
    const sum_rule *sum = &format->sums[position];
    bool is_used = false;
    for (int slot = 0; slot < format->name_count; slot++) {
        rule *item = format->named[slot];
        if (strcmp(item->name, sum->name) != 0) {
            continue;
        }
        is_used = true;
        item->sums |= 1U << position;
        if (item->is_decimal) {
            scan_fail(source, sum->place, "only integers and lengths can be summed");
        } else if (sum->bound->names & ~source->visible || sum->bound->names >> slot) {
            scan_fail(source, sum->place,
                      "the bound may use only names that come before '%s', outside all braces",
                      sum->name);
        }
    }
    if (!is_used) {
        scan_fail(source, sum->place, "nothing is named '%s'", sum->name);
    }
}

bool parse_rules(input_format *format, const char *bytes, size_t length, parse_error *error) {
    *error = (parse_error){0};
    scanner source = {format, bytes, bytes + length, bytes, .line = 1, .error = error};
    scan_take(&source, "\xEF\xBB\xBF");
    parse_block(&source, &format->rules);
    if (source.at < source.end || format->rules.count == 0) {
        scan_expected(&source, "a line of the input");
    }
    for (size_t i = 0; i < format->sum_count && !scan_failed(&source); i++) {
        attach_sum(&source, i);
    }
    return !scan_failed(&source);
}
