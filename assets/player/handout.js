// The link in the Share dialog, with its QR code and its buttons for copying.

import { button, element } from "./dom.js";

/** @typedef {{link: string, embed: string, qr: string}} Shared */

// ms. A link that changes this soon after a copy does so for something typed before the copy.
const CATCHING_UP = 3000;

export class Handout {
  #qr = element("img", { alt: "QR code for this link" });
  #enlarge = button("", () =>
    document.fullscreenElement ? document.exitFullscreen() : this.#enlarge.requestFullscreen(),
  );
  #link = copier("Link", "Copy link");
  #embed = copier("HTML for an iframe", "Copy iframe");

  /** @param {HTMLElement} parent */
  constructor(parent) {
    Object.assign(this.#enlarge, { className: "qr", title: "Show it on the whole screen" });
    this.#enlarge.append(this.#qr);
    parent.append(
      element("div", { class: "handout" }, this.#link.row, this.#embed.row, this.#enlarge),
    );
  }

  /** @param {Shared} shared */
  show({ link, embed, qr }) {
    this.#link.set(link);
    this.#embed.set(embed);
    this.#enlarge.hidden = !qr;
    if (qr) this.#qr.src = `data:image/svg+xml,${encodeURIComponent(qr)}`;
  }
}

/**
 * @param {string} name
 * @param {string} label
 */
function copier(name, label) {
  const field = element("input", { readonly: "", "aria-label": name });
  field.onclick = () => field.select();
  let pressed = -Infinity;
  const copy = () => {
    field.select();
    // The Clipboard API does not exist over plain http, as on a classroom's network.
    press.textContent = document.execCommand("copy") ? "Copied" : label;
    press.focus();
  };
  const press = button(label, () => {
    pressed = performance.now();
    copy();
  });
  return {
    row: element("div", {}, field, press),
    /** @param {string} text */
    set(text) {
      if (text === field.value) return;
      field.value = text;
      press.textContent = label;
      if (performance.now() - pressed < CATCHING_UP && document.activeElement === press) copy();
    },
  };
}
