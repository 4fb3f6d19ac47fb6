#include "cli/bench_against.h"

#include "base/files.h"
#include "base/locate.h"
#include "base/machine.h"
#include "cli/history_options.h"
#include "cli/measure_options.h"
#include "output/style.h"

#include <math.h>
#include <string.h>

enum {
    QUICK_PROCESSES = 8
};

/* As a shell would, except that a file in this folder needs no "./". */
static char *find_program(const char *name) {
    return is_file(name) ? realpath(name, NULL) : strchr(name, '/') ? NULL : locate_program(name);
}

/* A project's own program may well be called `main`, so a file is known by a key that every release
 * of spar prints. Running it to find out would not be safe. */
bool against_names_spar_program(const invocation *call) {
    static const char mark[] = "spar_left_out";
    const char *word = option_text(call, "against", NULL);
    char *path = word ? find_program(word) : NULL;
    spar_text bytes = {0};
    bool is_spar = path && file_read(path, &bytes, &(failure){0}) &&
                   memmem(text_string(&bytes), bytes.length, mark, strlen(mark));
    text_free(&bytes);
    free(path);
    return is_spar;
}

static bool read_rules(const invocation *call, const selection *chosen, effort how,
                       contest_rules *rules, failure *error) {
    if (!read_contest_rules(call, rules, error)) {
        return false;
    }
    rules->chosen = *chosen;
    rules->how = how;
    rules->explains = true;
    uint64_t rounds =
        option_integer(call, "processes", option_given(call, "quick") ? QUICK_PROCESSES : 0);
    if (rounds) {
        rules->fewest_rounds = rules->most_rounds = rounds;
    }
    return true;
}

/* A suite that is absent from the old side may be new. One that fails on both has no verdict. */
static void warn_of_troubles(const contest *match) {
    for (size_t side = 0; side < SIDES; side++) {
        const string_list *faults = &match->bouts[side].faults;
        for (size_t i = side == NEW_SIDE; i < faults->count; i++) {
            print_printable_warning("in the %s build, %s", side == OLD_SIDE ? "old" : "new",
                                    faults->items[i]);
        }
    }
    const char *name = NULL;
    json_t *message = NULL;
    json_object_foreach(match->results[OLD_SIDE].failures, name, message) {
        print_printable_warning("%s fails in %s: %s", name,
                                json_object_get(match->results[NEW_SIDE].failures, name)
                                    ? "both builds"
                                    : "the old build",
                                json_string_value(message));
    }
}

static exit_status conclude(const invocation *call, const contest *match, failure *error) {
    warn_of_troubles(match);
    exit_status status = comparison_publish(call, &match->compared, error);
    if (status != STATUS_FINDING && match->bouts[NEW_SIDE].faults.count > 0) {
        *error = match->bouts[NEW_SIDE].first_fault;
        return error->status;
    }
    return status;
}

static exit_status compete(const invocation *call, const project *before, const codebase *base,
                           contest_rules rules, failure *error) {
    rules.last_round = clock_seconds() + option_real(call, "time", INFINITY);
    rules.is_strict = !base->present.file;
    contest match = {0};
    exit_status status = contest_run(&match, before, &base->present, &rules, error)
                             ? conclude(call, &match, error)
                             : error->status;
    contest_free(&match);
    return status;
}

static exit_status against_program(const invocation *call, const char *path, const codebase *base,
                                   const contest_rules *rules, failure *error) {
    codebase other = {0};
    codebase_of_executable(&other, path, base->out);
    exit_status status = compete(call, &other.present, base, *rules, error);
    codebase_free(&other);
    return status;
}

static exit_status against_commit(const invocation *call, const char *commit, const codebase *base,
                                  const contest_rules *rules, failure *error) {
    revision old = {0};
    bool is_built = codebase_build(base, INFINITY, error) &&
                    revision_build(&old, base, commit, INFINITY, error);
    exit_status status = is_built ? compete(call, &old.plan, base, *rules, error) : error->status;
    revision_free(&old);
    return status;
}

/* The commit that the word names; or NULL. For the running program, `base` gains its sources. */
static char *find_commit(const invocation *call, const char *word, codebase *base, failure *error) {
    if (!base->present.file) {
        codebase_free(base);
        if (!codebase_of_self(base, option_out(call), error)) {
            return NULL;
        }
    }
    return codebase_open_git(base, error) ? repository_resolve(&base->repo, word, error) : NULL;
}

exit_status bench_against(const invocation *call, codebase *base, const selection *chosen,
                          effort how, failure *error) {
    contest_rules rules;
    if (!read_rules(call, chosen, how, &rules, error)) {
        return error->status;
    }
    const char *word = option_text(call, "against", "");
    failure no_commit = {0};
    char *commit =
        against_names_spar_program(call) ? NULL : find_commit(call, word, base, &no_commit);
    /* What is neither may still be a script that starts a spar program. */
    char *program = commit || base->present.file ? NULL : find_program(word);
    exit_status status = STATUS_OK;
    if (commit) {
        status = against_commit(call, commit, base, &rules, error);
    } else if (program) {
        status = against_program(call, program, base, &rules, error);
    } else if (base->present.file) {
        failure_set(error, no_commit.status, "--against: %s", no_commit.message);
    } else {
        failure_set(error, STATUS_USAGE, "--against: there is no program '%s', and %s", word,
                    no_commit.message);
    }
    free(program);
    free(commit);
    return commit || program ? status : error->status;
}
