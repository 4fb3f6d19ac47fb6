// Wrong on the 1 x 1 grid: the goal is noticed only on stepping into it.
const [rows, columns, ...grid] = require("fs").readFileSync("/dev/stdin", "utf8").split(/\s+/);
const n = Number(rows), m = Number(columns);

function shortest() {
    const seen = new Uint8Array(2 * n * m);
    const queue = [[0, 0, 0, 1]];
    seen[0] = 1;
    for (const [r, c, broken, cells] of queue) {
        for (const [y, x] of [[r + 1, c], [r, c + 1], [r - 1, c], [r, c - 1]]) {
            if (y < 0 || y >= n || x < 0 || x >= m) continue;
            if (y === n - 1 && x === m - 1) return cells + 1;
            const used = broken + Number(grid[y][x]);
            if (used < 2 && !seen[2 * (y * m + x) + used]) {
                seen[2 * (y * m + x) + used] = 1;
                queue.push([y, x, used, cells + 1]);
            }
        }
    }
    return -1;
}

console.log(shortest());
