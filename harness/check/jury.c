#include "jury.h"

#include "files.h"
#include "input.h"
#include "package.h"
#include "problem.h"
#include "words.h"

#include <inttypes.h>
#include <string.h>

enum {
    ICPC_ACCEPTS = 42,
    ICPC_REJECTS = 43,
    TESTLIB_ACCEPTS = 0,
    TESTLIB_WRONG_ANSWER = 1,
    TESTLIB_WRONG_FORMAT = 2,
    LONGEST_MESSAGE = 2000,
};

static const settings *settings_of(const jury *court, const trial *attempt) {
    return attempt->settings ? attempt->settings : court->settings;
}

static bool run_tool(const jury *court, worker *hands, const program *tool, string_list arguments,
                     const spar_text *input, failure *error) {
    bool ok =
        runner_run(&hands->runner, tool, &arguments, input, &court->limits, &hands->outcome, error);
    string_list_free(&arguments);
    return ok;
}

static void describe_failure(const jury *court, const worker *hands, const char *role,
                             const program *tool, spar_text *text) {
    spar_printf(text, "the %s %s failed: ", role, tool->name);
    outcome_describe(&hands->outcome, &court->limits, text);
}

/* Fails with the `objection`, which this frees, and keeps the input for whoever mends the fault. */
static bool refuse(const jury *court, const trial *attempt, spar_text *objection, failure *error) {
    finding evidence = {.input = attempt->input};
    char *folder = heap_format("%s/jury-failures", court->out);
    bool saved = attempt->input.length > 0 && finding_save(&evidence, folder, ".txt", error);
    failure_set(error, STATUS_ENVIRONMENT, "%s\ninput: %s%s%s", text_string(objection),
                text_string(&attempt->origin), saved ? ", saved as " : "",
                saved ? evidence.file : "");
    free(evidence.file);
    free(folder);
    text_free(objection);
    return false;
}

bool jury_validate(const jury *court, worker *hands, const trial *attempt, spar_text *objection,
                   failure *error) {
    for (size_t i = 0; i < court->validators.count && objection->length == 0; i++) {
        const program *validator = &court->validators.items[i];
        string_list arguments = {0};
        if (court->icpc_validators) {
            arguments = input_validator_arguments(settings_of(court, attempt), validator->name);
        }
        if (!run_tool(court, hands, validator, arguments, &attempt->input, error)) {
            return false;
        }
        int status = outcome_exit_status(&hands->outcome);
        if (status != ICPC_ACCEPTS && (court->icpc_validators || status != TESTLIB_ACCEPTS)) {
            spar_printf(objection, "the validator %s refuses the input: ", validator->name);
            outcome_describe(&hands->outcome, &court->limits, objection);
        }
    }
    return true;
}

bool jury_require_valid(const jury *court, worker *hands, const trial *attempt, failure *error) {
    spar_text objection = {0};
    return jury_validate(court, hands, attempt, &objection, error) &&
           (objection.length == 0 || refuse(court, attempt, &objection, error));
}

bool jury_lay_out(const spar_problem *problem, spar_text *input, const char *name,
                  spar_context *context, failure *error) {
    parse_error cause;
    const void *parsed =
        input_parse(problem, text_string(input), input->length, READ_TOLERANT, context, &cause);
    if (parsed) {
        spar_text exact = {0};
        input_print(problem, parsed, &exact);
        text_free(input);
        *input = exact;
        parsed =
            input_parse(problem, text_string(input), input->length, READ_STRICT, context, &cause);
    }
    if (!parsed) {
        failure_set_parse(error, name, &cause);
    }
    context_clear(context);
    return parsed != NULL;
}

static void take_output(worker *hands, spar_text *text) {
    text_free(text);
    *text = hands->outcome.output;
    hands->outcome.output = (spar_text){0};
}

bool jury_generate(const jury *court, worker *hands, trial *attempt, failure *error) {
    string_list seed = {0};
    string_list_take(&seed, heap_format("%" PRIu32, attempt->seed));
    spar_printf(&attempt->origin, "from %s with seed %s", court->generator.name, seed.items[0]);
    if (!run_tool(court, hands, &court->generator, seed, &attempt->input, error)) {
        return false;
    }
    spar_text objection = {0};
    if (hands->outcome.verdict != VERDICT_OK) {
        describe_failure(court, hands, "generator", &court->generator, &objection);
        return refuse(court, attempt, &objection, error);
    }
    take_output(hands, &attempt->input);
    if (court->problem &&
        !jury_lay_out(court->problem, &attempt->input, "input", &hands->context, error)) {
        spar_printf(&objection, "the generator %s made an invalid %s", court->generator.name,
                    error->message);
        return refuse(court, attempt, &objection, error);
    }
    return jury_require_valid(court, hands, attempt, error);
}

