// The longest path in a tree. Wrong: it takes that path to pass through vertex 1.
#include <algorithm>
#include <iostream>
#include <vector>

static std::vector<std::vector<int>> next;

static int height(int vertex, int parent) {
    int most = 0;
    for (int child : next[vertex]) {
        most = child == parent ? most : std::max(most, height(child, vertex));
    }
    return most + 1;
}

int main() {
    int n;
    std::cin >> n;
    next.resize(n + 1);
    for (int u, v; std::cin >> u >> v;) {
        next[u].push_back(v);
        next[v].push_back(u);
    }
    std::vector<int> heights = {0, 0};
    for (int child : next[1]) {
        heights.push_back(height(child, 1));
    }
    std::sort(heights.rbegin(), heights.rend());
    std::cout << heights[0] + heights[1] << '\n';
}
