#include "bench/stats/benchmark_name.h"

#include "base/heap.h"

#include <string.h>

/* Ends the name before its last part, and returns that; NULL if it has only one. */
static const char *cut_last(char *name) {
    char *slash = strrchr(name, '/');
    if (slash) {
        *slash++ = '\0';
    }
    return slash;
}

/* Each has a colon, and a size has none. */
static const char *cut_parameters(char *name) {
    char *first = NULL;
    for (char *at = name + strlen(name), *end = at; at-- > name;) {
        if (*at == '/' && !memchr(at, ':', (size_t)(end - at))) {
            break;
        }
        first = *at == '/' ? end = at : first;
    }
    if (first) {
        *first++ = '\0';
    }
    return first ? first : "";
}

benchmark_name benchmark_name_split(const char *name) {
    benchmark_name parts = {heap_copy(name)};
    parts.parameters = cut_parameters(parts.problem);
    parts.size = cut_last(parts.problem);
    parts.family = cut_last(parts.problem);
    parts.solver = cut_last(parts.problem);
    if (!parts.solver || (parts.parameters[0] && parts.size[strspn(parts.size, "0123456789")])) {
        free(parts.problem);
        return (benchmark_name){heap_copy(name), "", "", "", ""};
    }
    return parts;
}

void benchmark_name_free(benchmark_name *parts) {
    free(parts->problem);
}

char *benchmark_name_with(const char *name, const char *solver) {
    benchmark_name parts = benchmark_name_split(name);
    char *other = parts.solver[0]
                      ? heap_format("%s/%s/%s/%s%s%s", parts.problem, solver, parts.family,
                                    parts.size, parts.parameters[0] ? "/" : "", parts.parameters)
                      : NULL;
    benchmark_name_free(&parts);
    return other;
}
