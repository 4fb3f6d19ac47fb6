/* Every tail, as one tree in depth-first order. */
#pragma once

#include "solvers/workspace.h"

#include <stdbool.h>

/* A last step onto the tail itself stops the ant whatever the head is. It has no node, and is
 * counted as a closure of the node before. */
typedef struct tail_node {
    uint64_t patches;        /* where this node and those below it lie */
    uint32_t size;           /* nodes in this subtree */
    uint32_t closures_below; /* this node's own included */
    uint16_t vertex;
    uint8_t closures;
    bool is_last;
} tail_node;

/* The root is the first step from the joint. */
const tail_node *tails_build(int steps, const workspace *space);
