#include "check/icpc/settings.h"

#include "base/files.h"
#include "base/json/yaml_map.h"
#include "base/words.h"

#include <string.h>

/* Aliases let a short file describe an endless tree. */
enum {
    DEEPEST_MAP = 3,
    MOST_NODES_VISITED = 100000,
};

typedef struct flattener {
    yaml_document_t *document;
    settings *known;
    size_t visits;
} flattener;

static const char *scalar_at(flattener *walk, int index) {
    const yaml_node_t *node = yaml_document_get_node(walk->document, index);
    bool wanted = ++walk->visits < MOST_NODES_VISITED && node && node->type == YAML_SCALAR_NODE;
    return wanted ? (const char *)node->data.scalar.value : NULL;
}

static void setting_free(setting *item) {
    free(item->key);
    string_list_free(&item->values);
}

static void forget(settings *known, const char *top_key) {
    size_t kept = 0;
    for (size_t i = 0; i < known->count; i++) {
        setting *item = &known->items[i];
        if (starts_with(item->key, top_key) && strchr(".", item->key[strlen(top_key)])) {
            setting_free(item);
        } else {
            known->items[kept++] = *item;
        }
    }
    known->count = kept;
}

static void add_leaf(flattener *walk, const char *key, int index) {
    const yaml_node_t *node = yaml_document_get_node(walk->document, index);
    setting item = {heap_copy(key), .is_list = node->type == YAML_SEQUENCE_NODE};
    const int *each = item.is_list ? node->data.sequence.items.start : &index;
    const int *end = item.is_list ? node->data.sequence.items.top : &index + 1;
    for (; each < end && walk->visits < MOST_NODES_VISITED; each++) {
        const char *value = scalar_at(walk, *each);
        if (value && (value[0] || item.is_list)) {
            string_list_add(&item.values, value);
        }
    }
    settings *known = walk->known;
    known->items = heap_resize(known->items, known->count + 1, sizeof item);
    known->items[known->count++] = item;
}

static void add_map(flattener *walk, const yaml_node_t *map, const char *prefix, int depth) {
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start;
         pair < map->data.mapping.pairs.top && walk->visits < MOST_NODES_VISITED; pair++) {
        const char *name = scalar_at(walk, pair->key);
        const yaml_node_t *value = yaml_document_get_node(walk->document, pair->value);
        if (!name || !value) {
            continue;
        }
        char *key = heap_format("%s%s%s", prefix, depth > 1 ? "." : "", name);
        if (depth == 1) {
            forget(walk->known, key);
        }
        if (value->type != YAML_MAPPING_NODE) {
            add_leaf(walk, key, pair->value);
        } else if (depth < DEEPEST_MAP) {
            add_map(walk, value, key, depth + 1);
        }
        free(key);
    }
}

bool settings_parse(settings *known, const char *name, const char *bytes, size_t length,
                    failure *error) {
    yaml_document_t document;
    const yaml_node_t *root = NULL;
    if (!yaml_map_parse(&document, &root, name, bytes, length, error)) {
        return false;
    }
    if (root) {
        add_map(&(flattener){&document, known}, root, "", 1);
    }
    yaml_document_delete(&document);
    return true;
}

bool settings_load(settings *known, const char *path, failure *error) {
    spar_text text = {0};
    bool ok =
        !is_file(path) || (file_read_up_to(path, LARGEST_SETTINGS_FILE, &text, error) &&
                           settings_parse(known, path, text_string(&text), text.length, error));
    text_free(&text);
    return ok;
}

static const setting *find(const settings *known, const char *key) {
    for (size_t i = 0; i < known->count; i++) {
        if (strcmp(known->items[i].key, key) == 0) {
            return &known->items[i];
        }
    }
    return NULL;
}

const char *settings_text(const settings *known, const char *key) {
    const setting *item = find(known, key);
    return item && item->values.count ? item->values.items[0] : NULL;
}

void settings_add_words(const settings *known, const char *key, string_list *words) {
    const setting *item = find(known, key);
    if (item && item->is_list) {
        words_append(words, &item->values);
    } else if (item && item->values.count) {
        split_on_space(item->values.items[0], words);
    }
}

void settings_free(settings *known) {
    for (size_t i = 0; i < known->count; i++) {
        setting_free(&known->items[i]);
    }
    free(known->items);
    *known = (settings){0};
}
