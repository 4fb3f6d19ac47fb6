#include "fuzz/driver/triage.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/machine.h"
#include "fuzz/driver/minimise.h"
#include "fuzz/target/protocol.h"

#include <string.h>

enum {
    MOST_SLOW_REFERENCES = 2
};

static const double GLANCE_SECONDS = 0.1; /* enough to see where an input hangs */
static const double EXPLAINING_SECONDS = 30;
static const double MINIMISING_SECONDS = 30;
/* What is found in the last moment of a run is still confirmed and minimised, briefly. */
static const double OVERTIME_SECONDS = 0.75;

static double time_left(const triage *sorter) {
    return sorter->deadline + OVERTIME_SECONDS - clock_seconds();
}

static bool is_known(const triage *sorter, const replay *outcome) {
    return !outcome->cause || string_list_has(&sorter->causes, outcome->cause);
}

static char *replay_command(const triage *sorter, const fuzz_target *target, const finding *found) {
    spar_text line = {0};
    const char *const words[] = {sorter->program, "fuzz",      target->problem->name,
                                 "--replay",      found->file, NULL};
    text_add_shell_words(&line, words);
    if (found->verdict == VERDICT_TIMEOUT && sorter->time_limit != DEFAULT_FUZZ_TIME_LIMIT) {
        spar_printf(&line, " --time-limit %gs", sorter->time_limit);
    }
    return text_release(&line);
}

/* Other commands parse NAME.in files in their own process, so those must parse without harm. */
static bool is_sound_input(const fuzz_target *target, const replay *outcome) {
    return target->kind == TARGET_PARSER && outcome->valid &&
           strcmp(outcome->stage, STAGE_PARSER) != 0;
}

static char *report_path(const char *input_path) {
    const char *dot = strrchr(input_path, '.');
    return heap_format("%.*s.txt", (int)(dot ? dot - input_path : 0), input_path);
}

static bool save_report(const finding *found, failure *error) {
    spar_text report = {0};
    spar_printf(&report, "%s: %s\nreplay: %s\n", verdict_name(found->verdict), found->solver,
                found->replay);
    if (found->expected && found->actual) {
        spar_printf(&report, "expected: %s\nactual: %s\n", found->expected, found->actual);
    }
    spar_printf(&report, "\n%s\n", found->detail);
    char *path = report_path(found->file);
    bool ok = file_replace(path, report.data, report.length, error);
    free(path);
    text_free(&report);
    return ok;
}

static bool save(triage *sorter, const fuzz_target *target, const replay *outcome, finding *found,
                 failure *error) {
    const char *suffix = target->kind == TARGET_SOLVER     ? ".draws"
                         : is_sound_input(target, outcome) ? ".in"
                                                           : ".bytes";
    char *folder = findings_folder(sorter->out, target->problem->name);
    bool ok = finding_save(found, folder, suffix, error);
    if (ok) {
        found->replay = replay_command(sorter, target, found);
        ok = save_report(found, error);
    }
    free(folder);
    return ok;
}

/* Runs the input again for a report that a person can read. If that goes otherwise than before, or
 * is interrupted, the outcome stays as it was. */
static void explain(const fuzz_target *target, const spar_text *input, replay *outcome) {
    if (outcome->verdict == VERDICT_TIMEOUT) {
        return;
    }
    replay again;
    failure ignored;
    bool same = replay_run(target, input, FOR_EXPLAINING, EXPLAINING_SECONDS, &again, &ignored) &&
                again.verdict == outcome->verdict;
    replay_free(same ? outcome : &again);
    if (same) {
        *outcome = again;
    }
}

/* Leaves the target, the finding's input and the outcome as they are for the smaller input. */
static void make_smaller(const triage *sorter, const char *cause, fuzz_target *target,
                         finding *found, replay *outcome) {
    bool hangs = outcome->verdict == VERDICT_TIMEOUT;
    /* Half is left for other findings, and a hang needs the time limit once more at the end. */
    double seconds = (time_left(sorter) - (hangs ? sorter->time_limit : 0)) / 2;
    if (seconds <= 0) {
        return;
    }
    minimise_job job = {*target, cause, GLANCE_SECONDS, clock_seconds()};
    job.seconds_each = hangs ? GLANCE_SECONDS : sorter->time_limit;
    job.deadline += seconds < MINIMISING_SECONDS ? seconds : MINIMISING_SECONDS;
    spar_text input = {0};
    spar_write(&input, text_string(&found->input), found->input.length);
    shrink_outcome shrunk = minimise(&job, &input);

    replay last = {0};
    failure ignored;
    bool unchanged = job.target.kind == target->kind && text_equal(&input, &found->input);
    found->shrunk = unchanged ? shrunk : SHRINK_UNFINISHED;
    if (!unchanged &&
        replay_run(&job.target, &input, FOR_REPLAY, sorter->time_limit, &last, &ignored) &&
        replay_has_cause(&last, cause)) {
        text_free(&found->input);
        replay_free(outcome);
        *found = (finding){.input = input, .shrunk = shrunk};
        *target = job.target;
        *outcome = last;
        explain(target, &found->input, outcome);
    } else {
        text_free(&input);
        replay_free(&last);
    }
}

