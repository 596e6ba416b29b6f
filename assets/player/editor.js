// The tools for editing a plot's points, and the edits on their way to chalkstep/ui/editing.py.

import { button, element } from "./dom.js";
import { keyed } from "./theme.js";

/** @import {Figure, Key, Trace} from "./types.js" */
/**
 * `done` is the number of the last edit that Python has taken.
 * @typedef {{plane: string[], classes: Key[], undo: boolean, done: number, about: string}} Editing
 */
/**
 * The edits of one `stroke` are undone together.
 * @typedef {{tool: string, stroke: number, rows?: number[], places?: number[][], group?: string}} Edit
 */

const TOOLS = {
  add: ["Add", "Click to add a point"],
  brush: ["Brush", "Drag to spray points"],
  move: ["Move", "Drag a point"],
  erase: ["Erase", "Click or drag over points"],
  relabel: ["Change class", "Click or drag over points"],
};
const PATIENCE = 3000; // ms. After this, an edit may have been lost, and is sent again.

export class Editor {
  tool = "add";
  /** @type {Editing | undefined} */
  #editing;
  #group = "";
  /** @type {{edit: Edit & {number: number}, traces: Trace[]}[]} The first is with Python. */
  #queue = [];
  #timer = 0;
  #number = Date.now(); // So that it still rises after a visit to another page.
  /** @type {(traces: Trace[]) => void} */
  #paint = () => {};
  /** @type {Trace[]} */
  #wet = [];
  #tools = Object.entries(TOOLS).map(([tool, [label, hint]]) => {
    const node = button(label, () => {
      this.tool = tool;
      this.#update();
    });
    return Object.assign(node, { title: hint, value: tool });
  });
  #classes = element("span", { role: "group", "aria-label": "Class" });
  #undo = button("Undo", () => this.post({ tool: "undo", stroke: 0 }, []));
  #about = element("span", { class: "about", role: "status" });
  bar = element(
    "div",
    { class: "tools", hidden: "" },
    element("span", { role: "group", "aria-label": "Tool" }, ...this.#tools),
    this.#classes,
    this.#undo,
    this.#about,
  );
  toggle = button("Edit points", () => {
    this.show(Boolean(this.bar.hidden));
    this.bar.scrollIntoView({ block: "nearest" }); // On a phone, it is a long way above.
  });

  /** @param {(edit: Edit) => void} send */
  constructor(send) {
    this.send = send;
    this.toggle.className = "edit";
    this.toggle.ariaPressed = "false";
  }

  /** The class that the tools give, if the table has classes. */
  get group() {
    const classes = this.#editing?.classes ?? [];
    return classes.find(({ label }) => label === this.#group) ?? classes.at(0);
  }

  /** @param {boolean} on */
  show(on) {
    this.bar.hidden = !on;
    this.toggle.ariaPressed = String(on);
  }

  /** @param {Figure} figure */
  takes({ plane = [] }) {
    const wanted = this.#editing?.plane ?? [];
    return !this.bar.hidden && wanted.length > 0 && wanted.every((name, i) => name === plane[i]);
  }

  /** @param {Editing} editing */
  obey(editing) {
    this.#editing = editing;
    const { length } = this.#queue;
    this.#queue = this.#queue.filter(({ edit }) => edit.number > editing.done);
    this.#classes.replaceChildren(
      ...editing.classes.map((key) => {
        const node = button("", () => {
          this.#group = key.label;
          this.#update();
        });
        node.append(keyed(key));
        return Object.assign(node, { value: key.label });
      }),
    );
    this.#about.textContent = this.#about.title = editing.about;
    this.#update();
    if (this.#queue.length === length) return;
    this.sketch(this.#wet);
    this.#sendFirst();
  }

  /**
   * Paint the stroke in hand, over those that Python has yet to answer.
   * @param {Trace[]} traces
   */
  sketch(traces, paint = this.#paint) {
    [this.#wet, this.#paint] = [traces, paint];
    paint([...this.#queue.flatMap((waiting) => waiting.traces), ...traces]);
  }

  /**
   * Edits go one at a time, so none is lost. Of a drag's, only the newest waits.
   * @param {Edit} edit
   * @param {Trace[]} traces What stands for it until it is answered.
   */
  post(edit, traces) {
    if (this.#queue.length > 1 && edit.stroke && this.#queue.at(-1)?.edit.stroke === edit.stroke)
      this.#queue.pop();
    this.#queue.push({ edit: { ...edit, number: ++this.#number }, traces });
    if (this.#queue.length === 1) this.#sendFirst();
  }

  #sendFirst(wait = PATIENCE) {
    clearTimeout(this.#timer);
    this.bar.ariaBusy = String(this.#queue.length > 0);
    if (!this.#queue.length || !this.bar.isConnected) return;
    this.#timer = window.setTimeout(() => this.#sendFirst(2 * wait), wait);
    this.send(this.#queue[0].edit);
  }

  #update() {
    if (this.tool === "relabel" && !this.group) this.tool = "add";
    for (const node of this.#tools) {
      node.ariaPressed = String(node.value === this.tool);
      node.hidden = node.value === "relabel" && !this.group;
      node.disabled = !this.#editing?.plane.length;
    }
    for (const node of this.#classes.querySelectorAll("button"))
      node.ariaPressed = String(node.value === this.group?.label);
    this.#undo.disabled = !this.#editing?.undo;
  }
}
