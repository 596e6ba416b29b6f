// The Streamlit components. Each is called again whenever its data or the theme changes.

import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { Handout } from "./handout.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { unpack, unzip } from "./unpack.js";

/** @import {Editing} from "./editor.js" */
/** @import {Order, Python} from "./session.js" */
/** @import {Run} from "./types.js" */
/**
 * @template Data
 * @typedef {Python & {data: Data, parentElement: HTMLElement}} Component
 */
/** @typedef {{aside: string[], table: string, chosen: boolean, borrowed: boolean}} Kept */

const ID_LENGTH = 32;
const KEPT = "chalkstep-table";
const ready = Promise.all([
  load(element("link", { rel: "stylesheet", href: new URL("app.css", import.meta.url).href })),
  load(element("script", { src: new URL("plotly.js", import.meta.url).href })),
]);

/** @type {Session | undefined} */
let session;
/** @type {{id: string, run: Promise<Run>} | undefined} */
let delivery;
/** @type {WeakMap<HTMLElement, Stage>} */
const stages = new WeakMap();
/** @type {WeakMap<HTMLElement, Handout>} */
const handouts = new WeakMap();
let answered = "";
let firstVisit = "";

/** @param {Component<Order>} component */
export async function screen(component) {
  const { data, parentElement } = component;
  await ready;
  if (session?.order?.page !== data.page || !parentElement.contains(session.player.root)) {
    session?.dispose();
    session = new Session(parentElement, component);
  }
  const mine = session;
  mine.python = component;
  mine.player.stage.followTheme();
  mine.obey(data);
  deliver();
  return () => mine.dispose();
}

/** @param {Component<Uint8Array<ArrayBuffer>>} component */
export function feed({ data }) {
  const id = new TextDecoder().decode(data.subarray(0, ID_LENGTH));
  if (id !== delivery?.id) delivery = { id, run: unzip(data.subarray(ID_LENGTH)) };
  deliver();
}

/** @param {Component<Uint8Array>} component */
export async function cover({ data, parentElement }) {
  await ready;
  const known = stages.get(parentElement);
  const stage =
    known ?? new Stage(element("div", { class: "chalkstep cover", inert: "" }), () => {}, true);
  if (!known) {
    stages.set(parentElement, stage);
    stage.root.append(stage.view.element);
    parentElement.append(stage.root);
  }
  stage.followTheme();
  if (!known) stage.draw(unpack(new TextDecoder().decode(data)).panel);
  return () => stage.draw(undefined);
}

/** @param {Component<{picture: string, tools: Editing}>} component */
export async function sketch({ data, parentElement, setTriggerValue }) {
  await ready;
  const stage =
    stages.get(parentElement) ?? new Stage(element("div", { class: "chalkstep sketch" }), () => {});
  if (!stage.host.editor) {
    stages.set(parentElement, stage);
    stage.host.editor = new Editor((edit) => setTriggerValue("edit", edit));
    stage.host.editor.show(true);
    stage.root.append(stage.host.editor.bar, stage.view.element);
    parentElement.append(stage.root);
  }
  stage.followTheme();
  stage.draw(unpack(data.picture).panel);
  stage.host.editor.obey(data.tools);
  return () => stage.draw(undefined);
}

/**
 * Holds the visitor's tables for this tab, and hands them to a session that does not know them.
 * @param {Component<{visit: string, unknown: boolean, pressing: boolean, kept: Kept}>} component
 */
export function keeper({ data: { visit, unknown, pressing, kept }, setTriggerValue }) {
  firstVisit ||= visit;
  /** @type {Kept} */
  let found = { aside: [], table: "", chosen: false, borrowed: false };
  try {
    if (unknown) found = { ...found, ...JSON.parse(sessionStorage.getItem(KEPT) ?? "{}") };
    else {
      sessionStorage.removeItem(KEPT);
      // If there is no room for both, the visitor's own come before one that they were sent.
      if (kept.borrowed) sessionStorage.setItem(KEPT, JSON.stringify({ aside: kept.aside }));
      else sessionStorage.setItem(KEPT, JSON.stringify({ ...kept, aside: [] }));
      if (kept.borrowed || kept.aside.length) sessionStorage.setItem(KEPT, JSON.stringify(kept));
    }
  } catch {
    // Storage is full or forbidden. The table then lasts as long as the session.
  }
  if (!unknown || !(found.table || found.aside.length || pressing) || answered === visit) return;
  answered = visit;
  setTriggerValue("restore", { ...found, resumed: visit !== firstVisit });
}

/** @param {Component<import("./handout.js").Shared>} component */
export async function handout({ data, parentElement }) {
  await ready;
  const box = handouts.get(parentElement) ?? new Handout(parentElement);
  handouts.set(parentElement, box);
  box.show(data);
}

async function deliver() {
  if (!delivery) return;
  const { id } = delivery;
  const run = await delivery.run;
  session?.receive(id, run);
}

/** @param {HTMLElement} tag */
function load(tag) {
  return new Promise((resolve, reject) => {
    tag.onload = resolve;
    tag.onerror = () => reject(new Error("The player could not be loaded. Reload the page."));
    document.head.append(tag);
  });
}
