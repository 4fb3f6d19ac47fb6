/* Right: follows every walk, on a honeycomb whose six directions are steps in a square array. */
#include <stdio.h>

static const int down[] = {-1, -1, 1, 1, 1, -1}, across[] = {0, 1, 1, 0, -1, -1};
static char seen[64][64];

static int walks(int r, int c, int way, int turns_left) {
    if (seen[r][c] || turns_left == 0) {
        return seen[r][c] && turns_left == 0;
    }
    seen[r][c] = 1;
    int total = 0;
    for (int turn = 1; turn < 6; turn += 4) {
        int next = (way + turn) % 6;
        total += walks(r + down[next], c + across[next], next, turns_left - 1);
    }
    seen[r][c] = 0;
    return total;
}

int main(void) {
    int turns = 0;
    scanf("%d", &turns);
    seen[32][32] = 1;
    printf("%d\n", walks(31, 32, 0, turns));
    return 0;
}
