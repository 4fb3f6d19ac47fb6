// What fuzzing reached, and what it and verifying found.

function coverageCard(nights, machines) {
  const last = nights.at(-1);
  const { problem } = last;
  const machine = machines.find(({ id }) => id === last.machine_id).label;
  const range = [0, most(nights.map((night) => night.edges)) * 1.15];
  const reach = (night) => `${count(night.edges)}${night.total_edges ? ` of ${count(night.total_edges)}` : ""} edges`;
  const describe = (i) => [reach(nights[i]), `${count(nights[i].cases)} executions, ${brief(nights[i].rate)} a second`,
    moment(nights[i].date), revision(nights[i].commit)].filter(Boolean).join("\n");
  return card(problem, hint(`${reach(last)} on ${machine}`), chart(`Edges covered in ${problem} on ${machine}`, 150, (width) => {
    const area = { ...plotArea(width, 150), left: 38, top: 6 };
    const x = scale([-0.5, nights.length - 0.5], [area.left, area.right]);
    const y = scale(range, [area.bottom, area.top]);
    const points = nights.map((night, i) => [x(i), y(night.edges)]);
    const outline = [[area.left, area.bottom], [area.left, points[0][1]], ...points, [area.right, points.at(-1)[1]], [area.right, area.bottom]];
    return [valueAxis(area, y, linearTicks(range, 4), brief), dateAxis(area, x, nights.map((night) => night.date)),
      svg("polygon", { class: "band", points: outline.join(" ") }), runLine(points),
      hoverLayer(area, points.map(([at]) => at), describe)];
  }));
}

const share = ({ covered, lines }) => (lines ? `${Math.floor((100 * covered) / lines)}%` : "");

// The files with the most lines left to reach come first.
function linesCard(target, machines) {
  const machine = machines.find(({ id }) => id === target.machine_id).label;
  const files = [...target.files].sort((a, b) => b.lines - b.covered - (a.lines - a.covered));
  const gauge = (file) => html("meter", { max: file.lines, value: file.covered, "aria-hidden": true });
  return card(`${target.problem}: lines`, hint(`${share(target)} of ${count(target.lines)} on ${machine}, ${day(target.date)}`),
    html("div", { class: "files", tabindex: 0 }, figuresTable(["file", "covered", "lines", "share"],
      files.map((file) => [file.file, count(file.covered), count(file.lines), [gauge(file), ` ${share(file)}`]]))));
}

function showFuzzing({ fuzzing, coverage, machines }) {
  const series = groupBy(fuzzing, (night) => `${night.machine_id} ${night.problem}`);
  showSection("fuzzing", "panels narrow", [...[...series.values()].map((nights) => coverageCard(nights, machines)),
    ...coverage.map((target) => linesCard(target, machines))]);
}

const LARGEST_GRID = 64;
const LONGEST_TEXT = 4000;

// A row is a run of characters without spaces, or zeros and ones with spaces between them.
function cellsOf(line) {
  if (/^[!-~]+$/.test(line)) return [...line];
  return /^[01]( [01])+$/.test(line) ? line.split(" ") : [];
}

// The longest block of equally wide rows, as {first, rows}. A first line of numbers is a header,
// which starts with the number of rows.
function findGrid(lines) {
  const height = lines.length > 1 && /^\d+( \d+)+$/.test(lines[0]) ? parseInt(lines[0]) : null;
  let best = { first: 0, rows: [] };
  let block = best;
  lines.forEach((line, i) => {
    const cells = height !== null && (i === 0 || (block.first === 1 && i === height + 1)) ? [] : cellsOf(line);
    if (cells.length !== block.rows[0]?.length) block = { first: i, rows: [] };
    if (cells.length > 0) block.rows.push(cells);
    const size = ({ rows }) => rows.length * (rows[0]?.length ?? 0);
    if (size(block) > size(best)) best = block;
  });
  return best;
}

function drawGrid(rows) {
  const side = 24;
  const [width, height] = [rows[0].length * side + 1, rows.length * side + 1];
  const look = (cell) => ("0.".includes(cell) ? "" : "1#X".includes(cell) ? "solid" : "marked");
  const shrink = Math.min(1, 420 / height);
  return svg("svg", { class: "cells", viewBox: `0 0 ${width} ${height}`, width: width * shrink, height: height * shrink,
    role: "img", "aria-label": rows.map((row) => row.join("")).join(" ") },
  rows.map((row, r) => row.map((cell, c) => svg("g", { class: look(cell) },
    svg("rect", { x: c * side + 0.5, y: r * side + 0.5, width: side, height: side }),
    svg("text", { x: (c + 0.5) * side, y: (r + 0.5) * side + 5 }, cell)))));
}

