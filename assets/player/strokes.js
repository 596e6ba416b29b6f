// What each editing tool does from a press to its release. It paints at once, ahead of Python.

import { themed } from "./theme.js";

/** @import {Editor} from "./editor.js" */
/** @import {Plot} from "./pointer.js" */
/** @import {Trace} from "./types.js" */
/** @typedef {{move: (at: number[]) => void, end: () => void}} Stroke Places are in pixels. */

const REACH = 16; // All in pixels.
const SPACING = 9;
const SPRAY = 13;
const INK = "#1d2733";

/**
 * @param {Editor} editor
 * @param {Plot} plot
 * @param {number[]} start
 * @returns {Stroke}
 */
export function startStroke(editor, { figure, x, y, sketch }, start) {
  const { tool, group } = editor;
  const stroke = Math.random();
  /** @type {number[][]} */
  let places = [];
  /** @type {number[]} */
  const rows = [];
  let last = start;

  const look =
    tool === "erase"
      ? { symbol: "x", size: 11, color: INK }
      : tool === "move"
        ? { symbol: "circle-open", size: 20, color: INK, line: { width: 2 } }
        : { symbol: group?.symbol ?? "circle", size: 8, color: group?.colour ?? INK };
  /** @returns {Trace[]} */
  const traces = () => [
    {
      mode: "markers",
      x: places.map((p) => p[0]),
      y: places.map((p) => p[1]),
      marker: themed(look),
    },
  ];

  /** @param {number[]} at */
  function add([left, top]) {
    if (left >= x.from && left <= x.to && top >= y.to && top <= y.from)
      places.push([x.value(left), y.value(top)]);
  }

  /**
   * The table's rows within reach, nearest first.
   * @param {number[]} at
   */
  function near([left, top]) {
    const found = [];
    for (const trace of figure.traces) {
      for (const [i, row] of (trace.customdata ?? []).entries()) {
        const distance = Math.hypot(x.pixel(trace.x[i]) - left, y.pixel(trace.y[i]) - top);
        if (typeof row === "number" && distance <= REACH)
          found.push({ row, distance, place: [trace.x[i], trace.y[i]] });
      }
    }
    return found.sort((a, b) => a.distance - b.distance);
  }

  /** @param {ReturnType<typeof near>} found */
  function take(found) {
    for (const { row, place } of found) {
      if (rows.includes(row)) continue;
      rows.push(row);
      places.push(place);
    }
  }

  /** @param {number[]} at */
  function sweep(at) {
    const scatter = () => 2 * SPRAY * (Math.random() + Math.random() + Math.random() - 1.5);
    tool === "brush" ? add([at[0] + scatter(), at[1] + scatter()]) : take(near(at));
  }

  if (tool === "add" || tool === "brush") add(start);
  else take(near(start).slice(0, 1));
  editor.sketch(traces(), sketch);

  return {
    move(at) {
      if (tool === "add" || tool === "move") {
        if (!places.length) return;
        places = [];
        add(at);
        if (tool === "move") editor.post({ tool, stroke, rows, places }, []);
      } else {
        // A quick hand skips pixels, so walk the way between.
        const gap = () => Math.hypot(at[0] - last[0], at[1] - last[1]);
        while (gap() >= SPACING) {
          const share = SPACING / gap();
          last = last.map((from, i) => from + share * (at[i] - from));
          sweep(last);
        }
      }
      editor.sketch(traces());
    },
    end() {
      const name = tool === "brush" ? "add" : tool;
      if (tool !== "move" && places.length)
        editor.post({ tool: name, stroke, rows, places, group: group?.label }, traces());
      editor.sketch([]);
    },
  };
}
