// The latest sweep: speed-up by family, and time against size.

// spar's names are PROBLEM/SOLVER/FAMILY/SIZE. Of other names that end in a size, such as
// BM_sort/1024, the rest counts as the solver, with settings such as /threads:4.
function sized(benchmark) {
  const own = /^([^/]+)\/([^/]+)\/([^/]+)\/([1-9]\d*)((?:\/[\w.-]+:-?\d+)*)$/.exec(benchmark.name);
  const other = /^(.+?)\/(?:(?!threads:|repeats:|iterations:|min_time:)\w+:)?([1-9]\d*)((?:\/[a-z_]+(?::[\d.]+)?)*)$/.exec(benchmark.name);
  if (own) return { ...benchmark, problem: own[1], solver: own[2], family: own[3] + own[5], size: Number(own[4]) };
  if (other) return { ...benchmark, problem: /^[^/<]*/.exec(other[1])[0], solver: other[1] + other[3], family: "", size: Number(other[2]) };
  return null;
}

// Those of `best`, or without it those of the fastest solver at each size; by rising size.
function speedupsOf(cases) {
  const timed = cases.filter((each) => each.speedup && each.solver !== "reference");
  return [...groupBy(timed, (each) => each.size).values()]
    .map((solvers) => solvers.find((each) => each.solver === "best") ?? solvers.sort((a, b) => b.speedup - a.speedup)[0])
    .sort((a, b) => a.size - b.size);
}

const describeFamily = (sizes) =>
  [sizes[0].family, ...sizes.map((each) => `size ${count(each.size)}: ${factor(each.speedup)} (${duration(each.seconds)})`)].join("\n");

function speedupRow(sizes, x, top, width) {
  const { family, size, speedup } = sizes.at(-1);
  const text = describeFamily(sizes);
  return svg("g", hoverable((event) => showTooltip(event, text)),
    svg("rect", { x: 0, y: top, width, height: 24, fill: "transparent" }),
    svg("text", { class: "strong", x: 0, y: top + 16 }, family.length > 14 ? `${family.slice(0, 13)}…` : family),
    svg("text", { x: 136, y: top + 16, "text-anchor": "end" }, brief(size)),
    svg("rect", { class: speedup < 1 ? "bar slower" : "bar", x: Math.min(x(1), x(speedup)), y: top + 5,
      width: Math.max(1, Math.abs(x(speedup) - x(1))), height: 14, rx: 2 }),
    sizes.slice(0, -1).map((each) => svg("circle", { class: "dot", cx: x(each.speedup), cy: top + 12, r: 2.5 })),
    svg("text", { class: "strong", x: width, y: top + 16, "text-anchor": "end" }, factor(speedup)));
}

function speedupCard(cases) {
  const [{ problem, machine_label: machine }] = cases;
  const families = [...groupBy(cases, (each) => each.family).values()].map(speedupsOf)
    .filter((sizes) => sizes.length > 0).sort((a, b) => b.at(-1).speedup - a.at(-1).speedup);
  if (families.length === 0) return null;
  const all = families.flat().map((each) => each.speedup);
  const range = [Math.min(1, least(all)), Math.max(2, most(all) * 1.1)];
  const mean = Math.exp(families.reduce((sum, sizes) => sum + Math.log(sizes.at(-1).speedup), 0) / families.length);
  const bottom = families.length * 24;
  return card(problem, hint(`geometric mean ${factor(mean)} on ${machine}`), chart(`Speed-up of ${problem} on ${machine}`, bottom + 20, (width) => {
    const x = scale(range, [144, width - 58], Math.log);
    const ticks = logTicks(range, 5);
    const rows = svg("g", {}, families.map((sizes, i) => speedupRow(sizes, x, i * 24, width)));
    const show = (i) => showTooltip(placeIn(rows, width / 2, i * 24), describeFamily(families[i]));
    return [ticks.map((tick) => svg("line", { class: tick === 1 ? "baseline" : "gridline", x1: x(tick), x2: x(tick), y1: 0, y2: bottom })),
      bottomAxis({ bottom }, x, ticks, (tick) => `${brief(tick)}×`, 34),
      readable(rows, families.length, show)];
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
  return chart(`Time against size for ${cases[0].problem} on ${cases[0].machine_label}`, 220, (width) => {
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

function legend(present, solvers) {
  return html("div", { class: "legend" }, present.map((solver) => {
    const { style, line, shape } = solverLook(solver, solvers);
    return html("span", {}, svg("svg", { width: 22, height: 10, style }, polyline([[0, 5], [22, 5]], line), marker([11, 5], shape)), solver);
  }));
}

function scalingCard(cases) {
  const [{ problem, machine_label: machine }] = cases;
  const families = [...groupBy(cases, (each) => each.family)].sort((a, b) => b[1].length - a[1].length);
  const solvers = [...new Set(cases.map((each) => each.solver))];
  const field = `family.${problem}.${cases[0].machine_id}`;
  const chosen = Math.max(0, families.findIndex(([family]) => family === address.read().get(field)));
  const body = html("div");
  const show = ([, own]) => body.replaceChildren(scalingChart(own, solvers),
    legend(solvers.filter((solver) => own.some((each) => each.solver === solver)), solvers));
  const onchange = ({ target }) => {
    address.write({ [field]: families[target.selectedIndex][0] });
    show(families[target.selectedIndex]);
    paintCharts();
  };
  const choice = html("select", { "aria-label": `Family of ${problem}`, onchange }, families.map(([family]) => html("option", {}, family)));
  choice.selectedIndex = chosen;
  show(families[chosen]);
  return card(problem, [hint(`on ${machine}`), families.length > 1 ? choice : hint(families[0][0])], body);
}

const MOST_CHARTS = 12;

function someCards(groups, makeCard) {
  const rest = groups.length - MOST_CHARTS;
  return [...groups.slice(0, MOST_CHARTS).map(makeCard),
    rest > 0 && html("p", { class: "card" }, `Filter the table to see the other ${plural(rest, "chart")}.`)].filter(Boolean);
}

// The charts of the benchmarks that the table shows. Machines and suites are never mixed.
function showScaling(benchmarks) {
  const cases = benchmarks.filter((each) => each.seconds && !each.missing).map(sized).filter(Boolean);
  const problems = [...groupBy(cases, (each) => JSON.stringify([each.machine_id, each.suite, each.problem])).values()];
  showSection("speedups", "panels", someCards(problems.filter((own) => own.some((each) => each.speedup)), speedupCard));
  const charts = someCards(problems.filter((own) => own.some((each) => each.size !== own[0].size)), scalingCard);
  const excuse = html("p", { class: "card" }, "The table has only one size of each problem. A longer night adds the others.");
  showSection("scaling", "panels", charts.length === 0 && cases.some((each) => each.family) ? [excuse] : charts);
}
