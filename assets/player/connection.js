const STATE = "data-test-connection-state";

/**
 * Act each time that Streamlit finds its server again.
 * @param {HTMLElement} node Any in the app.
 * @param {() => void} action
 * @param {AbortSignal} signal
 */
export function onReconnect(node, action, signal) {
  const app = /** @type {Element} */ (node.closest(`[${STATE}]`));
  const observer = new MutationObserver(() => connected(node) && action());
  observer.observe(app, { attributeFilter: [STATE] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {HTMLElement} node Any in the app. */
export function connected(node) {
  return node.closest(`[${STATE}]`)?.getAttribute(STATE) === "CONNECTED";
}
