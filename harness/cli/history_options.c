#include "history_options.h"

#include "judgement.h"

char *option_db(const invocation *call) {
    const char *path = option_text(call, "db", NULL);
    return path ? heap_copy(path) : heap_format("%s/history.db", option_out(call));
}

double option_threshold(const invocation *call) {
    return option_real(call, "threshold", DEFAULT_THRESHOLD);
}
