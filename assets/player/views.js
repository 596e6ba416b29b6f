// Which view draws which kind of panel, and the views too small for a file of their own.

import { diagramView } from "./diagram.js";
import { button, element } from "./dom.js";
import { figureView } from "./figure.js";
import { listingView } from "./listing.js";
import { sceneView } from "./scene.js";
import { tableView } from "./table.js";

/** @import {Buttons, Formula, Group, Host, Panel, View} from "./types.js" */

/** @type {Record<string, (host: Host) => View>} */
const VIEWS = {
  Across: groupView,
  Down: groupView,
  Figure: figureView,
  Scene: sceneView,
  Strip: figureView,
  Listing: listingView,
  Table: tableView,
  Diagram: diagramView,
  Formula: formulaView,
  Buttons: buttonsView,
};

/**
 * A titled view for this kind of panel, which skips panels that it has already drawn.
 * @param {Host} host
 * @param {Panel} first
 * @returns {View}
 */
export function viewFor(host, first) {
  const inner = VIEWS[first.kind](host);
  const title = element("div", { class: "title" });
  const frame = element("section", { class: `panel ${first.kind}` }, title, inner.element);
  inner.element.classList.add("body");
  /** @type {Panel | undefined} */
  let drawn;
  return {
    ...inner,
    element: frame,
    draw(/** @type {Panel} */ panel) {
      if (panel === drawn) return;
      if (panel.title !== drawn?.title) title.textContent = title.title = panel.title;
      drawn = panel;
      inner.draw(panel);
    },
  };
}

/**
 * @param {Host} host
 * @returns {View}
 */
export function groupView(host) {
  const box = element("div");
  /** @type {{kind: string, view: View}[]} */
  const slots = [];
  /** @param {number} keep */
  const trim = (keep) => {
    for (const { view } of slots.splice(keep)) {
      view.dispose?.();
      view.element.remove();
    }
  };
  return {
    element: box,
    draw(/** @type {Group} */ { panels }) {
      const firstOther = slots.findIndex(({ kind }, i) => kind !== panels[i]?.kind);
      if (firstOther >= 0) trim(firstOther);
      // Every panel takes its place before any is drawn, so that each can measure itself.
      panels.forEach((panel, i) => {
        slots[i] ??= { kind: panel.kind, view: host.view(panel) };
        const node = slots[i].view.element;
        node.style.flex = panel.size ? `${panel.size} 1 0` : "0 0 auto";
        if (!node.parentNode) box.append(node);
      });
      for (const [i, panel] of panels.entries()) slots[i].view.draw(panel);
    },
    light(keys) {
      for (const { view } of slots) view.light?.(keys);
    },
    dispose: () => trim(0),
  };
}

/** @returns {View} */
function formulaView() {
  const lines = element("div");
  const box = element("div", { tabindex: "0" }, lines);
  let height = 0;
  // Shrink a formula that would not fit, down to the smallest size that a room can read.
  const observer = new ResizeObserver(() => {
    const fit = Math.min(
      box.clientWidth / lines.offsetWidth,
      box.clientHeight / lines.offsetHeight,
    );
    lines.style.scale = String(Math.max(0.7, Math.min(1, fit)));
    box.style.overflow = fit < 0.7 ? "auto" : "hidden";
  });
  observer.observe(lines);
  observer.observe(box);
  return {
    element: box,
    draw(/** @type {Formula} */ panel) {
      lines.innerHTML = panel.lines.join(""); // MathML made by Python, which escapes users' text.
      // Other digits can make a formula a pixel or two taller, which must not shift the plots.
      const needed = panel.size ? 0 : lines.offsetHeight;
      if (needed > height || needed < height - 12) height = needed && needed + 3;
      box.style.minHeight = `${height}px`;
    },
    dispose: () => observer.disconnect(),
  };
}

/**
 * @param {Host} host
 * @returns {View}
 */
function buttonsView(host) {
  const box = element("div");
  return {
    element: box,
    draw(/** @type {Buttons} */ { buttons }) {
      box.replaceChildren(
        ...buttons.map(({ label, send }) => button(label, () => host.send(send))),
      );
    },
  };
}
