"""Right: follows every route, and keeps count of the waypoints passed."""
import sys

n, m, *numbers = map(int, sys.stdin.read().split())
free = {(i // n + 1, i % n + 1) for i in range(n * n) if numbers[i] == 0}
stops = list(zip(numbers[n * n::2], numbers[n * n + 1::2]))


def routes(cell, passed):
    passed += cell == stops[passed]
    if passed == m:
        return 1
    r, c = cell
    free.remove(cell)
    total = sum(routes(step, passed) for step in ((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1))
                if step in free)
    free.add(cell)
    return total


print(routes(stops[0], 0))
