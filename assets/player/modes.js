// What a shared link adds to the player: the teacher's note, hidden controls, and present mode.

import { button, element } from "./dom.js";

/** @import {Editor} from "./editor.js" */
/** @import {Player} from "./player.js" */
/** @import {Order} from "./session.js" */
/** @import {Send} from "./types.js" */

// A slide's frame may be as narrow as a tablet, but it is not scrolled, so nothing must stack.
const SLIDE = matchMedia("(min-width: 640px) and (min-aspect-ratio: 6/5)");

export class Modes {
  #present = false;
  #note = element("p", { class: "teacher", role: "note", tabindex: "0", hidden: "" });

  /**
   * @param {Player} player
   * @param {Editor} editor
   * @param {(send: Send) => void} send
   * @param {AbortSignal} signal
   */
  constructor(player, editor, send, signal) {
    this.root = player.root;
    this.editor = editor;
    const flip = () => send({ present: this.#present ? "off" : "on" });
    this.toggle = Object.assign(button("", flip), { className: "presents" });
    this.root.prepend(this.#note);
    this.root.querySelector(".foot")?.append(this.toggle);
    SLIDE.addEventListener("change", () => this.#lay(), { signal });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#present && flip(), {
      signal,
    });
  }

  /** @param {Pick<Order, "note" | "present" | "hidden">} order */
  obey({ note, present, hidden }) {
    this.#present = present;
    if (this.#note.textContent !== note) this.#note.textContent = note;
    this.#note.hidden = !note.trim();
    this.toggle.textContent = present ? "Stop presenting" : "Present";
    this.toggle.title = present ? "Show the whole page (Esc)" : "Only the player, in large type";
    this.root.classList.toggle("no-code", hidden.includes("code"));
    this.editor.toggle.hidden = hidden.includes("editing");
    if (this.editor.toggle.hidden) this.editor.show(false);
    this.#lay();
  }

  #lay() {
    const slide = this.#present && SLIDE.matches;
    this.root.classList.toggle("present", this.#present);
    this.root.classList.toggle("slide", slide);
    this.root.classList.toggle("player", !slide);
  }
}
