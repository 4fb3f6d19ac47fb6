// Wrong: it walks N steps, but N turns take N + 1.
const STEPS = [[-1, 0], [-1, 1], [1, 1], [1, 0], [1, -1], [-1, -1]];
const seen = new Set([0]);

function walks(from, way, stepsLeft) {
    const at = from + 100 * STEPS[way][0] + STEPS[way][1];
    if (seen.has(at) || stepsLeft === 1) return Number(seen.has(at) && stepsLeft === 1);
    seen.add(at);
    const total = walks(at, (way + 1) % 6, stepsLeft - 1) + walks(at, (way + 5) % 6, stepsLeft - 1);
    seen.delete(at);
    return total;
}

console.log(walks(0, 0, Number(require("fs").readFileSync(0, "utf8"))));
