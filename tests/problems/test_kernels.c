/* The corners of the kernels that generated cases seldom reach. */
#include "unit.h"

#include "base/context.h"
#include "problem/problem.h"
#include "problems/grid/grid_random.h"
#include "problems/grid/kernels.h"
#include "problems/problems.h"
#include "reference/reference.h"
#include "solvers/grid/pack.h"
#include "solvers/hexant/hexant.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    LONGEST_ROW = 200
};

static void check_pack(pack_function *pack, char *text, size_t count, spar_context *context) {
    uint64_t expected[LONGEST_ROW / 64 + 2] = {0};
    uint64_t words[LONGEST_ROW / 64 + 2] = {0};
    for (size_t i = 0; i < count; i++) {
        bool open = spar_draw(context, 0, 1);
        text[i] = open ? '.' : 'X';
        expected[i / 64] |= open ? (uint64_t)1 << (i % 64) : 0;
        words[i / 64] = UINT64_MAX;
    }
    assert_true(pack(text, count, '.', 'X', words));
    assert_memory_equal(words, expected, sizeof words);
    for (size_t i = 0; i < count; i++) {
        char kept = text[i];
        text[i] = (char)(kept ^ 1 << (i % 8));
        assert_false(pack(text, count, '.', 'X', words));
        text[i] = kept;
    }
}

TEST(rows_are_packed_without_reading_past_either_end) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
    spar_context context = {0};
    pack_function *best =
        spar_best_isa() == VECTOR_ISA ? VECTOR_KERNEL(pack_row) : pack_row_portable;
    for (size_t count = 1; count <= LONGEST_ROW; count++) {
        check_pack(pack_row_portable, pages + 2 * page - count, count, &context);
        check_pack(best, pages + 2 * page - count, count, &context);
        check_pack(best, pages + page, count, &context);
    }
    munmap(pages, 3 * page);
}

TEST(hexant_counts_the_same_wherever_the_walk_is_cut) {
    spar_context context = {0};
    workspace space = workspace_of(&context);
    for (int turns = 1; turns <= 19; turns++) {
        uint64_t expected = reference_hexant(turns);
        for (int head = turns > 14 ? turns - 14 : 1; head <= turns; head++) {
            assert_int_equal(hexant_count(turns, head, &hexant_portable, &space), expected);
            context_clear(&context);
        }
    }
    context_free(&context);
}

/* Long straight corridors that cross, meet head on and pass within a leap of each other. */
static bit_grid *corridors(spar_context *context) {
    int rows = draw_int(context, 2, 90);
    bit_grid *grid = grid_new(context, rows, draw_int(context, 2, 140), false);
    for (int lines = draw_int(context, 1, 12), row = 0, column = 0; lines >= 0; lines--) {
        int next_row = lines ? draw_int(context, 0, grid->rows - 1) : grid->rows - 1;
        int next_column = lines ? draw_int(context, 0, grid->columns - 1) : grid->columns - 1;
        grid_fill(grid, row, column, row, next_column, true);
        grid_fill(grid, row, next_column, next_row, next_column, true);
        row = next_row;
        column = next_column;
    }
    grid_scatter_walls(context, grid, draw_int(context, 0, 1));
    grid_set(grid, 0, 0, true);
    grid_set(grid, grid->rows - 1, grid->columns - 1, true);
    return grid;
}

TEST(wallbreak_skips_corridors_exactly) {
    spar_context context = {0};
    for (int i = 0; i < 20000; i++) {
        const bit_grid *grid = corridors(&context);
        int64_t expected = solver_run(wallbreak_problem.references, grid, &context).number;
        for (const spar_solver *solver = wallbreak_problem.solvers; solver->name; solver++) {
            if (solver_fits(solver, grid)) {
                assert_int_equal(solver_run(solver, grid, &context).number, expected);
            }
        }
        context_clear(&context);
    }
    context_free(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_packed_without_reading_past_either_end),
        cmocka_unit_test(hexant_counts_the_same_wherever_the_walk_is_cut),
        cmocka_unit_test(wallbreak_skips_corridors_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
