// The night's verdict, and what to look at first.

const MOST_REGRESSION_CARDS = 6;

function stageTile(stage) {
  const notes = stage.notes ? stage.notes.split("\n").map((note) => html("p", { class: "hint" }, note)) : [];
  return html("div", {},
    html("div", { class: "title" }, html("h3", {}, stage.name), badge(stage.outcome),
      stage.outcome !== "skipped" && hint(duration(stage.seconds))),
    html("p", {}, stage.summary),
    notes.length > 0 && html("details", {}, html("summary", { class: "hint" }, plural(notes.length, "note")), notes));
}

function showVerdict(summary) {
  const { latest } = summary;
  const context = [moment(latest.date), latest.commit && `commit ${revision(latest.commit)}`, latest.machine,
    latest.cpu, latest.compiler, `${plural(summary.runs, "run")} stored`];
  const speed = summary.totals && html("div", {}, html("h3", {}, "speed"), html("p", {}, summary.totals),
    hint(`threshold ${summary.threshold}%`));
  document.title = `${summary.headline} · spar`;
  fill(byId("verdict"), { class: summary.status }, [
    html("h1", {}, { clear: "✓ ", attention: "▲ ", incomplete: "! " }[summary.status], summary.headline),
    html("p", { class: "hint" }, context.filter(Boolean).join(" · ")),
    html("div", { class: "tiles" }, speed, summary.stages.map(stageTile)),
  ]);
}

const regressionCard = (benchmark) =>
  card(benchmark.name, badge("regression", `${percent(benchmark.ratio)}${benchmark.new ? ", new" : ""}`),
    html("div", { class: "split" }, historyChart(benchmark, 170), html("div", {}, historyFacts(benchmark))));

const findingLink = (finding, i) =>
  html("p", {}, badge("open", finding.verdict), " ",
    html("a", { href: `#finding-${i}` }, `${finding.solver} on ${finding.problem}`),
    hint(` since ${revision(finding.since)}`));

function showAttention({ benchmarks, findings, stages }) {
  const regressions = benchmarks.filter((each) => each.verdict === "regression").sort((a, b) => b.new - a.new || b.ratio - a.ratio);
  const lines = [
    ...findings.filter((finding) => finding.status === "open").map(findingLink),
    ...stages.filter((stage) => stage.outcome === "failed")
      .map((stage) => html("p", {}, badge("failed", `${stage.name} failed`), ` ${stage.summary}`)),
  ];
  const rest = regressions.length - MOST_REGRESSION_CARDS;
  showSection("attention", "stack", [
    lines.length > 0 && html("div", { class: "card" }, lines),
    ...regressions.slice(0, MOST_REGRESSION_CARDS).map(regressionCard),
    rest > 0 && html("a", { href: "#benchmarks" }, `${plural(rest, "more regression")} in the table`),
  ].filter(Boolean));
}
