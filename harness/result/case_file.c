#include "result/case_file.h"

#include "base/files.h"
#include "base/hash/hash.h"

#include <string.h>

static const struct {
    const char *name, *suffix;
} forms[CASE_SAVED_FORMS] = {
    [CASE_TEXT] = {"input", ".in"},
    [CASE_PRINTED] = {"printed", ".txt"},
    [CASE_BYTES] = {"bytes", ".bytes"},
    [CASE_DRAWS] = {"draws", ".draws"},
};

const char *case_form_name(case_form form) {
    return forms[form].name;
}

case_form case_form_named(const char *name) {
    case_form form = CASE_SAVED_FORMS - 1;
    while (form > CASE_TEXT && strcmp(forms[form].name, name) != 0) {
        form--;
    }
    return form;
}

static label hash_of(const spar_text *text) {
    return format_hash(hash_bytes(text_string(text), text->length, 0));
}

char *case_path(const char *folder, case_form form, const spar_text *text) {
    return heap_format("%s/%s%s", folder, hash_of(text).text, forms[form].suffix);
}

/* Any file may end in .txt, fuzz's reports among them. A case is named by its own hash. */
static bool is_named_by_hash(const char *path) {
    spar_text text = {0};
    bool matches =
        file_read(path, &text, &(failure){0}) && starts_with(basename(path), hash_of(&text).text);
    text_free(&text);
    return matches;
}

case_form case_form_of(const char *path) {
    case_form form = CASE_SAVED_FORMS - 1;
    while (form > CASE_TEXT && !ends_with(path, forms[form].suffix)) {
        form--;
    }
    return form != CASE_PRINTED || is_named_by_hash(path) ? form : CASE_TEXT;
}

bool is_case_file(const char *path) {
    return ends_with(path, forms[case_form_of(path)].suffix);
}

bool case_load(const char *path, test_case *loaded, failure *error) {
    case_free(loaded);
    loaded->form = case_form_of(path);
    return file_read(path, &loaded->text, error);
}
