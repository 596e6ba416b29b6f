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
    setTimeout(() => reject(new Error(`${selector} did not change`)), 60000);
    const observer = new MutationObserver(() => {
      if (!read() || read() === before) return;
      observer.disconnect();
      // A message posted from an animation frame is delivered after that frame is painted.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now() - start);
      requestAnimationFrame(() => channel.port2.postMessage(null));
    });
    observer.observe(document.body, {
      subtree: true,
      childList: true,
      attributeFilter: [attribute],
    });
  });
  Object.assign(window, { lap });
}

Object.assign(window, { startLap });
