#include "solvers/hexant/tails.h"

#include "solvers/hexant/lattice.h"

/* Writes the subtree at `node`, and returns the place after it. */
static tail_node *grow(tail_node *node, bool *visited, int vertex, int colour, int steps_left) {
    tail_node built = {lattice_patch(vertex), .vertex = (uint16_t)vertex,
                       .is_last = steps_left == 0};
    tail_node *end = node + 1;
    visited[vertex] = true;
    for (int way = 0; way < 2 && steps_left > 0; way++) {
        int next_colour = lattice_turn(colour, way);
        int next = lattice_step(vertex, next_colour);
        if (visited[next]) {
            built.closures = (uint8_t)(built.closures + (steps_left == 1));
            continue;
        }
        const tail_node *child = end;
        end = grow(end, visited, next, next_colour, steps_left - 1);
        built.patches |= child->patches;
        built.closures_below += child->closures_below;
    }
    visited[vertex] = false;
    built.closures_below += built.closures;
    built.size = (uint32_t)(end - node);
    *node = built;
    return end;
}

const tail_node *tails_build(int steps, const workspace *space) {
    tail_node *root = workspace_allocate(space, (size_t)1 << steps, sizeof *root);
    bool visited[LATTICE_VERTICES] = {[JOINT] = true};
    grow(root, visited, lattice_step(JOINT, TAIL_COLOUR), TAIL_COLOUR, steps - 1);
    return root;
}
