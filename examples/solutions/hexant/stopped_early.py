"""Wrong: it counts the walks that stopped before their last turn, too."""
STEPS = [(-1, 0), (-1, 1), (1, 1), (1, 0), (1, -1), (-1, -1)]
seen = {(0, 0)}


def walks(r, c, way, turns_left):
    if (r, c) in seen:
        return 1
    if turns_left == 0:
        return 0
    seen.add((r, c))
    total = sum(walks(r + STEPS[turned][0], c + STEPS[turned][1], turned, turns_left - 1)
                for turned in ((way + 1) % 6, (way + 5) % 6))
    seen.remove((r, c))
    return total


print(walks(-1, 0, 0, int(input())))