/* Addresses tell causes apart cheaply. Several may prove to be one line of the source. */
static bool report(triage *sorter, fuzz_target target, finding *found, replay *outcome,
                   failure *error) {
    string_list_add(&sorter->causes, outcome->cause);
    const char *cause = sorter->causes.items[sorter->causes.count - 1];
    explain(&target, &found->input, outcome);
    if (!replay_has_cause(outcome, cause) && is_known(sorter, outcome)) {
        return true;
    }
    string_list_add(&sorter->causes, outcome->cause);
    make_smaller(sorter, cause, &target, found, outcome);
    replay_describe(outcome, found);
    bool ok = save(sorter, &target, outcome, found, error);
    if (found->verdict == VERDICT_WRONG_ANSWER && is_sound_input(&target, outcome)) {
        finding_draw(found, target.problem);
    }
    result_add_finding(sorter->result, found);
    return ok;
}

/* A glance settles most suspects. Only a hang of a new kind is given the whole time limit. */
static bool confirm(triage *sorter, const fuzz_target *target, const char *path,
                    const spar_text *input, replay *outcome, failure *error) {
    bool ok = replay_run(target, input, FOR_REPLAY, GLANCE_SECONDS, outcome, error);
    bool settled = outcome->cause ? is_known(sorter, outcome)
                                  : sorter->slow_references >= MOST_SLOW_REFERENCES;
    if (!ok || !outcome->cut_short || settled) {
        return ok;
    }
    replay_free(outcome);
    if (time_left(sorter) < sorter->time_limit) {
        string_list_add(&sorter->postponed, path);
        return true;
    }
    ok = replay_run(target, input, FOR_REPLAY, sorter->time_limit, outcome, error);
    sorter->slow_references += outcome->cut_short && !outcome->cause;
    return ok;
}

static bool is_new(triage *sorter, const fuzz_target *target, const spar_text *input) {
    label hash = format_hash(hash_bytes(text_string(input), input->length, target->kind));
    bool fresh = !string_list_has(&sorter->seen, hash.text);
    if (fresh) {
        string_list_add(&sorter->seen, hash.text);
    }
    return fresh;
}

static bool triage_file(triage *sorter, const fuzz_target *target, const char *path,
                        failure *error) {
    finding found = {0};
    replay outcome = {0};
    bool ok = file_read(path, &found.input, error);
    if (ok && is_new(sorter, target, &found.input)) {
        bool late = interrupted() || time_left(sorter) <= 0;
        ok = late ||
             (confirm(sorter, target, path, &found.input, &outcome, error) &&
              (is_known(sorter, &outcome) || report(sorter, *target, &found, &outcome, error)));
        if (late || !ok) {
            string_list_add(&sorter->postponed, path);
        }
    }
    replay_free(&outcome);
    finding_free(&found);
    return ok || interrupted();
}

bool triage_files(triage *sorter, const fuzz_target *target, const string_list *paths,
                  failure *error) {
    for (size_t i = 0; i < paths->count; i++) {
        if (!triage_file(sorter, target, paths->items[i], error)) {
            return false;
        }
    }
    return true;
}

/* verify and check keep their findings in the same folder, without a report. */
static bool is_own_finding(const fuzz_target *target, const char *path) {
    char *report = report_path(path);
    bool own =
        target_kind_of_file(path) == target->kind && strcmp(report, path) != 0 && is_file(report);
    free(report);
    return own;
}

bool triage_saved(triage *sorter, const fuzz_target *target, failure *error) {
    char *folder = findings_folder(sorter->out, target->problem->name);
    string_list paths = {0};
    bool ok = !is_folder(folder) || folder_find(folder, "", &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        ok = !is_own_finding(target, paths.items[i]) ||
             triage_file(sorter, target, paths.items[i], error);
    }
    for (size_t i = 0; i < sorter->postponed.count; i++) {
        string_list_take(&sorter->result->notes,
                         heap_format("there was no time to replay %s", sorter->postponed.items[i]));
    }
    string_list_free(&sorter->postponed);
    string_list_free(&paths);
    free(folder);
    return ok;
}

bool triage_replay(triage *sorter, const fuzz_target *target, const char *path, failure *error) {
    finding found = {0};
    replay outcome = {0};
    bool ok =
        file_read(path, &found.input, error) &&
        (found.input.length <= LONGEST_FUZZ_INPUT ||
         FAIL(error, STATUS_USAGE, "%s is longer than the 1M that a fuzz target takes", path)) &&
        replay_run(target, &found.input, FOR_REPLAY, sorter->time_limit, &outcome, error);
    sorter->result->cases += ok;
    if (ok && outcome.cause) {
        explain(target, &found.input, &outcome);
        replay_describe(&outcome, &found);
        found.file = heap_copy(path);
        found.replay = replay_command(sorter, target, &found);
        result_add_finding(sorter->result, &found);
    } else if (ok && outcome.cut_short) {
        ok =
            FAIL(error, STATUS_USAGE, "%s: it is too slow to be checked; raise --time-limit", path);
    }
    replay_free(&outcome);
    finding_free(&found);
    return ok;
}

target_kind target_kind_of_file(const char *path) {
    bool draws = ends_with(path, ".draws") || strstr(path, "/solver/afl/");
    return draws ? TARGET_SOLVER : TARGET_PARSER;
}

void triage_free(triage *sorter) {
    string_list_free(&sorter->seen);
    string_list_free(&sorter->causes);
    string_list_free(&sorter->postponed);
}
