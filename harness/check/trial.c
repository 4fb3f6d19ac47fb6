#include "check/trial.h"

void trial_repeat(trial *copy, const trial *original) {
    spar_write(&copy->input, text_string(&original->input), original->input.length);
    spar_write(&copy->answer, text_string(&original->answer), original->answer.length);
    text_add(&copy->origin, text_string(&original->origin));
    copy->settings = original->settings;
    copy->files = original->files;
    copy->has_answer = original->has_answer;
    copy->skips_reference = !original->has_answer;
}

void trial_move(trial *kept, trial *fresh) {
    trial_free(kept);
    *kept = *fresh;
    *fresh = (trial){0};
}

void trial_free(trial *attempt) {
    spar_text *texts[] = {&attempt->input, &attempt->origin, &attempt->answer, &attempt->output,
                          &attempt->detail};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        text_free(texts[i]);
    }
    *attempt = (trial){0};
}
