#include "sources/sources.h"

#include "base/files.h"
#include "base/locate.h"
#include "judge/cache.h"
#include "judge/words.h"
#include "sources/build_step.h"
#include "sources/source_kind.h"
#include "sources/toolchain.h"

#include <stdlib.h>

#define SANITIZER_FLAGS                                                                            \
    "-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
#define FUZZ_COMPILER "afl-clang-fast"

typedef struct build_plan {
    const source_set *sources;
    program_kind kind;
    toolchain tools;
    build_step *steps;
    size_t count;
    bool has_cxx;
} build_plan;

/* CC and CXX may hold flags too. */
static build_step start_step(const build_plan *plan, bool is_cxx) {
    build_step step = {0};
    const char *chosen = getenv(is_cxx ? "CXX" : "CC");
    if (plan->kind == PROGRAM_FOR_FUZZING) {
        string_list_add(&step.command, "sh");
        string_list_take(&step.command,
                         heap_format("%s/fuzz/target/instrument.sh", plan->tools.runtime));
        string_list_add(&step.inputs, step.command.items[1]);
        split_on_space(is_cxx ? "afl CXX c++ -DSPAR_FUZZ_TARGET" : "afl C cc -DSPAR_FUZZ_TARGET",
                       &step.command);
        step.tool = FUZZ_COMPILER;
        return step;
    }
    split_on_space(chosen ? chosen : "", &step.command);
    split_on_space(step.command.count ? "" : is_cxx ? "c++" : "cc", &step.command);
    split_on_space(plan->sources->sanitize ? SANITIZER_FLAGS : "", &step.command);
    step.tool = step.command.items[0];
    return step;
}

static build_step *add_compilation(build_plan *plan, const char *path, const char *folder) {
    bool is_cxx = file_kind_of(path) == FILE_CXX;
    plan->has_cxx |= is_cxx;
    plan->steps = heap_grow(plan->steps, plan->count, sizeof *plan->steps);
    build_step *step = &plan->steps[plan->count++];
    *step = start_step(plan, is_cxx);
    step->name = heap_copy(path);
    step->output = heap_format("%s%s.o", folder, path_name(path));
    string_list_add(&step->inputs, path);
    split_on_space("-O2 -g -c", &step->command);
    string_list_take(&step->command, heap_format("%s%s", path[0] == '-' ? "./" : "", path));
    string_list_take(&step->command, heap_format("-I%s", plan->tools.include));
    return step;
}

static void add_sources(build_plan *plan) {
    const string_list *files = &plan->sources->files;
    for (size_t i = 0; i < files->count; i++) {
        const char *flags = instruction_set_flags(files->items[i]);
        if (flags && file_kind_of(files->items[i]) != FILE_PREBUILT) {
            build_step *step = add_compilation(plan, files->items[i], "");
            step->is_relative = true;
            split_on_space(flags, &step->command);
            words_append(&step->command, &plan->sources->flags);
        }
    }
}

/* instrument.sh knows the runtime's objects by the name of their folder. */
static void add_fuzz_runtime(build_plan *plan) {
    const toolchain *tools = &plan->tools;
    for (size_t i = 0; i < tools->runtime_files.count; i++) {
        build_step *step =
            add_compilation(plan, tools->runtime_files.items[i], "spar_fuzz_runtime.dir/");
        split_on_space("-std=gnu17 -D_GNU_SOURCE", &step->command);
        string_list_take(&step->command, heap_format("-I%s", tools->runtime));
        string_list_take(&step->command, heap_format("-I%s/harness", tools->runtime));
    }
}

static void add_input(build_step *link, const char *path) {
    string_list_add(&link->command, path);
    string_list_add(&link->inputs, path);
}

/* The objects' paths change with their contents, so they need not be hashed again. */
static build_step link_step(const build_plan *plan) {
    const source_set *sources = plan->sources;
    build_step link = start_step(plan, plan->has_cxx);
    link.name = heap_copy("the sources");
    link.output = heap_copy(plan->kind == PROGRAM_PLAIN ? "program" : "program-fuzz");
    link.is_link = link.is_relative = true;
    for (size_t i = 0; i < plan->count; i++) {
        string_list_add(&link.command, plan->steps[i].product);
    }
    for (size_t i = 0; i < sources->files.count; i++) {
        const char *path = sources->files.items[i];
        if (file_kind_of(path) == FILE_PREBUILT && instruction_set_flags(path)) {
            char *whole =
                heap_checked(realpath(path, NULL)); /* so that a shared one is found again */
            add_input(&link, whole);
            free(whole);
        }
    }
    for (size_t i = 0; i < sources->flags.count; i++) {
        const char *flag = sources->flags.items[i];
        string_list_add(&link.command, flag);
        if (is_file(flag)) {
            string_list_add(&link.inputs, flag);
        }
    }
    if (plan->kind == PROGRAM_PLAIN) {
        add_input(&link, plan->tools.library);
        words_append(&link.command, &plan->tools.link_flags);
    } else {
        split_on_space("-Wl,--wrap=_exit -lm", &link.command);
    }
    return link;
}

static bool check_ready(const source_set *sources, program_kind kind, failure *error) {
    for (size_t i = 0; i < sources->files.count; i++) {
        if (!is_file(sources->files.items[i])) {
            return FAIL(error, STATUS_USAGE, "%s is not a file", sources->files.items[i]);
        }
    }
    char *compiler = kind == PROGRAM_FOR_FUZZING ? locate_program(FUZZ_COMPILER) : NULL;
    bool is_missing = kind == PROGRAM_FOR_FUZZING && !compiler;
    free(compiler);
    return !is_missing ||
           FAIL(error, STATUS_ENVIRONMENT,
                "fuzzing needs " FUZZ_COMPILER "; on Debian, install afl++ and libclang-rt-dev");
}

/* Where the user's cache cannot be written, the program is built afresh in a temporary folder. */
static char *open_cache(failure *error) {
    char *cache = cache_folder("");
    if (cache[0]) {
        return cache;
    }
    free(cache);
    return folder_make_temporary(error);
}

char *sources_build(const source_set *sources, program_kind kind, failure *error) {
    build_plan plan = {sources, kind};
    char *cache = NULL;
    char *program = NULL;
    if (check_ready(sources, kind, error) && toolchain_load(&plan.tools, error) &&
        (cache = open_cache(error))) {
        add_sources(&plan);
        if (kind == PROGRAM_FOR_FUZZING) {
            add_fuzz_runtime(&plan);
        }
    }
    if (cache && build_steps_run(plan.steps, plan.count, cache, error)) {
        build_step link = link_step(&plan);
        program = build_steps_run(&link, 1, cache, error) ? heap_copy(link.product) : NULL;
        build_step_free(&link);
    }
    for (size_t i = 0; i < plan.count; i++) {
        build_step_free(&plan.steps[i]);
    }
    free(plan.steps);
    free(cache);
    toolchain_free(&plan.tools);
    return program;
}
