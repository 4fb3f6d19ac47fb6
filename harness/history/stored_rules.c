#include "history/stored_rules.h"

#include <math.h>

void rules_store(database *store, const char *suite, const rule_list *rules) {
    DATABASE_RUN(store, "DELETE FROM rules WHERE suite = ?", "s", suite);
    for (size_t i = 0; i < rules->count; i++) {
        const rule *each = &rules->items[i];
        DATABASE_RUN(store, "INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?, ?)", "sisssfi", suite,
                     (int64_t)i, each->match, each->metric, direction_name(each->better),
                     each->threshold, (int64_t)each->is_advisory);
    }
}

rule_list rules_load(database *store, const char *suite) {
    rule_list rules = {0};
    sqlite3_stmt *rows = database_query(store,
                                        "SELECT pattern, metric, better, threshold, is_advisory"
                                        " FROM rules WHERE suite = ? ORDER BY position",
                                        "s", suite);
    while (database_next(store, rows)) {
        bool has_threshold = sqlite3_column_type(rows, 3) != SQLITE_NULL;
        rules_add(&rules, (rule){column_copy(rows, 0), column_copy(rows, 1),
                                 direction_named((const char *)sqlite3_column_text(rows, 2)),
                                 has_threshold ? sqlite3_column_double(rows, 3) : NAN,
                                 sqlite3_column_int(rows, 4) != 0});
    }
    return rules;
}
