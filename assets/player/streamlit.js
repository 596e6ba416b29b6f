// The Streamlit components. Each is called again whenever its data or the theme changes.

import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { Handout } from "./handout.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { unpack, unzip } from "./unpack.js";

export { keeper } from "./keeper.js";

/** @import {Editing} from "./editor.js" */
/** @import {Order, Python} from "./session.js" */
/** @import {Run} from "./types.js" */
/**
 * @template Data
 * @typedef {Python & {data: Data, parentElement: HTMLElement}} Component
 */

const ID_LENGTH = 32;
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
