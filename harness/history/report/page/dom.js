// Building elements, and spelling figures. Text only ever enters the page as text nodes.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);

// A section with nothing to show stays hidden.
function showSection(id, layout, cards) {
  byId(id).hidden = cards.length === 0;
  byId(id).querySelector(":scope > .content")?.remove();
  byId(id).append(html("div", { class: `content ${layout}` }, cards));
}

// A long name wraps after its punctuation, rather than within a word.
const breakable = (name) => name.split(/(?<=[/_,<]|::)(?=\S)/).map((part) => [part, html("wbr")]);

// Keeps both ends, since names tend to differ in their last part.
const shorten = (text, longest) =>
  (text.length <= longest ? text : `${text.slice(0, longest / 2)}…${text.slice(1 - longest / 2)}`);

const card = (title, aside, ...body) =>
  html("article", { class: "card" }, html("div", { class: "title" }, html("h3", {}, breakable(title)), aside), body);
const hint = (text) => html("span", { class: "hint" }, text);

const SIGNS = {
  regression: "▲", improvement: "▼", inconclusive: "?", unchanged: "=", new: "+", missing: "−",
  done: "✓", fixed: "✓", failed: "✕", open: "✕", skipped: "−", interrupted: "!", ignored: "−",
  accepted: "✓", stale: "!", clear: "✓", attention: "▲", incomplete: "!",
};

const badge = (kind, text = kind) =>
  html("span", { class: `badge ${kind}`, title: text }, SIGNS[kind], html("span", { class: "word" }, ` ${text}`));

// Pairs without a value are left out.
const facts = (pairs) =>
  html("dl", {}, pairs.filter(([, value]) => value).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));

// A name and its figures in each row.
const figuresTable = (headings, rows) => html("table", { class: "figures" },
  html("thead", {}, html("tr", {}, headings.map((heading) => html("th", {}, heading)))),
  html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))));

function command(line) {
  if (!line) return null;
  const code = html("code", {}, line);
  const copy = ({ target }) => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(line).then(() => (target.textContent = "copied"), () => {});
  };
  return html("div", { class: "command" }, code, html("button", { type: "button", onclick: copy }, "copy"));
}

const TOOLTIP_LINES = 12;
const TOOLTIP_LINE = 120;

function showTooltip(event, text) {
  const tooltip = byId("tooltip");
  const lines = text.split("\n").map((line) => shorten(line, TOOLTIP_LINE));
  const rest = lines.length - TOOLTIP_LINES;
  tooltip.textContent = (rest > 1 ? [...lines.slice(0, TOOLTIP_LINES), `and ${rest} more`] : lines).join("\n");
  tooltip.hidden = false;
  const above = event.clientY - tooltip.offsetHeight - 14;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${above < 4 ? Math.max(4, Math.min(event.clientY + 18, innerHeight - tooltip.offsetHeight - 4)) : above}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}

// A finger leaves as soon as it lifts, so its tooltip stays until the page scrolls.
const hoverable = (show) => ({
  onpointermove: show,
  onpointerdown: show,
  onpointerleave: (event) => event.pointerType === "touch" || hideTooltip(),
});

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

const count = (value) => Math.round(value).toLocaleString("en-US");
const digits = (value) => (value >= 100 ? count(value) : String(Number(value.toPrecision(3))));
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const factor = (ratio) => (ratio == null ? "" : `${digits(ratio)}×`);
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }).format;
const day = (date) => date.slice(0, 10);
const moment = (date) => `${day(date)} ${date.slice(11, 16)} UTC`;

// A commit, or the date that stands in for one.
const revision = (name) => name?.replace(/^([0-9a-f]{10})[0-9a-f]{30,}$/, "$1");

// What goes before a hash to make its address on the project's host; null where that is unknown.
let commitAddress = null;

function commitName(name) {
  const code = html("code", {}, revision(name));
  return commitAddress && /^[0-9a-f]{7,}$/.test(name) ? html("a", { href: commitAddress + name }, code) : code;
}

function byteSize(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${digits(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function duration(seconds) {
  const units = [[3600, "h"], [60, "min"], [1, "s"], [1e-3, "ms"], [1e-6, "µs"], [1e-9, "ns"]];
  const [unit, name] = units.find(([each]) => seconds >= each * 0.9995) ?? units.at(-1);
  return `${digits(seconds / unit)} ${name}`;
}

// In the unit of the entry's metric.
function amount({ metric }, value) {
  if (metric === "peak_memory") return byteSize(value);
  if (metric === "rate") return `${brief(value)}/s`;
  if (metric === "instructions") return brief(value);
  return !metric || metric === "cpu_time" ? duration(value) : value < 1e6 ? digits(value) : brief(value);
}

function percent(ratio) {
  if (ratio == null) return "";
  if (ratio >= 1.9995) return factor(ratio);
  return `${ratio < 0.9995 ? "−" : "+"}${Math.abs(ratio * 100 - 100).toFixed(1)}%`;
}
