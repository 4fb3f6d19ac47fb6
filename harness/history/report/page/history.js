// One benchmark over the nights.

function unpackHistory({ unit, gaps, times, levels, gauge }, allRuns) {
  let place = 0;
  const places = gaps.map((gap) => (place += gap));
  return { places, runs: places.map((each) => allRuns[each]), values: times.map((time) => time * unit), levels, gauge };
}

const changeLabel = ({ kind, ratio }) => (["machine", "accepted", "undone", "unconfirmed"].includes(kind) ? kind : percent(ratio) || "from 0");

// A count may be 0, which no logarithmic axis has.
function valueScale(values, margin, tickCount) {
  const [low, high] = [least(values) / margin, most(values) * margin || 1];
  if (low > 0) return { range: [low, high], warp: Math.log, ticks: logTicks([low, high], tickCount) };
  return { range: [0, high], ticks: linearTicks([0, high], tickCount) };
}

// Two standard deviations to each side of the level.
const bandOf = (benchmark, level) => [-2, 2].map((side) => level.value * Math.exp(side * benchmark.noise));

// Where labels would collide, the code's changes win over the machine's, and later over earlier.
function changeMarks(benchmark, area, x) {
  const labelled = [];
  const marks = benchmark.changes.map((change, i) => ({ change, at: x(benchmark.history.levels[i + 1].first - 0.5) }));
  marks.reverse().sort((a, b) => (a.change.kind === "machine") - (b.change.kind === "machine"));
  return marks.map(({ change, at }) => {
    const centre = Math.min(at, area.right - 18);
    const hasRoom = labelled.every((other) => Math.abs(other - centre) > 62);
    if (hasRoom) labelled.push(centre);
    return svg("g", { class: change.kind },
      svg("line", { class: "cut", x1: at, x2: at, y1: area.top, y2: area.bottom }),
      hasRoom && svg("text", { class: "toned", x: centre, y: area.top - 5, "text-anchor": "middle" }, changeLabel(change)));
  });
}

function describeRun(benchmark, i) {
  const { history, changes } = benchmark;
  const change = changes[history.levels.findIndex((level) => level.first === i) - 1];
  return [amount(benchmark, history.values[i]), moment(history.runs[i].date), revision(history.runs[i].commit),
    benchmark.machine_label, change && `${change.kind}: ${percent(change.ratio)}`].filter(Boolean).join("\n");
}

function historyChart(benchmark, height) {
  const { runs, values, levels } = benchmark.history;
  const extremes = values.concat(levels.flatMap((level) => bandOf(benchmark, level)));
  const { range, warp, ticks } = valueScale(extremes, 1.03, 5);
  return chart(`History of ${entryTitle(benchmark)} on ${benchmark.machine_label}`, height, (width) => {
    const area = plotArea(width, height);
    const x = scale([-0.5, values.length - 0.5], [area.left, area.right]);
    const y = scale(range, [area.bottom, area.top], warp);
    const bands = levels.map((level) => {
      const [bottom, top] = bandOf(benchmark, level).map(y);
      return svg("rect", { class: "band", x: x(level.first - 0.5), y: top, width: x(level.end) - x(level.first), height: bottom - top });
    });
    const points = values.map((time, i) => [x(i), y(time)]);
    return [valueAxis(area, y, ticks, (tick) => amount(benchmark, tick)), dateAxis(area, x, runs.map((run) => run.date)),
      bands, changeMarks(benchmark, area, x), runLine(points),
      hoverLayer(area, points.map(([at]) => at), (i) => describeRun(benchmark, i))];
  });
}

// Long histories are averaged down to a point for every other pixel. The scale spans at least 30%,
// so that quiet noise looks flat.
function sparkline(benchmark) {
  const [width, height] = [132, 22];
  const { values, levels } = benchmark.history;
  const stride = Math.ceil(values.length / (width / 2));
  const means = [];
  for (let i = 0; i < values.length; i += stride) {
    const part = values.slice(i, i + stride);
    means.push(part.reduce((a, b) => a + b) / part.length);
  }
  const middle = Math.sqrt(least(means) * most(means));
  const x = scale([0, means.length - 1], [4, width - 4]);
  const { range, warp } = valueScale([...means, middle / 1.15, middle * 1.15], 1, 1);
  const y = scale(range, [height - 3, 3], warp);
  const points = means.map((time, i) => [x(i), y(time)]);
  const cuts = benchmark.changes.map((change, i) => {
    const at = x((levels[i + 1].first - 0.5) / stride);
    return svg("line", { class: `cut ${change.kind}`, x1: at, x2: at, y1: 0, y2: height });
  });
  return svg("svg", { class: "spark", width, height, "aria-hidden": true }, cuts, polyline(points, "thin"), marker(points.at(-1)));
}

