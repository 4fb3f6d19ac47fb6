#include "findings/finding.h"

#include "findings/sanitizer_report.h"

#include <stdlib.h>
#include <string.h>

#define SITE_SEPARATOR " at "

enum {
    MOST_QUOTED = 4000 /* of what a dying child printed, unless that is a sanitizer's report */
};

static void reset(finding *found, verdict kind, const char *solver) {
    found->verdict = kind;
    heap_replace(&found->solver, solver);
    site_free(&found->site);
    char **rest[] = {&found->expected, &found->actual, &found->detail};
    for (size_t i = 0; i < COUNT_OF(rest); i++) {
        heap_replace(rest[i], NULL);
    }
}

void finding_set_mismatch(finding *found, const subject *tested, const mismatch *seen) {
    reset(found, seen->is_crash ? VERDICT_CRASH : VERDICT_WRONG_ANSWER,
          culprit_name(tested, seen->culprit));
    if (seen->expected[0] || seen->actual[0]) {
        found->expected = heap_copy(seen->expected);
        found->actual = heap_copy(seen->actual);
    }
    finding_add_detail(found, seen->note);
}

void finding_set_report(finding *found, const char *solver, const char *report) {
    reset(found, sanitizer_is_leak(report) ? VERDICT_LEAK : VERDICT_CRASH, solver);
    found->site = site_of_report(report);
    found->detail = sanitizer_tidy(report);
}

/* Of several reports, the last is the one that ended it. */
void finding_set_death(finding *found, const subject *tested, const child_outcome *death) {
    const char *solver = callback_name(tested, death->running, death->at.solver);
    const char *printed = text_string(&death->printed);
    string_list reports = {0};
    sanitizer_split(printed, &reports);
    if (death->ending != VERDICT_TIMEOUT && reports.count > 0) {
        finding_set_report(found, solver, reports.items[reports.count - 1]);
        found->verdict = death->ending == VERDICT_CRASH ? found->verdict : death->ending;
    } else {
        size_t length = death->printed.length;
        reset(found, death->ending, solver);
        finding_add_detail(found, text_string(&death->cause));
        finding_add_detail(found, printed + (length > MOST_QUOTED ? length - MOST_QUOTED : 0));
    }
    string_list_free(&reports);
}

void finding_copy_failure(finding *copy, const finding *original) {
    copy->verdict = original->verdict;
    heap_replace(&copy->solver, original->solver);
    site_assign(&copy->site, &original->site);
    heap_replace(&copy->expected, original->expected);
    heap_replace(&copy->actual, original->actual);
    heap_replace(&copy->detail, original->detail);
}

void finding_add_detail(finding *found, const char *lines) {
    if (!lines[0]) {
        return;
    }
    const char *before = found->detail ? found->detail : "";
    char *detail =
        heap_format("%s%s%s", before, before[0] && !ends_with(before, "\n") ? "\n" : "", lines);
    free(found->detail);
    found->detail = detail;
}

char *finding_cause(const finding *found) {
    const char *line = found->site.line;
    return heap_format("%s in %s%s%s", verdict_name(found->verdict), found->solver,
                       line ? SITE_SEPARATOR : "", line ? line : "");
}

const char *cause_site(const char *cause) {
    const char *separator = strstr(cause, SITE_SEPARATOR);
    return separator ? separator + strlen(SITE_SEPARATOR) : NULL;
}

bool same_cause(const char *first, const char *second) {
    bool in_order = strlen(first) <= strlen(second);
    const char *shorter = in_order ? first : second;
    const char *longer = in_order ? second : first;
    if (!starts_with(longer, shorter)) {
        return false;
    }
    const char *rest = longer + strlen(shorter);
    return !rest[0] || starts_with(rest, SITE_SEPARATOR);
}

void finding_free(finding *found) {
    char *strings[] = {found->solver, found->ignored, found->expected, found->actual,
                       found->detail, found->drawing, found->file,     found->replay};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        free(strings[i]);
    }
    site_free(&found->site);
    case_free(&found->input);
    *found = (finding){0};
}
