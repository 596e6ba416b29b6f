// Three dimensions without WebGL: places are turned, flattened, and handed to an ordinary figure.

import { figureView } from "./figure.js";

/** @import {Host, Key, Panel, Trace, View} from "./types.js" */
/** @typedef {Panel & {traces: Trace[], box: number[][], legend: Key[]}} Scene */

const HALF_SIDES = [1.25, 1, 1.05]; // Of the box, as it is drawn.
const LAYOUT = {
  xaxis: { range: [-1.78, 1.78], visible: false },
  yaxis: { range: [-1.65, 1.65], visible: false },
};
const FLAT = { image: "", cursor: null, click: null, handles: [], areas: {} };
const PER_PIXEL = 0.008; // radians

/**
 * @param {Host} host
 * @returns {View}
 */
export function sceneView(host) {
  const inner = { ...host };
  const figure = figureView(inner);
  let turn = -0.5;
  let tilt = 0.4; // From 0, edge on, to a right angle, from above.
  /** @type {Scene} */
  let scene;
  /** @type {number[] | undefined} */
  let held;

  /** @param {Trace} trace */
  function flattened({ z, ...trace }) {
    const places = [trace.x, trace.y, z];
    const flat = z.map((/** @type {number | null} */ height, /** @type {number} */ i) => {
      if (height === null) return [null, null];
      const [x, y, up] = scene.box.map(
        ([low, high], axis) =>
          HALF_SIDES[axis] * ((2 * (places[axis][i] - low)) / (high - low) - 1),
      );
      const away = x * Math.sin(turn) + y * Math.cos(turn);
      return [x * Math.cos(turn) - y * Math.sin(turn), up * Math.cos(tilt) + away * Math.sin(tilt)];
    });
    const [x, y] = [0, 1].map((axis) => flat.map((/** @type {number[]} */ place) => place[axis]));
    return { ...trace, x, y };
  }

  /** @param {boolean} ease */
  function show(ease) {
    inner.ease = ease;
    const aspect = LAYOUT.xaxis.range[1] / LAYOUT.yaxis.range[1];
    figure.draw({ ...scene, ...FLAT, aspect, layout: LAYOUT, traces: scene.traces.map(flattened) });
  }

  figure.element.onpointerdown = ({ button, clientX, clientY }) => {
    if (!button) held = [clientX, clientY];
  };
  figure.element.onpointermove = ({ clientX, clientY, buttons }) => {
    if (!buttons) held = undefined;
    if (!held) return;
    turn += PER_PIXEL * (clientX - held[0]);
    tilt = Math.min(Math.PI / 2, Math.max(0, tilt + PER_PIXEL * (clientY - held[1])));
    held = [clientX, clientY];
    show(false);
  };

  return {
    ...figure,
    draw(/** @type {Scene} */ next) {
      scene = next;
      show(host.ease);
    },
  };
}
