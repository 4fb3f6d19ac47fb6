#include "target/rule_fields.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    KEY_MATCH,
    KEY_METRIC,
    KEY_BETTER,
    KEY_THRESHOLD,
    KEY_ADVISORY,
    RULE_KEYS,
};

static bool read_direction(const yaml_source *from, yaml_field field, direction *better) {
    const char *text = node_text(from, field.value, field.key);
    *better = direction_named(text);
    return text && (*better != BETTER_UNKNOWN ||
                    refuse_node(from, field.value, "expected lower or higher, found '%s'", text));
}

static bool read_percent(const yaml_source *from, yaml_field field, double *percent) {
    const char *text = node_text(from, field.value, field.key);
    if (!text) {
        return false;
    }
    char *number = heap_format("%.*s", (int)strlen(text) - ends_with(text, "%"), text);
    bool ok =
        parse_real(number, percent) ||
        refuse_node(from, field.value, "expected a percentage such as 0 or 10, found '%s'", text);
    free(number);
    return ok;
}

static bool read_rule(const yaml_source *from, const yaml_node_t *item, rule *read) {
    static const char *const keys[] = {"match", "metric", "better", "threshold", "advisory", NULL};
    yaml_field fields[RULE_KEYS] = {0};
    return map_pick(from, item, "a rule, such as {match: 'codec/*', threshold: 10}", keys,
                    fields) &&
           (fields[KEY_MATCH].value ||
            refuse_node(from, item,
                        "a rule needs `match`, with a name or wildcards such as 'codec/*'")) &&
           field_copy(from, fields[KEY_MATCH], &read->match) &&
           field_copy(from, fields[KEY_METRIC], &read->metric) &&
           (!fields[KEY_BETTER].value || read_direction(from, fields[KEY_BETTER], &read->better)) &&
           (!fields[KEY_THRESHOLD].value ||
            read_percent(from, fields[KEY_THRESHOLD], &read->threshold)) &&
           field_truth(from, fields[KEY_ADVISORY], &read->is_advisory);
}

bool read_rules(const yaml_source *from, yaml_field field, rule_list *rules) {
    bool ok = true;
    const yaml_node_t *item = NULL;
    for (size_t i = 0; ok && (item = field_item(from, field, i)); i++) {
        rules_add(rules, (rule){.threshold = NAN});
        ok = read_rule(from, item, &rules->items[i]);
    }
    return ok;
}
