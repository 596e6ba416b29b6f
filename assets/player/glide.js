// Easing: traces with the same `meta.glide` name slide from one frame's places to the next's.

/** @import {Trace} from "./types.js" */

const [DURATION, REFRESH] = [350, 16]; // ms

/**
 * Calls `paint` now, and then until the traces have arrived. Returns a function that stops it.
 * @param {Trace[]} before
 * @param {Trace[]} after
 * @param {(traces: Trace[]) => void} paint
 */
export function glide(before, after, paint) {
  const origins = after.map(({ meta, x }) =>
    before.find(
      (old) => meta?.glide && old.meta?.glide === meta.glide && old.x.length === x.length,
    ),
  );
  const moves = after.some(
    (trace, i) => origins[i] && String([origins[i].x, origins[i].y]) !== String([trace.x, trace.y]),
  );
  /** @param {number} left The share of the way that is still to go. */
  const show = (left) => {
    /** @type {(from: number[], to: number[]) => number[]} */
    const between = (from, to) =>
      to.map((end, i) => (end === null || from[i] === null ? end : end + left * (from[i] - end)));
    paint(
      after.map((trace, i) => {
        const from = origins[i];
        return from
          ? { ...trace, x: between(from.x, trace.x), y: between(from.y, trace.y) }
          : trace;
      }),
    );
  };
  show(Number(moves));
  let [start, request, timer] = [0, 0, 0];
  /** @param {number} now */
  const tick = (now) => {
    start ||= now - REFRESH;
    const left = Math.max(0, 1 - (now - start) / DURATION) ** 3;
    show(left);
    if (left) request = requestAnimationFrame(tick);
  };
  // The marks set off once the rest of the frame is on the screen, which they would only delay.
  const setOff = () => {
    request = requestAnimationFrame(tick);
  };
  if (moves)
    request = requestAnimationFrame(() => {
      timer = window.setTimeout(setOff);
    });
  return () => {
    cancelAnimationFrame(request);
    clearTimeout(timer);
  };
}
