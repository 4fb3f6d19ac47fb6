/* The name of a spar program's benchmark: PROBLEM/SOLVER/FAMILY/SIZE, which in a project has its
 * entry's key in front. A kernel test's parameters follow, as in /filter:1/w:8. */
#pragma once

/* They share one block. All but `problem` are empty for a name with fewer parts. */
typedef struct benchmark_name {
    char *problem; /* with that key */
    const char *solver, *family, *size;
    const char *parameters; /* empty if it has none */
} benchmark_name;

benchmark_name benchmark_name_split(const char *name);
void benchmark_name_free(benchmark_name *parts);

/* The name with another solver in it, for the caller to free; NULL if it has too few parts. */
char *benchmark_name_with(const char *name, const char *solver);
