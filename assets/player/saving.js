// The buttons that save a file: a lesson's own downloads, and the frame as a picture.

import { button, element } from "./dom.js";
import { asPng, asSvg } from "./picture.js";

/** @param {import("./types.js").Frame["downloads"][number]} download */
export function downloadButton({ label, file_name, text }) {
  return button(`↓ ${label}`, () => save(new Blob([text]), file_name));
}

/**
 * One button, which brings out another for each format.
 * @param {import("./player.js").Player} player
 * @param {HTMLElement[]} parts What the picture shows.
 */
export function pictureButtons(player, parts) {
  const formats = Object.entries({ png: asPng, svg: asSvg }).map(([suffix, make]) => {
    const node = button(`as ${suffix.toUpperCase()}`, async () => {
      const page = location.pathname.match(/([\w-]+)(\.html?)?$/)?.[1] ?? "chalkstep";
      const name = `${page}-${player.step + 1}.${suffix}`;
      save(await make(player.root, parts), name);
    });
    node.hidden = true;
    return node;
  });
  const opener = button("↓ Save frame", () => {
    opener.ariaExpanded = String(formats[0].hidden);
    for (const node of formats) node.hidden = !node.hidden;
  });
  opener.ariaExpanded = "false";
  return [opener, ...formats];
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
