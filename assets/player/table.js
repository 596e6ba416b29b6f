import { element } from "./dom.js";
import { keyed } from "./theme.js";

/** @import {Host, Row, Table, View} from "./types.js" */

const NUMBER = /^([+−]?[\d.,]+(e[+−]\d+)?%?|−?∞|–|…|)$/;

/**
 * @param {Host} host
 * @returns {View}
 */
export function tableView(host) {
  const box = element("div", { tabindex: "0" });
  /** @type {{row: Row, line: HTMLElement}[]} */
  let lines = [];
  /** @type {Map<HTMLElement, View>} */
  const opened = new Map();
  // The row last opened stays open in the next table, if that has the same columns.
  let kept = { place: -1, heading: "" };
  const dispose = () => {
    for (const view of opened.values()) view.dispose?.();
    opened.clear();
  };

  /**
   * @param {Row} row
   * @param {HTMLElement} line
   */
  function activate(row, line) {
    if (row.send) return host.send(row.send);
    if (!row.detail) return;
    const opening = line.classList.toggle("open");
    line.ariaExpanded = String(opening);
    const place = opening ? lines.findIndex((other) => other.line === line) : -1;
    kept = { place, heading: heading() };
    if (!opening) {
      opened.get(line)?.dispose?.();
      opened.delete(line);
      return line.nextElementSibling?.remove();
    }
    const view = host.view(row.detail);
    const cell = element("td", { colspan: String(row.cells.length) }, view.element);
    line.after(element("tr", { class: "detail" }, cell));
    opened.set(line, view);
    view.draw(row.detail);
    scrollTo(line);
  }

  function heading() {
    return box.querySelector("thead")?.textContent ?? "";
  }

  /** @param {HTMLElement} line */
  function scrollTo(line) {
    box.scrollTop = line.offsetTop - (box.querySelector("thead")?.offsetHeight ?? 0);
  }

  return {
    element: box,
    draw(/** @type {Table} */ { columns, rows }) {
      dispose();
      const sides = columns.map((_, c) =>
        rows.every(({ cells }) => typeof cells[c] === "string" && NUMBER.test(cells[c]))
          ? "number"
          : "",
      );
      lines = rows.map((row) => {
        const cells = row.cells.map((cell, c) => element("td", { class: sides[c] }, keyed(cell)));
        const line = element("tr", { class: row.mark }, ...cells);
        line.onpointerenter = line.onfocus = () => host.light(row.links.map(String));
        line.onpointerleave = line.onblur = () => host.light([]);
        if (row.send || row.detail) {
          line.classList.add(row.send ? "sends" : "opens");
          line.tabIndex = 0;
          line.onclick = () => activate(row, line);
          line.onkeydown = (event) => event.key === "Enter" && activate(row, line);
        }
        return { row, line };
      });
      const heads = columns.map((name, c) => element("th", { class: sides[c] }, keyed(name)));
      const head = element("thead", {}, element("tr", {}, ...heads));
      box.replaceChildren(
        element("table", {}, head, element("tbody", {}, ...lines.map(({ line }) => line))),
      );
      const again = heading() === kept.heading ? lines[kept.place] : undefined;
      if (again?.row.detail) return activate(again.row, again.line);
      // Once laid out, bring the first marked row into view if it is not.
      const best = lines.find(({ row }) => row.mark === "best")?.line;
      requestAnimationFrame(() => {
        if (best && best.offsetTop + best.offsetHeight > box.clientHeight) scrollTo(best);
        else box.scrollTop = 0;
      });
    },
    light(keys) {
      for (const view of opened.values()) view.light?.(keys);
      for (const { row, line } of lines) {
        line.classList.toggle(
          "lit",
          row.links.some((key) => keys.has(String(key))),
        );
      }
    },
    dispose,
  };
}
