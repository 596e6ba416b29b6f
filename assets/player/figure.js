// A plot in four layers: an image, Plotly's drawing, plain marks on a canvas, and an overlay.
// Each is redrawn only when it has changed.

import { element, sameItems, shape } from "./dom.js";
import { glide } from "./glide.js";
import { isPlain, paint } from "./marks.js";
import { followPointer } from "./pointer.js";
import { keyed, magnification, themed } from "./theme.js";

/** @import {Figure, Host, Trace, View} from "./types.js" */
/** @typedef {{pixel: (value: number) => number, value: (pixel: number) => number, from: number, to: number}} Scale */
/** @typedef {{x: Scale, y: Scale, magnify: number}} Scales */

const MARGIN = { l: 54, r: 8, t: 4, b: 40 };
const BARE = { l: 0, r: 0, t: 0, b: 0 };
const CONFIG = { staticPlot: true, typesetMath: false };

/**
 * @param {Host} host
 * @returns {View}
 */
export function figureView(host) {
  const Plotly = /** @type {any} */ (window).Plotly;
  const legend = element("div", { class: "legend" });
  const image = element("img", { alt: "", decoding: "sync", draggable: "false" });
  const plot = element("div");
  const marks = element("canvas");
  const wet = element("canvas", { hidden: "" });
  const cursor = shape("line", { class: "cursor" });
  const lit = shape("g", { class: "lit" });
  const overlay = shape("svg", {}, cursor, lit);
  const canvas = element("div", { class: "canvas", role: "img" }, image, plot, marks, wet, overlay);

  /** @type {Figure} */
  let figure;
  /** @type {Scales} */
  let scales;
  let size = [0, 0];
  let bareLook = ""; // All that Plotly has drawn but the ranges, if it has drawn only axes.
  let stopGliding = () => {};
  followPointer(canvas, overlay, host, () => ({ figure, ...scales, sketch }));

  /** @param {Trace[]} traces Edits that the figure does not have yet. */
  function sketch(traces) {
    wet.hidden = !traces.length;
    [wet.width, wet.height, wet.style.width] = [marks.width, marks.height, marks.style.width];
    paint(wet, traces, scales);
  }

  function replot() {
    size = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = size.map((pixels) => Math.max(pixels, 80));
    const hidden = host.bare || figure.layout.xaxis.visible === false;
    const margin = { ...(hidden ? BARE : { ...MARGIN, ...figure.layout.margin }) };
    const magnify = magnification(canvas);
    for (const side of /** @type {const} */ (["l", "b"]))
      margin[side] = Math.round(margin[side] * magnify);
    if (figure.aspect) {
      const spare = width - margin.l - margin.r - figure.aspect * (height - margin.t - margin.b);
      margin.l += Math.max(0, spare / 2);
      margin.r += Math.max(0, spare / 2);
      margin.b += Math.max(0, -spare / figure.aspect);
    }
    const layout = {
      ...themed(figure.layout),
      width,
      height,
      margin: { ...margin, autoexpand: false },
      font: { family: getComputedStyle(canvas).fontFamily },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false,
    };
    for (const axis of [layout.xaxis, layout.yaxis])
      for (const font of [axis.tickfont, axis.title?.font]) if (font) font.size *= magnify;
    if (hidden) layout.xaxis.visible = layout.yaxis.visible = false;
    const traces = figure.traces.every(isPlain) ? [] : themed(figure.traces);
    const look = JSON.stringify(layout, (name, value) => (name === "range" ? undefined : value));
    // Other data mostly needs only other ranges, which Plotly can draw without starting afresh.
    if (look === bareLook && !traces.length) Plotly.relayout(plot, movedRanges(plot, layout));
    else Plotly.react(plot, traces, layout, CONFIG);
    bareLook = traces.length ? "" : look;
    marks.width = Math.round(width * devicePixelRatio);
    marks.height = Math.round(height * devicePixelRatio);
    marks.style.width = `${width}px`;
    const x = scale(figure.layout.xaxis, margin.l, width - margin.r);
    const y = scale(figure.layout.yaxis, height - margin.b, margin.t);
    scales = { x, y, magnify };
    image.style.cssText = `left:${x.from}px;top:${y.to}px;width:${x.to - x.from}px;height:${y.from - y.to}px`;
  }

  /** @param {Figure} [from] The figure to glide from. */
  function repaint(from) {
    stopGliding();
    const traces = figure.traces.every(isPlain) ? themed(figure.traces) : [];
    stopGliding = glide(from?.traces ?? [], traces, (now) => paint(marks, now, scales));
  }

  function placeCursor() {
    const at = figure.cursor === null ? -99 : scales.x.pixel(figure.cursor);
    const ends = { x1: at, x2: at, y1: scales.y.from, y2: scales.y.to };
    for (const [name, value] of Object.entries(ends)) cursor.setAttribute(name, String(value));
  }

  const observer = new ResizeObserver(() => {
    if (!figure || sameItems(size, [canvas.clientWidth, canvas.clientHeight])) return;
    replot();
    repaint();
    placeCursor();
  });
  observer.observe(canvas);

  return {
    element: element("div", {}, legend, canvas),
    draw(/** @type {Figure} */ next) {
      /** @type {Figure | undefined} */
      const before = figure;
      figure = next;
      lit.replaceChildren();
      canvas.ariaLabel = next.title || "Plot";
      canvas.classList.toggle("plane", Boolean(next.plane?.length));
      if (!sameItems(before?.legend, next.legend))
        legend.replaceChildren(...next.legend.map(keyed));
      image.hidden = !next.image;
      if (next.image && next.image !== before?.image) image.src = next.image;
      const sameAxes =
        before?.aspect === next.aspect &&
        JSON.stringify(before.layout) === JSON.stringify(next.layout);
      if (!sameAxes || !sameItems(before.traces, next.traces)) {
        if (!sameAxes || ![...before.traces, ...next.traces].every(isPlain)) replot();
        repaint(sameAxes && host.ease ? before : undefined);
      }
      placeCursor();
    },
    light(keys) {
      const { x, y } = scales;
      const r = 10 * scales.magnify;
      const rings = [];
      for (const trace of keys.size ? figure.traces : []) {
        for (const [i, key] of (trace.customdata ?? []).entries()) {
          if (!keys.has(String(key))) continue;
          rings.push(shape("circle", { cx: x.pixel(trace.x[i]), cy: y.pixel(trace.y[i]), r }));
        }
      }
      for (const key of keys) {
        if (!Object.hasOwn(figure.areas, key)) continue;
        const [x0, y0, x1, y1] = figure.areas[key];
        const d = `M${x.pixel(x0)} ${y.pixel(y0)}H${x.pixel(x1)}V${y.pixel(y1)}H${x.pixel(x0)}Z`;
        rings.push(shape("path", { d }));
      }
      lit.replaceChildren(...rings);
    },
    dispose() {
      stopGliding();
      observer.disconnect();
      Plotly.purge(plot);
    },
  };
}

/**
 * @param {any} plot
 * @param {Figure["layout"]} layout
 */
function movedRanges(plot, layout) {
  const moved = ["xaxis", "yaxis"].filter((a) => !sameItems(plot.layout[a].range, layout[a].range));
  return Object.fromEntries(moved.map((axis) => [`${axis}.range`, [...layout[axis].range]]));
}

/**
 * @param {{range: number[], type: string}} axis
 * @param {number} from The pixel at the low end.
 * @param {number} to
 * @returns {Scale}
 */
function scale({ range: [low, high], type }, from, to) {
  const perUnit = (to - from) / (high - low);
  return {
    from,
    to,
    pixel: (value) => from + ((type === "log" ? Math.log10(value) : value) - low) * perUnit,
    value(pixel) {
      const value = low + (pixel - from) / perUnit;
      if (type === "log") return Number((10 ** value).toPrecision(3));
      // As many decimals as a pixel can tell apart, so that the number suits a hand calculation.
      const decimals = Math.round(Math.log10(Math.abs(perUnit)));
      return Number(value.toFixed(Math.min(100, Math.max(0, decimals))));
    },
  };
}
