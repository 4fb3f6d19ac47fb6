/* Prints the count and the sum of the numbers in a file of up to 16 MiB. */
#include "codec.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static char text[1 << 24];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: tool FILE\n", stderr);
        return 2;
    }
    codec_totals totals = codec_parse(text, fread(text, 1, sizeof text, file));
    fclose(file);
    printf("%" PRIu64 " numbers, which add up to %" PRIu64 "\n", totals.count, totals.sum);
    return 0;
}
