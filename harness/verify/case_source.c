#include "verify/case_source.h"

#include "base/units.h"
#include "subject/case_file.h"

uint64_t source_length(const case_source *source) {
    if (source->shards == 0) {
        return source->length;
    }
    return source->length / source->shards + (source->shard < source->length % source->shards);
}

static uint64_t index_of(const case_source *source, uint64_t number) {
    return source->shards ? number * source->shards + source->shard : number;
}

const char *source_path(const case_source *source, uint64_t number) {
    return source->files ? source->files->items[index_of(source, number)] : NULL;
}

bool source_fetch(const case_source *source, uint64_t number, test_case *fetched, failure *error) {
    if (source->files) {
        return case_load(source_path(source, number), fetched, error);
    }
    fetched->index = index_of(source, number);
    fetched->form = source->kind == SOURCE_GENERATED ? CASE_GENERATED : CASE_ENUMERATED;
    if (source->kind == SOURCE_GENERATED) {
        fetched->recipe = case_mix_recipe(&source->mix, fetched->index);
    }
    return true;
}

char *source_describe(const case_source *source, uint64_t number) {
    if (source->files) {
        return heap_copy(source_path(source, number));
    }
    if (source->kind == SOURCE_ENUMERATED) {
        return heap_format("case %s", format_count(index_of(source, number) + 1).text);
    }
    case_recipe recipe = case_mix_recipe(&source->mix, index_of(source, number));
    return heap_format("family %s, size %d", recipe.family->name, recipe.size);
}
