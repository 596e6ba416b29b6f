// Holds the visitor's tables for this tab, and hands them to a session that does not know them.
// chalkstep/ui/keeper.py is the other side.

/** @typedef {{aside: string[], table: string, chosen: boolean, borrowed: boolean}} Kept */
/** @typedef {{visit: string, edition: number, unknown: boolean, waiting: boolean, kept: Kept}} Order */

const KEY = "chalkstep-table";
/** @type {Kept} */
const NOTHING = { aside: [], table: "", chosen: false, borrowed: false };

let firstVisit = "";
let latest = { visit: "", edition: 0, found: NOTHING, answered: false };

/** @param {import("./streamlit.js").Component<Order>} component */
export function keeper({ data: { visit, edition, unknown, waiting, kept }, setTriggerValue }) {
  firstVisit ||= visit;
  if (latest.visit !== visit) latest = { visit, edition, found: stored(), answered: false };
  // Streamlit awaits an import() before each call, so an older order can come after a newer one.
  latest.edition = Math.max(latest.edition, edition);
  const { found } = latest;
  const holding = Boolean(found.table || found.aside.length);
  // An empty tab has nothing to lose or to tell, which spares the server a rerun for each student.
  if (edition === latest.edition && (!unknown || !holding)) store(kept);
  if (!unknown || !(holding || waiting) || latest.answered) return;
  latest.answered = true;
  setTriggerValue("restore", { ...found, resumed: visit !== firstVisit });
}

/** @returns {Kept} */
function stored() {
  try {
    return { ...NOTHING, ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}") };
  } catch {
    return NOTHING; // Storage is forbidden.
  }
}

/** @param {Kept} kept */
function store(kept) {
  try {
    sessionStorage.removeItem(KEY);
    // If there is no room for both, the visitor's own come before one that they were sent.
    if (kept.borrowed) sessionStorage.setItem(KEY, JSON.stringify({ aside: kept.aside }));
    else sessionStorage.setItem(KEY, JSON.stringify({ ...kept, aside: [] }));
    if (kept.borrowed || kept.aside.length) sessionStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // Storage is full or forbidden. The table then lasts as long as the session.
  }
}
