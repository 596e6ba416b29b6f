// Easing: traces with the same `meta.glide` name slide from one frame's places to the next's.

/** @import {Trace} from "./types.js" */

const DURATION = 350; // ms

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
  const start = performance.now();
  let request = 0;
  const tick = () => {
    const left = moves ? Math.max(0, 1 - (performance.now() - start) / DURATION) ** 3 : 0;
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
    if (left) request = requestAnimationFrame(tick);
  };
  tick();
  return () => cancelAnimationFrame(request);
}
