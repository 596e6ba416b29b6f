// One page's conversation with Python: chalkstep/ui/player.py is the other side.

import { Address } from "./address.js";
import { connected, onReconnect } from "./connection.js";
import { Editor } from "./editor.js";
import { lane } from "./fast-lane.js";
import { Modes } from "./modes.js";
import { Player } from "./player.js";
import { Quiz } from "./quiz.js";
import { unpack } from "./unpack.js";

/** @import {Editing} from "./editor.js" */
/** @import {Verdict} from "./quiz.js" */
/** @import {Answer, Run, Send} from "./types.js" */
/**
 * @typedef {{page: string, visit: string, serial: number, run: string, query: string, jumps: number, jumpTo: string,
 *   watch: string, complaints: string[], preview: string | null, tools: Editing, note: string,
 *   quiz: boolean, verdict: (Verdict & {number: number}) | null, present: boolean, hidden: string[]}} Order
 */
/** @typedef {{setStateValue: (name: string, value: any) => void, setTriggerValue: (name: string, value: any) => void}} Python */

const SETTINGS = "[data-testid=stSidebar]";
const SHARE = ".st-key-share button";
const PATIENCE = 600; // ms to wait for an answer before sending a newer request anyway.

export class Session {
  /** @type {Order | undefined} */
  order;
  #address = new Address();
  #editor = new Editor((edit) =>
    this.python.setTriggerValue("edit", { ...edit, step: this.#place }),
  );
  #listeners = new AbortController();
  #modes;
  #quiz;
  /** @type {{number: number, settle: (verdict: Verdict) => void} | undefined} */
  #guess;
  #shown = { run: "", whole: false, jumps: -1 };
  #heard = { serial: -1, content: "" };
  #told = "";
  #waiting = 0;
  /** @type {Send | undefined} */
  #queued;
  /** @type {string[]} */
  #badStep = [];

  /**
   * @param {HTMLElement} parent
   * @param {Python} python
   */
  constructor(parent, python) {
    this.python = python;
    this.player = new Player(
      parent,
      (send) => this.#send(send),
      () => this.#showAddress(),
    );
    this.#quiz = new Quiz(
      this.player,
      (answer, response) => this.#mark(answer, response),
      (on) => this.#send({ quiz: on ? "on" : "off" }),
    );
    this.player.allowQuiz(this.#quiz);
    this.player.allowEditing(this.#editor);
    const { signal } = this.#listeners;
    this.#modes = new Modes(this.player, this.#editor, (send) => this.#send(send), signal);
    // The press goes to Python from here, so that it arrives together with the step on screen.
    const share = (/** @type {Event} */ event) => {
      if (!(this.player.run.frames.length && /** @type {Element} */ (event.target).closest(SHARE)))
        return;
      event.stopPropagation();
      this.player.go(this.player.step);
      this.python.setTriggerValue("share", { step: this.player.step });
    };
    document.addEventListener("click", share, { signal, capture: true });
    // Stepping tells Python nothing. But when the user reaches for a setting, it helps Python to
    // know which frame to make first.
    const tell = (/** @type {Event} */ { target }) => {
      const step = this.#place;
      if (
        step === this.#told ||
        !this.#shown.whole ||
        !(/** @type {Element} */ (target).closest?.(SETTINGS))
      )
        return;
      this.#told = step;
      this.python.setStateValue("step", step);
    };
    for (const type of ["pointerover", "pointerdown", "focusin"]) {
      document.addEventListener(type, tell, { signal });
    }
    // Speak first after a break, so that a server which has forgotten us is put right at once.
    onReconnect(parent, () => this.python.setStateValue("step", this.#place), signal);
    lane.take = this.#takeEarly;
  }

  /** @param {Order} order */
  #takeEarly = (order) => {
    const { run } = this.#shown;
    if (order.preview && order.page === this.order?.page && order.visit === this.order.visit)
      this.obey(order);
    return this.#shown.run !== run;
  };

  /** @param {Order} order */
  obey(order) {
    const before = this.order;
    // Streamlit repeats orders that came early, and a restarted server may repeat its first.
    const content = JSON.stringify({ ...order, serial: 0 });
    const old = before?.visit === order.visit && order.serial <= this.#heard.serial;
    const same = content === this.#heard.content;
    if (!old) this.#heard = { serial: order.serial, content };
    if (old || same) return;
    if (before && before.visit !== order.visit) {
      // The server restarted or forgot us, and knows only the address that we first came by.
      this.order = { ...before, visit: order.visit };
      this.#shown.jumps = -1;
      this.#ask(`${before.query}&step=${this.player.step}`, true);
      this.order.run = "";
      return;
    }
    this.order = order;
    if (order.run !== before?.run) this.#badStep = [];
    this.#notify();
    this.#modes.obey(order);
    if (order.quiz !== before?.quiz) this.#quiz.switch(order.quiz);
    if (order.verdict && order.verdict.number === this.#guess?.number)
      this.#guess.settle(order.verdict);
    if (order.preview && order.run !== this.#shown.run) this.#show(unpack(order.preview), false);
    this.#editor.obey(order.tools);
    this.#answered();
  }

  /**
   * @param {string} id
   * @param {Run} run
   */
  receive(id, run) {
    const { order } = this;
    if (id !== order?.run) return;
    const shown = this.#shown;
    if (shown.run !== id || !shown.whole || shown.jumps !== order.jumps) this.#show(run, true);
    else this.#showAddress();
  }

  dispose() {
    this.#listeners.abort();
    if (lane.take === this.#takeEarly) lane.take = undefined;
    clearTimeout(this.#waiting);
    this.player.dispose();
  }

  /**
   * @param {Answer} answer
   * @param {string[]} response
   * @returns {Promise<Verdict | undefined>}
   */
  async #mark(answer, response) {
    if (!connected(this.player.root)) return undefined;
    return new Promise((settle) => {
      this.#guess = { number: Math.random(), settle };
      this.python.setTriggerValue("guess", { number: this.#guess.number, answer, response });
    });
  }

  /** The step as a new run should keep it: whoever was at the end stays at the end. */
  get #place() {
    const { step, run } = this.player;
    if (run.frames.length < 2) return "";
    return step === run.frames.length - 1 ? "last" : String(step);
  }

  /**
   * @param {Run} run
   * @param {boolean} whole
   */
  #show(run, whole) {
    const order = /** @type {Order} */ (this.order);
    const jumping = order.jumps !== this.#shown.jumps;
    const asked = jumping ? order.jumpTo : this.#place;
    const last = Math.max(0, run.frames.length - 1);
    const start = run.start < 0 ? last : run.start;
    let step =
      asked === "last" ? last : /^\d+$/.test(asked) ? Number(asked) : asked ? Infinity : start;
    if (step > last && jumping && run.frames.length) {
      this.#badStep = [
        `“${asked.slice(0, 40)}” does not work for step, which must be from 0 to ${last}. Using ${start} instead.`,
      ];
      this.#notify();
      step = start;
    }
    step = Math.min(step, last);
    if (!whole && !run.frames[step]) return;
    const drawn = order.run === this.#shown.run && step === this.player.step && this.player.current;
    this.#shown = { run: order.run, whole, jumps: order.jumps };
    this.player.load({ ...run, id: order.run }, step, drawn);
    this.player.root.ariaBusy = String(!whole);
    this.#showAddress();
  }

  #notify() {
    if (this.order)
      this.player.notify([...this.order.complaints, ...this.#badStep], this.order.watch);
  }

  #showAddress() {
    if (this.order) this.#address.show(`${this.order.query}&step=${this.player.step}`);
  }

  /**
   * A drag asks many times a second. Only the newest request waits for the one under way.
   * @param {Send} send
   */
  #send(send) {
    this.#queued = send;
    if (!this.#waiting) this.#answered();
  }

  #answered() {
    clearTimeout(this.#waiting);
    this.#waiting = 0;
    if (!this.#queued) return;
    this.#ask(String(new URLSearchParams(this.#queued)), false);
    this.#queued = undefined;
    this.#waiting = window.setTimeout(() => this.#answered(), PATIENCE);
  }

  /**
   * @param {string} query
   * @param {boolean} whole Whether it replaces every setting, or changes some.
   */
  #ask(query, whole) {
    this.#told = this.#place;
    this.python.setTriggerValue("send", { query, whole, step: this.#told });
  }
}
