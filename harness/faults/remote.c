#include "faults/remote.h"

#include "runtime/subject/damage.h"

#include <stdlib.h>
#include <string.h>

/* After Ctrl-C, a failing case is still worth the moment that it takes to print and explain. */
static const double GRACE_SECONDS = 1;

enum {
    MOST_QUOTED = 2000 /* of a dead callback's output, so that a failure's message holds it */
};

/* What the child does. It returns false, with a reason, if it refuses the input. */
typedef bool operation(remote *self, packet_reader *request, spar_text *reply,
                       parse_error *refusal);

static void handle(void *data, packet_reader *request, spar_text *reply) {
    remote *self = data;
    operation *perform = NULL;
    PACKET_TAKE(request, perform);
    parse_error refusal = {0};
    bool accepted = true;
    PACKET_PUT(reply, accepted);
    if (!perform(self, request, reply, &refusal)) {
        accepted = false;
        text_truncate(reply, 0);
        PACKET_PUT(reply, accepted);
        PACKET_PUT(reply, refusal);
    }
    context_clear(&self->context);
}

void remote_open(remote *self, const subject *tested, time_limits limits) {
    *self = (remote){tested, limits, .process = {.spec = {handle, self}},
                     .context.memory.limit = HALF_OF_AVAILABLE};
}

void remote_close(remote *self) {
    child_stop(&self->process);
    child_outcome_free(&self->outcome);
    text_free(&self->request);
}

void failure_set_death(failure *error, const subject *tested, const child_outcome *death,
                       const char *place) {
    const spar_text *printed = &death->printed;
    size_t skipped = printed->length > MOST_QUOTED ? printed->length - MOST_QUOTED : 0;
    bool is_solver = death->running == CALLBACK_SOLVE && death->at.solver > 0;
    failure_set(error, STATUS_ENVIRONMENT, "the %s%s%s of %s failed%s%s: %s%s%s",
                callback_role(death->running, death->at.solver), is_solver ? " " : "",
                is_solver ? callback_name(tested, death->running, death->at.solver) : "",
                tested->name, place ? " on " : "", place ? place : "", text_string(&death->cause),
                printed->length ? "\n" : "", text_string(printed) + skipped);
}

static spar_text *begin(remote *self, operation *perform) {
    text_truncate(&self->request, 0);
    PACKET_PUT(&self->request, perform);
    return &self->request;
}

/* A refusal is STATUS_USAGE if the input has a `name`. Otherwise it was the subject's own. */
static bool finish(remote *self, const char *name, packet_reader *reply, failure *error) {
    child_request request = {&self->request, self->limits, self->deadline, GRACE_SECONDS};
    if (!child_ask(&self->process, &request, &self->outcome, error)) {
        return false;
    }
    if (self->outcome.abandoned) {
        return FAIL(error, STATUS_INTERRUPTED, "interrupted");
    }
    if (self->outcome.ending != VERDICT_OK) {
        failure_set_death(error, self->tested, &self->outcome, NULL);
        return false;
    }
    *reply = packet_open(&self->outcome.reply);
    bool accepted = false;
    PACKET_TAKE(reply, accepted);
    if (accepted) {
        return true;
    }
    parse_error refusal;
    PACKET_TAKE(reply, refusal);
    if (name) {
        failure_set_parse(error, name, &refusal);
        return false;
    }
    return FAIL(error, STATUS_ENVIRONMENT, "%s cannot read its own input: %s", self->tested->name,
                refusal.message);
}

static const void *take_input(remote *self, packet_reader *request, parse_error *refusal) {
    spar_text text = {0};
    const char *bytes = packet_take_bytes(request, &text.length);
    /* The input may point into its text, so that must last as long as the case. */
    text.data = memcpy(spar_alloc(&self->context, text.length + 1), bytes, text.length);
    text.data[text.length] = '\0';
    return subject_read(self->tested, &text, READ_TOLERANT, &self->context, refusal);
}

static const void *make_input(remote *self, test_case *made) {
    const subject *tested = self->tested;
    spar_context *context = &self->context;
    switch (made->form) {
    case CASE_GENERATED:
    case CASE_DAMAGED:
        return case_generate(tested, &made->recipe, &made->tape, NULL, context);
    case CASE_ENUMERATED:
        return subject_enumerate(tested, made->index, context);
    case CASE_DRAWS:
        return case_generate_from_bytes(tested, &made->text, &made->recipe, &made->tape, context);
    default:
        return subject_read(tested, &made->text, READ_TOLERANT, context, NULL);
    }
}

/* No recipe makes a damaged text, so the shrinker must not be given one. */
static void take_text(test_case *rendered, spar_text printed) {
    bool is_damaged = rendered->form == CASE_DAMAGED;
    text_free(&rendered->text);
    rendered->text = printed;
    rendered->form = is_damaged ? CASE_BYTES : CASE_PRINTED;
    if (is_damaged) {
        text_damage(&rendered->text, rendered->recipe.seed);
        rendered->recipe = (case_recipe){0};
    }
}

