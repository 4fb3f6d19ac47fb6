/* An ordinary program. It reads a line from standard input, or from the file after --parse. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int runs;

/* NOLINTBEGIN(clang-analyzer-*): the faults are what it is for */
int main(int argc, char **argv) {
    FILE *file = argc == 3 && strcmp(argv[1], "--parse") == 0 ? fopen(argv[2], "r") : stdin;
    char line[64];
    if (++runs > 1 || !file) {
        abort();
    }
    if (!fgets(line, sizeof line, file)) {
        return 1;
    }
    char *name = malloc(8); /* never freed, which is no fault in a program */
    if (strncmp(line, "name ", 5) == 0) {
        puts(strcpy(name, line));
    }
    while (strncmp(line, "spin", 4) == 0 && getenv("SPIN")) {
        runs = getpid();
    }
    if (line[0] == 'e') {
        exit(3);
    }
    if (line[0] == 'q') {
        _Exit(1);
    }
    return line[0];
}
/* NOLINTEND(clang-analyzer-*) */
