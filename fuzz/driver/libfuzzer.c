#include "fuzz/driver/libfuzzer.h"

#include "base/paths.h"
#include "base/words.h"

#include <inttypes.h>

/* The target watches for crashes, hangs, leaks and growth itself, as it does under AFL++. So
 * libFuzzer is left to search, and does that faster. */
static const char ONLY_SEARCH[] =
    "-timeout=0 -rss_limit_mb=0 -detect_leaks=0 -purge_allocator_interval=-1 "
    "-handle_segv=0 -handle_bus=0 -handle_abrt=0 -handle_ill=0 -handle_fpe=0 -handle_int=0 "
    "-handle_term=0 -handle_usr1=0 -handle_usr2=0 -exact_artifact_path=/dev/null "
    "-verbosity=0";

void libfuzzer_prepare_call(const fleet *self, int index, engine_call *call) {
    const workspace *place = self->place;
    const fuzz_entry *entry = place->target->entry;
    string_list *words = &call->arguments;
    char *tokens = path_from_here(place->tokens); /* a harness may change its working folder */
    string_list_add(words, entry->program);
    split_on_space(ONLY_SEARCH, words);
    string_list_take(words, heap_format("-reload=%d", self->jobs > 1));
    string_list_take(words, heap_format("-dict=%s", tokens));
    string_list_take(words, heap_format("-entropic=%d", self->is_small));
    if (entry->longest < LONGEST_FUZZ_INPUT) {
        string_list_take(words, heap_format("-max_len=%" PRIu64, entry->longest));
    }
    string_list_take(words, path_from_here(place->found[ENGINE_LIBFUZZER]));
    string_list_take(words, path_from_here(place->start));
    free(tokens);

    string_list *settings = &call->settings;
    string_list_take(settings, heap_format(PATIENCE_VARIABLE "=%.0f", 1000 * self->patience));
    string_list_take(settings,
                     heap_format(SEED_VARIABLE "=%" PRIu64, self->seed + (uint64_t)index));
    string_list_take(settings, heap_format(CORPUS_SIZE_VARIABLE "=%zu", self->corpus_size));
}
