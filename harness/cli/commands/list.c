#include "cli/command.h"

#include "base/machine.h"
#include "cli/list_project.h"
#include "cli/project_operands.h"
#include "output/table.h"
#include "problem/problem.h"
#include "json/json.h"

static spar_isa parser_isa(const spar_problem *problem) {
    return isa_available(problem->parser_isa) ? problem->parser_isa : SPAR_SCALAR;
}

static json_t *problem_json(const spar_problem *problem) {
    json_t *solvers = json_array();
    const spar_solver *solver = NULL;
    for (size_t i = 0; (solver = problem_solver_at(problem, i)); i++) {
        json_array_append_new(solvers,
                              json_pack("{so ss so sb sb}", "name", json_text(solver->name), "isa",
                                        isa_name(solver->isa), "features",
                                        json_text(solver->features ? solver->features : ""),
                                        "available", !solver_lacks(solver), "reference",
                                        i < solver_count(problem->references)));
    }
    json_t *families = json_array();
    for (size_t i = 0; i < family_count(problem); i++) {
        json_array_append_new(families, json_text(problem->families[i].name));
    }
    return json_pack("{so so si ss so so}", "name", json_text(problem->name), "summary",
                     json_text(problem->summary), "generator_version", problem->version,
                     "parser_isa", isa_name(parser_isa(problem)), "solvers", solvers, "families",
                     families);
}

static void print_problem(const spar_problem *problem) {
    printf("%s%s%s\n", problem->name, problem->summary ? ": " : "",
           problem->summary ? problem->summary : "");
    table rows = {.alignment = "lll"};
    const spar_solver *solver = NULL;
    for (size_t i = 0; (solver = problem_solver_at(problem, i)); i++) {
        table_add(&rows, STYLE_FAINT, "  %s", i == 0 ? "solvers" : "");
        table_add(&rows, STYLE_PLAIN, "%s", solver->name);
        table_add(&rows, STYLE_FAINT, "%s%s",
                  solver->features && solver->features[0] ? solver->features
                                                          : isa_name(solver->isa),
                  solver_lacks(solver) ? " (not available)" : "");
    }
    if (!problem_is_built(problem)) {
        table_add(&rows, STYLE_FAINT, "  parser");
        table_add(&rows, STYLE_PLAIN, "parse");
        table_add(&rows, STYLE_FAINT, "%s", isa_name(parser_isa(problem)));
    }
    for (size_t i = 0; i < family_count(problem); i++) {
        const spar_family *family = &problem->families[i];
        table_add(&rows, STYLE_FAINT, "  %s", i == 0 ? "families" : "");
        table_add(&rows, STYLE_PLAIN, "%s", family->name);
        table_add(&rows, STYLE_FAINT, "%s", family->summary ? family->summary : "");
    }
    table_print(&rows);
}

static void print_json(const spar_problem *const *problems) {
    json_t *list = json_array();
    for (; *problems; problems++) {
        json_array_append_new(list, problem_json(*problems));
    }
    json_t *document = json_document();
    json_object_set_new(document, "problems", list);
    json_print(document);
}

static exit_status run_list(const invocation *call, failure *error) {
    if (works_on_project(call)) {
        return list_project(call, error);
    }
    const spar_problem **problems = operand_problems(call, error);
    if (!problems) {
        return error->status;
    }
    if (option_given(call, "json")) {
        print_json(problems);
    } else {
        for (size_t i = 0; problems[i]; i++) {
            fputs(i ? "\n" : "", stdout);
            print_problem(problems[i]);
        }
    }
    free(problems);
    return STATUS_OK;
}

const command list_command = {
    .name = "list",
    .summary = "show the problems, their solvers and their families of inputs",
    .operands = PROBLEMS_OR_SOURCES,
    .max_operands = SIZE_MAX,
    .example = "list --json",
    .options = (const option[]){PROJECT_OPTION, SOURCE_OPTIONS, JSON_OPTION, {0}},
    .run = run_list,
};
