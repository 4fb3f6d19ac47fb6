/* wallbreak as a good contestant would write it: whole rows read at once, a byte a cell, a border
 * in place of bounds checks, and breadth-first search over (cell, wall broken). */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SEEN_UNBROKEN = 1,
    SEEN_BROKEN = 2,
    SEEN_EITHER_WAY = 3,
    WALL = 4,
    LARGEST = 10000,
};

/* A queue entry is a cell times two, plus one once the wall is broken. */
static int search(uint8_t *cells, uint32_t *queue, int rows, int columns) {
    int stride = columns + 2;
    const int steps[] = {1, stride, -1, -stride};
    int goal = rows * stride + columns;
    /* Whoever gets to a cell with the break to spare has outdone those who come later without. */
    static const uint8_t marks[] = {SEEN_EITHER_WAY, SEEN_BROKEN};
    size_t head = 0;
    size_t tail = 0;
    queue[tail++] = (uint32_t)(stride + 1) * 2;
    cells[stride + 1] = SEEN_EITHER_WAY;
    for (int length = 1; head < tail; length++) {
        for (size_t level_end = tail; head < level_end; head++) {
            uint32_t entry = queue[head];
            if ((int)(entry / 2) == goal) {
                return length;
            }
            for (int i = 0; i < 4; i++) {
                int next = (int)(entry / 2) + steps[i];
                uint32_t broken = entry % 2 + cells[next] / WALL;
                if (broken < 2 && !(cells[next] & SEEN_UNBROKEN << broken)) {
                    cells[next] |= marks[broken];
                    queue[tail++] = (uint32_t)next * 2 + broken;
                }
            }
        }
    }
    return -1;
}

static int solve(FILE *file, int rows, int columns) {
    size_t stride = (size_t)columns + 2;
    size_t count = ((size_t)rows + 2) * stride;
    uint8_t *cells = malloc(count);
    uint32_t *queue = malloc(2 * count * sizeof *queue);
    if (!cells || !queue) {
        exit(EXIT_FAILURE);
    }
    memset(cells, SEEN_EITHER_WAY, count);
    char line[LARGEST + 1];
    for (size_t row = 1; row <= (size_t)rows; row++) {
        if (fread(line, (size_t)columns + 1, 1, file) != 1) {
            exit(EXIT_FAILURE);
        }
        for (size_t column = 0; column < (size_t)columns; column++) {
            cells[row * stride + column + 1] = line[column] == '1' ? WALL : 0;
        }
    }
    int answer = search(cells, queue, rows, columns);
    free(queue);
    free(cells);
    return answer;
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    char header[32];
    if (!file || !fgets(header, sizeof header, file)) {
        return EXIT_FAILURE;
    }
    char *rest = NULL;
    long rows = strtol(header, &rest, 10);
    long columns = strtol(rest, NULL, 10);
    if (rows < 1 || rows > LARGEST || columns < 1 || columns > LARGEST) {
        return EXIT_FAILURE;
    }
    printf("%d\n", solve(file, (int)rows, (int)columns));
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
