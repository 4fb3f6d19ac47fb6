/* What the stages of one check share. */
#pragma once

#include "check/icpc/package.h"
#include "check/jury.h"
#include "check/pace.h"
#include "check/request.h"
#include "check/schedule.h"
#include "faults/pipeline.h"

/* What one solution made of a package's tests. */
typedef struct test_summary {
    unsigned verdicts; /* a bit for each that came up */
    double slowest;    /* short of a timeout */
} test_summary;

typedef struct session {
    const check_request *request;
    check_report *report;
    problem_result *result;
    pool pool;
    const char *cache;
    jury jury;
    solution tested;
    package package;        /* empty unless one was named */
    bool validates_in_full; /* so a smaller input that the validators pass is really valid */
    char *findings;         /* the folder of saved counterexamples */
    schedule schedule;      /* if the problem makes the inputs */
    uint64_t seeds_used;    /* if the generator does */
    pace pace;              /* of the reference, where spar chooses the sizes */
    seen_set passed;        /* and so not worth running while shrinking */
    test_summary tests_run; /* by the last run_package_tests */
    uint64_t passed_on_retry;
    uint64_t unjudged;       /* passes whose output nothing could judge */
    double quickest_seconds; /* of any pass: what the program takes just to start */
} session;

/* session.c: starts the pool and builds the programs. Close it even if this fails. */
bool session_open(session *check, failure *error);
void session_close(session *check);
bool session_enter(const session *check, const char *given, solution *tested, failure *error);
/* Makes a package's accepted solution the reference, unless there is one or it has none. */
bool session_find_reference(session *check, failure *error);

/* How long the reference may take on an input whose size spar chose. */
double session_patience(const session *check);

/* stored.c: inputs from files. The first failure replaces `fault`. */
bool replay_input(session *check, trial *fault, failure *error);
bool replay_saved(session *check, trial *fault, failure *error);
bool validate_tests(session *check, failure *error);
/* Stops at the first test whose verdict is in `wanted`, a set of bits by verdict; `other` receives
 * the first failure of another kind. */
bool run_package_tests(session *check, const solution *tested, unsigned wanted, trial *fault,
                       trial *other, failure *error);

/* search.c: fresh inputs. */
bool search_fresh(session *check, trial *fault, failure *error);
/* Goes on for a while with only the inputs that are smaller than `fault`. */
bool search_smaller(session *check, double seconds, trial *fault, failure *error);

void session_tally(session *check, const trial *done);
void session_clear_tally(session *check);

/* climb.c: for a timeout on a large case, tries its family from the smallest size upwards. */
bool search_upwards(session *check, double seconds, trial *fault, failure *error);

/* reduce.c: shrinks `fault`, and adds the finding. */
bool reduce_and_report(session *check, trial *fault, failure *error);

/* audit.c: a package's own submissions. */
bool derive_time_limit(session *check, failure *error);
bool audit_submissions(session *check, failure *error);

/* report_fault.c: a finding in the making. */
typedef struct fault_report {
    finding found;
    pipeline line;
    char *replay_command;
    char replay_options[sizeof " --repeat 18446744073709551615"];
} fault_report;

/* Both save the fault's input at once. */
void fault_report_open(fault_report *report, const session *check, const solution *tested,
                       const trial *fault);
void fault_report_set(fault_report *report, const session *check, const trial *fault);
/* Adds the finding as it is, unless the pipeline has taken it. */
bool fault_report_close(fault_report *report, const session *check, failure *error);
/* Rewrites what the finding says of how it failed. */
void describe_fault(const session *check, const trial *fault, finding *found);

enum {
    ANY_FAILURE = ~(1 << VERDICT_OK) & 0xFF
};
