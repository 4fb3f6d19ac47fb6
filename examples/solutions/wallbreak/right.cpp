// Right: breadth-first search over the cell and whether the wall has been broken.
#include <iostream>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n, m;
    std::cin >> n >> m;
    std::vector<std::string> grid(n);
    for (auto &row : grid) {
        std::cin >> row;
    }
    std::vector<bool> seen(2 * n * m);
    std::queue<std::tuple<int, int, int, int>> queue;
    queue.emplace(0, 0, 0, 1);
    seen[0] = true;
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, broken, cells] = queue.front();
        if (r == n - 1 && c == m - 1) {
            std::cout << cells << '\n';
            return 0;
        }
        for (auto [y, x] : {std::pair{r + 1, c}, {r, c + 1}, {r - 1, c}, {r, c - 1}}) {
            if (y < 0 || y >= n || x < 0 || x >= m) {
                continue;
            }
            int used = broken + (grid[y][x] == '1');
            if (used < 2 && !seen[2 * (y * m + x) + used]) {
                seen[2 * (y * m + x) + used] = true;
                queue.emplace(y, x, used, cells + 1);
            }
        }
    }
    std::cout << "-1\n";
}
