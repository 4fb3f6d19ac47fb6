// The table of every benchmark, with its filter and its order.

const VERDICTS = ["failed", "regression", "improvement", "inconclusive", "missing", "new", "unchanged"];
const FIRST_ROWS = 250;

const peakMemory = (benchmark) => benchmark.metrics?.peak_memory?.value;

const WITHOUT_CARD = "regression not shown above";

const otherRegressions = (benchmark) => alarmingEntries(benchmark).slice(1).filter((each) => each.verdict === "regression");

// The words by which its row can be found in the filter.
const marksOf = (benchmark) => [benchmark.verdict, otherRegressions(benchmark).length > 0 && "regression",
  benchmark.accepted !== undefined && "accepted", benchmark.stale && "stale",
  alarmingEntries(benchmark).some((each) => each.lacksCard) && WITHOUT_CARD];

function verdictCell(benchmark) {
  const { verdict, accepted, stale } = benchmark;
  const others = otherRegressions(benchmark).map((each) => badge("regression", `${metricTitle(each.metric)} ${percent(each.ratio) || "from 0"}`));
  const marks = [accepted !== undefined && badge("accepted", `accepted ${percent(accepted) || "from 0"}`), ...others].filter(Boolean);
  return [(verdict !== "unchanged" || marks.length === 0) && badge(verdict), marks, stale && badge("stale")];
}

const dated = (text, words) => [text, words && html("div", { class: "hint" }, words)];

function timeCell(benchmark) {
  const unit = isOwnMetric(benchmark.metric) ? ` ${benchmark.metric}` : "";
  return dated(amount(benchmark, benchmark.seconds ?? benchmark.value) + unit, (benchmark.stale || benchmark.missing) && day(benchmark.date));
}

const changeCell = ({ ratio, baseline_date: date }) => dated(percent(ratio), date && `since ${day(date)}`);

// `key` gives the order; `descending` says which way the first click sorts.
function tableColumns(benchmarks) {
  const several = (value) => new Set(benchmarks.map(value)).size > 1;
  const some = (field) => benchmarks.some((each) => each[field] != null);
  const nameButton = (each) => html("button", { type: "button", "aria-expanded": false }, breakable(each.name));
  return [
    { title: "Benchmark", look: "name", key: (each) => each.name, cell: nameButton },
    several((each) => each.machine_id) && { title: "Machine", look: "name", key: (each) => each.machine_label, cell: (each) => each.machine_label },
    several((each) => each.suite) && { title: "Suite", look: "name wide", key: (each) => each.suite, cell: (each) => each.suite },
    { title: "Verdict", look: "verdict", key: (each) => VERDICTS.findIndex((verdict) => marksOf(each).includes(verdict)), cell: verdictCell },
    { title: "Time", descending: true, key: (each) => each.seconds, cell: timeCell },
    some("ratio") && { title: "Change", descending: true, key: (each) => each.ratio, cell: changeCell },
    benchmarks.some(peakMemory) && { title: "Peak memory", look: "wide", descending: true, key: peakMemory,
      cell: (each) => peakMemory(each) && amount({ metric: "peak_memory" }, peakMemory(each)) },
    some("speedup") && { title: "Speed-up", look: "wide", descending: true, key: (each) => each.speedup, cell: (each) => factor(each.speedup) },
    benchmarks.some((each) => each.runs > 1) && { title: "History", look: "wide", descending: true, key: (each) => each.changes.length, cell: sparkline },
  ].filter(Boolean);
}

const identity = (benchmark) => `${benchmark.machine_id}:${benchmark.suite}:${benchmark.name}`;
const rowPlace = (name) => `row-${encodeURIComponent(name)}`;

function detailRow(benchmark, row, all) {
  const peers = all.filter((each) => each.name === benchmark.name && each.suite === benchmark.suite && each.metric === benchmark.metric);
  const colspan = [...row.cells].filter((cell) => cell.offsetWidth > 0).length;
  return html("tr", { class: "detail" },
    html("td", { colspan }, historyChart(benchmark, 230), peers.length > 1 && machinesChart(peers), historyFacts(benchmark),
      flameGraphs(benchmark), otherMetrics(benchmark).filter((each) => each.history)
        .map((each) => html("div", { class: "metric" }, html("h4", {}, metricTitle(each.metric)), historyChart(each, 150)))));
}

function setOpen(row, benchmark, all, isOpen) {
  row.querySelector("button").setAttribute("aria-expanded", isOpen);
  if (isOpen) row.after(detailRow(benchmark, row, all));
  else row.nextSibling.remove();
}

