// Pointing at, clicking and dragging on a plot, by mouse, finger or keys.

import { aimByKeys } from "./aim.js";
import { element, shape } from "./dom.js";
import { startStroke } from "./strokes.js";

/** @import {Figure, Handles, Host, Send, Trace} from "./types.js" */
/** @import {Scale} from "./figure.js" */
/** @import {Stroke} from "./strokes.js" */
/** @typedef {{figure: Figure, x: Scale, y: Scale, sketch: (traces: Trace[]) => void}} Plot */

const REACH = 16; // pixels
const SLIP = 4; // A pointer that moved less than this was clicked, not dragged.
const LINGER = 1500; // How many milliseconds a tip stays once the finger that raised it has gone.

/**
 * @param {HTMLElement} canvas
 * @param {SVGElement} overlay
 * @param {Host} host
 * @param {() => Plot} current
 */
export function followPointer(canvas, overlay, host, current) {
  const tip = element("div", { class: "tip", hidden: "" });
  const ghost = shape("circle", { class: "ghost", r: 11 });
  canvas.append(tip);
  /** @type {{start: number[], moved: boolean, handle?: {set: Handles, i: number}, stroke?: Stroke} | undefined} */
  let press;
  let lingering = 0;
  if (!host.bare)
    aimByKeys(canvas, () => {
      const { figure, x, y } = current();
      const sets = host.editor?.takes(figure)
        ? figure.traces.filter((trace) => typeof trace.customdata?.[0] === "number")
        : (host.quiz?.targets(figure, canvas) ?? figure.handles);
      return sets.flatMap((/** @type {Trace} */ set) =>
        set.x.map((/** @type {number} */ at, /** @type {number} */ i) => [
          x.pixel(at),
          y.pixel(set.y[i]),
        ]),
      );
    });

  /** @param {{clientX: number, clientY: number}} event */
  function pixels({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  /**
   * @template {Record<string, any>} T
   * @param {T[]} sets Each has arrays x and y.
   * @param {number[]} at
   */
  function nearest(sets, [left, top]) {
    const { x, y } = current();
    let best = REACH;
    let found;
    for (const set of sets) {
      for (let i = 0; i < set.x.length; i++) {
        const distance = Math.hypot(x.pixel(set.x[i]) - left, y.pixel(set.y[i]) - top);
        if (distance <= best) [best, found] = [distance, { set, i }];
      }
    }
    return found;
  }

  /** @param {number[]} at */
  function clamped([left, top]) {
    const { x, y } = current();
    return [Math.min(Math.max(left, x.from), x.to), Math.min(Math.max(top, y.to), y.from)];
  }

  /**
   * @param {Send} template
   * @param {number[]} at
   */
  function send(template, at, i = 0) {
    const [left, top] = clamped(at);
    const slots = { i, x: current().x.value(left), y: current().y.value(top) };
    const fill = (/** @type {string} */ text) =>
      text.replace(/\{([ixy])\}/g, (_, /** @type {"i" | "x" | "y"} */ name) => String(slots[name]));
    host.send(
      Object.fromEntries(Object.entries(template).map(([name, text]) => [name, fill(text)])),
    );
  }

  /** @param {number[]} at */
  function point(at) {
    clearTimeout(lingering);
    const { figure } = current();
    const editing = host.editor?.takes(figure);
    const targets = host.quiz?.targets(figure, canvas);
    const handle = editing ? undefined : nearest(targets ?? figure.handles, at)?.set;
    canvas.style.cursor = handle
      ? handle.drag
        ? "grab"
        : "pointer"
      : (figure.click && !targets) || editing
        ? "crosshair"
        : "";
    const found = nearest(
      figure.traces.filter((trace) => trace.customdata),
      at,
    );
    tip.hidden = !found;
    if (!found) return host.light([]);
    const { set, i } = found;
    const key = set.customdata[i];
    const name = [typeof key === "number" ? `Row ${key}` : "", set.meta?.label].filter(Boolean);
    tip.textContent = set.hovertext?.[i] ?? `${name.join(", ")} (${set.x[i]}, ${set.y[i]})`;
    tip.style.left = `${Math.max(0, Math.min(at[0] + 12, canvas.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${Math.max(0, at[1] - 34)}px`;
    host.light([String(key)]);
  }

  function unpoint() {
    tip.hidden = true;
    host.light([]);
  }

  function release() {
    if (press?.stroke) unpoint(); // The point may have gone, moved or changed class.
    press?.stroke?.end();
    press = undefined;
    ghost.remove();
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    const start = pixels(event);
    if (!event.isPrimary) return;
    const plot = current();
    const handles = host.quiz?.targets(plot.figure, canvas) ? [] : plot.figure.handles;
    press = host.editor?.takes(plot.figure)
      ? { start, moved: false, stroke: startStroke(host.editor, plot, start) }
      : { start, moved: false, handle: nearest(handles, start) };
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    point(start);
  };
  canvas.onpointermove = (event) => {
    const at = pixels(event);
    if (!press) return point(at);
    if (!event.isPrimary) return;
    press.moved ||= Math.hypot(at[0] - press.start[0], at[1] - press.start[1]) > SLIP;
    if (press.moved && press.stroke) {
      tip.hidden = true;
      press.stroke.move(clamped(at));
    }
    if (!press.moved || !press.handle?.set.drag) return;
    const [cx, cy] = clamped(at);
    ghost.setAttribute("transform", `translate(${cx} ${cy})`);
    overlay.append(ghost);
    tip.hidden = true;
    send(press.handle.set.send, at, press.handle.i);
  };
  canvas.onpointerup = (event) => {
    const at = pixels(event);
    const { click } = current().figure;
    if (press && !press.moved && !press.stroke) {
      const inside = clamped(at).every((value, axis) => value === at[axis]);
      const targets = host.quiz?.targets(current().figure, canvas);
      const picked = targets && nearest(targets, at);
      if (picked) host.quiz?.answer([String(picked.set.customdata[picked.i])]);
      else if (press.handle && !press.handle.set.drag)
        send(press.handle.set.send, at, press.handle.i);
      else if (click && inside && !targets) send(click, at);
    }
    release();
  };
  canvas.onpointercancel = release;
  canvas.onpointerleave = (event) => {
    clearTimeout(lingering);
    if (event.pointerType === "touch") lingering = window.setTimeout(unpoint, LINGER);
    else unpoint();
  };
  // A finger on a handle drags it, and with a tool it draws. Otherwise it scrolls the page.
  const holdPage = (/** @type {Event} */ event) =>
    (press?.stroke || press?.handle?.set.drag) && event.preventDefault();
  canvas.addEventListener("touchstart", holdPage, { passive: false });
}
