// What the student has done, kept in this browser. Each task has an entry of its own, so that two
// tabs never write over each other and a damaged entry costs only itself.

const PREFIX = "chalkstep-progress/1/"; // The 1 is the format's version.
export const OUTCOMES = {
  begun: "begun",
  first: "solved at the first try",
  hinted: "solved with a hint",
  shown: "not solved, and the answer seen",
};

/** @typedef {keyof typeof OUTCOMES} Outcome */
/** @typedef {{id: string, outcome: Outcome, when: Date}} Entry */

/**
 * @param {string} id
 * @returns {Entry | undefined}
 */
export function entry(id) {
  try {
    const { outcome, when } = JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    const known = Object.keys(OUTCOMES).includes(outcome);
    if (known && Date.parse(when)) return { id, outcome, when: new Date(when) };
  } catch {
    // Absent, damaged, or storage is forbidden.
  }
}

/** @param {string} group The start of their ids. */
export function entries(group) {
  return ids().flatMap((id) => (`${id}/`.startsWith(`${group}/`) && entry(id)) || []);
}

/** @param {Entry} kept */
export function solved({ outcome }) {
  return outcome === "first" || outcome === "hinted";
}

/**
 * The first result stands: whoever has seen the answer cannot then solve it.
 * @param {string} id
 * @param {Outcome} outcome
 * @returns {boolean} False if the browser would not keep it.
 */
export function record(id, outcome) {
  const before = entry(id)?.outcome;
  if (before && before !== "begun") return true;
  const kept = { outcome: before && outcome === "first" ? "hinted" : outcome, when: new Date() };
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

export function forget() {
  for (const id of ids()) localStorage.removeItem(PREFIX + id);
}

function ids() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return []; // Storage is forbidden.
  }
}
