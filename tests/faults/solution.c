/* An outside program for faulty.c's problems, with the fault that its argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *volatile block;

int main(int argc, char **argv) {
    char line[64];
    if (argc != 2 || !fgets(line, sizeof line, stdin)) {
        return 2;
    }
    char *rest = NULL;
    long a = strtol(line, &rest, 10);
    long b = strtol(rest, NULL, 10);
    const char *fault = a > 3 ? argv[1] : "";
    if (strcmp(fault, "crash") == 0) {
        abort();
    }
    for (volatile unsigned spins = 0; strcmp(fault, "hang") == 0;) {
        spins++;
    }
    for (size_t size = 1 << 20; strcmp(fault, "memory") == 0;) {
        block = malloc(size);
        if (block) {
            memset(block, 1, size);
        }
    }
    printf("%ld\n", a + b + (strcmp(fault, "wrong") == 0));
    return 0;
}
