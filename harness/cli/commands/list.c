#include "cli/command.h"

#include "base/interrupt.h"
#include "base/json/json.h"
#include "base/machine.h"
#include "base/output/table.h"
#include "cli/list.h"
#include "runtime/problem/problem.h"

static spar_isa parser_isa(const subject *tested) {
    const spar_problem *problem = tested->problem;
    return problem && isa_available(problem->parser_isa) ? problem->parser_isa : SPAR_SCALAR;
}

static json_t *problem_json(const subject *tested) {
    json_t *solvers = json_array();
    for (int i = 0; i < tested->solver_count; i++) {
        const spar_solver *solver = subject_solver(tested, i);
        json_array_append_new(
            solvers, json_pack("{so ss so sb sb}", "name", json_text(solver->name), "isa",
                               isa_name(solver->isa), "features",
                               json_text(solver->features ? solver->features : ""), "available",
                               !solver_lacks(solver), "reference", i < tested->reference_count));
    }
    json_t *families = json_array();
    for (size_t i = 0; i < tested->family_count; i++) {
        json_array_append_new(families, json_text(tested->families[i].name));
    }
    return json_pack("{so so si ss so so}", "name", json_text(tested->name), "summary",
                     json_text(tested->summary), "generator_version", tested->version, "parser_isa",
                     isa_name(parser_isa(tested)), "solvers", solvers, "families", families);
}

static void print_problem(const subject *tested) {
    printf("%s%s%s\n", tested->name, tested->summary ? ": " : "",
           tested->summary ? tested->summary : "");
    table rows = {.alignment = "lll"};
    for (int i = 0; i < tested->solver_count; i++) {
        const spar_solver *solver = subject_solver(tested, i);
        table_add(&rows, STYLE_FAINT, "  %s", i == 0 ? "solvers" : "");
        table_add(&rows, STYLE_PLAIN, "%s", solver->name);
        table_add(&rows, STYLE_FAINT, "%s%s",
                  solver->features && solver->features[0] ? solver->features
                                                          : isa_name(solver->isa),
                  solver_lacks(solver) ? " (not available)" : "");
    }
    if (tested->problem) {
        table_add(&rows, STYLE_FAINT, "  parser");
        table_add(&rows, STYLE_PLAIN, "parse");
        table_add(&rows, STYLE_FAINT, "%s", isa_name(parser_isa(tested)));
    }
    for (size_t i = 0; i < tested->family_count; i++) {
        const spar_family *family = &tested->families[i];
        table_add(&rows, STYLE_FAINT, "  %s", i == 0 ? "families" : "");
        table_add(&rows, STYLE_PLAIN, "%s", family->name);
        table_add(&rows, STYLE_FAINT, "%s", family->summary ? family->summary : "");
    }
    table_print(&rows);
}

static void print_json(subject *const *problems) {
    json_t *list = json_array();
    for (; *problems; problems++) {
        json_array_append_new(list, problem_json(*problems));
    }
    json_t *document = json_document();
    json_object_set_new(document, "problems", list);
    json_print(document);
}

static exit_status list_own(const invocation *call, failure *error) {
    subject **problems = operand_subjects(call, error);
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

static exit_status run_list(const invocation *call, failure *error) {
    chosen_targets chosen = {0};
    interrupt_catch();
    exit_status status = STATUS_OK;
    if (!resolve(call, &chosen, error) ||
        (chosen.plan.file && !list_project(call, &chosen, error))) {
        status = error->status;
    } else if (!chosen.plan.file) {
        status =
            is_own_program(&chosen.plan) ? list_own(call, error) : hand_over(call, &chosen, error);
    }
    chosen_targets_free(&chosen);
    return status;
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