static bool render(remote *self, packet_reader *request, spar_text *reply, parse_error *refusal) {
    (void)refusal;
    bool measures = false;
    PACKET_TAKE(request, measures);
    for (uint64_t number = 0; request->left > 0; number++) {
        test_case each = {0};
        case_take(request, &each);
        status_set_cases(number, number + 1);
        const void *input = make_input(self, &each);
        uint64_t measure = 0;
        if (input) {
            spar_text printed = {0};
            subject_print(self->tested, input, &printed);
            measure = measures ? subject_measure(self->tested, input, &printed) : 0;
            take_text(&each, printed);
        }
        case_put(reply, &each);
        PACKET_PUT(reply, measure);
        case_free(&each);
        context_clear(&self->context);
    }
    return true;
}

bool remote_render(remote *self, test_case *cases, size_t count, uint64_t *measures,
                   failure *error) {
    spar_text *request = begin(self, render);
    bool wants_measures = measures != NULL;
    PACKET_PUT(request, wants_measures);
    for (size_t i = 0; i < count; i++) {
        case_put(request, &cases[i]);
    }
    packet_reader reply;
    bool ok = finish(self, NULL, &reply, error);
    for (size_t i = 0; ok && i < count; i++) {
        uint64_t unwanted = 0;
        case_take(&reply, &cases[i]);
        packet_take(&reply, measures ? &measures[i] : &unwanted, sizeof unwanted);
    }
    return ok;
}

static bool lay_out(remote *self, packet_reader *request, spar_text *reply, parse_error *refusal) {
    const void *input = take_input(self, request, refusal);
    spar_text exact = {0};
    if (input) {
        subject_print(self->tested, input, &exact);
        input = subject_read(self->tested, &exact, READ_STRICT, &self->context, refusal);
    }
    if (input) {
        uint64_t measure = subject_measure(self->tested, input, &exact);
        packet_put_text(reply, &exact);
        PACKET_PUT(reply, measure);
    }
    text_free(&exact);
    return input != NULL;
}

bool remote_lay_out(remote *self, spar_text *text, const char *name, uint64_t *measure,
                    failure *error) {
    packet_put_text(begin(self, lay_out), text);
    packet_reader reply;
    if (!finish(self, name, &reply, error)) {
        return false;
    }
    packet_take_text(&reply, text);
    if (measure) {
        PACKET_TAKE(&reply, *measure);
    }
    return true;
}

static bool ask_about(remote *self, operation *perform, const spar_text *input, spar_text *result,
                      failure *error) {
    packet_put_text(begin(self, perform), input);
    packet_reader reply;
    bool ok = finish(self, NULL, &reply, error);
    if (ok) {
        packet_take_text(&reply, result);
    }
    return ok;
}

static bool solve(remote *self, packet_reader *request, spar_text *reply, parse_error *refusal) {
    const void *input = take_input(self, request, refusal);
    if (input) {
        packet_put_string(reply, self->tested->answer(self->tested, input, &self->context));
    }
    return input != NULL;
}

bool remote_answer(remote *self, const spar_text *input, spar_text *answer, failure *error) {
    return ask_about(self, solve, input, answer, error);
}

static bool explain(remote *self, packet_reader *request, spar_text *reply, parse_error *refusal) {
    const void *input = take_input(self, request, refusal);
    spar_text drawing = {0};
    if (input) {
        status_enter(CALLBACK_EXPLAIN);
        self->tested->explain(self->tested->data, input, &drawing, &self->context);
        packet_put_text(reply, &drawing);
    }
    text_free(&drawing);
    return input != NULL;
}

bool remote_explain(remote *self, const spar_text *input, spar_text *drawing, failure *error) {
    return ask_about(self, explain, input, drawing, error);
}

static bool judge(remote *self, packet_reader *request, spar_text *reply, parse_error *refusal) {
    const void *input = take_input(self, request, refusal);
    char *expected = packet_take_string(request);
    char *actual = packet_take_string(request);
    status_enter(CALLBACK_ACCEPTS);
    bool accepted = input && self->tested->accepts(self->tested->data, input, expected, actual);
    PACKET_PUT(reply, accepted);
    free(expected);
    free(actual);
    return input != NULL;
}

bool remote_accepts(remote *self, const spar_text *input, const char *expected, const char *actual,
                    bool *accepted, failure *error) {
    spar_text *request = begin(self, judge);
    packet_put_text(request, input);
    packet_put_string(request, expected);
    packet_put_string(request, actual);
    packet_reader reply;
    bool ok = finish(self, NULL, &reply, error);
    if (ok) {
        PACKET_TAKE(&reply, *accepted);
    }
    return ok;
}

static bool count(remote *self, packet_reader *request, spar_text *reply, parse_error *refusal) {
    (void)request, (void)refusal;
    status_enter(CALLBACK_ENUMERATE);
    uint64_t length = self->tested->count_enumeration(self->tested->data);
    PACKET_PUT(reply, length);
    return true;
}

bool remote_count_enumeration(subject *tested, time_limits limits, failure *error) {
    if (!tested->enumerate || tested->enumeration_length > 0) {
        return true;
    }
    remote once;
    remote_open(&once, tested, limits);
    begin(&once, count);
    packet_reader reply;
    bool ok = finish(&once, NULL, &reply, error);
    if (ok) {
        PACKET_TAKE(&reply, tested->enumeration_length);
    }
    remote_close(&once);
    return ok;
}
