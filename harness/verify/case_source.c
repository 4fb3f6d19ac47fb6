#include "verify/case_source.h"

#include "base/units.h"
#include "result/case_file.h"
#include "verify/limit_plan.h"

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

static void choose_case(const case_source *source, uint64_t number, test_case *chosen) {
    chosen->index = index_of(source, number);
    if (source->kind == SOURCE_LIMITS) {
        limit_plan_case(&source->mix, chosen->index, chosen);
    } else if (source->kind == SOURCE_GENERATED) {
        chosen->form = CASE_GENERATED;
        chosen->recipe = case_mix_recipe(&source->mix, chosen->index);
    } else {
        chosen->form = CASE_ENUMERATED;
    }
}

bool source_fetch(const case_source *source, uint64_t number, test_case *fetched, failure *error) {
    if (source->files) {
        return case_load(source_path(source, number), fetched, error);
    }
    choose_case(source, number, fetched);
    return true;
}

char *source_describe(const case_source *source, uint64_t number) {
    if (source->files) {
        return heap_copy(source_path(source, number));
    }
    test_case chosen = {0};
    choose_case(source, number, &chosen);
    if (!chosen.recipe.family) {
        return heap_format("case %s", format_count(chosen.index + 1).text);
    }
    return heap_format("family %s, size %d", chosen.recipe.family->name, chosen.recipe.size);
}
