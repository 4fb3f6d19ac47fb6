#include "problems/deadend/deadend_problem.h"

#include "problems/grid/kernels.h"
#include "reference/reference.h"

typedef struct plain_town {
    int rows, columns;
    const bool *road;
} plain_town;

static const void *unpack(const void *input, spar_context *context) {
    const bit_grid *roads = ((const town *)input)->roads;
    plain_town *plain = spar_alloc(context, sizeof *plain);
    *plain = (plain_town){roads->rows, roads->columns, grid_unpacked(context, roads)};
    return plain;
}

static spar_answer count_neighbours(const void *input, spar_context *context) {
    (void)context;
    const plain_town *plain = input;
    return spar_number(reference_deadend(plain->rows, plain->columns, plain->road));
}

static spar_answer drive(const void *input, spar_context *context) {
    (void)context;
    const plain_town *plain = input;
    return spar_number(reference_deadend_drive(plain->rows, plain->columns, plain->road));
}

/* From a lone road cell there is no drive, and the statement does not say what that means. */
static bool fits_drive(const void *input) {
    const bit_grid *roads = ((const town *)input)->roads;
    bool fits = grid_cells(roads) <= REFERENCE_STATEMENT_CELLS;
    for (int row = 0; fits && row < roads->rows; row++) {
        const uint64_t *road = grid_row(roads, row);
        fits = (road[0] & ~(road[-1] | road[1] | road[0] << 1 | road[0] >> 1)) == 0;
    }
    return fits;
}

const spar_solver deadend_references[] = {
    {"reference", count_neighbours, .convert = unpack},
    {"reference-drive", drive, .fits = fits_drive, .convert = unpack},
    {0},
};

static bool fits_small(const void *input) {
    return is_small_town(((const town *)input)->roads);
}

static inline void solve_small(deadend_small_function *kernel, const void *const *inputs,
                               size_t count, spar_answer *answers) {
    enum {
        CHUNK = 256
    };
    bool has_dead_end[CHUNK];
    for (size_t first = 0; first < count; first += CHUNK) {
        size_t length = count - first < CHUNK ? count - first : CHUNK;
        kernel(inputs + first, length, has_dead_end);
        for (size_t i = 0; i < length; i++) {
            answers[first + i] = spar_number(has_dead_end[i]);
        }
    }
}

static void small_batch(const void *const *inputs, size_t count, spar_answer *answers,
                        spar_context *context) {
    (void)context;
    solve_small(deadend_small_portable, inputs, count, answers);
}

static void small_vector_batch(const void *const *inputs, size_t count, spar_answer *answers,
                               spar_context *context) {
    (void)context;
    solve_small(VECTOR_KERNEL(deadend_small), inputs, count, answers);
}

static spar_answer small(const void *input, spar_context *context) {
    spar_answer answer;
    small_batch(&input, 1, &answer, context);
    return answer;
}

static spar_answer small_vector(const void *input, spar_context *context) {
    spar_answer answer;
    small_vector_batch(&input, 1, &answer, context);
    return answer;
}

static spar_answer rows(const void *input, spar_context *context) {
    (void)context;
    return spar_number(deadend_rows_portable(((const town *)input)->roads, 0));
}

static spar_answer rows_vector(const void *input, spar_context *context) {
    (void)context;
    return spar_number(VECTOR_KERNEL(deadend_rows)(((const town *)input)->roads, 0));
}

const spar_solver deadend_solvers[] = {
    {"small-" VECTOR_NAME, small_vector, VECTOR_ISA, fits_small, small_vector_batch, NULL},
    {"small", small, SPAR_SCALAR, fits_small, small_batch, NULL},
    {"rows-" VECTOR_NAME, rows_vector, .isa = VECTOR_ISA},
    {"rows", rows, .isa = SPAR_SCALAR},
    {0},
};
