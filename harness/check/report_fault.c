/* A failed trial as a finding, and the pipeline that takes it from there. */
#include "check/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_OUTPUT_SHOWN = 1 << 16
};

static char *shown_output(const spar_text *output) {
    spar_text start = {0};
    spar_text tidy = {0};
    bool is_cut = output->length > LONGEST_OUTPUT_SHOWN;
    spar_write(&start, text_string(output), is_cut ? LONGEST_OUTPUT_SHOWN : output->length);
    output_tidy(&start, &tidy);
    text_truncate(&start, 0);
    text_add_printable(&start, text_string(&tidy), tidy.length);
    text_add(&start, is_cut ? "..." : "");
    text_free(&tidy);
    return text_release(&start);
}

static void add_size(spar_text *command, const char *flag, uint64_t bytes) {
    bool whole = bytes % (1 << 20) == 0;
    spar_printf(command, " %s %" PRIu64 "%s", flag, whole ? bytes >> 20 : bytes, whole ? "M" : "");
}

static char *replay_command(const session *check, const solution *tested) {
    spar_text command = {0};
    text_add(&command, check->request->replay);
    if (!check->request->solution) {
        text_add(&command, " ");
        text_add_shell_word(&command, tested->program.name);
    }
    spar_printf(&command, " --time-limit %gs", tested->limits.seconds);
    add_size(&command, "--memory-limit", tested->limits.memory);
    add_size(&command, "--output-limit", tested->limits.output);
    text_add(&command, " --input");
    return text_release(&command);
}

/* Where expected and actual are one plain word each, saying how they differ adds nothing. */
static bool is_self_evident(const session *check, const finding *found) {
    static const char plain[] = "+-.0123456789";
    return found->verdict == VERDICT_WRONG_ANSWER && check->jury.checkers.count == 0 &&
           found->expected && found->actual[0] && !found->actual[strspn(found->actual, plain)] &&
           !found->expected[strspn(found->expected, plain)] &&
           strcmp(found->actual, found->expected) != 0;
}

static char *describe(const session *check, const finding *found, const trial *fault) {
    spar_text detail = {0};
    const char *said = text_string(&fault->detail);
    if (is_self_evident(check, found)) {
        said += strcspn(said, "\n");
        said += *said != '\0';
    }
    spar_printf(&detail, "%s%sfirst seen: %s", said, *said ? "\n" : "",
                text_string(&fault->origin));
    return text_release(&detail);
}

void describe_fault(const session *check, const trial *fault, finding *found) {
    found->verdict = fault->verdict;
    free(found->expected);
    free(found->actual);
    free(found->detail);
    found->expected = fault->has_answer ? shown_output(&fault->answer) : NULL;
    found->actual = shown_output(&fault->output);
    found->detail = describe(check, found, fault);
}

void fault_report_set(fault_report *report, const session *check, const trial *fault) {
    test_case *input = &report->found.input;
    text_assign(&input->text, &fault->input);
    input->recipe = fault->recipe;
    describe_fault(check, fault, &report->found);
    pipeline_save(&report->line, &report->found,
                  &(failure){0}); /* the last save will say why not */
}

void fault_report_open(fault_report *report, const session *check, const solution *tested,
                       const trial *fault) {
    *report = (fault_report){.found.solver = heap_copy(tested->program.name),
                             .replay_command = replay_command(check, tested)};
    /* The saved inputs have been replayed already, from the smallest up. */
    report->line = (pipeline){&check->jury.tested,
                              {check->findings, report->replay_command},
                              .ignores_stored = true,
                              .result = check->result};
    fault_report_set(report, check, fault);
}

bool fault_report_close(fault_report *report, const session *check, failure *error) {
    bool saved = true;
    if (report->found.verdict != VERDICT_OK) {
        heap_replace(&report->found.file, NULL);
        saved = pipeline_keep(&report->line, &report->found, error);
    }
    /* A test of a plain folder may have its answer only beside the file that was named. */
    const check_request *request = check->request;
    finding *last = &check->result->findings[check->result->finding_count - 1];
    if (request->input && request->shrink_seconds <= 0 && last->file) {
        finding named = {.file = (char *)request->input, .replay = last->replay};
        store_set_replay(&report->line.findings, &named);
        last->replay = named.replay;
    }
    free(report->replay_command);
    return saved;
}
