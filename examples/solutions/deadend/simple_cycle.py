"""Wrong: it asks that every road lie on a simple cycle, which a road between two loops does not."""
import sys

rows = sys.stdin.read().split()[2:]
roads = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "."}


def beside(cell):
    r, c = cell
    return {(r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)} & roads


def on_cycle(cell):
    for first in beside(cell):
        seen, stack = {cell, first}, [first]
        while stack:
            fresh = beside(stack.pop()) - seen
            seen |= fresh
            stack += fresh
        if len(seen & beside(cell)) > 1:
            return True
    return False


print(0 if all(map(on_cycle, roads)) else 1)
