// Runs inside the page: the time from the user's action to the paint that shows its result.

/**
 * Start listening. `window.lap` then settles once `selector`'s element has a new `attribute`.
 * @param {string[]} watch
 */
function startLap([action, selector, attribute]) {
  const read = () => document.querySelector(selector)?.getAttribute(attribute);
  const before = read();
  let start = 0;
  const begin = (/** @type {Event} */ event) => {
    start = event.timeStamp;
  };
  window.addEventListener(action, begin, { capture: true, once: true });
  const lap = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} did not change`)), 15000);
    const observer = new MutationObserver(() => {
      if (!read() || read() === before) return;
      observer.disconnect();
      nextPaint().then((now) => resolve(now - start));
    });
    observer.observe(document.body, {
      subtree: true,
      childList: true,
      attributeFilter: [attribute],
    });
  });
  Object.assign(window, { lap });
}

/**
 * The time just after the next paint: a message posted from an animation frame waits for it.
 * @returns {Promise<number>}
 */
function nextPaint() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now());
    requestAnimationFrame(() => channel.port2.postMessage(null));
  });
}

const tools = Object.assign(window, { startLap, nextPaint, travel, received: 0 });

/**
 * Go to a link as the Back button would, and count the bytes `received` from there.
 * @param {string} link
 */
function travel(link) {
  tools.received = 0;
  history.pushState(null, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}

window.WebSocket = class extends WebSocket {
  /** @param {ConstructorParameters<typeof WebSocket>} address */
  constructor(...address) {
    super(...address);
    this.addEventListener("message", ({ data, isTrusted }) => {
      if (isTrusted) tools.received += data.byteLength; // The player passes some on again.
    });
  }
};
