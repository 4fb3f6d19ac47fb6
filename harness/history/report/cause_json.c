#include "history/report/cause_json.h"

#include "base/json/json.h"
#include "base/text.h"
#include "build/git.h"
#include "history/report/verdict_table.h"

#include <math.h>

/* A commit that accounts for this share of a change is given as the cause of it all. */
#define MOST_OF_IT 0.6

static void add_own_change(spar_text *sentence, metric measured, double ratio) {
    spar_printf(sentence, " has %s %s in %s", isinf(ratio) ? "risen" : "changed by",
                format_change(ratio).text, metric_name(measured));
}

static void add_size(spar_text *sentence, const gauge *by, double cost) {
    static const char *const wordings[METRICS][3] = {
        [METRIC_INSTRUCTIONS] = {"runs", "more instructions", "times the instructions"},
        [METRIC_PEAK_MEMORY] = {"takes", "more memory", "times the memory"},
    };
    static const char *const of_time[] = {"is", "slower", "times as slow"};
    if (!metric_is_built_in(by->metric)) {
        add_own_change(sentence, by->metric, gauge_ratio(by, cost));
        return;
    }
    const char *const *words = wordings[by->metric][0] ? wordings[by->metric] : of_time;
    double ratio = exp(cost);
    if (ratio >= 2) {
        spar_printf(sentence, " %s %.1f %s", words[0], ratio, words[2]);
    } else {
        spar_printf(sentence, " %s %.*f%% %s", words[0], ratio < 1.05, 100 * (ratio - 1), words[1]);
    }
}

static void add_commit(spar_text *sentence, const json_t *cause) {
    spar_printf(sentence, " since %s (%s)", short_commit(member_text(cause, "commit")).text,
                member_or_empty(cause, "subject"));
    size_t others = json_array_size(json_object_get(cause, "or_one_of"));
    if (others > 0) {
        spar_printf(sentence, ", or since %s before it that cannot be measured",
                    others == 1 ? "the commit" : "one of the commits");
    }
}

/* The commit's own change is given apart from the whole where they differ much, which may be from
 * noise or from a second cause. */
static void add_change(spar_text *sentence, const confirmation *made, const gauge *by) {
    double own = gauge_cost(by, member_number(made->cause, "commit_ratio"));
    bool has_commit = member_text(made->cause, "commit") != NULL;
    bool is_whole = has_commit && !(own < MOST_OF_IT * made->change.value);
    if (has_commit) {
        add_size(sentence, by, is_whole ? made->change.value : own);
        add_commit(sentence, made->cause);
    }
    if (!is_whole) {
        text_add(sentence, has_commit ? ", and" : "");
        add_size(sentence, by, made->change.value);
        spar_printf(sentence, " compared with %s", short_commit(made->good_commit).text);
    }
}

static json_t *sentence_json(const series *line, const confirmation *made) {
    static const char *const clauses[] = {"explanation", "search"};
    spar_text sentence = {0};
    text_add(&sentence, line->name);
    add_change(&sentence, made, &line->gauge);
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        if (member_text(made->cause, clauses[i])) {
            spar_printf(&sentence, "; %s", member_text(made->cause, clauses[i]));
        }
    }
    json_t *string = json_text(text_string(&sentence));
    text_free(&sentence);
    return string;
}

json_t *cause_json(const series *line, const change *step) {
    const confirmation *made = step->confirmation;
    json_t *object =
        json_pack("{sb so}", "confirmed", true, "last_good", json_text(made->good_commit));
    if (made->change.value > 0) {
        json_object_update(object, made->cause);
        json_object_set_new(object, "sentence", sentence_json(line, made));
    }
    return object;
}
