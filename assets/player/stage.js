// The area where a frame's panels are drawn.

import { followPage } from "./theme.js";
import { groupView, viewFor } from "./views.js";

/** @import {Host, Panel, Send} from "./types.js" */

const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class Stage {
  /** @type {Panel[]} */
  #panels = [];

  /**
   * @param {HTMLElement} root The element that takes the theme.
   * @param {(send: Send) => void} send
   */
  constructor(root, send, bare = false) {
    this.root = root;
    /** @type {Host} */
    this.host = {
      send,
      bare,
      ease: false,
      light: (keys) => this.view.light?.(new Set(keys)),
      view: (panel) => viewFor(this.host, panel),
    };
    this.view = groupView(this.host);
    this.view.element.className = "stage";
  }

  /** @param {Panel | undefined} panel */
  draw(panel, ease = false) {
    this.#panels = panel ? [panel] : [];
    this.host.ease = ease && !STILL.matches;
    this.view.draw({ panels: this.#panels });
  }

  /** Settles once the images on the stage can be painted. */
  imagesReady() {
    const images = [...this.view.element.querySelectorAll("img")];
    return Promise.allSettled(
      images.filter((image) => !image.complete).map((image) => image.decode()),
    );
  }

  followTheme() {
    if (!followPage(this.root)) return;
    this.view.dispose?.();
    this.draw(this.#panels[0]);
  }
}