// One line for each machine that runs the benchmark, by date.
function machinesChart(peers) {
  const points = peers.map(({ history }, peer) => history.runs.map((run, i) => ({ peer, run, at: Date.parse(run.date) || 0, value: history.values[i] })));
  const all = points.flat().sort((a, b) => a.at - b.at);
  const values = all.map((point) => point.value);
  const { range, warp, ticks } = valueScale(values, 1.1, 4);
  const labels = peers.map((peer) => peer.machine_label);
  const days = [...groupBy(all, (point) => day(point.run.date))];
  const describe = (i) => [days[i][0], ...days[i][1].map(({ peer, value }) => `${labels[peer]}: ${amount(peers[0], value)}`)].join("\n");
  const drawn = chart(`${peers[0].name} on each machine`, 180, (width) => {
    const area = plotArea(width, 180);
    const x = scale([all[0].at, all.at(-1).at], [area.left + 12, area.right - 24]);
    const y = scale(range, [area.bottom, area.top], warp);
    const lines = points.map((own, peer) => {
      const { style, shape } = solverLook(labels[peer], labels);
      const places = own.map((point) => [x(point.at), y(point.value)]);
      return svg("g", { style }, polyline(places), marker(places.at(-1), shape));
    });
    return [valueAxis(area, y, ticks, (tick) => amount(peers[0], tick)),
      bottomAxis(area, (point) => x(point.at), all, (point) => day(point.run.date), 100), lines,
      hoverLayer(area, days.map(([, [first]]) => x(first.at)), describe)];
  });
  return html("div", { class: "machines" }, drawn, legend(labels, labels));
}

function functionsTable(functions) {
  if (!functions?.length) return null;
  return figuresTable(["function", "before", "after", "change"],
    functions.map((each) => [html("code", {}, each.name), count(each.old), count(each.new), each.old ? percent(each.new / each.old) : "new"]));
}

function placeFacts(step, isRegression) {
  return [
    ["confirmed", step.confirmed && "measured side by side with the last good commit"],
    ["commit", step.commit && [commitName(step.commit), ` ${step.subject}`]],
    ["instructions", functionsTable(step.functions) ?? step.explanation],
    ["also slows", step.shared_with?.length && step.shared_with.join(", ")],
    ["first seen", [commitName(step.since), step.since !== step.since_date && ` on ${day(step.since_date)}`]],
    [isRegression ? "last good" : "before it", commitName(step.last_good)],
    ["bisect", !step.commit && command(step.bisect)],
  ];
}

const openSteps = (entry) => entry.changes.filter((change) => change.kind === "regression");

// A regression that came in several steps shows each with its own commits.
function stepFacts(entry) {
  const steps = openSteps(entry);
  if (steps.length > 1) return steps.flatMap((step) => [["step", percent(step.ratio)], ...placeFacts(step, true)]);
  return entry.since ? placeFacts(steps[0] ?? entry, entry.verdict === "regression") : [];
}

const BUILT_IN_METRICS = new Map([["time", "time"], ["cpu_time", "CPU time"], ["instructions", "instructions"], ["peak_memory", "peak memory"], ["rate", "rate"]]);
const isOwnMetric = (metric) => Boolean(metric) && !BUILT_IN_METRICS.has(metric);
const metricTitle = (metric) => BUILT_IN_METRICS.get(metric) ?? metric;
const entryTitle = ({ name, metric }) => (metric ? `${name} [${metric}]` : name);
const otherMetrics = (entry) => Object.values(entry.metrics ?? {}).filter((each) => each.metric !== entry.metric);

function historyFacts(entry) {
  const { ratio, low, high, since } = entry;
  const [before, now] = [entry.old_seconds ?? entry.old_value, entry.new_seconds ?? entry.new_value];
  return facts([
    ["machine", entry.machine_label],
    ["suite", entry.suite],
    [metricTitle(entry.metric ?? "time"), since && before != null && now != null && `${amount(entry, before)} → ${amount(entry, now)}${entry.confirmed ? ", as the nights measured it" : ""}`],
    ["change", ratio && `${percent(ratio)} ${entry.confirmed ? "side by side" : `since ${day(entry.baseline_date)}`} (95% interval ${percent(low)} to ${percent(high)})`],
    ["accepted", entry.accepted !== undefined && `a change of ${percent(entry.accepted) || "from 0"} is its new normal`],
    ["stale", entry.stale && `it was last measured on ${day(entry.date)}`],
    ...stepFacts(entry),
    ["note", entry.build_changed ? `the compiler or its flags changed in the same run, from ${entry.old_build} to ${entry.new_build}` : entry.note],
    ["missing", entry.missing && "it is no longer being run"],
    ["runs", !since && `${count(entry.runs)}, with ${digits(entry.noise * 100)}% noise`],
    ...otherMetrics(entry).map((each) => [metricTitle(each.metric), [`${amount(each, each.value)} `, badge(each.verdict)]]),
    ["accept", command(entry.accept)],
  ]);
}
