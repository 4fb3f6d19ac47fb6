/* Wrong: it explores from the top left, which may be a building. */
#include <stdio.h>

static char town[12][13], seen[12][13];

static int finds_dead_end(int r, int c) {
    if (town[r][c] != '.' || seen[r][c]) {
        return 0;
    }
    seen[r][c] = 1;
    int beside = (town[r + 1][c] == '.') + (town[r - 1][c] == '.') + (town[r][c + 1] == '.') +
                 (town[r][c - 1] == '.');
    return beside < 2 || finds_dead_end(r + 1, c) || finds_dead_end(r - 1, c) ||
           finds_dead_end(r, c + 1) || finds_dead_end(r, c - 1);
}

int main(void) {
    int rows = 0;
    scanf("%d %*d", &rows);
    for (int r = 1; r <= rows; r++) {
        scanf("%10s", &town[r][1]);
    }
    printf("%d\n", finds_dead_end(1, 1));
    return 0;
}