static const void *parsed_input(const jury *court, worker *hands, const trial *attempt,
                                failure *error) {
    parse_error cause;
    const void *input = input_parse(court->problem, text_string(&attempt->input),
                                    attempt->input.length, READ_TOLERANT, &hands->context, &cause);
    if (!input) {
        failure_set(error, STATUS_ENVIRONMENT, "%s cannot read its own input (%s): %s",
                    court->problem->name, text_string(&attempt->origin), cause.message);
    }
    return input;
}

bool jury_answer(const jury *court, worker *hands, trial *attempt, spar_text *objection,
                 failure *error) {
    if (attempt->has_answer) {
        return true;
    }
    if (court->problem) {
        const void *input = parsed_input(court, hands, attempt, error);
        if (input) {
            spar_answer answer = problem_answer(court->problem, input, &hands->context);
            spar_printf(&attempt->answer, "%s\n", answer_text(answer, &hands->context));
        }
        return attempt->has_answer = input != NULL;
    }
    if (!run_tool(court, hands, &court->reference, (string_list){0}, &attempt->input, error)) {
        return false;
    }
    attempt->has_answer = hands->outcome.verdict == VERDICT_OK;
    if (attempt->has_answer) {
        take_output(hands, &attempt->answer);
    } else {
        describe_failure(court, hands, "reference", &court->reference, objection);
    }
    return true;
}

static bool add_file(string_list *arguments, const worker *hands, const char *name,
                     const spar_text *content, failure *error) {
    char *path = heap_format("%s/%s", hands->runner.folder, name);
    string_list_take(arguments, path);
    return file_replace(path, text_string(content), content->length, error);
}

static bool run_checker(const jury *court, worker *hands, const program *checker,
                        const trial *attempt, const spar_text *output, failure *error) {
    string_list arguments = {0};
    bool ok = add_file(&arguments, hands, "input", &attempt->input, error) &&
              (court->icpc_checkers || add_file(&arguments, hands, "output", output, error)) &&
              add_file(&arguments, hands, "answer", &attempt->answer, error);
    if (ok && court->icpc_checkers) {
        char *feedback = heap_format("%s/feedback/", hands->runner.folder);
        string_list flags = output_validator_arguments(settings_of(court, attempt));
        folder_remove(feedback);
        ok = folder_make(feedback, error);
        string_list_take(&arguments, feedback);
        words_append(&arguments, &flags);
        string_list_free(&flags);
    }
    if (!ok) {
        string_list_free(&arguments);
        return false;
    }
    return run_tool(court, hands, checker, arguments,
                    court->icpc_checkers ? output : &(spar_text){0}, error);
}

static void note_rejection(const worker *hands, const program *checker, trial *attempt) {
    char *path = heap_format("%s/feedback/judgemessage.txt", hands->runner.folder);
    spar_text message = {0};
    spar_text tidy = {0};
    if (!file_read(path, &message, &(failure){0})) {
        text_add(&message, text_string(&hands->outcome.output));
        text_add(&message, text_string(&hands->outcome.errors));
    }
    text_truncate(&message, LONGEST_MESSAGE);
    output_tidy(&message, &tidy);
    attempt->verdict = VERDICT_WRONG_ANSWER;
    spar_printf(&attempt->detail, "rejected by %s%s", checker->name, tidy.length ? ": " : "");
    text_add_printable(&attempt->detail, text_string(&tidy), tidy.length);
    text_free(&tidy);
    text_free(&message);
    free(path);
}

/* Python, Java and Node end with testlib's "wrong answer" status when an exception escapes. */
static bool died_of_exception(const run_outcome *outcome) {
    const char *errors = text_string(&outcome->errors);
    return outcome_exit_status(outcome) == TESTLIB_WRONG_ANSWER &&
           (strstr(errors, "Traceback (most recent") || strstr(errors, "Exception in thread") ||
            strstr(errors, "\nNode.js v"));
}

