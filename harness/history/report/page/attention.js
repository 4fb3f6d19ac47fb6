// The night's verdict, and what to look at first.

const MOST_REGRESSION_CARDS = 6;

function stageTile(stage) {
  const notes = stage.notes ? stage.notes.split("\n").map((note) => html("p", { class: "hint" }, note)) : [];
  const leftOut = notes.filter((note) => note.textContent.startsWith("left out"));
  const others = notes.filter((note) => !leftOut.includes(note));
  return html("div", {},
    html("div", { class: "title" }, html("h3", {}, stage.name), badge(stage.outcome),
      stage.outcome !== "skipped" && hint(duration(stage.seconds))),
    html("p", {}, stage.summary), leftOut,
    others.length > 0 && html("details", {}, html("summary", { class: "hint" }, plural(others.length, "note")), others));
}

const context = (...parts) => html("p", { class: "hint" }, parts.filter(Boolean).map((part, i) => [i > 0 && " · ", part]));

function machineDetails({ latest, totals, stages }, threshold, runs) {
  const speed = totals && html("div", {}, html("h3", {}, "speed"), html("p", {}, totals), hint(`threshold ${threshold}%`));
  return [context(moment(latest.date), latest.commit && ["commit ", commitName(latest.commit)], latest.machine, latest.cpu, latest.compiler, runs),
    html("div", { class: "tiles" }, speed, stages.map(stageTile))];
}

function showVerdict(summary) {
  const machines = summary.machines.filter((machine) => machine.latest);
  const runs = `${plural(summary.runs.length, "run")} stored`;
  const ownVerdict = (machine) => html("div", { class: `own-verdict ${machine.status}` },
    html("h2", {}, `${SIGNS[machine.status]} ${machine.label}: ${machine.headline}`), machineDetails(machine, summary.threshold));
  document.title = `${summary.headline} · spar`;
  fill(byId("verdict"), { class: summary.status }, [
    html("h1", {}, `${SIGNS[summary.status]} ${summary.headline}`),
    machines.length > 1 ? [context(`on ${machines.length} machines`, runs), machines.map(ownVerdict)]
      : machineDetails(summary, summary.threshold, runs),
  ]);
}

// What stands between backticks is a function's name.
const withCode = (sentence) => sentence.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));

function regressionCard(entry) {
  const marks = [percent(entry.ratio) || "from 0", entry.new && "new", entry.advisory && "advisory", entry.missing && "no longer run"];
  return card(entryTitle(entry), badge("regression", marks.filter(Boolean).join(", ")),
    openSteps(entry).map((step) => step.sentence && html("p", { class: "sentence" }, withCode(step.sentence))),
    html("div", { class: "split" }, entry.history && historyChart(entry, 170), html("div", {}, historyFacts(entry))),
    flameGraphs(entry));
}

// Its cause is explained on another benchmark's card.
const sharesCause = (entry) => openSteps(entry).every((step) => step.same_cause_as);

const findingLink = (finding) =>
  html("p", {}, badge("open", finding.verdict), " ", linkTo(findingPlace(finding), findingSubject(finding)),
    hint([` on ${finding.machine} since `, commitName(finding.commit ?? finding.since)]));

const alarmingEntries = (benchmark) =>
  [benchmark, ...otherMetrics(benchmark).filter((each) => each.watched && !each.repeats_lead)];

// One line for each reason, which names the first few things that it applies to.
function uncheckedLines({ unchecked, label }, i, machines) {
  const reasons = [...new Set(unchecked.map((item) => item.why))];
  return reasons.map((why) => {
    const names = unchecked.filter((item) => item.why === why).map((item) => item.what);
    const rest = names.length > 3 ? ` and ${names.length - 3} more` : "";
    return html("p", {}, badge("missing", "unchecked"), ` ${names.slice(0, 3).join(", ")}${rest}: ${why}`,
      machines.length > 1 && hint(` on ${label}`));
  });
}

function showAttention({ benchmarks, findings, stages, vanished, machines }) {
  const regressions = benchmarks.flatMap(alarmingEntries).filter((each) => each.verdict === "regression")
    .sort((a, b) => b.new - a.new || b.ratio - a.ratio);
  const shown = regressions.filter((each) => !sharesCause(each)).slice(0, MOST_REGRESSION_CARDS);
  const lines = [
    ...findings.filter((finding) => finding.status === "open").map(findingLink),
    ...stages.filter((stage) => stage.outcome === "failed")
      .map((stage) => html("p", {}, badge("failed", `${stage.name} failed`), ` on ${stage.machine}: ${stage.summary}`)),
    vanished > 0 && html("p", {}, badge("missing"), ` ${plural(vanished, "benchmark")}, most of a suite, did not run`),
    ...machines.filter((machine) => machine.stale)
      .map(({ label, latest }) => html("p", {}, badge("stale"), ` ${label} has not reported since ${day(latest.date)}`)),
    ...machines.flatMap(uncheckedLines),
  ].filter(Boolean);
  const rest = regressions.filter((each) => !shown.includes(each));
  for (const each of rest) each.lacksCard = true;
  showSection("attention", "stack", [
    lines.length > 0 && html("div", { class: "card" }, lines),
    ...shown.map(regressionCard),
    rest.length > 0 && linkTo("benchmarks", `${plural(rest.length, "more regression")} in the table`,
      { filter: "", machine: "", verdict: WITHOUT_CARD }),
  ].filter(Boolean));
}
