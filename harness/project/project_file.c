/* What the keys of spar.yaml mean. */
#include "project/project.h"

#include "base/pattern.h"
#include "base/units.h"
#include "judge/words.h"
#include "project/paths.h"
#include "project/yaml_fields.h"

#include <string.h>

/* The first three are in the order of suite_kind. */
enum {
    KEY_FILTER = SUITE_RUN + 1,
    KEY_TIMEOUT,
    SUITE_KEYS,
};

enum {
    KEY_SOURCES,
    KEY_FLAGS,
    KEY_SEEDS,
    KEY_DICTIONARY,
    KEY_SCRIPT,
    ENTRY_KEYS,
};

static const char *const KERNEL_KEYS[] = {"sources", "flags", NULL};
static const char *const FUZZ_KEYS[] = {"sources", "flags", "seeds", "dictionary", "script", NULL};

/* A name is typed as an operand, begins its benchmarks' names, and names folders of results. */
static bool copy_name(const yaml_source *from, yaml_field entry, char **name) {
    bool is_usable = entry.key[0] && !strchr("-.", entry.key[0]);
    for (const char *at = entry.key; *at; at++) {
        is_usable = is_usable && *at != '/' && (unsigned char)*at >= ' ';
    }
    *name = heap_copy(entry.key);
    return is_usable ||
           refuse_node(
               from, entry.key_node,
               "'%s' cannot be a name, which has no '/' and starts with neither '-' nor '.'",
               entry.key);
}

static bool read_command(const yaml_source *from, yaml_field entry, const yaml_field *fields,
                         benchmark_suite *suite) {
    const yaml_field *chosen = NULL;
    for (suite_kind kind = 0; kind <= SUITE_RUN; kind++) {
        if (fields[kind].value && chosen) {
            return refuse_node(from, fields[kind].key_node, "`%s` and `%s` cannot be combined",
                               chosen->key, fields[kind].key);
        }
        if (fields[kind].value) {
            chosen = &fields[kind];
            suite->kind = kind;
        }
    }
    if (!chosen) {
        return refuse_node(from, entry.key_node,
                           "'%s' needs `google-benchmark`, `command` or `run`", entry.key);
    }
    suite->place = node_place(from, chosen->value);
    return field_copy(from, *chosen, &suite->command);
}

static bool check_filter(const yaml_source *from, yaml_field field, const char *filter) {
    failure malformed;
    return pattern_check(filter, &malformed) ||
           refuse_node(from, field.value, "%s", malformed.message);
}

static bool read_timeout(const yaml_source *from, yaml_field field, double *seconds) {
    const char *text = node_text(from, field.value, field.key);
    return text &&
           ((parse_duration(text, seconds) && *seconds > 0) ||
            refuse_node(from, field.value,
                        "expected a duration above 0, such as 30s or 10m, found '%s'", text));
}

static bool read_suite(const yaml_source *from, yaml_field entry, benchmark_suite *suite) {
    const char *const keys[] = {suite_kind_key(SUITE_GOOGLE_BENCHMARK),
                                suite_kind_key(SUITE_COMMAND),
                                suite_kind_key(SUITE_RUN),
                                "filter",
                                "timeout",
                                NULL};
    yaml_field fields[SUITE_KEYS] = {0};
    return copy_name(from, entry, &suite->name) &&
           map_pick(from, entry.value, "a suite, such as {command: build/tool}", keys, fields) &&
           read_command(from, entry, fields, suite) &&
           field_copy(from, fields[KEY_FILTER], &suite->filter) &&
           (!suite->filter || check_filter(from, fields[KEY_FILTER], suite->filter)) &&
           (!fields[KEY_TIMEOUT].value || read_timeout(from, fields[KEY_TIMEOUT], &suite->timeout));
}

static bool read_suites(const yaml_source *from, const yaml_node_t *section, project *loaded) {
    size_t count = 0;
    bool ok = !section || map_count(from, section, "lines of `name: {command: ...}`", &count);
    loaded->suites = heap_zeroed(count, sizeof *loaded->suites);
    loaded->suite_count = count;
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_suite(from, map_field(from, section, i), &loaded->suites[i]);
    }
    return ok;
}

static void note_missing(const yaml_source *from, const yaml_node_t *node, const char *folder,
                         const char *path, source_entry *entry) {
    if (!entry->fault) {
        char *place = node_place(from, node);
        char *cause = describe_missing_path(folder, path);
        entry->fault = heap_format("%s: %s", place, cause);
        free(cause);
        free(place);
    }
}

