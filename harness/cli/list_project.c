#include "cli/list_project.h"

#include "cli/project_operands.h"
#include "output/table.h"
#include "json/json.h"

static json_t *suites_json(const invocation *call, const project *plan) {
    json_t *suites = json_array();
    for (const benchmark_suite *each = plan->suites; each < plan->suites + plan->suite_count;
         each++) {
        if (operands_choose(call, each->name)) {
            json_array_append_new(suites, json_pack("{so ss so so}", "name", json_text(each->name),
                                                    "kind", suite_kind_key(each->kind), "command",
                                                    json_text(each->command), "filter",
                                                    json_text(each->filter)));
        }
    }
    return suites;
}

static json_t *entries_json(const invocation *call, const source_entry *entries, size_t count) {
    json_t *list = json_array();
    for (const source_entry *each = entries; each < entries + count; each++) {
        if (operands_choose(call, each->name)) {
            json_array_append_new(
                list, json_pack("{so so so so so so}", "name", json_text(each->name), "sources",
                                json_strings(&each->sources), "flags", json_strings(&each->flags),
                                "seeds", json_text(each->seeds), "dictionary",
                                json_text(each->dictionary), "script", json_text(each->script)));
        }
    }
    return list;
}

static void add_entry_row(table *rows, const json_t *entry) {
    const json_t *sources = json_object_get(entry, "sources");
    size_t count = json_array_size(sources);
    table_add(rows, STYLE_PLAIN, "%s", member_or_empty(entry, "name"));
    if (count > 1) {
        table_add(rows, STYLE_FAINT, "%s and %zu more",
                  json_string_value(json_array_get(sources, 0)), count - 1);
    } else if (count == 1) {
        table_add(rows, STYLE_FAINT, "%s", json_string_value(json_array_get(sources, 0)));
    } else if (member_text(entry, "script")) {
        table_add(rows, STYLE_FAINT, "script: %s", member_text(entry, "script"));
    } else {
        table_add(rows, STYLE_FAINT, "%s: %s", member_or_empty(entry, "kind"),
                  member_or_empty(entry, "command"));
    }
}

static void print_sections(const json_t *document) {
    static const char *const sections[] = {"benchmarks", "kernels", "fuzz"};
    table rows = {.alignment = "lll"};
    for (size_t section = 0; section < COUNT_OF(sections); section++) {
        const json_t *entries = json_object_get(document, sections[section]);
        for (size_t i = 0; i < json_array_size(entries); i++) {
            table_add(&rows, STYLE_FAINT, "%s", i == 0 ? sections[section] : "");
            add_entry_row(&rows, json_array_get(entries, i));
        }
    }
    table_print(&rows);
}

static bool check_entries(const invocation *call, const source_entry *entries, size_t count,
                          failure *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = !operands_choose(call, entries[i].name) || source_entry_check(&entries[i], error);
    }
    return ok;
}

exit_status list_project(const invocation *call, failure *error) {
    project plan;
    if (invocation_project(call, &plan, error) && check_any_project_operands(call, &plan, error) &&
        check_entries(call, plan.kernels, plan.kernel_count, error) &&
        check_entries(call, plan.fuzz, plan.fuzz_count, error)) {
        json_t *document = json_document();
        json_object_update_new(
            document, json_pack("{so so so so so}", "project", json_text(plan.file), "build",
                                json_text(plan.build), "benchmarks", suites_json(call, &plan),
                                "kernels", entries_json(call, plan.kernels, plan.kernel_count),
                                "fuzz", entries_json(call, plan.fuzz, plan.fuzz_count)));
        if (option_given(call, "json")) {
            json_print(json_incref(document));
        } else if (plan.suite_count + plan.kernel_count + plan.fuzz_count == 0) {
            printf("%s has no `benchmarks`, `kernels` or `fuzz`.\n", plan.file);
        } else {
            print_sections(document);
        }
        json_decref(document);
    }
    project_free(&plan);
    return error->status;
}
