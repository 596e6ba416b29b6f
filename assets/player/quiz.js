// "Quiz me": stops before a step and asks what comes next. Python marks the answer.

import { button, element } from "./dom.js";

/** @import {Player} from "./player.js" */
/** @import {Answer, Ask, Figure, Trace} from "./types.js" */
/** @typedef {{status: "right" | "slip" | "wrong" | "unclear", says: string}} Verdict */
/**
 * It gives no verdict when there is no Python to ask.
 * @typedef {(answer: Answer, response: string[]) => Promise<Verdict | undefined>} Marker
 */

export class Quiz {
  on = false;
  /** @type {Ask | undefined} The question that is open. */
  #ask;
  #at = { run: "", step: -1 };
  /** @type {Map<number, boolean>} Whether the first answer about each step of this run was right. */
  #results = new Map();
  #words = element("p", { role: "status" });
  #reply = element("form");
  #score = element("span", { class: "score" });
  bar = element(
    "section",
    { class: "quiz", "aria-label": "Quiz", hidden: "" },
    element("div", {}, this.#words, this.#score),
    this.#reply,
  );
  toggle = button("Quiz me", () => {
    this.switch(!this.on);
    if (this.on && !this.#asksAfter(this.player.step)) this.player.go(0);
    this.onSwitch(this.on);
    this.#reveal();
  });

  /**
   * @param {Player} player
   * @param {Marker} mark
   * @param {(on: boolean) => void} onSwitch
   */
  constructor(player, mark, onSwitch) {
    this.player = player;
    this.mark = mark;
    this.onSwitch = onSwitch;
    this.toggle.title = "Predict each step before you see it";
    this.toggle.ariaPressed = "false";
  }

  /** @param {boolean} on */
  switch(on) {
    if (on === this.on) return;
    this.on = on;
    this.bar.hidden = !on;
    this.toggle.ariaPressed = String(on);
    this.#ask = undefined;
    this.#at = { run: "", step: -1 };
    this.player.refresh();
  }

  get asking() {
    return Boolean(this.#ask);
  }

  /** What the Next button says in place of the next move, which might give the answer away. */
  get move() {
    if (!this.#coming) return undefined;
    return this.#ask ? "Show me" : "Next question";
  }

  /** Called before a step forward. True if it must wait for a question. */
  holds() {
    if (this.#ask || !this.#coming) return false;
    this.#open(this.#coming);
    this.#reveal();
    return true;
  }

  /** Called whenever the player may have changed its run or its step. */
  follow() {
    const { run, step } = this.player;
    if (run.frames.includes(null)) return this.#close(); // The rest of the run is on its way.
    this.toggle.hidden = !this.on && !this.#asksAfter(0);
    const [from, asked] = [this.#at, this.#ask];
    if (!this.on || (from.run === run.id && from.step === step)) return;
    this.#at = { run: run.id, step };
    if (from.run !== run.id) this.#results.clear();
    this.#close();
    if (asked && from.run === run.id && step === from.step + 1)
      this.#tell("", "Answer:", asked.text);
    else if (this.#coming) this.#open(this.#coming);
    else if (this.#asksAfter(step)) this.#tell("", "", "Go on to the next question.");
    else if (this.#asksAfter(0)) this.#tell("", "", "No questions are left. Go back to try again.");
    else this.#tell("", "", "This view has nothing to predict.");
  }

  /**
   * The marks on this plot that answer the open question. Each one's `customdata` is its response.
   * @param {Figure} figure
   * @param {Element} canvas
   * @returns {Trace[] | undefined}
   */
  targets({ traces }, canvas) {
    const answer = this.#ask?.answer;
    if (answer?.kind === "DataRow")
      return traces.filter((trace) => typeof trace.customdata?.[0] === "number");
    if (!answer?.places?.length || canvas !== this.player.root.querySelector(".canvas")) return;
    const [x, y] = [0, 1].map((axis) => answer.places?.map((place) => place[axis]));
    return [{ x, y, customdata: answer.options }];
  }

  /** @param {string[]} response */
  async answer(response) {
    const [ask, { step }] = [this.#ask, this.player];
    if (!ask) return;
    const verdict = await this.mark(ask.answer, response);
    if (ask !== this.#ask || step !== this.player.step) return;
    if (verdict?.status === "unclear") return this.#tell("unclear", verdict.says, ask.prompt);
    if (verdict && !this.#results.has(step)) this.#results.set(step, verdict.status === "right");
    this.player.go(step + 1);
    const said = `You said ${response.join("; ") || "none"}.`;
    if (!verdict) this.#tell("", "", `${said} Answer: ${ask.text}.`);
    else if (verdict.status === "right") this.#tell("right", "✓ Right:", `${ask.text}.`);
    else this.#tell("wrong", "✗ Not quite.", `${said} ${verdict.says} Answer: ${ask.text}.`);
  }

  get #coming() {
    return (this.on && this.player.run.frames[this.player.step + 1]?.ask) || undefined;
  }

  /** @param {number} step */
  #asksAfter(step) {
    return this.player.run.frames.some((frame, i) => i > step && frame?.ask);
  }

  /** @param {Ask} ask */
  #open(ask) {
    this.#ask = ask;
    this.#tell("", "", ask.prompt);
    const fields = fieldsFor(ask.answer, Boolean(this.player.root.querySelector(".canvas")));
    const check = ask.answer.kind === "Pick" ? [] : [element("button", {}, "Check")];
    this.#reply.replaceChildren(...fields, ...check);
    this.#reply.onsubmit = (event) => {
      event.preventDefault();
      this.answer(new FormData(this.#reply, event.submitter).getAll("response").map(String));
    };
  }

  /** On a phone, the question can be a long way above the button that was pressed. */
  #reveal() {
    this.bar.scrollIntoView({ block: "nearest" });
  }

  #close() {
    this.#ask = undefined;
    // The keyboard's place would be lost with the fields.
    if (this.#reply.contains(document.activeElement))
      /** @type {HTMLElement} */ (this.player.root.querySelector(".next")).focus({
        preventScroll: true,
      });
    this.#reply.replaceChildren();
    this.#tell("", "", "");
  }

  /**
   * @param {string} outcome
   * @param {string} lead
   * @param {string} text
   */
  #tell(outcome, lead, text) {
    const right = [...this.#results.values()].filter(Boolean).length;
    this.bar.dataset.outcome = outcome;
    this.#words.replaceChildren(element("b", {}, lead), ` ${text}`);
    this.#score.textContent = this.#results.size ? `${right} of ${this.#results.size} right` : "";
  }
}

/**
 * @param {Answer} answer
 * @param {boolean} plotted Whether there is a plot to click on.
 * @returns {HTMLElement[]}
 */
function fieldsFor(answer, plotted) {
  const { kind, options = [], parts = [answer] } = answer;
  const name = "response";
  if (kind === "Pick") return options.map((value) => element("button", { name, value }, value));
  if (kind === "PickAll")
    return options.map((value) =>
      element("label", {}, element("input", { type: "checkbox", name, value }), value),
    );
  const row = plotted ? "Click a point, or type its row" : "Its row";
  const label = kind === "DataRow" ? row : "Your answer";
  const box = { type: "text", name, maxlength: "40", autocomplete: "off" };
  return parts.map((part) => element("label", {}, part.name || label, element("input", box)));
}
