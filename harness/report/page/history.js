// One benchmark over the nights.

function unpackHistory({ unit, gaps, times, levels }, allRuns) {
  let place = 0;
  return { runs: gaps.map((gap) => allRuns[(place += gap)]), seconds: times.map((time) => time * unit), levels };
}

const changeLabel = ({ kind, ratio }) => (["machine", "accepted", "undone"].includes(kind) ? kind : percent(ratio));

// Two standard deviations to each side of the level.
const bandOf = (benchmark, level) => [-2, 2].map((side) => level.seconds * Math.exp(side * benchmark.noise));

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

function describeRun({ history, changes }, i) {
  const change = changes[history.levels.findIndex((level) => level.first === i) - 1];
  return [duration(history.seconds[i]), moment(history.runs[i].date), revision(history.runs[i].commit),
    change && `${change.kind}: ${percent(change.ratio)}`].filter(Boolean).join("\n");
}

function historyChart(benchmark, height) {
  const { runs, seconds, levels } = benchmark.history;
  const extremes = seconds.concat(levels.flatMap((level) => bandOf(benchmark, level)));
  const range = [least(extremes) / 1.03, most(extremes) * 1.03];
  return chart(`History of ${benchmark.name}`, height, (width) => {
    const area = plotArea(width, height);
    const x = scale([-0.5, seconds.length - 0.5], [area.left, area.right]);
    const y = scale(range, [area.bottom, area.top], Math.log);
    const bands = levels.map((level) => {
      const [bottom, top] = bandOf(benchmark, level).map(y);
      return svg("rect", { class: "band", x: x(level.first - 0.5), y: top, width: x(level.end) - x(level.first), height: bottom - top });
    });
    const points = seconds.map((time, i) => [x(i), y(time)]);
    return [valueAxis(area, y, logTicks(range, 5), duration), dateAxis(area, x, runs.map((run) => run.date)),
      bands, changeMarks(benchmark, area, x), runLine(points),
      hoverLayer(area, points.map(([at]) => at), (i) => describeRun(benchmark, i))];
  });
}

// Long histories are averaged down to a point for every other pixel. The scale spans at least 30%,
// so that quiet noise looks flat.
function sparkline(benchmark) {
  const [width, height] = [132, 22];
  const { seconds, levels } = benchmark.history;
  const stride = Math.ceil(seconds.length / (width / 2));
  const means = [];
  for (let i = 0; i < seconds.length; i += stride) {
    const part = seconds.slice(i, i + stride);
    means.push(part.reduce((a, b) => a + b) / part.length);
  }
  const middle = Math.sqrt(least(means) * most(means));
  const x = scale([0, means.length - 1], [4, width - 4]);
  const y = scale([Math.min(least(means), middle / 1.15), Math.max(most(means), middle * 1.15)], [height - 3, 3], Math.log);
  const points = means.map((time, i) => [x(i), y(time)]);
  const cuts = benchmark.changes.map((change, i) => {
    const at = x((levels[i + 1].first - 0.5) / stride);
    return svg("line", { class: `cut ${change.kind}`, x1: at, x2: at, y1: 0, y2: height });
  });
  return svg("svg", { class: "spark", width, height, "aria-hidden": true }, cuts, polyline(points, "thin"), marker(points.at(-1)));
}

function historyFacts(benchmark) {
  const { ratio, low, high, since } = benchmark;
  return facts([
    ["time", since && `${duration(benchmark.old_seconds)} → ${duration(benchmark.new_seconds)}`],
    ["change", ratio && `${percent(ratio)} (95% interval ${percent(low)} to ${percent(high)})`],
    ["first seen", since && [html("code", {}, revision(since)), since !== benchmark.since_date && ` on ${day(benchmark.since_date)}`]],
    [benchmark.verdict === "regression" ? "last good" : "before it", since && html("code", {}, revision(benchmark.last_good))],
    ["note", benchmark.build_changed ? "the compiler or its flags changed in the same run" : benchmark.note],
    ["runs", !since && `${count(benchmark.runs)} on ${benchmark.machine}, with ${digits(benchmark.noise * 100)}% noise`],
    ["bisect", command(benchmark.bisect)],
    ["accept", command(benchmark.accept)],
  ]);
}
