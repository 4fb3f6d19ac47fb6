// The section in which the reader picks two runs.

const MOST_MOVERS = 10;
const MOVER_ROW = 38;
const FEW_ROWS = 12;

const sizeOf = ({ ratio }) => (ratio ? Math.abs(Math.log(ratio)) : Math.LN10);
const hasMoved = ({ verdict }) => verdict === "regression" || verdict === "improvement";
const changeOf = (row) => percent(row.ratio) || (row.before === 0 && row.now > 0 ? "from 0" : "");

function rowTitle({ entry }, { suites, machines }) {
  return [entryTitle(entry), suites.length > 1 && entry.suite && `in ${entry.suite}`, machines.length > 1 && `on ${entry.machine_label}`]
    .filter(Boolean).join(" ");
}

// Bars go left for what is better and right for what is worse, on a logarithmic scale.
function moversChart(movers, summary) {
  const widest = most(movers.map(sizeOf));
  const describe = (row) => [rowTitle(row, summary), `${amount(row.entry, row.before)} → ${amount(row.entry, row.now)}`,
    `${row.verdict}: ${changeOf(row)}`].join("\n");
  return chart("The biggest changes", movers.length * MOVER_ROW, (width) => {
    const middle = width / 2;
    const layer = svg("g", {}, movers.map((row, i) => {
      const side = row.verdict === "regression" ? 1 : -1;
      const length = Math.max(2, (sizeOf(row) / widest) * (middle - 72));
      const top = i * MOVER_ROW;
      return svg("g", { class: row.verdict, ...hoverable((event) => showTooltip(event, describe(row))) },
        svg("rect", { x: 0, y: top, width, height: MOVER_ROW, fill: "transparent" }),
        svg("text", { class: "strong", x: middle, y: top + 13, "text-anchor": "middle" }, shorten(rowTitle(row, summary), Math.floor(width / 8))),
        svg("line", { class: "baseline", x1: middle, x2: middle, y1: top + 17, y2: top + 35 }),
        svg("rect", { class: "mover", x: side > 0 ? middle : middle - length, y: top + 20, width: length, height: 12, rx: 2 }),
        svg("text", { class: "toned", x: middle + side * (length + 6), y: top + 30, "text-anchor": side > 0 ? "start" : "end" },
          `${SIGNS[row.verdict]} ${changeOf(row)}`));
    }));
    return readable(layer, movers.length, (i) => showTooltip(placeIn(layer, middle, i * MOVER_ROW), describe(movers[i])));
  });
}

function changesTable(rows, summary, isOpen) {
  const figure = (row, value) => value != null && amount(row.entry, value);
  const table = () => figuresTable(["benchmark", "old", "new", "change", "verdict"], rows.map((row) =>
    [[breakable(rowTitle(row, summary)), row.note && html("div", { class: "hint" }, row.note)],
      figure(row, row.before), figure(row, row.now), changeOf(row), badge(row.verdict)]));
  const box = html("details", { ontoggle: () => box.children.length > 1 || box.append(table()) },
    html("summary", {}, "Every benchmark"), isOpen && table());
  box.open = isOpen;
  return box;
}

function overall(rows) {
  const { ratio } = geometricMean(rows);
  if (ratio === null) return "No benchmark was measured in both runs";
  const cost = rows.some(({ entry, change }) => change != null && !entry.history.gauge.speed) ? "cost" : "time";
  if (Math.abs(ratio - 1) < 0.0005) return `The same ${cost} overall`;
  if (ratio >= 2) return `${factor(ratio)} the ${cost} overall`;
  return `${Math.abs(ratio * 100 - 100).toFixed(1)}% ${ratio < 1 ? "less" : "more"} ${cost} overall`;
}

function verdictTotals(rows) {
  const groups = groupBy(rows, (row) => row.verdict);
  return VERDICTS.filter((verdict) => groups.has(verdict)).map((verdict) =>
    (hasMoved({ verdict }) ? plural(groups.get(verdict).length, verdict) : `${count(groups.get(verdict).length)} ${verdict}`)).join(", ");
}

const findingChange = ({ finding, came, went }) =>
  html("p", {}, went ? badge("fixed", came ? "found and fixed" : "fixed") : badge("open", "new"), " ",
    linkTo(findingPlace(finding), `${finding.verdict}: ${findingSubject(finding)}`));

