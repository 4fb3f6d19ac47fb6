// Scales, axes and lines. A chart is drawn at the width that it has, so its text never shrinks.

const painters = new WeakMap();

// `paint(width)` returns what goes into the SVG.
function chart(label, height, paint) {
  const box = html("div", { class: "chart", style: `height:${height}px` });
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

// Shows `describe(i)` for whichever of `positions` is nearest to the pointer.
function hoverLayer(area, positions, describe) {
  const cursor = svg("line", { class: "cursor", y1: area.top, y2: area.bottom, visibility: "hidden" });
  const show = (event) => {
    const at = event.clientX - cursor.ownerSVGElement.getBoundingClientRect().left;
    const distances = positions.map((position) => Math.abs(position - at));
    const nearest = distances.indexOf(least(distances));
    fill(cursor, { x1: positions[nearest], x2: positions[nearest], visibility: "visible" }, []);
    showTooltip(event, describe(nearest));
  };
  const surface = svg("rect", {
    class: "surface", x: area.left, y: area.top, width: Math.max(0, area.right - area.left), height: area.bottom - area.top,
    fill: "transparent", onpointerout: () => cursor.setAttribute("visibility", "hidden"), ...hoverable(show),
  });
  return [cursor, surface];
}
