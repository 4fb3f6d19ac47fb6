// Scales, axes and lines. A chart is drawn at the width that it has, so its text never shrinks.

const painters = new WeakMap();

// For each element that has values to show: how many, and `show(i)`.
const readouts = new WeakMap();

function readable(element, length, show) {
  element.classList.add("readout");
  readouts.set(element, { length, show, at: null });
  return element;
}

function stepThrough(event) {
  const readout = readouts.get(event.currentTarget.querySelector(".readout"));
  if (event.key === "Escape") hideTooltip();
  if (!readout) return;
  const last = readout.length - 1;
  const [back, on] = readout.at === null ? [last, 0] : [readout.at - 1, readout.at + 1];
  const wanted = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End: last }[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  readout.at = Math.max(0, Math.min(last, wanted));
  readout.show(readout.at);
}

// Where the pointer would be, were it at this place in the chart.
function placeIn(element, x, y) {
  const { left, top } = element.ownerSVGElement.getBoundingClientRect();
  return { clientX: left + x, clientY: top + y };
}

// `paint(width)` returns what goes into the SVG.
function chart(label, height, paint) {
  const box = html("div", { class: "chart", style: `height:${height}px`, tabindex: 0, role: "group",
    "aria-label": `${label}. Arrow keys step through its values.`, onkeydown: stepThrough, onblur: hideTooltip });
  painters.set(box, (width) => svg("svg", { width, height, role: "img", "aria-label": label }, paint(width)));
  return box;
}

// Draws each chart that is new, or whose width has changed.
function paintCharts() {
  const widths = [...document.querySelectorAll(".chart")].map((box) => [box, box.clientWidth]);
  for (const [box, width] of widths) {
    if (width > 0 && Number(box.firstChild?.getAttribute("width")) !== width) {
      box.replaceChildren(painters.get(box)(width));
    }
  }
}

function scale([low, high], [from, to], warp = (value) => value) {
  const span = warp(high) - warp(low);
  return (value) => (span > 0 ? from + ((warp(value) - warp(low)) / span) * (to - from) : (from + to) / 2);
}

function linearTicks([low, high], wanted) {
  const rough = (high - low) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) ticks.push(i * step);
  return ticks;
}

function logTicks([low, high], wanted) {
  if (high / low < 5) return linearTicks([low, high], wanted);
  const decades = Math.log10(high / low);
  const stride = Math.ceil(decades / wanted);
  const ticks = [];
  for (let power = Math.floor(Math.log10(low) / stride) * stride; 10 ** power <= high; power += stride) {
    ticks.push(...(decades * 3 <= wanted + 1 ? [1, 2, 5] : [1]).map((multiple) => multiple * 10 ** power));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

const plotArea = (width, height) => ({ left: 54, right: width - 14, top: 16, bottom: height - 24 });

function valueAxis(area, y, ticks, spell) {
  return ticks.map((tick) => [
    svg("line", { class: "gridline", x1: area.left, x2: area.right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: area.left - 7, y: y(tick) + 4, "text-anchor": "end" }, spell(tick)),
  ]);
}

// Of the `ticks`, as many as have room.
function bottomAxis(area, x, ticks, spell, room) {
  let previous = -Infinity;
  return ticks.map((tick) => {
    if (x(tick) - previous < room) return null;
    previous = x(tick);
    return svg("text", { x: x(tick), y: area.bottom + 17, "text-anchor": "middle" }, spell(tick));
  });
}

// Runs are evenly spaced, and labelled by their dates.
function dateAxis(area, x, dates) {
  const span = Date.parse(dates.at(-1)) - Date.parse(dates[0]);
  const fields = span < 864e5 && dates.length > 1 ? { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }
    : span > 300 * 864e5 ? { month: "short", year: "numeric" } : { month: "short", day: "numeric" };
  const { format } = new Intl.DateTimeFormat("en-GB", { ...fields, timeZone: "UTC" });
  const labels = dates.map((date) => format(Date.parse(date) || 0));
  const spell = (i) => labels[i];
  const fresh = [...dates.keys()].filter((i) => i === 0 || spell(i) !== spell(i - 1));
  return bottomAxis(area, x, fresh, spell, 72);
}

const polyline = (points, look = "") =>
  svg("polyline", { class: `line ${look}`, points: points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ") });

const SHAPES = [
  "m-3.2,0a3.2,3.2 0 1 0 6.4,0a3.2,3.2 0 1 0-6.4,0", "m-3,-3h6v6h-6z", "m0,-4.2l4,7h-8z",
  "m0,-4.2l4.2,4.2l-4.2,4.2l-4.2,-4.2z", "m0,4.2l4,-7h-8z", "m-4,-1.3h2.7v-2.7h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7z",
];

const marker = ([x, y], shape = 0) => svg("path", { class: "marker", d: `M${x},${y}${SHAPES[shape % SHAPES.length]}` });

// A line through evenly spaced runs, with markers while they have room.
const runLine = (points) => (points.length > 60 ? polyline(points, "thin") : [polyline(points), points.map((point) => marker(point))]);

// Shows `describe(i)` for whichever of `positions` is nearest to the pointer, or was stepped to.
function hoverLayer(area, positions, describe) {
  const cursor = svg("line", { class: "cursor", y1: area.top, y2: area.bottom, visibility: "hidden" });
  const showAt = (i, pointer = placeIn(cursor, positions[i], area.top)) => {
    fill(cursor, { x1: positions[i], x2: positions[i], visibility: "visible" }, []);
    showTooltip(pointer, describe(i));
  };
  const show = (event) => {
    const at = event.clientX - placeIn(cursor, 0, 0).clientX;
    const distances = positions.map((position) => Math.abs(position - at));
    showAt(distances.indexOf(least(distances)), event);
  };
  const surface = svg("rect", {
    class: "surface", x: area.left, y: area.top, width: Math.max(0, area.right - area.left), height: area.bottom - area.top,
    fill: "transparent", onpointerout: () => cursor.setAttribute("visibility", "hidden"), ...hoverable(show),
  });
  return [cursor, readable(surface, positions.length, showAt)];
}
