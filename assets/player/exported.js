// Starts the player in an exported file, from what chalkstep/takeaway/page.py put in the page.

import { Address } from "./address.js";
import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { Modes } from "./modes.js";
import { Player } from "./player.js";
import { Quiz } from "./quiz.js";
import { inflate, unzip } from "./unpack.js";

/** @type {{step: number, note: string, present: boolean, quiz: boolean, hidden: string[]}} */
const order = JSON.parse(carried("order"));
const query = new URLSearchParams(location.search);

const [plotly, run] = await Promise.all([inflate(bytes("plotly")), unzip(bytes("run"))]);
document.head.append(element("script", {}, plotly));

const address = new Address();
const player = new Player(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  () => {}, // Python took out all that would ask for other settings.
  () => showInAddress({ step: String(player.step) }),
);
const modes = new Modes(
  player,
  new Editor(() => {}), // It is never put on the page.
  (send) => {
    showInAddress(send);
    obey();
  },
  new AbortController().signal,
);
obey();
const quiz = new Quiz(
  player,
  async () => undefined,
  () => {},
);
player.allowQuiz(quiz);
quiz.switch(switchedOn("quiz"));
player.stage.followTheme();
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.stage.followTheme();
player.load({ ...run, id: "exported" }, firstStep());
player.root.ariaBusy = "false";

function obey() {
  modes.obey({ ...order, present: switchedOn("present") });
}

/** @param {import("./types.js").Send} changes */
function showInAddress(changes) {
  for (const [name, text] of Object.entries(changes)) query.set(name, text);
  // A preview made from a blob or from a frame's `srcdoc` has no address to change.
  if (/^(file|https?):/.test(location.href)) address.show(String(query));
}

function firstStep() {
  const asked = query.get("step") || String(order.step);
  const last = run.frames.length - 1;
  if (asked === "last") return last;
  if (/^\d+$/.test(asked) && Number(asked) <= last) return Number(asked);
  const problem = `“${asked.slice(0, 40)}” does not work for step, which must be from 0 to ${last}.`;
  player.notify([`${problem} Using ${order.step} instead.`], "");
  return order.step;
}

/**
 * As the file's own address has it, or else as the exported link did.
 * @param {"present" | "quiz"} name
 */
function switchedOn(name) {
  return query.has(name) ? query.get(name) === "on" : order[name];
}

/** @param {string} id */
function carried(id) {
  return document.getElementById(id)?.textContent ?? "";
}

/** @param {string} id */
function bytes(id) {
  const text = atob(carried(id));
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}
