/* The header from strict C++11, which has no named fields. */
#include <spar/spar.h>

namespace {

int64_t value_of(const void *input) {
    return *static_cast<const int64_t *>(input);
}

int64_t *new_value(spar_context *context) {
    return static_cast<int64_t *>(spar_alloc(context, sizeof(int64_t)));
}

const spar_problem *describe() noexcept {
    static spar_family families[2];
    families[0].name = "any";
    families[0].generate = [](spar_context *context, int size) -> const void * {
        return &(*new_value(context) = spar_draw(context, 0, size));
    };
    static spar_solver references[2];
    references[0].name = "divide";
    references[0].solve = [](const void *input, spar_context *) {
        return spar_number(value_of(input) / 2);
    };
    static spar_solver solvers[2];
    solvers[0].name = "shift";
    solvers[0].solve = [](const void *input, spar_context *) {
        return spar_number(value_of(input) >> 1);
    };
    static spar_problem problem;
    problem.name = "halve";
    problem.parse = [](spar_reader *reader, spar_context *context) -> const void * {
        int64_t *value = new_value(context);
        bool read = spar_read_int(reader, "a number", 0, 100, value) && spar_end_line(reader);
        return read ? value : nullptr;
    };
    problem.print = [](const void *input, spar_text *text) {
        spar_write_int(text, value_of(input), '\n');
    };
    problem.families = families;
    problem.references = references;
    problem.solvers = solvers;
    return &problem;
}

} // namespace

SPAR_MAIN(describe())
