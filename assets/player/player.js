// Plays a run of frames. It knows nothing of machine learning, nor of Streamlit.

import { button, element, sameItems } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { downloadButton, pictureButtons } from "./saving.js";
import { smallPrint } from "./small-print.js";
import { Stage } from "./stage.js";
import { transport } from "./transport.js";

/** @import {Frame, Run, Send} from "./types.js" */

export class Player {
  /** @type {Run} */
  run = { id: "", frames: [], notes: [], start: 0, pace: 1 };
  step = 0;
  speed = 1;
  playing = false;
  /** @type {import("./quiz.js").Quiz | undefined} */
  quiz;
  #timer = 0;
  #draws = 0;
  #listeners = new AbortController();
  /** @type {Frame | undefined} */
  #drawn;
  #notices = element("div", { class: "notices", role: "status" });
  #caption = element("p", { class: "caption", "aria-live": "polite" });
  #code = element("aside", { class: "code", hidden: "", tabindex: "0", "aria-label": "Code" });
  #notes = smallPrint();
  #downloads = element("span", { class: "downloads" });
  #transport = transport(this);
  #switches = element("div", { class: "switches" });

  /**
   * @param {HTMLElement} parent
   * @param {(send: Send) => void} onSend The user asked for other settings.
   * @param {() => void} onStep
   */
  constructor(parent, onSend, onStep) {
    this.onStep = onStep;
    this.root = element("div", { class: "chalkstep player", "data-player": "" });
    this.stage = new Stage(this.root, (send) => {
      const onlyStep = sameItems(Object.keys(send), ["step"]);
      onlyStep ? this.go(Number(send.step)) : onSend(send);
    });
    const showCode = button("Code", () => {
      this.#code.hidden = !this.#code.hidden;
      showCode.ariaPressed = String(!this.#code.hidden);
    });
    showCode.className = "shows-code";
    showCode.title = "The code for this step";
    showCode.ariaPressed = "false";
    this.#switches.append(showCode);
    const theatre = element("div", { class: "theatre" }, this.stage.view.element, this.#code);
    const pictures = pictureButtons(this, [this.#caption, this.stage.view.element]);
    const saves = element("div", { class: "saves" }, this.#downloads, ...pictures);
    const foot = element("div", { class: "foot" }, this.#notes.element, saves);
    const controls = element("div", { class: "controls" }, this.#transport.element, this.#switches);
    this.root.append(this.#notices, this.#caption, theatre, controls, foot);
    parent.append(this.root);
    listenForKeys(this, this.#listeners.signal);
  }

  /**
   * Show another run. The old frame stays until the new one takes its place.
   * @param {Run} run
   * @param {number} step
   */
  load(run, step, alreadyDrawn = false) {
    this.run = run;
    this.step = step;
    this.root.dataset.steps = String(run.frames.length);
    this.#notes.words.textContent = run.notes.join(" ");
    this.root.classList.toggle("refused", Boolean(run.refusal));
    if (alreadyDrawn) return this.refresh();
    if (run.refusal) {
      this.#caption.textContent = run.refusal;
      this.stage.draw(undefined);
      this.#code.replaceChildren();
      this.#downloads.replaceChildren();
      this.#drawn = undefined;
      delete this.root.dataset.step;
    }
    this.#draw(false);
  }

  /** @param {import("./editor.js").Editor} editor */
  allowEditing(editor) {
    this.stage.host.editor = editor;
    this.#caption.after(editor.bar);
    this.#switches.append(editor.toggle);
  }

  /** @param {import("./quiz.js").Quiz} quiz */
  allowQuiz(quiz) {
    this.quiz = this.stage.host.quiz = quiz;
    this.#caption.after(quiz.bar);
    this.#switches.append(quiz.toggle);
  }

  /** Bring the controls up to date. */
  refresh() {
    this.quiz?.follow();
    this.#transport.update();
  }

  /** The frame on screen belongs to `run`, at `step`. */
  get current() {
    return this.#drawn !== undefined && this.#drawn === this.run.frames[this.step];
  }

  /**
   * @param {string[]} warnings
   * @param {string} hint
   */
  notify(warnings, hint) {
    const lines = warnings.map((text) => element("p", { class: "warning" }, text));
    if (hint) lines.push(element("p", { class: "hint" }, element("b", {}, "Watch: "), hint));
    if (this.#notices.textContent === lines.map((line) => line.textContent).join("")) return;
    this.#notices.replaceChildren(...lines);
  }

  /** @param {number} step */
  go(step, ease = true) {
    this.#pause();
    this.#move(step, ease);
  }

  togglePlay() {
    if (this.playing) return this.go(this.step);
    this.playing = true;
    const tick = () => {
      this.#move(this.step + 1 < this.run.frames.length ? this.step + 1 : 0, true);
      if (this.step >= this.run.frames.length - 1 || this.quiz?.asking) this.go(this.step);
      else this.#timer = window.setTimeout(tick, (1000 * this.run.pace) / this.speed);
    };
    tick();
  }

  dispose() {
    this.#pause();
    this.#listeners.abort();
    this.#notes.dispose();
    this.stage.draw(undefined);
    this.root.remove();
  }

  #pause() {
    this.playing = false;
    clearTimeout(this.#timer);
  }

  /**
   * @param {number} step
   * @param {boolean} ease
   */
  #move(step, ease) {
    const from = this.step;
    if (ease && step === from + 1 && this.quiz?.holds()) return this.#transport.update();
    this.step = Math.max(0, Math.min(step, this.run.frames.length - 1));
    if (this.step === from) return this.#transport.update();
    this.#draw(ease && Math.abs(this.step - from) === 1);
    this.onStep();
  }

  /** @param {boolean} ease */
  async #draw(ease) {
    const { step } = this;
    const frame = this.run.frames[step];
    const turn = ++this.#draws;
    if (frame) {
      this.#caption.textContent = frame.caption;
      this.stage.draw(frame.view, ease);
      if (!sameItems(this.#drawn?.code, frame.code))
        this.#code.replaceChildren(...frame.code.flatMap(listing));
      if (!sameItems(this.#drawn?.downloads, frame.downloads))
        this.#downloads.replaceChildren(...frame.downloads.map(downloadButton));
      this.#drawn = frame;
    }
    this.refresh();
    await this.stage.imagesReady();
    if (!frame || turn !== this.#draws) return;
    this.root.dataset.step = String(step);
    this.root.dataset.run = this.run.id;
  }
}

/** @param {Frame["code"][number]} source */
function listing({ file, html }) {
  const code = element("pre");
  code.innerHTML = html; // The project's own source, highlighted and escaped by Pygments.
  return [element("div", { class: "title" }, file), code];
}
