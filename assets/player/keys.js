// The keyboard, and a presenter's clicker, which sends Page Up and Page Down.

/** @import {Player} from "./player.js" */

/** @type {Record<string, (player: Player) => void>} */
const ACTIONS = {
  ArrowRight: (player) => player.go(player.step + 1),
  PageDown: (player) => player.go(player.step + 1),
  ArrowLeft: (player) => player.go(player.step - 1),
  PageUp: (player) => player.go(player.step - 1),
  Home: (player) => player.go(0),
  End: (player) => player.go(Infinity),
  " ": (player) => player.togglePlay(),
};
const OPEN_LIST = "[role=menu], [role=listbox], [role=dialog], [role=combobox][aria-expanded=true]";
const TYPED_OR_SLID = "input:not([type=checkbox], [type=radio]), textarea, [role=slider]";

/**
 * Keys work wherever the focus is, unless the focused control has a better claim to them.
 * @param {Player} player
 * @param {AbortSignal} signal
 */
export function listenForKeys(player, signal) {
  let tabbed = false;
  document.addEventListener(
    "pointerdown",
    (event) => {
      if (event.isTrusted) tabbed = false;
    },
    { signal, capture: true },
  );

  /**
   * @param {Element} target
   * @param {string} key
   */
  function claims(target, key) {
    if (target.closest(OPEN_LIST)) return true;
    if (key.startsWith("Page") || (!tabbed && target.matches("[role=combobox]"))) return false;
    if (player.root.contains(target))
      return (
        target.matches("[type=text]") ||
        (tabbed &&
          key.startsWith("Arrow") &&
          target.matches(".pans, .pans *, .canvas:has(.sight)")) ||
        (tabbed && key === " " && target.matches("button, select, [type=checkbox]"))
      );
    return target.matches(TYPED_OR_SLID) || (tabbed && target !== document.body);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    tabbed ||= event.key === "Tab";
    if (!Object.hasOwn(ACTIONS, event.key) || event.altKey || event.ctrlKey || event.metaKey)
      return;
    if (claims(/** @type {Element} */ (event.target), event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keydown") ACTIONS[event.key](player);
  }
  document.addEventListener("keydown", onKey, { signal, capture: true });
  document.addEventListener("keyup", onKey, { signal, capture: true });
}
