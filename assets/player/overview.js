// The student's progress, as a table and as CSV.

import { button, element } from "./dom.js";
import { entries, forget, OUTCOMES, solved } from "./progress.js";
import { save } from "./saving.js";

/** @typedef {Record<string, {topic: string, title: string}>} Catalogue By view/topic/key. */

const VIEWS = { questions: "Question", claims: "True or false?", challenges: "Challenge" };
const HEADS = ["Topic", "Questions solved", "Kinds solved", "Claims right", "Challenges met"];

/**
 * @param {HTMLElement} root
 * @param {Catalogue} catalogue
 * @param {() => void} onForget
 */
export function drawOverview(root, catalogue, onForget) {
  const items = Object.entries(catalogue).map(([id, about]) => ({
    ...about,
    view: /** @type {keyof typeof VIEWS} */ (id.split("/")[0]),
    kept: entries(id).filter((one) => /^(\/\d+)?$/.test(one.id.slice(id.length))),
  }));

  /**
   * @param {string} name
   * @param {typeof items} some
   */
  function line(name, some) {
    const [kinds, ...others] = Object.keys(VIEWS).map((v) => some.filter(({ view }) => view === v));
    const tried = kinds.flatMap(({ kept }) => kept);
    const cells = [
      share(tried.map(solved)),
      ...[kinds, ...others].map((list) => share(list.map(({ kept }) => kept.some(solved)))),
    ];
    return element("tr", {}, element("td", {}, name), ...cells);
  }

  function csv() {
    const rows = items.flatMap(({ topic, view, title, kept }) =>
      kept
        .toSorted((a, b) => a.when.getTime() - b.when.getTime())
        .map(({ id, outcome, when }) => {
          const result = view === "challenges" ? "met" : OUTCOMES[outcome];
          return [topic, VIEWS[view], title, id.split("/")[3] ?? "", result, when.toISOString()];
        }),
    );
    const lines = [["Topic", "Activity", "Title", "Seed", "Result", "When"], ...rows].map((row) =>
      row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","),
    );
    return `\uFEFF${lines.join("\r\n")}\r\n`; // The mark tells Excel that it is UTF-8.
  }

  const topics = [...new Set(items.map(({ topic }) => topic))];
  const lines = topics.map((name) =>
    line(
      name,
      items.filter(({ topic }) => topic === name),
    ),
  );
  const total = line("All topics", items);
  total.className = "total";
  const heads = HEADS.map((head, i) => element("th", { class: i ? "number" : "" }, head));
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...heads)),
    element("tbody", {}, ...lines, total),
  );
  const download = button("Download as CSV", () =>
    save(new Blob([csv()]), "chalkstep-progress.csv"),
  );
  const clear = button("Forget my progress", () => {
    if (!confirm("Forget all the progress kept in this browser?")) return;
    forget();
    onForget();
  });
  root.replaceChildren(
    element("div", { class: "grid overview" }, table),
    element("div", { class: "buttons" }, download, clear),
  );
}

/** @param {boolean[]} results */
function share(results) {
  const done = results.filter(Boolean).length;
  const text = results.length ? `${done} of ${results.length}` : "–";
  return element("td", { class: done ? "number some" : "number" }, text);
}
