#include "fuzz/driver/turn.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/afl.h"
#include "fuzz/driver/corpus.h"
#include "fuzz/driver/dictionary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const double POLL_SECONDS = 0.25;
static const double PREPARING_SHARE = 0.4; /* the most of a turn that goes to the corpus */

typedef struct workspace {
    char *afl, *tokens;
    corpus inputs;
    corpus suspects; /* that wait to be replayed */
} workspace;

static char *turn_path(const fuzz_turn *turn, const char *name) {
    return heap_format("%s/fuzz/%s/%s/%s", turn->plan->out, turn->target.problem->name,
                       target_kind_name(turn->target.kind), name);
}

double turn_last_run(const fuzz_turn *turn) {
    char *path = turn_path(turn, "afl");
    struct stat status;
    bool exists = stat(path, &status) == 0;
    free(path);
    return exists ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 : 0;
}

/* Returns a descriptor that holds the lock, or -1. */
static int lock_folder(const char *folder, failure *error) {
    if (!folder_make(folder, error)) {
        return -1;
    }
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0) {
        failure_set_errno(error, STATUS_ENVIRONMENT, "cannot open %s", folder);
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        failure_set(error, STATUS_ENVIRONMENT,
                    "another run is using %s; give this one its own --out", folder);
        close(lock);
        return -1;
    }
    return lock;
}

/* The old queue is in the corpus before its folder goes, so a run killed here loses nothing. */
static bool prepare(const fuzz_turn *turn, const workspace *place, failure *error) {
    const char *seeds = turn->target.kind == TARGET_PARSER ? turn->plan->seeds : NULL;
    string_list paths = {0};
    bool ok = dictionary_write(&turn->target, turn->plan->dictionary, place->tokens, error) &&
              afl_list(place->afl, "queue", &paths, error) &&
              (!seeds || folder_find(seeds, "", &paths, error)) &&
              corpus_add_files(&place->inputs, &paths, error) &&
              corpus_seed(&place->inputs, turn->plan->out, error) &&
              corpus_cull(&place->inputs, &place->suspects, &turn->tally->executions, error);
    string_list_free(&paths);
    if (ok) {
        folder_remove(place->afl);
    }
    return ok;
}

/* afl-fuzz exits with 0 whatever it finds, so its folders are the only evidence. */
static bool look_for_faults(const fuzz_turn *turn, const workspace *place, failure *error) {
    string_list crashes = {0};
    string_list hangs = {0};
    bool ok = corpus_list(&place->suspects, &crashes, error) &&
              afl_list(place->afl, "crashes", &crashes, error) &&
              afl_list(place->afl, "hangs", &hangs, error) &&
              triage_files(turn->sorter, &turn->target, &crashes, error) &&
              triage_files(turn->sorter, &turn->target, &hangs, error);
    string_list_free(&crashes);
    string_list_free(&hangs);
    return ok;
}

static bool watch(const fuzz_turn *turn, const workspace *place, afl_fleet *fleet, double deadline,
                  failure *error) {
    char *title =
        heap_format("%s %s", turn->target.problem->name, target_kind_name(turn->target.kind));
    bool ok = true;
    for (double now; ok && (now = clock_seconds()) < deadline && !interrupted();) {
        meter_show(turn->gauge, title);
        ok =
            afl_wait(fleet, deadline - now < POLL_SECONDS ? deadline - now : POLL_SECONDS, error) &&
            look_for_faults(turn, place, error);
    }
    free(title);
    return ok;
}

static bool fuzz(const fuzz_turn *turn, const workspace *place, double deadline, failure *error) {
    string_list seeds = {0};
    bool ok = corpus_list(&place->inputs, &seeds, error);
    if (ok && seeds.count > 0 && !interrupted()) {
        afl_fleet fleet = {.target = &turn->target,
                           .corpus = place->inputs.folder,
                           .folder = place->afl,
                           .dictionary = place->tokens,
                           .seed = turn->plan->seed,
                           .jobs = turn->plan->jobs,
                           .counter = turn->gauge->counter};
        ok = afl_start(&fleet, error) && watch(turn, place, &fleet, deadline, error);
        afl_stop(&fleet);
    }
    string_list_free(&seeds);
    return ok;
}

static void add_figures(const fuzz_turn *turn, const workspace *place) {
    afl_figures own = {0};
    afl_add_figures(place->afl, &own);
    afl_add_figures(place->afl, turn->problem_figures);
    turn->tally->executions += own.executions;
    turn->tally->edges = afl_edges(&own);
    turn->tally->total_edges = own.total_edges;
    text_free(&own.reached);
}

/* Leaves among the suspects just those that there was no time for. The next run starts with them.
 */
static bool keep_postponed(const fuzz_turn *turn, const workspace *place, failure *error) {
    string_list *postponed = &turn->sorter->postponed;
    string_list paths = {0};
    bool ok = corpus_list(&place->suspects, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        if (!string_list_has(postponed, paths.items[i])) {
            remove(paths.items[i]);
        }
    }
    if (postponed->count > 0 && !interrupted()) {
        string_list_take(&turn->sorter->result->notes,
                         heap_format("%zu inputs that may crash or hang wait in %s for a run with "
                                     "time to replay them",
                                     postponed->count, place->suspects.folder));
    }
    ok = ok && corpus_add_files(&place->suspects, postponed, error);
    string_list_free(postponed);
    string_list_free(&paths);
    return ok;
}

static bool run_locked(const fuzz_turn *turn, const workspace *place, double seconds,
                       failure *error) {
    double started = clock_seconds();
    if (!prepare(turn, place, error)) {
        return false;
    }
    bool ok = fuzz(turn, place, started + seconds, error);
    turn->tally->seconds = clock_seconds() - started;
    add_figures(turn, place);
    return ok && look_for_faults(turn, place, error) && keep_postponed(turn, place, error);
}

bool turn_run(const fuzz_turn *turn, double seconds, failure *error) {
    workspace place = {
        .afl = turn_path(turn, "afl"),
        .tokens = turn_path(turn, "tokens.dict"),
        .inputs = {&turn->target, turn_path(turn, "corpus"),
                   clock_seconds() + PREPARING_SHARE * seconds},
        .suspects = {&turn->target, turn_path(turn, "suspects")},
    };
    int lock = lock_folder(place.inputs.folder, error);
    bool ok = lock >= 0 && run_locked(turn, &place, seconds, error);
    if (lock >= 0) {
        close(lock);
    }
    free(place.afl);
    free(place.tokens);
    free(place.inputs.folder);
    free(place.suspects.folder);
    return ok;
}
