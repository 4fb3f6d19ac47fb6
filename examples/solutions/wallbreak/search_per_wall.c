/* Too slow: takes out each wall in turn, and searches the whole grid again. */
#include <stdio.h>
#include <string.h>

static char grid[1000][1001];
static int distance[1000 * 1000], queue[1000 * 1000];
static int n, m;

static int shortest(void) {
    memset(distance, 0, sizeof(int) * (size_t)(n * m));
    distance[0] = 1;
    for (int head = 0, tail = 1; head < tail; head++) {
        for (int way = 0; way < 4; way++) {
            int r = queue[head] / m + (way == 0) - (way == 2);
            int c = queue[head] % m + (way == 1) - (way == 3);
            if (r >= 0 && r < n && c >= 0 && c < m && grid[r][c] == '0' && !distance[r * m + c]) {
                distance[r * m + c] = distance[queue[head]] + 1;
                queue[tail++] = r * m + c;
            }
        }
    }
    return distance[n * m - 1];
}

int main(void) {
    scanf("%d %d", &n, &m);
    for (int r = 0; r < n; r++) {
        scanf("%1000s", grid[r]);
    }
    int best = shortest();
    for (int cell = 0; cell < n * m; cell++) {
        if (grid[cell / m][cell % m] == '1') {
            grid[cell / m][cell % m] = '0';
            int cells = shortest();
            best = cells && (!best || cells < best) ? cells : best;
            grid[cell / m][cell % m] = '1';
        }
    }
    printf("%d\n", best ? best : -1);
    return 0;
}