function benchmarkRow(benchmark, columns, all) {
  const toggle = () => {
    const opens = row.nextSibling?.className !== "detail";
    const others = address.read().getAll("open").filter((each) => each !== identity(benchmark));
    address.write({ open: opens ? [...others, identity(benchmark)] : others, at: "" });
    setOpen(row, benchmark, all, opens);
    paintCharts();
  };
  const row = html("tr", { class: "row", id: rowPlace(identity(benchmark)), onclick: toggle },
    columns.map((column) => html("td", { class: column.look ?? "" }, column.cell(benchmark))));
  return row;
}

const collate = new Intl.Collator("en", { numeric: true }).compare;

// Rows without a value go last either way.
const ordering = ({ key }, sign) => (left, right) => {
  const [a, b] = [key(left), key(right)];
  if (a == null || b == null) return (a == null) - (b == null);
  return sign * (typeof a === "string" ? collate(a, b) : a - b);
};

// The view's fields, and the controls that set them.
const FILTERS = { filter: "filter", verdict: "verdict-filter", machine: "machine-filter" };

function filtered(benchmarks, view) {
  const words = (view.get("filter") ?? "").toLowerCase().split(/\s+/);
  const allows = (field, values) => !view.get(field) || values.includes(view.get(field));
  return benchmarks.filter((each) => allows("verdict", marksOf(each)) && allows("machine", [String(each.machine_id)]) &&
    words.every((word) => `${each.name} ${each.suite}`.toLowerCase().includes(word)));
}

function setUpFilters({ benchmarks, machines }, change) {
  const marks = new Set(benchmarks.flatMap(marksOf));
  const present = [...VERDICTS, "accepted", "stale", WITHOUT_CARD].filter((mark) => marks.has(mark));
  fill(byId("verdict-filter"), {}, [html("option", { value: "" }, "any verdict"), present.map((verdict) => html("option", {}, verdict))]);
  fill(byId("machine-filter"), {}, [html("option", { value: "" }, "any machine"), machines.map(({ id, label }) => html("option", { value: id }, label))]);
  byId("machine-filter").hidden = machines.length < 2;
  for (const [field, id] of Object.entries(FILTERS)) {
    byId(id).addEventListener(field === "filter" ? "input" : "change", ({ target }) => change({ [field]: target.value }));
  }
}

function orderIn(view, columns) {
  const titled = (title) => columns.find((column) => column.title === title);
  return { column: titled(view.get("sort")) ?? titled("Verdict"), sign: view.get("order") === "down" ? -1 : 1 };
}

// Returns the function that shows the view which the address holds.
function showBenchmarks(summary) {
  const { benchmarks, machines } = summary;
  if (benchmarks.length === 0) return () => {};
  const columns = tableColumns(benchmarks);
  const change = (fields) => {
    address.write({ ...fields, at: "benchmarks" });
    update();
  };
  const body = html("tbody");
  const more = html("button", { class: "more", type: "button", onclick: () => change({ rows: "all" }) }, "Show all");
  const headings = columns.map((column) => {
    const onclick = () => {
      const order = orderIn(address.read(), columns);
      change({ sort: column.title, order: (order.column === column ? order.sign > 0 : column.descending) ? "down" : "" });
    };
    return html("th", { class: column.look ?? "" }, html("button", { type: "button", onclick }, column.title));
  });

  function update() {
    const view = address.read();
    const { column, sign } = orderIn(view, columns);
    const open = new Set(view.getAll("open"));
    const matches = filtered(benchmarks, view).sort(ordering(column, sign));
    const shown = matches.filter((each, i) => i < FIRST_ROWS || view.has("rows") || open.has(identity(each)));
    const rows = shown.map((each) => benchmarkRow(each, columns, benchmarks));
    body.replaceChildren(...rows);
    shown.forEach((each, i) => open.has(identity(each)) && setOpen(rows[i], each, benchmarks, true));
    more.hidden = shown.length === matches.length;
    for (const [field, id] of Object.entries(FILTERS)) byId(id).value = view.get(field) ?? "";
    byId("shown").textContent = `${count(matches.length)} of ${count(benchmarks.length)}${machines.length === 1 ? ` on ${machines[0].label}` : ""}`;
    headings.forEach((heading, i) => heading.setAttribute("aria-sort", columns[i] !== column ? "none" : sign > 0 ? "ascending" : "descending"));
    showScaling(filtered(benchmarks, view));
    showLinks();
    paintCharts();
  }

  setUpFilters(summary, change);
  showSection("benchmarks", "card listing", [html("table", {}, html("thead", {}, html("tr", {}, headings)), body), more]);
  return update;
}
