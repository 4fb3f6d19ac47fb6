// The most intervals that share no point. Wrong: it sorts them by their left ends.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int tests;
    std::cin >> tests;
    for (int n; std::cin >> n;) {
        std::vector<std::pair<int, int>> intervals(n);
        for (auto &[left, right] : intervals) {
            std::cin >> left >> right;
        }
        std::sort(intervals.begin(), intervals.end());
        int count = 0;
        int end = 0;
        for (auto [left, right] : intervals) {
            count += left > end;
            end = left > end ? right : end;
        }
        std::cout << count << '\n';
    }
}
