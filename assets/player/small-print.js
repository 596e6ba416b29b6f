// A run's notes. They take two lines, so that the picture holds still, unless more are asked for.

import { button, element } from "./dom.js";

export function smallPrint() {
  const words = element("p", { class: "notes" });
  const more = button("… more", () => {
    const open = box.classList.toggle("open");
    more.textContent = open ? "less" : "… more";
    more.ariaExpanded = String(open);
  });
  more.ariaExpanded = "false";
  const box = element("div", { class: "small-print" }, words, more);
  const observer = new ResizeObserver(() =>
    box.classList.toggle("long", words.offsetHeight > box.offsetHeight + 4),
  );
  observer.observe(words);
  return { element: box, words, dispose: () => observer.disconnect() };
}
