// Keeps the address bar showing this very frame, without adding to the Back button's history.

const PAUSE = 350; // ms. Browsers refuse more than about three changes a second, kept up.
const BURST = 20;

export class Address {
  #path = location.pathname;
  #timer = 0;
  #spare = BURST;
  #then = performance.now();

  /** @param {string} query */
  show(query) {
    clearTimeout(this.#timer);
    const now = performance.now();
    this.#spare = Math.min(BURST, this.#spare + (now - this.#then) / PAUSE);
    this.#then = now;
    if (this.#spare < 1) {
      this.#timer = window.setTimeout(() => this.show(query), PAUSE);
    } else if (location.pathname === this.#path && location.search !== `?${query}`) {
      this.#spare -= 1;
      history.replaceState(history.state, "", `?${query}`);
    }
  }
}
