// Starts the player in an exported file, from what chalkstep/takeaway/page.py put in the page.

import { Address } from "./address.js";
import { element } from "./dom.js";
import { Player } from "./player.js";
import { inflate, unzip } from "./unpack.js";

/** @type {{step: number, present: boolean, quiz: boolean, hidden: string[]}} */
const order = JSON.parse(carried("order"));
const query = new URLSearchParams(location.search);
document.body.classList.toggle("present", switchedOn("present"));
document.body.classList.toggle("no-code", order.hidden.includes("code"));

const [plotly, run] = await Promise.all([inflate(bytes("plotly")), unzip(bytes("run"))]);
document.head.append(element("script", {}, plotly));

const address = new Address();
const player = new Player(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  () => {}, // Python took out all that would ask for other settings.
  () => {
    query.set("step", String(player.step));
    // A preview made from a blob or from a frame's `srcdoc` has no address to change.
    if (/^(file|https?):/.test(location.href)) address.show(String(query));
  },
);
player.stage.followTheme();
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.stage.followTheme();
player.load({ ...run, id: "exported" }, firstStep());
player.root.ariaBusy = "false";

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
