// Boxes that hang from one another: chalkstep/figures/diagram.py draws them, and this folds them.

import { camera } from "./camera.js";
import { button, element, sameItems, shape } from "./dom.js";
import { keyed } from "./theme.js";

/** @import {Host, Key, Panel, Send, View} from "./types.js" */
/**
 * @typedef {{key: string, parent: string, x: number, y: number, width: number, svg: string,
 *   links: number[], send: Send | null}} Part
 * @typedef {Panel & {parts: Part[], level: number, extent: number[], focus: string,
 *   marked: string[], legend: Key[]}} Diagram
 */

const FEW_LINKS = 30; // Pointing at a box lights what it holds, unless that would light too much.
const WIDE = 2400; // Pixels. The top of a wider tree is mostly lines, so its overview starts folded.
const OPEN_LEVELS = 2;
const KNOB = 8; // How far above the bottom of its level a box's folding knob is.
const HELP = "Arrows pan, + and − zoom, 0 fits, N finds the next box or knob, Enter clicks.";

/**
 * @param {Host} host
 * @returns {View}
 */
export function diagramView(host) {
  const scene = shape("g");
  const canvas = element(
    "div",
    { class: "canvas", role: "group", "aria-label": "Diagram" },
    shape("svg", {}, scene),
  );
  if (!host.bare) {
    canvas.ariaDescription = HELP;
    canvas.append(element("div", { class: "tip help" }, HELP));
    canvas.addEventListener("keydown", visit);
  }
  const legend = element("div", { class: "legend" });
  const lens = camera(canvas, scene, Boolean(host.bare), () => diagram && arrange());
  const foldAll = button("Fold", () => {
    const open = diagram.focus ? lineage(diagram.focus) : [diagram.parts[0].key];
    const others = diagram.parts.map(({ parent }) => parent).filter((key) => !open.includes(key));
    folded = new Set(folded.size ? [] : others.filter(Boolean));
    lens.reset();
    arrange();
  });
  const tools = element("div", { class: "tools" }, ...lens.buttons, foldAll);
  const bar = element("div", { class: "bar" }, legend, tools);
  bar.hidden = Boolean(host.bare);

  /** @type {Diagram} */
  let diagram;
  /** @type {Set<string>} */
  let folded = new Set();
  /** @type {Map<Part, SVGGElement>} */
  let groups = new Map();
  /** @type {Map<string, number>} */
  let places = new Map();

  /**
   * A part's key and those above it.
   * @param {string} key
   */
  function lineage(key) {
    const keys = [key];
    for (let i = diagram.parts.length - 1; i >= 0; i--) {
      if (diagram.parts[i].key === keys.at(-1)) keys.push(diagram.parts[i].parent);
    }
    return keys;
  }

  /**
   * N goes from box to knob to box, and Shift + N back. Tab would have hundreds of them to pass.
   * @param {KeyboardEvent} event
   */
  function visit({ key, target, shiftKey, altKey, ctrlKey, metaKey }) {
    if (key.toLowerCase() !== "n" || altKey || ctrlKey || metaKey) return;
    const stops = [...groups.values()].flatMap((group) => [
      ...group.querySelectorAll(".sends, .parent > .knob"),
    ]);
    const at = stops.indexOf(/** @type {Element} */ (target));
    const next =
      at < 0
        ? (stops.find((stop) => stop.matches(".focus > *")) ?? stops[0])
        : stops.at((at + (shiftKey ? -1 : 1)) % stops.length);
    if (next instanceof SVGElement) next.focus({ preventScroll: true });
  }

  /** @param {Part} part */
  function groupFor({ key, svg, send, links }) {
    const body = shape("g", send ? { class: "sends", tabindex: -1, role: "button" } : {});
    body.innerHTML = svg; // Made by Python, which escapes users' text.
    body.onpointerenter = () =>
      host.light([key, ...(links.length <= FEW_LINKS ? links.map(String) : [])]);
    body.onpointerleave = () => host.light([]);
    if (send) pressable(body, () => host.send(send));
    const knob = shape(
      "g",
      {
        class: "knob",
        role: "button",
        tabindex: -1,
        "aria-label": "Fold or unfold",
        transform: `translate(0 ${diagram.level - KNOB})`,
      },
      shape("circle", { r: 6.5 }),
      shape("path", { d: "M-3.5 0h7" }),
      shape("path", { d: "M0-3.5v7", class: "upright" }),
    );
    pressable(knob, () => {
      if (!folded.delete(key)) folded.add(key);
      arrange(key);
    });
    return shape("g", { "data-key": key }, ...body.querySelectorAll(".joint"), body, knob);
  }

  /** @param {string} [anchor] The part that should stay where it is on the screen. */
  function arrange(anchor) {
    const { parts, level, extent, focus, marked } = diagram;
    const showing = new Set([""]);
    const visible = parts.filter(
      ({ key, parent }) => showing.has(parent) && !folded.has(parent) && showing.add(key),
    );
    const tight = folded.size > 0 || !lens.holds(extent);
    const before = places.get(anchor ?? "") ?? 0;
    places = tight ? closedUp(visible) : new Map(visible.map(({ key, x }) => [key, x]));

    const parents = new Set(parts.map(({ parent }) => parent));
    const drawn = new Map(visible.map((part) => [part, groups.get(part) ?? groupFor(part)]));
    for (const [part, group] of groups) {
      if (drawn.has(part)) continue;
      // The keyboard's place would be lost with the box.
      if (group.querySelector(":focus-visible")) canvas.focus({ preventScroll: true });
      group.remove();
    }
    groups = drawn;
    for (const [{ key, parent, y }, group] of groups) {
      const x = places.get(key) ?? 0;
      update(group, "transform", `translate(${x} ${y})`);
      const joint = group.querySelector(".joint");
      const reach = `H${(places.get(parent) ?? 0) - x}V`;
      if (joint) update(joint, "d", String(joint.getAttribute("d")).replace(/H.*V/, reach));
      const states = {
        focus: key === focus,
        marked: marked.includes(key),
        parent: parents.has(key) && !host.bare,
        folded: folded.has(key),
      };
      const names = Object.entries(states).flatMap(([name, on]) => (on ? [name] : []));
      update(group, "class", names.join(" "));
      if (!group.parentNode) scene.prepend(group); // Parents come first, so their knobs are on top.
    }
    foldAll.textContent = folded.size ? "Unfold" : "Fold";

    const right = Math.max(...visible.map(({ key, width }) => (places.get(key) ?? 0) + width / 2));
    const size = tight ? [right, Math.max(...visible.map(({ y }) => y)) + level] : extent;
    if (anchor) return lens.hold(size, (places.get(anchor) ?? 0) - before);
    const { key, y, width } = visible.find((part) => part.key === focus) ?? visible[0];
    lens.show(size, [places.get(key) ?? 0, y + level / 2], [width, level], !focus);
  }

  return {
    element: element("div", {}, bar, canvas),
    draw(/** @type {Diagram} */ next) {
      if (!sameItems(diagram?.legend, next.legend))
        legend.replaceChildren(...next.legend.map(keyed));
      if (!sameItems(diagram?.extent, next.extent)) {
        const sprawls = !next.focus && !host.bare && next.extent[0] > WIDE;
        const edge = next.parts.filter(({ y }) => sprawls && y === OPEN_LEVELS * next.level);
        const parents = new Set(next.parts.map(({ parent }) => parent));
        folded = new Set(edge.map(({ key }) => key).filter((key) => parents.has(key)));
        lens.reset();
      }
      diagram = next;
      for (const key of lineage(next.focus)) folded.delete(key);
      arrange();
    },
    light(keys) {
      for (const [{ key, links }, group] of groups) {
        const isEnd = !group.matches(".parent:not(.folded)");
        const holds = isEnd && keys.size > 0 && links.some((link) => keys.has(String(link)));
        group.classList.toggle("pointed", keys.has(key) || holds);
      }
    },
    dispose: lens.dispose,
  };
}

/**
 * Each part's x once every empty strip between them is taken out.
 * @param {Part[]} parts
 */
function closedUp(parts) {
  let [reach, removed] = [0, 0];
  const places = new Map();
  for (const { key, x, width } of [...parts].sort((a, b) => a.x - b.x + (b.width - a.width) / 2)) {
    removed += Math.max(0, x - width / 2 - reach);
    reach = Math.max(reach, x + width / 2);
    places.set(key, x - removed);
  }
  return places;
}

/**
 * @param {SVGElement} node
 * @param {() => void} action
 */
function pressable(node, action) {
  node.onclick = action;
  node.onkeydown = (event) => event.key === "Enter" && action();
}

/**
 * Setting an attribute, even to what it is, makes the browser lay the picture out again.
 * @param {Element} node
 * @param {string} name
 * @param {string} value
 */
function update(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}
