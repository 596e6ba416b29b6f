// The exercises page's Streamlit components: chalkstep/ui/sheet.py is the other side.
// Their HTML is made by Python's templates, which escape all text.

import { Address } from "./address.js";
import { onReconnect } from "./connection.js";
import { element } from "./dom.js";
import { drawOverview } from "./overview.js";
import { entries, entry, OUTCOMES, record, solved } from "./progress.js";

/** @import {Catalogue} from "./overview.js" */
/** @import {Outcome} from "./progress.js" */
/** @import {Python} from "./session.js" */
/**
 * @template Data
 * @typedef {Python & {data: Data, parentElement: HTMLElement}} Component
 */
/** @typedef {{id: string, html: string, outcome: Outcome | ""}} Order */

const NOT_KEPT = "This browser does not let the page keep your progress.";

/** @type {Map<string, string>} Each question's moves so far, as JSON. */
const movesMade = new Map();
let listening = new AbortController();
let restoreAddress = () => {};
let drawn = "";
let acted = false; // Only then may the page take the focus.

/** @param {Component<Order & {visit: string, moves: string, onward: [string, object][]}>} component */
export function question({ data, parentElement, setTriggerValue }) {
  const { id, onward } = data;
  const send = () => setTriggerValue("moves", { id, moves: movesMade.get(id) ?? "[]" });
  if (data.moves !== (movesMade.get(id) ?? "[]")) return send();
  const root = rootIn(parentElement);
  root.dataset.visit = data.visit;
  // Drawing it again would wipe what is being typed.
  if (root.dataset.id === id && drawn === data.moves + data.html) return;
  drawn = data.moves + data.html;
  if (root.dataset.id !== id) root.dataset.before = data.outcome ? "" : (entry(id)?.outcome ?? "");
  root.dataset.id = id;
  root.innerHTML = data.html;
  const kept = !data.outcome || record(id, data.outcome);
  const before = /** @type {Outcome | ""} */ (root.dataset.before);
  root.querySelector("[data-tally]")?.append(kept ? tally(id, before) : NOT_KEPT);

  root.onsubmit = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
    const move = event.submitter?.dataset.move ?? form.getAll("answer");
    // Added to the moves on screen, so that a second press cannot answer the part after this one.
    movesMade.set(id, JSON.stringify([...JSON.parse(data.moves), move]));
    acted = true;
    send();
  };
  /** @type {HTMLElement} */ (root.querySelector("[data-onward]")).onclick = () => {
    acted = true;
    setTriggerValue("go", (onward.find(([next]) => !entry(next)) ?? onward[0])[1]);
  };
  if (!acted) return;
  acted = false;
  const next = /** @type {HTMLElement} */ (root.querySelector("[data-focus]"));
  next.focus({ preventScroll: true });
  if (next instanceof HTMLInputElement) next.select();
  const fresh = data.moves === "[]";
  const news = root.querySelector(fresh ? "h2" : "#news");
  for (const node of [next.closest("form") ?? next, news])
    node?.scrollIntoView({ block: "nearest" });
}

/** @param {Component<Order>} component */
export function score({ data, parentElement }) {
  const root = rootIn(parentElement);
  root.role = "status";
  root.innerHTML = data.html;
  if (data.outcome && !record(data.id, data.outcome)) root.append(NOT_KEPT);
  return () => restoreAddress();
}

/** @param {Component<Catalogue>} component */
export function overview({ data, parentElement }) {
  const draw = () =>
    drawOverview(rootIn(parentElement), data, () => {
      movesMade.clear();
      draw();
    });
  draw();
  window.onstorage = draw; // Another tab has recorded something.
  return () => {
    window.onstorage = null;
  };
}

/**
 * Keeps the address and the server in step with the page. No `query` means that a player writes it.
 * @param {Component<{query: string | null}>} component
 */
export function watch({ data: { query }, parentElement, setTriggerValue }) {
  // A challenge's player goes on writing its own address until the moment that it is removed.
  const address = new Address();
  restoreAddress = () => query !== null && address.show(query);
  if (location.search.includes("step=")) restoreAddress();
  // Speak first after a break: a server that has forgotten us misses the first thing it is told.
  listening.abort();
  listening = new AbortController();
  onReconnect(parentElement, () => setTriggerValue("back", true), listening.signal);
  return () => listening.abort();
}

/** @param {HTMLElement} parent */
function rootIn(parent) {
  const known = /** @type {HTMLElement | null} */ (parent.querySelector(".sheet"));
  return known ?? parent.appendChild(element("div", { class: "sheet question" }));
}

/**
 * @param {string} id
 * @param {Outcome | ""} before
 */
function tally(id, before) {
  if (before) return `You have met this one before: ${OUTCOMES[before]}.`;
  const tried = entries(id.slice(0, id.lastIndexOf("/")));
  const where = id.startsWith("claims/") ? "on this topic" : "of this kind";
  return tried.length ? `Solved ${where}: ${tried.filter(solved).length} of ${tried.length}.` : "";
}
