// The night's verdict, and what to look at first.

const MOST_REGRESSION_CARDS = 6;

function stageTile(stage) {
  const notes = stage.notes ? stage.notes.split("\n").map((note) => html("p", { class: "hint" }, note)) : [];
  const leftOut = notes.filter((note) => note.textContent.startsWith("left out"));
  const others = notes.filter((note) => !leftOut.includes(note));
  return html("div", {},
    html("div", { class: "title" }, html("h3", {}, stage.name), badge(stage.outcome),
      stage.outcome !== "skipped" && hint(duration(stage.seconds)), hint(`on ${stage.machine}`)),
    html("p", {}, stage.summary), leftOut,
    others.length > 0 && html("details", {}, html("summary", { class: "hint" }, plural(others.length, "note")), others));
}

function showVerdict(summary) {
  const { latest } = summary;
  const context = [moment(latest.date), latest.commit && `commit ${revision(latest.commit)}`, latest.machine,
    latest.cpu, latest.compiler, `${plural(summary.runs, "run")} stored`];
  const speed = summary.totals && html("div", {}, html("h3", {}, "speed"), html("p", {}, summary.totals),
    hint(`threshold ${summary.threshold}%, on ${summary.machines.map((machine) => machine.label).join("; ")}`));
  document.title = `${summary.headline} · spar`;
  fill(byId("verdict"), { class: summary.status }, [
    html("h1", {}, { clear: "✓ ", attention: "▲ ", incomplete: "! " }[summary.status], summary.headline),
    html("p", { class: "hint" }, context.filter(Boolean).join(" · ")),
    html("div", { class: "tiles" }, speed, summary.stages.map(stageTile)),
  ]);
}

// What stands between backticks is a function's name.
const withCode = (sentence) => sentence.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));

function regressionCard(entry) {
  const marks = [percent(entry.ratio) || "from 0", entry.new && "new", entry.advisory && "advisory", entry.missing && "no longer run"];
  return card(entry.metric ? `${entry.name} [${entry.metric}]` : entry.name, badge("regression", marks.filter(Boolean).join(", ")),
    openSteps(entry).map((step) => step.sentence && html("p", { class: "sentence" }, withCode(step.sentence))),
    html("div", { class: "split" }, entry.history && historyChart(entry, 170), html("div", {}, historyFacts(entry))),
    flameGraphs(entry));
}

// Its cause is explained on another benchmark's card.
const sharesCause = (entry) => openSteps(entry).every((step) => step.same_cause_as);

const findingLink = (finding, i) =>
  html("p", {}, badge("open", finding.verdict), " ", linkTo(`finding-${i}`, findingSubject(finding)),
    hint(` on ${finding.machine} since ${revision(finding.since)}`));

const alarmingEntries = (benchmark) =>
  [benchmark, ...otherMetrics(benchmark).filter((each) => each.watched && !each.repeats_lead)];

// One line for each reason, which names the first few things that it applies to.
function uncheckedLines(unchecked) {
  const reasons = [...new Set(unchecked.map((item) => item.why))];
  return reasons.map((why) => {
    const names = unchecked.filter((item) => item.why === why).map((item) => item.what);
    const rest = names.length > 3 ? ` and ${names.length - 3} more` : "";
    return html("p", {}, badge("missing", "unchecked"), ` ${names.slice(0, 3).join(", ")}${rest}: ${why}`);
  });
}

function showAttention({ benchmarks, findings, stages, vanished, unchecked }) {
  const regressions = benchmarks.flatMap(alarmingEntries).filter((each) => each.verdict === "regression")
    .sort((a, b) => b.new - a.new || b.ratio - a.ratio);
  const shown = regressions.filter((each) => !sharesCause(each)).slice(0, MOST_REGRESSION_CARDS);
  const lines = [
    ...findings.filter((finding) => finding.status === "open").map(findingLink),
    ...stages.filter((stage) => stage.outcome === "failed")
      .map((stage) => html("p", {}, badge("failed", `${stage.name} failed`), ` on ${stage.machine}: ${stage.summary}`)),
    vanished > 0 && html("p", {}, badge("missing"), ` ${plural(vanished, "benchmark")}, most of a suite, did not run`),
    ...uncheckedLines(unchecked),
  ].filter(Boolean);
  const rest = regressions.length - shown.length;
  showSection("attention", "stack", [
    lines.length > 0 && html("div", { class: "card" }, lines),
    ...shown.map(regressionCard),
    rest > 0 && linkTo("benchmarks", `${plural(rest, "more regression")} in the table`),
  ].filter(Boolean));
}
