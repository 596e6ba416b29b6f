// The keyboard's stand-in for a pointer on a plot. It sends the events that a mouse would, so
// whatever can be pointed at, clicked or dragged needs no keys of its own.

import { element } from "./dom.js";

/** @type {Record<string, number[]>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const STRIDE = 6; // pixels
const HELP = "Arrows aim, Enter clicks, Shift + arrows drag, N finds the next target.";

/**
 * The keyboard can stop here. A click leaves no focus, which the next key would draw a ring round.
 * @param {HTMLElement} node
 */
export function tabStop(node) {
  node.tabIndex = 0;
  node.addEventListener("focus", () => node.matches(":focus-visible") || node.blur());
}

/**
 * @param {HTMLElement} canvas
 * @param {() => number[][]} handles The pixels of what can be dragged or chosen.
 */
export function aimByKeys(canvas, handles) {
  const sight = element("div", { class: "sight" });
  const help = element("div", { class: "tip help" }, HELP);
  let at = [0, 0];
  let held = false;
  let visited = -1;

  /** @param {string} type */
  function fire(type) {
    const { left, top } = canvas.getBoundingClientRect();
    const place = { clientX: left + at[0], clientY: top + at[1] };
    const state = { buttons: Number(held), isPrimary: true, bubbles: type !== "pointerleave" };
    canvas.dispatchEvent(new PointerEvent(type, { ...place, ...state }));
  }

  /** @param {number[]} place */
  function moveTo(place) {
    const size = [canvas.clientWidth, canvas.clientHeight];
    at = place.map((pixel, axis) => Math.min(Math.max(pixel, 0), size[axis]));
    sight.style.translate = `${at[0]}px ${at[1]}px`;
    fire("pointermove");
  }

  /** @param {boolean} down */
  function hold(down) {
    if (down === held) return;
    held = down;
    fire(down ? "pointerdown" : "pointerup");
  }

  tabStop(canvas);
  canvas.ariaDescription = HELP;
  canvas.onfocus = () => {
    if (!canvas.matches(":focus-visible")) return;
    canvas.append(sight, help);
    moveTo([canvas.clientWidth / 2, canvas.clientHeight / 2]);
  };
  canvas.onblur = () => {
    if (!sight.isConnected) return;
    hold(false);
    fire("pointerleave");
    sight.remove();
    help.remove();
  };
  canvas.onkeydown = (event) => {
    const { key } = event;
    if (!sight.isConnected || event.altKey || event.ctrlKey || event.metaKey) return;
    if (Object.hasOwn(ARROWS, key)) {
      event.preventDefault();
      hold(event.shiftKey);
      moveTo(at.map((pixel, axis) => pixel + STRIDE * ARROWS[key][axis]));
    } else if (key === "Enter") {
      hold(true);
      hold(false);
    } else if (key.toLowerCase() === "n") {
      const places = handles();
      hold(false);
      if (places.length) moveTo(places[++visited % places.length]);
    }
  };
  canvas.onkeyup = ({ key }) => key === "Shift" && hold(false);
}