function changesCard(summary, [older, newer], notes, isAsked) {
  const { rows, findings } = compareRuns(summary, older, newer);
  rows.sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || sizeOf(b) - sizeOf(a));
  const movers = rows.filter(hasMoved).sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_MOVERS);
  const run = ({ commit, date }) => [commit && [commitName(commit), " of "], moment(date)];
  const { compared } = geometricMean(rows);
  const moved = verdictTotals(rows.filter((row) => hasMoved(row) || row.verdict === "failed")) || (compared > 0 && "no clear change in any benchmark");
  return html("div", { class: "card" }, html("h3", { class: "overall" }, overall(rows), moved && `; ${moved}`),
    html("p", { class: "hint" }, "From ", run(summary.runs[older]), " to ", run(summary.runs[newer]), ". ",
      compared > 0 && `Overall is the geometric mean of ${plural(compared, "ratio")}. `, notes.join(" ")),
    [...groupBy(rows, ({ entry }) => entry.machine_label)].map(([machine, own], i, all) =>
      (all.length > 1 || verdictTotals(own) !== moved) && html("p", {}, all.length > 1 && `On ${machine}: ${overall(own).toLowerCase()}; `, verdictTotals(own))),
    movers.length > 0 && moversChart(movers, summary), findings.map(findingChange),
    rows.length > 0 && changesTable(rows, summary, rows.length <= FEW_ROWS || (isAsked && rows.length <= FIRST_ROWS)));
}

// The names of earlier runs that a reader is likely to want, the likeliest first.
function shortcuts({ runs, tags }) {
  const ago = (days) => new Date(Date.parse(runs.at(-1).date) - days * 864e5).toJSON()?.slice(0, 10);
  const release = [...tags].sort((a, b) => b.run - a.run).find((tag) => tag.run < runs.length);
  const dates = [["a month ago", ago(30)], ["a week ago", ago(7)]].filter(([, date]) => date >= day(runs[0].date));
  return [release && [release.name, release.name], ...dates, ["the first run", runs[0].commit ?? runs[0].date]].filter(Boolean);
}

// The places of the two runs, with remarks on them; or only the remark that says why there are none.
function chosenRuns(summary, since, until) {
  const { runs, tags, comparison } = summary;
  const asked = comparison && since === comparison.old_name && until === (comparison.new_name ?? "");
  if (asked) return { places: [comparison.old_run - 1, comparison.new_run - 1], notes: comparison.notes };
  const newer = until ? findRun(summary, until) : summary.present_run - 1;
  const older = findRun(summary, since, newer);
  if (older < 0 || newer < 0) return { notes: [`No run fits “${older < 0 ? since : until}”. Give a commit that was measured, a tag, or a date from ${day(runs[0].date)} on.`] };
  if (older > newer) return { notes: [`${since} comes after ${until || "this branch's last run"}.`] };
  const standIns = tags.filter((tag) => !tag.exact && [since, until].includes(tag.name))
    .map((tag) => `${tag.name} was not measured, so the last run before it stands in.`);
  const isElsewhere = !until && newer + 1 < runs.length;
  return { places: [older, newer], notes: [...standIns, older === newer && "Both are the same run.",
    isElsewhere && "The last run is of another branch, so the last of this one is taken."].filter(Boolean) };
}

// Returns the function that shows the pair which the address holds.
function showChanges(summary) {
  const { runs, tags, comparison } = summary;
  if (runs.length < 2) return () => {};
  const likely = shortcuts(summary);
  const defaults = { since: comparison?.old_name ?? likely[0][1], until: comparison?.new_name ?? "" };
  const change = (fields) => {
    address.write({ since: byId("since").value.trim(), until: byId("until").value.trim(), at: "changes", ...fields });
    update();
  };
  function update() {
    const view = address.read();
    const isChosen = view.has("since") || view.has("until");
    const since = (byId("since").value = view.get("since") ?? defaults.since);
    const until = (byId("until").value = isChosen ? view.get("until") ?? "" : defaults.until);
    const { places, notes } = chosenRuns(summary, since, until);
    showSection("changes", "stack",
      [places ? changesCard(summary, places, notes, isChosen || Boolean(comparison)) : html("p", { class: "card", role: "alert" }, notes)]);
    paintCharts();
  }
  fill(byId("run-names"), {}, [tags.map(({ name, run }) => html("option", { value: name }, day(runs[run - 1].date))),
    [...runs].reverse().map(({ commit, date }) => html("option", { value: revision(commit) ?? date }, moment(date)))]);
  fill(byId("shortcuts"), {}, likely.map(([title, since]) => html("button", { type: "button", onclick: () => change({ since, until: "" }) }, title)));
  for (const id of ["since", "until"]) byId(id).addEventListener("change", () => change({}));
  return update;
}
