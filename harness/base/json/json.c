#include "base/json/json.h"

#include "base/files.h"
#include "base/heap.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void *allocate(size_t bytes) {
    return heap_resize(NULL, bytes, 1);
}

void json_check_allocations(void) {
    json_set_alloc_funcs(allocate, free);
}

json_t *json_bytes(const char *bytes, size_t length) {
    if (!bytes) {
        return json_null();
    }
    spar_text clean = {0};
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        size_t size = utf8_decode(bytes + at, length - at, &character);
        if (size > 0) {
            spar_write(&clean, bytes + at, size);
        } else {
            text_add(&clean, "\uFFFD");
        }
        at += size ? size : 1;
    }
    json_t *string = json_stringn(text_string(&clean), clean.length);
    text_free(&clean);
    return string;
}

json_t *json_text(const char *string) {
    return json_bytes(string, string ? strlen(string) : 0);
}

json_t *json_strings(const string_list *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(array, json_text(list->items[i]));
    }
    return array;
}

json_t *json_unsigned_text(uint64_t value) {
    return json_sprintf("%" PRIu64, value);
}

json_t *json_document(void) {
    return json_pack("{si}", "schema", 1);
}

bool json_save(json_t *document, const char *path, failure *error) {
    char *text = heap_checked(json_dumps(document, JSON_INDENT(2)));
    char *line = heap_format("%s\n", text);
    bool ok = file_replace(path, line, strlen(line), error);
    free(line);
    free(text);
    json_decref(document);
    return ok;
}

void json_print(json_t *document) {
    /* A failed write leaves its mark on the stream, which is checked when the command ends. */
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(document);
}

json_t *json_parse(const spar_text *text) {
    return json_loadb(text_string(text), text->length, JSON_ALLOW_NUL, NULL);
}

json_t *json_read(const char *path) {
    return json_load_file(path, JSON_ALLOW_NUL, NULL);
}

const char *member_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && text[0] ? text : NULL;
}

double member_number(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

const char *member_or_empty(const json_t *object, const char *key) {
    const char *text = member_text(object, key);
    return text ? text : "";
}

bool member_is(const json_t *object, const char *key, const char *text) {
    return strcmp(member_or_empty(object, key), text) == 0;
}

uint64_t member_count(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (uint64_t)count : 0;
}

char *member_copy(const json_t *object, const char *key) {
    const char *text = member_text(object, key);
    return text ? heap_copy(text) : NULL;
}

void member_strings(const json_t *object, const char *key, string_list *list) {
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++) {
        string_list_add(list, json_string_value(json_array_get(array, i)));
    }
}