static bool ask_checker(const jury *court, worker *hands, const program *checker, trial *attempt,
                        failure *error) {
    if (!run_checker(court, hands, checker, attempt, &attempt->output, error)) {
        return false;
    }
    int status = outcome_exit_status(&hands->outcome);
    if (status == (court->icpc_checkers ? ICPC_ACCEPTS : TESTLIB_ACCEPTS)) {
        return true;
    }
    bool rejects = court->icpc_checkers
                       ? status == ICPC_REJECTS
                       : status == TESTLIB_WRONG_ANSWER || status == TESTLIB_WRONG_FORMAT;
    note_rejection(hands, checker, attempt);
    /* A failed assertion is a fair way to reject, unless the answer itself meets it too. */
    if (rejects && died_of_exception(&hands->outcome)) {
        if (!run_checker(court, hands, checker, attempt, &attempt->answer, error)) {
            return false;
        }
        rejects = !died_of_exception(&hands->outcome);
    }
    if (rejects) {
        return true;
    }
    spar_text objection = {0};
    describe_failure(court, hands, court->icpc_checkers ? "output validator" : "checker", checker,
                     &objection);
    return refuse(court, attempt, &objection, error);
}

static bool ask_problem(const jury *court, worker *hands, trial *attempt, failure *error) {
    const void *input = parsed_input(court, hands, attempt, error);
    spar_text expected = {0};
    spar_text actual = {0};
    output_tidy(&attempt->answer, &expected);
    output_tidy(&attempt->output, &actual);
    if (input && (strlen(text_string(&actual)) != actual.length ||
                  !court->problem->accepts(input, text_string(&expected), text_string(&actual)))) {
        attempt->verdict = VERDICT_WRONG_ANSWER;
    }
    text_free(&expected);
    text_free(&actual);
    return input != NULL;
}

static bool compare_tokens(const jury *court, trial *attempt, failure *error) {
    comparison rules = {.case_sensitive = court->problem != NULL};
    string_list flags = output_validator_arguments(settings_of(court, attempt));
    words_append(&flags, &court->compare_flags);
    bool ok = comparison_parse(&rules, &flags, error);
    if (ok && !outputs_agree(&rules, &attempt->answer, &attempt->output, &attempt->detail)) {
        attempt->verdict = VERDICT_WRONG_ANSWER;
    }
    string_list_free(&flags);
    return ok;
}

static bool judge_output(const jury *court, worker *hands, trial *attempt, failure *error) {
    if (court->checkers.count == 0) {
        bool has_own_way = court->problem && court->problem->accepts && !court->compare_flags.count;
        return has_own_way ? ask_problem(court, hands, attempt, error)
                           : compare_tokens(court, attempt, error);
    }
    for (size_t i = 0; i < court->checkers.count && attempt->verdict == VERDICT_OK; i++) {
        if (!ask_checker(court, hands, &court->checkers.items[i], attempt, error)) {
            return false;
        }
    }
    return true;
}

bool jury_judge_once(const jury *court, const entrant *solution, worker *hands, trial *attempt,
                     failure *error) {
    spar_text objection = {0};
    if (!jury_answer(court, hands, attempt, &objection, error)) {
        return false;
    }
    if (!attempt->has_answer) {
        return refuse(court, attempt, &objection, error);
    }
    const run_outcome *outcome = &hands->outcome;
    if (!runner_run(&hands->runner, &solution->program, NULL, &attempt->input, &solution->limits,
                    &hands->outcome, error)) {
        return false;
    }
    attempt->verdict = outcome->verdict;
    attempt->seconds = outcome->seconds;
    attempt->memory = outcome->memory;
    take_output(hands, &attempt->output);
    text_truncate(&attempt->detail, 0);
    if (outcome->verdict != VERDICT_OK) {
        outcome_describe(outcome, &solution->limits, &attempt->detail);
        return true;
    }
    return judge_output(court, hands, attempt, error);
}

bool jury_judge(const jury *court, const entrant *solution, worker *hands, trial *attempt,
                failure *error) {
    bool ok = jury_judge_once(court, solution, hands, attempt, error);
    if (ok && attempt->verdict == VERDICT_TIMEOUT && hands->crew->count > 1) {
        attempt->retried = true;
        worker_clear_machine(hands);
        ok = jury_judge_once(court, solution, hands, attempt, error);
        worker_share_machine(hands);
    }
    return ok;
}

static void program_list_free(program_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        program_free(&list->items[i]);
    }
    free(list->items);
}

void jury_free(jury *court) {
    program_free(&court->generator);
    program_free(&court->reference);
    program_list_free(&court->checkers);
    program_list_free(&court->validators);
    string_list_free(&court->compare_flags);
}
