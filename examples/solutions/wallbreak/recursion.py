"""Overflows the stack: the search calls itself once a level, and Python allows about a thousand."""
import sys

n, m, *grid = sys.stdin.read().split()
n, m = int(n), int(m)
seen = {(0, 0, 0)}


def search(frontier, cells):
    if not frontier:
        return -1
    following = []
    for r, c, broken in frontier:
        if (r, c) == (n - 1, m - 1):
            return cells
        for y, x in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            if 0 <= y < n and 0 <= x < m:
                state = (y, x, broken + int(grid[y][x]))
                if state[2] < 2 and state not in seen:
                    seen.add(state)
                    following.append(state)
    return search(following, cells + 1)


print(search([(0, 0, 0)], 1))
