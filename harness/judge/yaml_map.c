#include "judge/yaml_map.h"

#include "base/heap.h"

static bool load(yaml_document_t *document, const char *name, const char *bytes, size_t length,
                 failure *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        out_of_memory("no memory to read %s", name);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, length);
    bool ok = yaml_parser_load(&parser, document) ||
              FAIL(error, STATUS_USAGE, "%s:%zu:%zu: %s", name, parser.problem_mark.line + 1,
                   parser.problem_mark.column + 1, parser.problem ? parser.problem : "not YAML");
    yaml_parser_delete(&parser);
    return ok;
}

bool yaml_map_parse(yaml_document_t *document, const yaml_node_t **root, const char *name,
                    const char *bytes, size_t length, failure *error) {
    if (!load(document, name, bytes, length, error)) {
        return false;
    }
    const yaml_node_t *node = yaml_document_get_root_node(document);
    bool is_empty = !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0);
    *root = is_empty ? NULL : node;
    if (is_empty || node->type == YAML_MAPPING_NODE) {
        return true;
    }
    failure_set(error, STATUS_USAGE, "%s:%zu:%zu: expected lines of `key: value`", name,
                node->start_mark.line + 1, node->start_mark.column + 1);
    yaml_document_delete(document);
    return false;
}
