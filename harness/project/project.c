#include "project/project.h"

#include "base/files.h"
#include "judge/words.h"
#include "project/paths.h"

/* A link is not followed to its target's folder: the project is where the user sees the file. */
static char *folder_of(const char *file, failure *error) {
    char *written = heap_format("%.*s.", (int)(path_name(file) - file), file);
    char *folder = realpath(written, NULL);
    if (!folder) {
        failure_set_errno(error, STATUS_USAGE, "cannot find the folder of %s", file);
    }
    free(written);
    return folder;
}

bool project_load(project *loaded, const char *file, failure *error) {
    *loaded = (project){0};
    spar_text text = {0};
    char *folder =
        file_read_up_to(file, LARGEST_SETTINGS_FILE, &text, error) ? folder_of(file, error) : NULL;
    bool ok = folder && project_parse(loaded, file, folder, text_string(&text), text.length, error);
    free(folder);
    text_free(&text);
    return ok;
}

bool source_entry_check(const source_entry *entry, failure *error) {
    if (entry->fault) {
        failure_set(error, STATUS_USAGE, "%s", entry->fault);
        error->starts_with_place = true;
    }
    return !entry->fault;
}

void source_entry_add_words(const source_entry *entry, string_list *words) {
    words_append(words, &entry->sources);
    if (entry->flags.count > 0) {
        char *flags = shell_line((const char *const *)entry->flags.items);
        string_list_take(words, heap_format("--compile-flags=%s", flags));
        free(flags);
    }
}

char *project_path(const project *owner, const char *path) {
    return path_from(owner->folder, path);
}

const char *suite_kind_key(suite_kind kind) {
    static const char *const keys[] = {[SUITE_GOOGLE_BENCHMARK] = "google-benchmark",
                                       [SUITE_COMMAND] = "command",
                                       [SUITE_RUN] = "run",
                                       [SUITE_SPAR] = "spar"};
    return keys[kind];
}

static void free_entries(source_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(entries[i].name);
        string_list_free(&entries[i].sources);
        string_list_free(&entries[i].flags);
        free(entries[i].seeds);
        free(entries[i].dictionary);
        free(entries[i].script);
        free(entries[i].fault);
    }
    free(entries);
}

void project_free(project *loaded) {
    for (size_t i = 0; i < loaded->suite_count; i++) {
        free(loaded->suites[i].name);
        free(loaded->suites[i].command);
        free(loaded->suites[i].place);
        free(loaded->suites[i].filter);
        free(loaded->suites[i].fault);
    }
    free(loaded->suites);
    free_entries(loaded->kernels, loaded->kernel_count);
    free_entries(loaded->fuzz, loaded->fuzz_count);
    free(loaded->file);
    free(loaded->folder);
    free(loaded->build);
    text_free(&loaded->text);
    *loaded = (project){0};
}
