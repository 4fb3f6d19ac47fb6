#include "verify/case_source.h"

#include "base/files.h"
#include "read/answer_file.h"
#include "read/input.h"

uint64_t source_length(const case_source *source) {
    if (source->shards == 0) {
        return source->length;
    }
    return source->length / source->shards + (source->shard < source->length % source->shards);
}

static uint64_t index_of(const case_source *source, uint64_t number) {
    return source->shards ? number * source->shards + source->shard : number;
}

bool source_recipe(const case_source *source, uint64_t number, case_recipe *recipe) {
    if (source->kind == SOURCE_GENERATED) {
        *recipe = case_mix_recipe(&source->mix, index_of(source, number));
    }
    return source->kind == SOURCE_GENERATED;
}

const char *source_path(const case_source *source, uint64_t number) {
    return source->files ? source->files->items[index_of(source, number)] : NULL;
}

/* Text is read with the parser's fast paths off. The examination reads it again with them on, so a
 * fault in one of them shows. */
static bool fetch_file(const case_source *source, const char *path, spar_context *context,
                       source_case *fetched, failure *error) {
    parse_error cause;
    fetched->input = input_load(source->problem, path, READ_TOLERANT_SLOWLY, context, &cause);
    if (!fetched->input) {
        failure_set_parse(error, path, &cause);
        return source->kind == SOURCE_SAVED;
    }
    char *answer_path = answer_file_for(path);
    bool ok = !answer_path || (fetched->answer = answer_file_load(answer_path, context, error));
    free(answer_path);
    return ok || source->kind == SOURCE_SAVED;
}

bool source_fetch(const case_source *source, uint64_t number, spar_context *context,
                  source_case *fetched, failure *error) {
    *fetched = (source_case){0};
    case_recipe recipe;
    if (source->kind == SOURCE_ENUMERATED) {
        fetched->input = source->problem->enumerate(index_of(source, number), context);
    } else if (source_recipe(source, number, &recipe)) {
        fetched->input = case_generate(&recipe, context);
        return fetched->input ||
               FAIL(error, STATUS_ENVIRONMENT, "the family %s of %s gave no input",
                    recipe.family->name, source->problem->name);
    } else if (source->kind == SOURCE_CANDIDATES) {
        const spar_text *text = &source->candidates[number].text;
        parse_error ignored;
        fetched->input = input_parse(source->problem, text->data, text->length,
                                     READ_TOLERANT_SLOWLY, context, &ignored);
    } else {
        return fetch_file(source, source_path(source, number), context, fetched, error);
    }
    return true;
}

void source_text(const case_source *source, uint64_t number, spar_text *text) {
    failure ignored;
    text_truncate(text, 0);
    if (source->files) {
        file_read(source_path(source, number), text, &ignored);
        return;
    }
    spar_context context = {0};
    source_case fetched;
    if (source_fetch(source, number, &context, &fetched, &ignored) && fetched.input) {
        input_print(source->problem, fetched.input, text);
    }
    context_free(&context);
}
