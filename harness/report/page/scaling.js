// The latest sweep: speed-up by family, and time against size.

// spar's names are PROBLEM/SOLVER/FAMILY/SIZE. Of other names that end in a size, such as
// BM_sort/1024, the rest counts as the solver.
function sized(benchmark) {
  const own = /^([^/]+)\/([^/]+)\/([^/]+)\/([1-9]\d*)$/.exec(benchmark.name);
  const other = /^(.+)\/(?:\w+:)?([1-9]\d*)(?:\/[a-z_]+(?::[\d.]+)?)*$/.exec(benchmark.name);
  if (own) return { ...benchmark, problem: own[1], solver: own[2], family: own[3], size: Number(own[4]) };
  if (other) return { ...benchmark, problem: /^[^/<]*/.exec(other[1])[0], solver: other[1], family: "", size: Number(other[2]) };
  return null;
}

// Those of `best`, or without it those of the fastest solver at each size; by rising size.
function speedupsOf(cases) {
  const timed = cases.filter((each) => each.speedup && each.solver !== "reference");
  return [...groupBy(timed, (each) => each.size).values()]
    .map((rivals) => rivals.find((each) => each.solver === "best") ?? rivals.sort((a, b) => b.speedup - a.speedup)[0])
    .sort((a, b) => a.size - b.size);
}

function speedupRow(sizes, x, top, width) {
  const { family, size, speedup } = sizes.at(-1);
  const text = [family, ...sizes.map((each) => `size ${count(each.size)}: ${factor(each.speedup)} (${duration(each.seconds)})`)].join("\n");
  return svg("g", hoverable((event) => showTooltip(event, text)),
    svg("rect", { x: 0, y: top, width, height: 24, fill: "transparent" }),
    svg("text", { class: "strong", x: 0, y: top + 16 }, family.length > 14 ? `${family.slice(0, 13)}…` : family),
    svg("text", { x: 136, y: top + 16, "text-anchor": "end" }, brief(size)),
    svg("rect", { class: speedup < 1 ? "bar slower" : "bar", x: Math.min(x(1), x(speedup)), y: top + 5,
      width: Math.max(1, Math.abs(x(speedup) - x(1))), height: 14, rx: 2 }),
    sizes.slice(0, -1).map((each) => svg("circle", { class: "dot", cx: x(each.speedup), cy: top + 12, r: 2.5 })),
    svg("text", { class: "strong", x: width, y: top + 16, "text-anchor": "end" }, factor(speedup)));
}

function speedupCard([problem, cases]) {
  const families = [...groupBy(cases, (each) => each.family).values()].map(speedupsOf)
    .filter((sizes) => sizes.length > 0).sort((a, b) => b.at(-1).speedup - a.at(-1).speedup);
  if (families.length === 0) return null;
  const all = families.flat().map((each) => each.speedup);
  const range = [Math.min(1, least(all)), Math.max(2, most(all) * 1.1)];
  const mean = Math.exp(families.reduce((sum, sizes) => sum + Math.log(sizes.at(-1).speedup), 0) / families.length);
  const bottom = families.length * 24;
  return card(problem, hint(`geometric mean ${factor(mean)}`), chart(`Speed-up on ${problem}`, bottom + 20, (width) => {
    const x = scale(range, [144, width - 58], Math.log);
    const ticks = logTicks(range, 5);
    return [ticks.map((tick) => svg("line", { class: tick === 1 ? "baseline" : "gridline", x1: x(tick), x2: x(tick), y1: 0, y2: bottom })),
      bottomAxis({ bottom }, x, ticks, (tick) => `${brief(tick)}×`, 34),
      families.map((sizes, i) => speedupRow(sizes, x, i * 24, width))];
  }));
}

function solverLook(solver, solvers) {
  const place = solvers.filter((name) => name !== "reference").indexOf(solver);
  return place < 0
    ? { style: "--colour:var(--faint)", line: "dashed", shape: 1 }
    : { style: `--colour:var(--series-${place % 6})`, line: "", shape: place + Math.floor(place / 6) };
}

function scalingChart(cases, solvers) {
  const sizes = [...new Set(cases.map((each) => each.size))].sort((a, b) => a - b);
  const times = cases.map((each) => each.seconds);
  const range = [least(times) / 1.3, most(times) * 1.3];
  const describe = (i) => [`size ${count(sizes[i])}`, ...cases.filter((each) => each.size === sizes[i])
    .sort((a, b) => b.seconds - a.seconds).map((each) => `${each.solver}: ${duration(each.seconds)}`)].join("\n");
  return chart(`Time against size for ${cases[0].problem}`, 220, (width) => {
    const area = plotArea(width, 220);
    const x = scale([sizes[0], sizes.at(-1)], [area.left + 12, area.right - 12], Math.log);
    const y = scale(range, [area.bottom, area.top], Math.log);
    const lines = [...groupBy(cases, (each) => each.solver)].reverse().map(([solver, own]) => {
      const { style, line, shape } = solverLook(solver, solvers);
      const points = own.sort((a, b) => a.size - b.size).map((each) => [x(each.size), y(each.seconds)]);
      return svg("g", { style }, polyline(points, line), points.map((point) => marker(point, shape)));
    });
    return [valueAxis(area, y, logTicks(range, 6), duration), bottomAxis(area, x, sizes, brief, 36), lines,
      hoverLayer(area, sizes.map(x), describe)];
  });
}

function legend(cases, solvers) {
  const present = solvers.filter((solver) => cases.some((each) => each.solver === solver));
  return html("div", { class: "legend" }, present.map((solver) => {
    const { style, line, shape } = solverLook(solver, solvers);
    return html("span", {}, svg("svg", { width: 22, height: 10, style }, polyline([[0, 5], [22, 5]], line), marker([11, 5], shape)), solver);
  }));
}

function scalingCard([problem, cases]) {
  const families = [...groupBy(cases, (each) => each.family)].sort((a, b) => b[1].length - a[1].length);
  const solvers = [...new Set(cases.map((each) => each.solver))];
  const body = html("div");
  const show = (place) => body.replaceChildren(scalingChart(families[place][1], solvers), legend(families[place][1], solvers));
  const onchange = ({ target }) => {
    show(target.selectedIndex);
    paintCharts();
  };
  show(0);
  return card(problem, families.length > 1
    ? html("select", { "aria-label": `Family of ${problem}`, onchange }, families.map(([family]) => html("option", {}, family)))
    : hint(families[0][0]), body);
}

// Machines are never mixed, so this shows the one that timed something last.
function showScaling({ benchmarks }) {
  const lastDate = (benchmark) => benchmark.history.runs.at(-1).date;
  const newest = benchmarks.reduce((a, b) => (lastDate(b) > lastDate(a) ? b : a), benchmarks[0]);
  const cases = benchmarks.filter((each) => each.machine_id === newest.machine_id && each.verdict !== "missing").map(sized).filter(Boolean);
  const problems = [...groupBy(cases, (each) => each.problem)];
  showSection("speedups", "panels", problems.map(speedupCard).filter(Boolean));
  const charts = problems.filter(([, own]) => own.some((each) => each.size !== own[0].size)).map(scalingCard);
  const excuse = html("p", { class: "card" }, "Only one size of each problem was timed. A longer night adds the others.");
  showSection("scaling", "panels", charts.length === 0 && cases.some((each) => each.family) ? [excuse] : charts);
}
