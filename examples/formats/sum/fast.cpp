// The sum of an array. Wrong: accumulate adds in the type of its last argument, which is int.
#include <iostream>
#include <numeric>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> a(n);
    for (auto &x : a) {
        std::cin >> x;
    }
    std::cout << std::accumulate(a.begin(), a.end(), 0) << '\n';
}
