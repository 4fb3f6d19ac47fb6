#include "check/format/graph_check.h"

#include "check/format/sets.h"

#include <string.h>

static size_t *zeroed_sizes(size_t count, spar_context *context) {
    return memset(spar_alloc(context, count * sizeof(size_t)), 0, count * sizeof(size_t));
}

/* Kahn's algorithm. The lists of edges hold positions from 1, so that 0 ends one. */
static bool has_directed_cycle(const datum *graph, size_t vertices, spar_context *context) {
    size_t *entering = zeroed_sizes(vertices + 1, context);
    size_t *first = zeroed_sizes(vertices + 1, context);
    size_t *next = zeroed_sizes(graph->count + 1, context);
    size_t *order = zeroed_sizes(vertices + 1, context);
    for (size_t edge = 1; edge <= graph->count; edge++) {
        const int64_t *ends = &graph->numbers[2 * (edge - 1)];
        next[edge] = first[ends[0]];
        first[ends[0]] = edge;
        entering[ends[1]]++;
    }
    size_t ordered = 0;
    for (size_t vertex = 1; vertex <= vertices; vertex++) {
        if (entering[vertex] == 0) {
            order[ordered++] = vertex;
        }
    }
    for (size_t i = 0; i < ordered; i++) {
        for (size_t edge = first[order[i]]; edge; edge = next[edge]) {
            size_t target = (size_t)graph->numbers[2 * edge - 1];
            if (--entering[target] == 0) {
                order[ordered++] = target;
            }
        }
    }
    return ordered < vertices;
}

const char *graph_flaw(const datum *graph, int64_t vertices, size_t *edge, spar_context *context) {
    const rule *item = graph->rule;
    number_set seen = number_set_make(item->simple ? graph->count : 0, context);
    int64_t *leaders = partition_make(vertices, context);
    int64_t pieces = vertices;
    for (size_t i = 0; i < graph->count; i++) {
        const int64_t *ends = &graph->numbers[2 * i];
        *edge = i;
        if (item->simple && ends[0] == ends[1]) {
            return "has a loop";
        }
        if (item->simple && !number_set_add(&seen, edge_key(item, ends[0], ends[1]))) {
            return "has this edge twice";
        }
        int64_t from = partition_leader(leaders, ends[0]);
        int64_t to = partition_leader(leaders, ends[1]);
        if (from == to && item->acyclic && !item->directed) {
            return "has a cycle, which this edge closes";
        }
        leaders[from] = to;
        pieces -= from != to;
    }
    if (item->connected && pieces > 1) {
        return "is not connected";
    }
    bool is_cyclic =
        item->acyclic && item->directed && has_directed_cycle(graph, (size_t)vertices, context);
    return is_cyclic ? "has a cycle" : NULL;
}
