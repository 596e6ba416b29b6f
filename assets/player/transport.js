// The buttons and slider under the picture.

import { button, element, shape } from "./dom.js";

/** @import {Player} from "./player.js" */

const ICONS = {
  First: "M3 3h2v10H3zM13 3v10L6 8z",
  Previous: "M11.5 3v10L4 8z",
  Play: "M4.5 2.5v11L13 8z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  Last: "M11 3h2v10h-2zM3 3v10l7-5z",
};

/** @param {keyof typeof ICONS} name */
function icon(name) {
  return shape(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    shape("path", { d: ICONS[name] }),
  );
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} hint
 * @param {() => void} action
 */
function iconButton(name, hint, action) {
  const node = button("", action);
  node.append(icon(name));
  node.ariaLabel = name;
  node.title = `${name} (${hint})`;
  return node;
}

/** @param {Player} player */
export function transport(player) {
  const first = iconButton("First", "Home", () => player.go(0));
  const previous = iconButton("Previous", "←", () => player.go(player.step - 1));
  const last = iconButton("Last", "End", () => player.go(Infinity));
  const play = button("", () => player.togglePlay());
  const next = button("Next", () => player.go(player.step + 1));
  next.className = "next";
  play.className = "play";
  play.title = "Play or pause (space)";
  const slider = element("input", {
    type: "range",
    role: "slider",
    min: "0",
    "aria-label": "Step",
  });
  slider.oninput = () => player.go(slider.valueAsNumber, false);
  const place = element("span", { class: "place" });
  const options = [0.5, 1, 2, 4].map(
    (rate) => new Option(`${rate}×`, `${rate}`, rate === 1, rate === 1),
  );
  const speed = element("select", { "aria-label": "Speed" }, ...options);
  speed.onchange = () => {
    player.speed = Number(speed.value);
  };
  /** @type {boolean | undefined} */
  let showsPause;

  return {
    element: element(
      "div",
      { class: "transport" },
      first,
      previous,
      next,
      last,
      play,
      speed,
      slider,
      place,
    ),
    update() {
      const { step, playing } = player;
      const { frames } = player.run;
      const atEnd = step >= frames.length - 1;
      // Not `disabled`, which would throw away the keyboard's place.
      first.ariaDisabled = previous.ariaDisabled = String(step <= 0);
      next.ariaDisabled = last.ariaDisabled = String(atEnd);
      play.disabled = slider.disabled = frames.length < 2;
      slider.max = String(Math.max(1, frames.length - 1));
      slider.value = String(step);
      const move = atEnd
        ? step
          ? "Finished"
          : "No other steps"
        : (player.quiz?.move ?? frames[step + 1]?.move);
      if (move) {
        next.textContent = next.title = atEnd ? move : `${move}\u00a0›`;
        next.ariaLabel = `Next: ${move}`;
      }
      const count = frames.length ? `${step + 1} / ${frames.length}` : "";
      const label = frames[step]?.label ?? "";
      place.replaceChildren(element("b", {}, label), label ? ` · ${count}` : count);
      slider.ariaValueText = label || count;
      if (showsPause === playing) return;
      showsPause = playing;
      play.replaceChildren(icon(playing ? "Pause" : "Play"), playing ? "Pause" : "Play");
      play.ariaLabel = playing ? "Playing: pause" : "Play";
    },
  };
}
