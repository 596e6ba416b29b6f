// Paints plain scatter traces on a canvas. Plotly takes about 25 ms to redraw 300 points, which is
// most of what a step may take. Figures with any other kind of trace are left to Plotly.

/** @import {Trace} from "./types.js" */
/** @import {Scales} from "./figure.js" */
/** @typedef {CanvasRenderingContext2D | import("./svg-pen.js").SvgPen} Pen */

/**
 * What each canvas shows, so that it can be drawn again as vectors.
 * @type {WeakMap<Element, {traces: Trace[], scales: Scales}>}
 */
export const painted = new WeakMap();

const PLAIN = new Set(
  "type mode x y marker line fill fillcolor opacity text textfont textposition customdata hovertext meta".split(
    " ",
  ),
);
/** @type {Record<string, number[]>} */
const DASHES = { solid: [], dot: [1, 1.6], dash: [3.5, 2.5] };
/**
 * Each symbol as corners evenly spaced round a centre: how many, the first one's angle in degrees,
 * and their distances from the centre, in turn.
 * @type {Record<string, [number, number, ...number[]]>}
 */
const SYMBOLS = {
  square: [4, 45, Math.SQRT2],
  diamond: [4, 0, 1.3],
  "triangle-up": [3, -90, 1.25],
  "triangle-down": [3, 90, 1.25],
  "triangle-left": [3, 180, 1.25],
  "triangle-right": [3, 0, 1.25],
  pentagon: [5, -90, 1.1],
  star: [10, -90, 1.4, 0.55],
  cross: [12, -15, 1.25, 1.25, 0.5],
  x: [12, 30, 1.25, 1.25, 0.5],
  hourglass: [6, 0, 0.1, 1.3, 1.3],
};

/** @param {Trace} trace */
export function isPlain(trace) {
  return (
    trace.type === "scatter" &&
    Object.keys(trace).every((name) => PLAIN.has(name)) &&
    (trace.fill ?? "toself") === "toself" &&
    !trace.marker?.colorscale &&
    !trace.line?.shape
  );
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Trace[]} traces
 * @param {Scales} scales
 */
export function paint(canvas, traces, scales) {
  const { x, y } = scales;
  painted.set(canvas, { traces, scales });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.rect(x.from, y.to, x.to - x.from, y.from - y.to);
  pen.clip();
  paintTraces(pen, traces, scales);
}

/**
 * @param {Pen} pen
 * @param {Trace[]} traces
 * @param {Scales} scales
 */
export function paintTraces(pen, traces, { x, y, magnify }) {
  pen.lineJoin = "round";
  // Marks shrink in a thumbnail and grow on a large screen.
  const room = (x.to - x.from) / (520 * magnify);
  const zoom = magnify * Math.min(1.35, Math.max(0.4, Math.sqrt(room)));
  for (const trace of traces) {
    /** @type {(number[] | null)[]} */
    const places = trace.x.map((/** @type {number | null} */ value, /** @type {number} */ i) =>
      value === null || trace.y[i] === null ? null : [x.pixel(value), y.pixel(trace.y[i])],
    );
    pen.globalAlpha = trace.opacity ?? 1;
    if (trace.mode.includes("lines")) paintLines(pen, trace, places, magnify);
    if (trace.mode.includes("markers")) paintMarkers(pen, trace, places, zoom);
    if (trace.mode.includes("text")) paintText(pen, trace, places, magnify);
  }
}

/**
 * @param {Pen} pen
 * @param {Trace} trace
 * @param {(number[] | null)[]} places
 * @param {number} zoom
 */
function paintLines(pen, { line, fill, fillcolor }, places, zoom) {
  pen.beginPath();
  for (const [i, place] of places.entries()) {
    if (place) pen[places[i - 1] ? "lineTo" : "moveTo"](place[0], place[1]);
  }
  if (fill) {
    pen.fillStyle = fillcolor;
    pen.fill();
  }
  if (!line.width) return;
  pen.strokeStyle = line.color;
  pen.lineWidth = zoom * line.width;
  pen.setLineDash(
    (DASHES[line.dash] ?? []).map((length) => zoom * length * Math.max(line.width, 2)),
  );
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Trace} trace
 * @param {(number[] | null)[]} places
 * @param {number} zoom
 */
export function paintMarkers(pen, { marker, opacity = 1 }, places, zoom) {
  for (const [i, place] of places.entries()) {
    if (!place) continue;
    const [left, top] = place;
    const symbol = each(marker.symbol, i);
    const radius = (zoom * each(marker.size, i)) / 2;
    const hollow = symbol.endsWith("-open");
    const [corners, first, ...reach] = SYMBOLS[hollow ? symbol.slice(0, -5) : symbol] ?? [0, 0];
    pen.beginPath();
    if (!corners) pen.arc(left, top, radius, 0, 2 * Math.PI);
    for (let corner = 0; corner < corners; corner++) {
      const angle = (first / 180 + (2 * corner) / corners) * Math.PI;
      const length = radius * reach[corner % reach.length];
      pen.lineTo(left + length * Math.cos(angle), top + length * Math.sin(angle));
    }
    pen.closePath();
    pen.globalAlpha = opacity * each(marker.opacity ?? 1, i);
    pen.fillStyle = each(marker.color, i);
    if (!hollow) pen.fill();
    const width = each(marker.line?.width ?? 0, i);
    if (!width) continue;
    pen.lineWidth = zoom * width;
    pen.strokeStyle = each(hollow ? marker.color : marker.line.color, i);
    pen.stroke();
  }
}

/**
 * @param {Pen} pen
 * @param {Trace} trace
 * @param {(number[] | null)[]} places
 * @param {number} zoom
 */
function paintText(pen, trace, places, zoom) {
  const { text, textfont, textposition = "middle center", marker, meta } = trace;
  const size = Math.round(zoom * textfont.size);
  pen.font = `${size}px "Source Sans", sans-serif`;
  pen.textBaseline = "middle";
  for (const [i, place] of places.entries()) {
    if (!place) continue;
    const [level, side] = each(textposition, i).split(" ");
    const gap = zoom * (each(marker?.size ?? 0, i) / 2 + 3);
    const across = side === "left" ? -1 : side === "right" ? 1 : 0;
    const down = level === "top" ? -1 : level === "bottom" ? 1 : 0;
    pen.textAlign = across ? (across < 0 ? "right" : "left") : "center";
    pen.fillStyle = each(textfont.color, i);
    // Python escaped it for Plotly, and a canvas reads no markup.
    const words = String(each(text, i))
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&amp;", "&");
    const [left, top] = [place[0] + across * gap, place[1] + down * (gap + size / 3)];
    if (meta?.halo_colour) {
      pen.strokeStyle = meta.halo_colour;
      pen.lineWidth = size / 3;
      pen.strokeText(words, left, top);
    }
    pen.fillText(words, left, top);
  }
}

/**
 * @param {any} value One for all the points, or one for each.
 * @param {number} i
 */
function each(value, i) {
  return Array.isArray(value) ? value[i] : value;
}
