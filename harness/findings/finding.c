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
    char **rest[] = {&found->site, &found->expected, &found->actual, &found->detail};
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

void finding_set_death(finding *found, const subject *tested, const child_outcome *death) {
    reset(found, death->ending, callback_name(tested, death->running, death->at.solver));
    const char *printed = text_string(&death->printed);
    if (death->ending == VERDICT_TIMEOUT || !sanitizer_reported(printed)) {
        size_t length = death->printed.length;
        finding_add_detail(found, text_string(&death->cause));
        finding_add_detail(found, printed + (length > MOST_QUOTED ? length - MOST_QUOTED : 0));
        return;
    }
    spar_text site = {0};
    sanitizer_crash_site(printed, &site);
    heap_replace(&found->site, site.length ? site.data : NULL);
    text_free(&site);
    found->detail = sanitizer_tidy(printed);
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
    return heap_format("%s in %s%s%s", verdict_name(found->verdict), found->solver,
                       found->site ? SITE_SEPARATOR : "", found->site ? found->site : "");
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
    char *strings[] = {found->solver, found->site,    found->expected, found->actual,
                       found->detail, found->drawing, found->file,     found->replay};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        free(strings[i]);
    }
    case_free(&found->input);
    *found = (finding){0};
}