static bool read_sources(const yaml_source *from, yaml_field field, const char *folder,
                         source_entry *entry) {
    const yaml_node_t *item = NULL;
    for (size_t i = 0; (item = field_item(from, field, i)); i++) {
        const char *pattern = node_text(from, item, field.key);
        if (!pattern) {
            return false;
        }
        if (!paths_expand(folder, pattern, &entry->sources)) {
            note_missing(from, item, folder, pattern, entry);
            string_list_add(&entry->sources, pattern);
        }
    }
    return true;
}

static bool read_flags(const yaml_source *from, yaml_field field, string_list *flags) {
    const yaml_node_t *item = NULL;
    for (size_t i = 0; (item = field_item(from, field, i)); i++) {
        const char *words = node_text(from, item, field.key);
        if (!words) {
            return false;
        }
        if (split_command(words, strlen(words), flags) == COMMAND_UNBALANCED) {
            return refuse_node(from, item, "a quote is never closed");
        }
    }
    return true;
}

static bool read_path(const yaml_source *from, yaml_field field, const char *folder,
                      source_entry *entry, char **path) {
    bool ok = field_copy(from, field, path);
    if (*path && !path_exists(folder, *path)) {
        note_missing(from, field.value, folder, *path, entry);
    }
    return ok;
}

static bool check_recipe(const yaml_source *from, yaml_field named, const source_entry *entry,
                         bool may_have_script) {
    if (entry->script && (entry->sources.count > 0 || entry->flags.count > 0)) {
        return refuse_node(from, named.key_node,
                           "'%s' is built by its `script`, so it takes no `sources` or `flags`",
                           named.key);
    }
    return entry->script || entry->sources.count > 0 ||
           refuse_node(from, named.key_node, "'%s' needs `sources`%s", named.key,
                       may_have_script ? " or a `script`" : "");
}

static bool read_entry(const yaml_source *from, yaml_field named, const char *const *keys,
                       const char *folder, source_entry *entry) {
    yaml_field fields[ENTRY_KEYS] = {0};
    return copy_name(from, named, &entry->name) &&
           map_pick(from, named.value, "an entry, such as {sources: [a.c, b.c]}", keys, fields) &&
           read_sources(from, fields[KEY_SOURCES], folder, entry) &&
           read_flags(from, fields[KEY_FLAGS], &entry->flags) &&
           read_path(from, fields[KEY_SEEDS], folder, entry, &entry->seeds) &&
           read_path(from, fields[KEY_DICTIONARY], folder, entry, &entry->dictionary) &&
           read_path(from, fields[KEY_SCRIPT], folder, entry, &entry->script) &&
           check_recipe(from, named, entry, keys == FUZZ_KEYS);
}

static bool read_entries(const yaml_source *from, const yaml_node_t *section,
                         const char *const *keys, const char *folder, source_entry **entries,
                         size_t *count) {
    bool ok = !section || map_count(from, section, "lines of `name: {sources: [...]}`", count);
    *entries = heap_zeroed(*count, sizeof **entries);
    for (size_t i = 0; ok && i < *count; i++) {
        ok = read_entry(from, map_field(from, section, i), keys, folder, &(*entries)[i]);
    }
    return ok;
}

static bool read_root(const yaml_source *from, const yaml_node_t *root, project *loaded) {
    enum {
        BUILD,
        BENCHMARKS,
        KERNELS,
        FUZZ,
        SECTIONS
    };
    static const char *const keys[] = {"build", "benchmarks", "kernels", "fuzz", NULL};
    yaml_field fields[SECTIONS] = {0};
    return map_pick(from, root, "lines of `key: value`", keys, fields) &&
           field_copy(from, fields[BUILD], &loaded->build) &&
           read_suites(from, fields[BENCHMARKS].value, loaded) &&
           read_entries(from, fields[KERNELS].value, KERNEL_KEYS, loaded->folder, &loaded->kernels,
                        &loaded->kernel_count) &&
           read_entries(from, fields[FUZZ].value, FUZZ_KEYS, loaded->folder, &loaded->fuzz,
                        &loaded->fuzz_count);
}

bool project_parse(project *loaded, const char *file, const char *folder, const char *bytes,
                   size_t length, failure *error) {
    *loaded = (project){.file = heap_copy(file), .folder = heap_copy(folder)};
    spar_write(&loaded->text, bytes, length);
    yaml_document_t document;
    const yaml_node_t *root = NULL;
    if (!yaml_map_parse(&document, &root, file, bytes, length, error)) {
        error->starts_with_place = true;
        return false;
    }
    bool ok = !root || read_root(&(yaml_source){&document, file, error}, root, loaded);
    yaml_document_delete(&document);
    return ok;
}
