// The table of every benchmark, with its filter and its order.

const VERDICTS = ["regression", "improvement", "inconclusive", "new", "unchanged", "missing"];
const FIRST_ROWS = 250;

// `key` gives the order; `descending` says which way the first click sorts.
function tableColumns(benchmarks) {
  const several = (value) => new Set(benchmarks.map(value)).size > 1;
  const some = (field) => benchmarks.some((each) => each[field] != null);
  const nameButton = (each) => html("button", { type: "button", "aria-expanded": false },
    each.name.split(/(?<=\/)/).map((part) => [part, html("wbr")]));
  return [
    { title: "Benchmark", look: "name", key: (each) => each.name, cell: nameButton },
    several((each) => each.machine_id) && { title: "Machine", look: "name", key: (each) => each.machine, cell: (each) => each.machine },
    { title: "Verdict", look: "verdict", key: (each) => VERDICTS.indexOf(each.verdict), cell: (each) => badge(each.verdict) },
    { title: "Time", descending: true, key: (each) => each.seconds, cell: (each) => duration(each.seconds) },
    some("ratio") && { title: "Change", descending: true, key: (each) => each.ratio, cell: (each) => percent(each.ratio) },
    some("speedup") && { title: "Speed-up", look: "wide", descending: true, key: (each) => each.speedup, cell: (each) => factor(each.speedup) },
    benchmarks.some((each) => each.runs > 1) && { title: "History", look: "wide", descending: true, key: (each) => each.changes.length, cell: sparkline },
  ].filter(Boolean);
}

function benchmarkRow(benchmark, columns) {
  const toggle = () => {
    const wasOpen = row.nextSibling?.className === "detail";
    row.querySelector("button").setAttribute("aria-expanded", !wasOpen);
    if (wasOpen) return row.nextSibling.remove();
    const colspan = [...row.cells].filter((cell) => cell.offsetWidth > 0).length;
    row.after(html("tr", { class: "detail" }, html("td", { colspan }, historyChart(benchmark, 230), historyFacts(benchmark))));
    paintCharts();
  };
  const row = html("tr", { class: "row", onclick: toggle },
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

function matchesFilter(benchmark) {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const verdict = byId("verdict-filter").value;
  return (!verdict || benchmark.verdict === verdict) && words.every((word) => benchmark.name.toLowerCase().includes(word));
}

function showBenchmarks({ benchmarks }) {
  if (benchmarks.length === 0) return;
  const columns = tableColumns(benchmarks);
  const view = { column: columns.find((column) => column.title === "Verdict"), sign: 1, limit: FIRST_ROWS };
  const body = html("tbody");
  const more = html("button", { class: "more", type: "button", onclick: () => update({ limit: Infinity }) }, "Show all");
  const headings = columns.map((column) => {
    const onclick = () => update({ column, sign: view.column === column ? -view.sign : column.descending ? -1 : 1 });
    return html("th", { class: column.look ?? "" }, html("button", { type: "button", onclick }, column.title));
  });

  function update(changes) {
    Object.assign(view, changes);
    const matches = benchmarks.filter(matchesFilter).sort(ordering(view.column, view.sign));
    body.replaceChildren(...matches.slice(0, view.limit).map((each) => benchmarkRow(each, columns)));
    more.hidden = matches.length <= view.limit;
    byId("shown").textContent = `${count(matches.length)} of ${count(benchmarks.length)}`;
    headings.forEach((heading, i) =>
      heading.setAttribute("aria-sort", columns[i] !== view.column ? "none" : view.sign > 0 ? "ascending" : "descending"));
  }

  const present = VERDICTS.filter((verdict) => benchmarks.some((each) => each.verdict === verdict));
  fill(byId("verdict-filter"), { onchange: () => update() },
    [html("option", { value: "" }, "any verdict"), present.map((verdict) => html("option", {}, verdict))]);
  byId("filter").addEventListener("input", () => update());
  showSection("benchmarks", "card listing", [html("table", {}, html("thead", {}, html("tr", {}, headings)), body), more]);
  update();
}
