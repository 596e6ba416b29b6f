// Easing. Plotly draws the new frame at once, and the browser slides marked shapes into place.

const TIMING = { duration: 350, easing: "ease-out" };

/**
 * @param {HTMLElement} plot
 * @param {() => void} redraw
 */
export function glide(plot, redraw) {
  const before = poses(plot);
  redraw();
  for (const [name, { node, pose }] of poses(plot)) {
    const from = before.get(name)?.pose;
    if (from && JSON.stringify(from) !== JSON.stringify(pose)) node.animate([from, pose], TIMING);
  }
}

/**
 * Where each point and line of the gliding traces is.
 * @param {HTMLElement} plot
 */
function poses(plot) {
  /** @type {Map<string, {node: Element, pose: Keyframe}>} */
  const found = new Map();
  for (const group of plot.querySelectorAll(".scatterlayer .trace")) {
    const name = /** @type {any} */ (group).__data__[0].trace.meta?.glide;
    if (!name) continue;
    for (const selector of [".point", ".js-line", ".js-fill"]) {
      group.querySelectorAll(selector).forEach((node, i) => {
        found.set(`${name} ${selector} ${i}`, { node, pose: pose(node) });
      });
    }
  }
  return found;
}

/**
 * @param {Element} node
 * @returns {Keyframe}
 */
function pose(node) {
  const moved = node.getAttribute("transform")?.match(/translate\((.*),(.*)\)/);
  if (moved) return { transform: `translate(${moved[1]}px,${moved[2]}px)` };
  return { d: `path("${node.getAttribute("d")}")` };
}
