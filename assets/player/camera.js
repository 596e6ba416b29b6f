// Pan and zoom for a picture that may be larger than its window: by mouse, fingers and keys.

import { ARROWS, tabStop } from "./aim.js";
import { button } from "./dom.js";
import { magnification } from "./theme.js";

const READABLE = 0.75; // Left to itself, it goes no smaller than this, and pans instead.
const OVERVIEW = 0.55; // Or than this, if that brings all of an overview into view.
const LARGEST = 1.35;
const CLOSEST = 3;
const NOTCH = 1.4; // How many times larger a button or a key makes it.
/** @type {Record<string, number>} */
const ZOOMS = { "+": NOTCH, "=": NOTCH, "-": 1 / NOTCH, 0: 0 };
const STRIDE = 40; // How many pixels an arrow key pans.
const SLIP = 4; // A pointer that moved less than this many pixels was clicked, not dragged.

/**
 * Sizes and places are [x, y].
 * @param {HTMLElement} port
 * @param {SVGElement} scene
 * @param {boolean} whole Always show all of it, however small.
 * @param {() => void} onResize
 */
export function camera(port, scene, whole, onResize) {
  let room = [0, 0];
  let size = [1, 1];
  let corner = [0, 0];
  let zoom = 1;
  let magnify = 1;
  let chosen = false; // Whether the zoom is the user's.
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let travelled = 0;

  const fit = (of = size) => Math.min(room[0] / of[0], room[1] / of[1], LARGEST * magnify);
  const overflows = () => zoom > fit() + 1e-6;

  function apply() {
    corner = corner.map((at, axis) => {
      const spare = room[axis] - zoom * size[axis];
      return spare < 0 ? Math.min(0, Math.max(spare, at)) : axis ? 0 : spare / 2;
    });
    scene.setAttribute("transform", `translate(${corner.join(" ")}) scale(${zoom})`);
    port.classList.toggle("pans", overflows());
  }

  /**
   * @param {number} factor
   * @param {number[]} about The pixel that stays put.
   */
  function zoomBy(factor, about = room.map((length) => length / 2)) {
    const next = Math.min(CLOSEST * magnify, Math.max(fit(), zoom * factor));
    corner = corner.map((at, axis) => about[axis] - ((about[axis] - at) * next) / zoom);
    [zoom, chosen] = [next, true];
    apply();
  }

  /** @param {number[]} by */
  function pan(by) {
    corner = corner.map((at, axis) => at + by[axis]);
    apply();
  }

  function measure() {
    room = [port.clientWidth, port.clientHeight];
    magnify = magnification(port);
  }

  /** @param {{clientX: number, clientY: number}} event */
  function pixel({ clientX, clientY }) {
    const box = port.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  port.onpointerdown = (event) => {
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, pixel(event));
    travelled = 0;
  };
  port.onpointermove = (event) => {
    const from = pointers.get(event.pointerId);
    if (!from || !event.buttons) return;
    const to = pixel(event);
    pointers.set(event.pointerId, to);
    travelled += distance(from, to);
    if (travelled < SLIP) return;
    port.setPointerCapture(event.pointerId); // The click then goes to no box.
    const other = [...pointers.values()].find((place) => place !== to);
    if (other) return zoomBy(distance(to, other) / (distance(from, other) || 1), other);
    pan(to.map((at, axis) => at - from[axis]));
  };
  port.onpointerup = port.onpointercancel = (event) => pointers.delete(event.pointerId);
  // While all of it is in view, a plain wheel is left to scroll the page.
  port.onwheel = (event) => {
    if (whole || !(event.ctrlKey || overflows())) return;
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / 400), pixel(event));
  };
  if (!whole) tabStop(port);
  port.onkeydown = (event) => {
    const { key } = event;
    if (whole || event.altKey || event.ctrlKey || event.metaKey) return;
    if (Object.hasOwn(ZOOMS, key)) zoomBy(ZOOMS[key]);
    if (!Object.hasOwn(ARROWS, key) || !overflows()) return;
    event.preventDefault();
    pan(ARROWS[key].map((way) => -STRIDE * way));
  };
  // A box that the keyboard reaches is brought into view.
  port.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof SVGElement && target.matches(":focus-visible"))) return;
    const { x, y, width, height } = target.getBoundingClientRect();
    const middle = pixel({ clientX: x + width / 2, clientY: y + height / 2 });
    pan(middle.map((at, axis) => room[axis] / 2 - at));
  });
  const observer = new ResizeObserver(() => {
    measure();
    onResize();
  });
  observer.observe(port);

  return {
    buttons: [
      named(
        "Zoom out",
        button("−", () => zoomBy(1 / NOTCH)),
      ),
      named(
        "Zoom in",
        button("+", () => zoomBy(NOTCH)),
      ),
      button("Fit", () => zoomBy(0)),
    ],
    /** Whether a picture of this size can be read without panning. */
    holds: (/** @type {number[]} */ of) => fit(of) >= READABLE,
    reset() {
      chosen = false;
    },
    /**
     * Bring a place into view, with a margin round it.
     * @param {number[]} of The picture's size.
     * @param {number[]} place
     * @param {number[]} margin
     * @param {boolean} overview Whether the whole matters more than the place.
     */
    show(of, place, margin, overview) {
      if (!room[0]) measure();
      size = of;
      const least = whole || fit() >= (overview ? OVERVIEW : READABLE) ? 0 : READABLE * magnify;
      zoom = Math.max(fit(), chosen ? zoom : least);
      corner = corner.map((at, axis) => {
        const off = Math.abs(at + zoom * place[axis] - room[axis] / 2);
        const inView = off <= room[axis] / 2 - 1.5 * zoom * margin[axis];
        return inView ? at : room[axis] / 2 - zoom * place[axis];
      });
      apply();
    },
    /**
     * The picture changed size, and what the user is looking at moved this far to the right.
     * @param {number[]} of
     * @param {number} moved
     */
    hold(of, moved) {
      size = of;
      corner[0] -= zoom * moved;
      apply();
    },
    dispose: () => observer.disconnect(),
  };
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {string} name
 * @param {HTMLElement} node
 */
function named(name, node) {
  node.ariaLabel = node.title = name;
  return node;
}
