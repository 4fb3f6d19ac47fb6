// A differential flame graph: the new build's calls, coloured by what each gained or lost.

const FLAME_ROW = 20;
const LETTER_WIDTH = 6.6;

// A frame is as wide as its new count. One that no longer runs has none, and is named in its caller's tooltip.
function flameFrames(frame, left, depth) {
  let at = left;
  const below = frame.calls.filter((call) => call.new > 0).sort((a, b) => b.new - a.new)
    .flatMap((call) => flameFrames(call, (at += call.new) - call.new, depth + 1));
  return [{ frame, left, depth }, ...below];
}

function describeFrame(frame) {
  const gone = frame.calls.filter((call) => call.new === 0).map((call) => call.name);
  return [frame.name, `${count(frame.old)} → ${count(frame.new)} instructions (${frame.old ? percent(frame.new / frame.old) : "new"})`,
    gone.length > 0 && `no longer calls ${gone.join(", ")}`].filter(Boolean).join("\n");
}

function frameShape(frame, box, widestChange) {
  const letters = Math.floor((box.width - 8) / LETTER_WIDTH);
  const text = frame.name.length <= letters ? frame.name : letters > 3 && `…${frame.name.slice(1 - letters)}`;
  const strength = Math.sqrt(Math.abs(frame.new - frame.old) / widestChange) || 0;
  return svg("g", { class: "frame", ...hoverable((event) => showTooltip(event, describeFrame(frame))) },
    svg("rect", box),
    svg("rect", { ...box, class: frame.new > frame.old ? "grew" : "shrank", "fill-opacity": 0.6 * strength }),
    text && svg("text", { x: box.x + 4, y: box.y + 14 }, text));
}

function flameGraph(root, name) {
  const frames = flameFrames(root, 0, 0);
  const height = (most(frames.map((each) => each.depth)) + 1) * FLAME_ROW;
  const widest = most(frames.map(({ frame }) => Math.abs(frame.new - frame.old)));
  const drawn = chart(`Instructions by function in ${name}`, height, (width) => {
    const boxes = frames.map(({ frame, left, depth }) =>
      ({ x: (left / root.new) * width, y: depth * FLAME_ROW, width: Math.max((frame.new / root.new) * width - 1, 0.5), height: FLAME_ROW - 1, rx: 2 }));
    const layer = svg("g", {}, frames.map(({ frame }, i) => frameShape(frame, boxes[i], widest)));
    return readable(layer, frames.length,
      (i) => showTooltip(placeIn(layer, boxes[i].x, boxes[i].y), describeFrame(frames[i].frame)));
  });
  return html("figure", { class: "flame" }, drawn,
    html("figcaption", { class: "hint" }, "Each function lies under its caller, as wide as its instructions now. Red has grown, and blue has shrunk."));
}

const flameGraphs = (entry) => openSteps(entry).filter((step) => step.flame).map((step) => flameGraph(step.flame, entry.name));
