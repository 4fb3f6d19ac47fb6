/* The corners of the kernels that generated cases seldom reach. */
#include "unit.h"

#include "base/context.h"
#include "problems/grid/grid_random.h"
#include "problems/grid/kernels.h"
#include "problems/problems.h"
#include "problems/wallbreak/wallbreak_problem.h"
#include "problems/waypoints/waypoints_problem.h"
#include "reference/reference.h"
#include "runtime/problem/problem.h"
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
    int rows = draw_int(context, 2, 120);
    bit_grid *grid = grid_new(context, rows, draw_int(context, 2, 200), false);
    for (int lines = draw_int(context, 1, 12), row = 0, column = 0; lines >= 0; lines--) {
        int next_row = lines ? draw_int(context, 0, grid->rows - 1) : grid->rows - 1;
        int next_column = lines ? draw_int(context, 0, grid->columns - 1) : grid->columns - 1;
        grid_fill(grid, row, column, row, next_column, true);
        grid_fill(grid, row, next_column, next_row, next_column, true);
        row = next_row;
        column = next_column;
    }
    grid_scatter_walls(context, grid, draw_int(context, 0, 1));
    return grid;
}

typedef bit_grid *grid_maker(spar_context *context);

static void check_wallbreak(grid_maker *make, int cases) {
    spar_context context = {0};
    for (int i = 0; i < cases; i++) {
        const bit_grid *grid = with_open_ends(make(&context));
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

TEST(wallbreak_skips_corridors_exactly) {
    check_wallbreak(corridors, 10000);
}

/* One walk down and right, close to the diagonal, with up to two cells of it walled up. */
static bit_grid *diagonal_walk(spar_context *context) {
    int rows = draw_int(context, 1, 60);
    bit_grid *grid = grid_new(context, rows, draw_int(context, 1, 700), false);
    int plugs[] = {draw_int(context, 0, 2 * rows), draw_int(context, 0, 2 * rows)};
    for (int row = 0, column = 0, last = grid->columns - 1; row < rows; row++) {
        int aim = row == rows - 1 ? last : (row + 1) * last / rows + draw_int(context, -30, 30);
        int next = aim < column ? column : aim > last ? last : aim;
        grid_fill(grid, row, column, row, next, true);
        if (row == plugs[0] || row == plugs[1]) {
            grid_set(grid, row, draw_int(context, column, next), false);
        }
        column = next;
    }
    return grid;
}

TEST(wallbreak_follows_the_diagonal_at_any_slope) {
    check_wallbreak(diagonal_walk, 10000);
}

/* A winding corridor stops the sweep, and the field below it gives the sweep its turns. */
static bit_grid *corridor_then_field(spar_context *context) {
    int rows = draw_int(context, 60, 200);
    bit_grid *grid = grid_new(context, rows, draw_int(context, 20, 200), true);
    grid_scatter_walls(context, grid, draw_int(context, 0, 35));
    int last = grid->columns - 1;
    for (int row = 0; row < 8; row += 2) {
        grid_fill(grid, row, 0, row, last, true);
        grid_fill(grid, row + 1, 0, row + 1, last, false);
        grid_set(grid, row + 1, row % 4 ? 0 : last, true);
    }
    return grid;
}

TEST(wallbreak_searches_take_turns) {
    check_wallbreak(corridor_then_field, 300);
}

/* Large enough for threads to start, which no generated case of `verify` gives them. */
TEST(waypoints_counts_the_same_on_any_number_of_threads) {
    spar_context context = {0};
    workspace space = workspace_of(&context);
    waypoints_map *map = map_new(&context, 9);
    map_add_stop(map, 1, 2);
    map_add_stop(map, 7, 6);
    map_add_stop(map, 2, 7);
    map_add_stop(map, 6, 1);
    map_set(map, 6, 4, false);
    unsigned __int128 expected = waypoints_frontier(map, &space);
    assert_true(expected > 0);
    for (context.threads = 1; context.threads <= 3; context.threads++) {
        assert_true(waypoints_dense(map, &space) == expected);
    }
    context_free(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_packed_without_reading_past_either_end),
        cmocka_unit_test(hexant_counts_the_same_wherever_the_walk_is_cut),
        cmocka_unit_test(wallbreak_skips_corridors_exactly),
        cmocka_unit_test(wallbreak_follows_the_diagonal_at_any_slope),
        cmocka_unit_test(wallbreak_searches_take_turns),
        cmocka_unit_test(waypoints_counts_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
