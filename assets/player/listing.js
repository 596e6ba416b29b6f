import { element } from "./dom.js";

/** @import {View} from "./types.js" */

/** @returns {View} */
export function listingView() {
  const box = element("pre", { tabindex: "0" });
  return {
    element: box,
    draw(/** @type {{text: string}} */ { text }) {
      box.textContent = text;
    },
  };
}
