#include "project/codebase.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/locate.h"
#include "base/machine.h"
#include "base/process.h"
#include "judge/words.h"
#include "project/checkout.h"
#include "project/paths.h"

#include <stdio.h>
#include <string.h>

static benchmark_suite *add_spar_suite(project *plan, const char *name, const char *executable) {
    plan->suites = heap_resize(plan->suites, plan->suite_count + 1, sizeof *plan->suites);
    benchmark_suite *suite = &plan->suites[plan->suite_count++];
    *suite = (benchmark_suite){heap_copy(name), SUITE_SPAR,
                               shell_line((const char *const[]){executable, "bench", NULL})};
    return suite;
}

static void add_kernel_suites(project *plan) {
    char *self = locate_self();
    for (size_t i = 0; i < plan->kernel_count; i++) {
        benchmark_suite *suite = add_spar_suite(plan, plan->kernels[i].name, self);
        string_list words = {0};
        source_entry_add_words(&plan->kernels[i], &words);
        char *operands = shell_line((const char *const *)words.items);
        char *start = suite->command;
        suite->command = heap_format("%s %s", start, operands);
        heap_replace(&suite->fault, plan->kernels[i].fault);
        free(start);
        free(operands);
        string_list_free(&words);
    }
    free(self);
}

void codebase_of_project(codebase *opened, project *loaded, const char *out) {
    *opened = (codebase){*loaded, .out = path_from_here(out)};
    *loaded = (project){0};
    add_kernel_suites(&opened->present);
}

void codebase_of_executable(codebase *opened, const char *executable, const char *out) {
    *opened = (codebase){.present.folder = path_from_here("."), .out = path_from_here(out)};
    add_spar_suite(&opened->present, "", executable);
}

bool codebase_of_self(codebase *opened, const char *out, failure *error) {
    char *self = locate_self();
    codebase_of_executable(opened, self, out);
    bool ok = cmake_program_find(&opened->program, self, error);
    heap_replace(&opened->present.build, opened->program.rebuild);
    free(self);
    return ok;
}

bool codebase_open_git(codebase *opened, failure *error) {
    const char *sources = opened->program.sources;
    return repository_open(&opened->repo, sources ? sources : opened->present.folder, error);
}

void codebase_free(codebase *opened) {
    project_free(&opened->present);
    cmake_program_free(&opened->program);
    repository_free(&opened->repo);
    free(opened->out);
    *opened = (codebase){0};
}

static bool run_build(const project *plan, double deadline, spar_text *log, failure *error) {
    if (!plan->build) {
        return true;
    }
    process_spec spec = {(char *[]){"sh", "-ec", plan->build, NULL}, .folder = plan->folder,
                         .output = log, .errors = log, .interrupts_all = true};
    int code = 0;
    if (!process_run(&spec, deadline - clock_seconds(), &code, error)) {
        bool is_late = error->status != STATUS_INTERRUPTED && clock_seconds() >= deadline;
        return is_late ? FAIL(error, STATUS_ENVIRONMENT, "the build ran out of time") : false;
    }
    if (code != 0) {
        char *line = telling_line(text_string(log));
        failure_set(error, STATUS_USAGE, "the build failed with exit status %d%s%s", code,
                    line[0] ? ": " : "", line);
        free(line);
    }
    return code == 0;
}

bool codebase_build(const codebase *base, double deadline, failure *error) {
    spar_text log = {0};
    bool ok = run_build(&base->present, deadline, &log, error);
    if (!ok && error->status == STATUS_USAGE) {
        spar_text shown = {0};
        text_add_printable(&shown, text_string(&log), log.length);
        fputs(text_string(&shown), stderr);
        text_free(&shown);
    }
    text_free(&log);
    return ok;
}

/* Whatever else than the commit decides what its build makes. */
static uint64_t build_key(const codebase *base, const char *commit) {
    const char *const parts[] = {
        base->repo.store,    base->repo.prefix,
        base->present.build, base->program.build_anew,
        getenv("PATH"),      getenv("CC"),
        getenv("CXX"),       getenv("CFLAGS"),
        getenv("CXXFLAGS"),  getenv("CPPFLAGS"),
        getenv("LDFLAGS"),   base->present.file ? path_name(base->present.file) : NULL};
    uint64_t key = hash_string(commit, 0);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        key = hash_string(parts[i] ? parts[i] : "", key);
    }
    return key;
}

/* A revision whose own file is absent, or is one that this spar cannot read, takes today's. */
static bool load_file(project *plan, const project *today, const char *folder, failure *error) {
    char *own = path_from(folder, path_name(today->file));
    bool ok = project_load(plan, own, error);
    free(own);
    if (!ok) {
        project_free(plan);
        ok = project_parse(plan, today->file, folder, text_string(&today->text), today->text.length,
                           error);
    }
    if (ok) {
        add_kernel_suites(plan);
    }
    return ok;
}

static bool load_plan(project *plan, const codebase *base, const char *top, failure *error) {
    char *folder = path_from(top, base->repo.prefix);
    bool ok = is_folder(folder) || FAIL(error, STATUS_USAGE, "it has no %s", base->repo.prefix);
    if (ok && base->program.sources) {
        char *executable = path_from(folder, base->program.path_in_clone);
        *plan =
            (project){.folder = heap_copy(folder), .build = heap_copy(base->program.build_anew)};
        add_spar_suite(plan, "", executable);
        free(executable);
    } else if (ok) {
        ok = load_file(plan, &base->present, folder, error);
    }
    free(folder);
    return ok;
}

static bool build_in_slot(revision *built, double deadline, failure *error) {
    spar_text log = {0};
    failure cause = {0};
    char *path = path_from(built->slot.folder, "build.log");
    bool succeeded = run_build(&built->plan, deadline, &log, &cause);
    bool ok = file_replace(path, text_string(&log), log.length, error) &&
              (succeeded ? clone_slot_mark_ready(&built->slot, error)
                         : FAIL(error, cause.status, "%s; see %s", cause.message, path));
    free(path);
    text_free(&log);
    return ok;
}

bool revision_build(revision *built, const codebase *base, const char *commit, double deadline,
                    failure *error) {
    failure cause = {0};
    bool ok = clone_slot_take(&built->slot, build_key(base, commit), base->out, deadline, &cause);
    /* Under the folder's own name, which some builds go by. */
    char *top = heap_format("%s/tree/%s", built->slot.folder, path_name(base->repo.top));
    bool is_ready = built->slot.is_ready;
    ok = ok && (is_ready || checkout_commit(&base->repo, commit, top, &cause)) &&
         load_plan(&built->plan, base, top, &cause) &&
         (is_ready || build_in_slot(built, deadline, &cause));
    free(top);
    if (!ok && cause.status == STATUS_INTERRUPTED) {
        return FAIL(error, STATUS_INTERRUPTED, "interrupted");
    }
    return ok || FAIL(error, cause.status, "%s does not build: %s", short_commit(commit).text,
                      cause.message);
}

void revision_free(revision *built) {
    project_free(&built->plan);
    clone_slot_release(&built->slot);
}
