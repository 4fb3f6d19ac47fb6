#include "cli/command.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/output/progress.h"
#include "check/format/format.h"
#include "cli/mix_options.h"
#include "runtime/problem/problem.h"

#include <inttypes.h>
#include <stdio.h>

static void print_one(const case_mix *mix) {
    spar_context context = {0};
    spar_text text = {0};
    /* Not case 0, which is the smallest input whatever the seed. */
    case_recipe recipe = case_mix_recipe(mix, seed_for(mix->seed, 0));
    subject_print(mix->tested, case_generate(mix->tested, &recipe, NULL, NULL, &context), &text);
    fwrite(text_string(&text), 1, text.length, stdout);
    text_free(&text);
    context_free(&context);
}

static bool write_beside(const char *stem, const char *ending, const spar_text *text,
                         failure *error) {
    char *path = heap_format("%s%s", stem, ending);
    bool ok = file_replace(path, text_string(text), text->length, error);
    free(path);
    return ok;
}

static bool write_pair(const case_mix *mix, uint64_t index, const char *folder, int digits,
                       spar_context *context, failure *error) {
    case_recipe recipe = case_mix_recipe(mix, index);
    const void *input = case_generate(mix->tested, &recipe, NULL, NULL, context);
    spar_text question = {0};
    spar_text answer = {0};
    subject_print(mix->tested, input, &question);
    char *stem = heap_format("%s/%0*" PRIu64 "-%s", folder, digits, index + 1, recipe.family->name);
    bool solvable = mix->tested->answer != NULL;
    if (solvable) {
        spar_printf(&answer, "%s\n", mix->tested->answer(mix->tested, input, context));
    }
    bool ok = write_beside(stem, ".in", &question, error) &&
              (!solvable || write_beside(stem, ".ans", &answer, error));
    free(stem);
    text_free(&question);
    text_free(&answer);
    context_clear(context);
    return ok;
}

static bool write_pairs(const case_mix *mix, uint64_t count, const char *folder, failure *error) {
    int digits = snprintf(NULL, 0, "%" PRIu64, count);
    spar_context context = {.memory.limit = HALF_OF_AVAILABLE, .threads = ALL_CPUS};
    progress line = progress_start(mix->tested->name, "cases");
    interrupt_catch();
    bool ok = true;
    for (uint64_t index = 0; ok && index < count; index++) {
        ok = interrupted()
                 ? FAIL(error, STATUS_INTERRUPTED, "interrupted after %" PRIu64 " cases", index)
                 : write_pair(mix, index, folder, digits, &context, error);
        progress_update(&line, index + 1, (double)(index + 1) / (double)count);
    }
    progress_clear(&line);
    context_free(&context);
    if (ok) {
        fprintf(stderr, "wrote %" PRIu64 " case%s to %s\n", count, count == 1 ? "" : "s", folder);
    }
    return ok;
}

static exit_status generate(const invocation *call, const subject *tested, failure *error) {
    uint64_t seed = option_seed(call);

    case_mix mix = case_mix_for(tested, seed, false);
    if (!mix_apply_options(call, &mix, error)) {
        return error->status;
    }
    if (!option_given(call, "seed")) {
        fprintf(stderr, "seed %" PRIu64 "\n", seed);
    }
    if (!option_given(call, "count") && !option_given(call, "out")) {
        print_one(&mix);
        return STATUS_OK;
    }
    bool ok = write_pairs(&mix, option_integer(call, "count", 1), option_out(call), error);
    return ok ? STATUS_OK : error->status;
}

static exit_status run_gen(const invocation *call, failure *error) {
    const char *given = option_text(call, "input-format", NULL);
    if (!given == (call->operands.count == 0)) {
        failure_set(error, STATUS_USAGE, "gen needs PROBLEM or else --input-format, as in: %s %s",
                    call->program, call->command->example);
        return error->status;
    }
    if (!given) {
        const subject *named = operand_subject(call, call->operands.items[0], error);
        return named ? generate(call, named, error) : error->status;
    }
    input_format format;
    bool loaded = format_load(&format, given, error);
    subject tested = format_subject(&format);
    exit_status status = loaded ? generate(call, &tested, error) : error->status;
    format_free(&format);
    return status;
}

const command gen_command = {
    .name = "gen",
    .summary = "print a generated input, or write many with their answers",
    .operands = "[PROBLEM]",
    .max_operands = 1,
    .example = "gen wallbreak --family maze --size 21 --seed 1",
    .options =
        (const option[]){
            {"input-format", OPTION_PATH, "FORMAT", "in place of a problem: a format, or its file"},
            FAMILY_OPTION,
            SIZE_OPTION,
            SEED_OPTION,
            {"count", OPTION_COUNT, "N", "write N pairs of NAME.in and NAME.ans into --out"},
            OUT_OPTION,
            {0},
        },
    .run = run_gen,
};
