#include "judge/depfile.h"

#include "base/text.h"

#include <string.h>

static void end_path(spar_text *path, string_list *paths) {
    if (path->length > 0) {
        string_list_take(paths, text_release(path));
    }
}

void depfile_parse(const char *bytes, size_t length, string_list *paths) {
    const char *colon = memmem(bytes, length, ": ", 2);
    spar_text path = {0};
    for (size_t at = colon ? (size_t)(colon - bytes) + 2 : length; at < length && bytes[at] != '\n';
         at++) {
        int next = at + 1 < length ? bytes[at + 1] : '\0';
        if (bytes[at] == ' ' || (bytes[at] == '\\' && next == '\n')) {
            at += bytes[at] == '\\';
            end_path(&path, paths);
        } else {
            at += (bytes[at] == '\\' && (next == ' ' || next == '#')) ||
                  (bytes[at] == '$' && next == '$');
            spar_write(&path, &bytes[at], 1);
        }
    }
    end_path(&path, paths);
}
