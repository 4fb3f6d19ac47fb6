#include "fuzz/driver/dictionary.h"

#include "base/files.h"
#include "process/locate.h"

enum {
    LARGEST_DICTIONARY = 16 << 20
};

static bool add_file(const char *path, spar_text *tokens, failure *error) {
    text_add(tokens, "\n");
    return !path || file_read_up_to(path, LARGEST_DICTIONARY, tokens, error);
}

static bool add_shipped(const char *name, spar_text *tokens, failure *error) {
    char *relative = heap_format("dictionaries/%s.dict", name);
    char *path = locate_data(relative);
    bool ok = add_file(path, tokens, error);
    free(path);
    free(relative);
    return ok;
}

bool dictionary_write(const fuzz_target *target, const char *path, failure *error) {
    const fuzz_entry *entry = target->entry;
    spar_text tokens = {0};
    text_assign(&tokens, &entry->description);
    bool ok = !entry->tested || target->kind != FUZZ_PARSER ||
              (add_shipped("any-text", &tokens, error) && add_shipped(entry->name, &tokens, error));
    for (size_t i = 0; ok && i < entry->dictionaries.count; i++) {
        ok = add_file(entry->dictionaries.items[i], &tokens, error);
    }
    ok = ok && file_replace(path, tokens.data, tokens.length, error);
    text_free(&tokens);
    return ok;
}