// Control characters are shown by their pictures.
function textBlock(text) {
  if (!text) return null;
  const shown = text.slice(0, LONGEST_TEXT).replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)));
  return html("pre", {}, shown, text.length > LONGEST_TEXT && "…");
}

function picture(title, text) {
  if (!text) return null;
  const lines = text.replace(/\n$/, "").split("\n");
  const { first, rows } = text.length > 4 * LARGEST_GRID ** 2 ? { rows: [] } : findGrid(lines);
  const isGrid = rows.length > 0 && Math.max(rows.length, rows[0].length) <= LARGEST_GRID &&
    (rows.length > 1 || (lines.length > 1 && /^[01.#X]+$/.test(rows[0].join(""))));
  return html("div", {}, hint(title), isGrid
    ? [textBlock(lines.slice(0, first).join("\n")), drawGrid(rows), textBlock(lines.slice(first + rows.length).join("\n"))]
    : textBlock(text));
}

// Both axes are logarithmic, so a power is a straight line, and the dashed one is the first power.
function growthPicture({ pattern, exponent, growth }) {
  const points = growth.points.filter(({ bytes, cost }) => bytes > 0 && cost > 0);
  const unit = growth.of === "memory" ? "bytes of memory" : "steps";
  const law = growth.exponential ? "exponentially" : `as n^${exponent.toFixed(1)}`;
  const title = `The ${growth.of} grows ${law}`;
  return html("div", { class: "growth" }, hint("input"), textBlock(pattern), hint(`${title}: ${unit} against bytes of input`),
    points.length > 1 && chart(title, 190, (width) => {
      const area = plotArea(width, 190);
      const [first, last] = [points[0], points.at(-1)];
      const [sizes, costs] = [[first.bytes, last.bytes], [least(points.map(({ cost }) => cost)), last.cost]];
      const x = scale(sizes, [area.left, area.right], Math.log);
      const y = scale(costs, [area.bottom, area.top], Math.log);
      const placed = points.map(({ bytes, cost }) => [x(bytes), y(cost)]);
      const inStep = [placed[0], [x(last.bytes), y(Math.min(last.cost, (first.cost * last.bytes) / first.bytes))]];
      return [valueAxis(area, y, logTicks(costs, 4), brief), bottomAxis(area, x, logTicks(sizes, 5), brief, 40),
        polyline(inStep, "thin dashed"), runLine(placed),
        hoverLayer(area, placed.map(([at]) => at), (i) => `${count(points[i].bytes)} bytes\n${count(points[i].cost)} ${unit}`)];
    }));
}

const findingSubject = ({ solver, problem, verdict }) =>
  (problem ? `${solver} ${verdict === "failing benchmark" ? "in" : "on"} ${problem}` : solver);

const findingPlace = ({ id }) => `finding-${id}`;

function findingIsGone() {
  const notice = byId("gone") ?? html("p", { id: "gone", class: "card", role: "alert" },
    "The finding that this link names is no longer in the history.");
  byId("findings").hidden = false;
  byId("findings").firstChild.after(notice);
  return notice;
}

function inputPictures({ input, drawing, status }) {
  const excuse = status === "fixed" ? "The input is not shown here." : "The input is too large to show; its file has it.";
  return html("div", { class: "pictures" }, picture("input", input) ?? hint(input === "" ? "The input is empty." : excuse), picture("why", drawing));
}

function findingCard(finding) {
  const answer = (text) => text && html("code", {}, text.slice(0, LONGEST_TEXT));
  const when = (name, date) => name && [commitName(name), name !== date && ` on ${day(date)}`];
  const body = html("div", { class: "split" },
    finding.growth ? growthPicture(finding) : finding.verdict !== "failing benchmark" && inputPictures(finding),
    html("div", {}, facts([
      ["function", answer(finding.function)], ["expected", answer(finding.expected)], ["actual", answer(finding.actual)], ["detail", textBlock(finding.detail)],
      ["differs from", finding.against && commitName(finding.against)],
      ["came with", finding.commit ? [commitName(finding.commit), ` ${finding.subject}`] : finding.search],
      ["ignored", finding.ignored], ["machine", finding.machine], [`found by ${finding.stage}`, when(finding.since, finding.since_date)],
      ["fixed in", when(finding.fixed_in, finding.fixed_date)], ["replay", command(finding.replay)],
    ])));
  return fill(card(`${finding.verdict}: ${findingSubject(finding)}`, badge(finding.status), body), { id: findingPlace(finding) }, []);
}

function showFindings({ findings }) {
  showSection("findings", "stack", findings.map(findingCard));
}
