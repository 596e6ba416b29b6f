// Lets a new picture overtake Streamlit's messages about the same rerun.
//
// Streamlit redraws its whole page four times before it hands a component new data, which takes longer
// than making the picture did. So its messages wait here, in order, until the picture is painted.
// It then gets every one, so this changes only when things happen. It must load before Streamlit.

const PATIENCE = 150; // ms to wait for a picture, after which the messages go ahead.
const PAINT = 40; // ms left to the browser to paint one.
// Field numbers in Streamlit's ForwardMsg: delta, new_element, bidi_component. Then that one's own.
const [COMPONENT, NAME, DATA] = [[5, 3, 59], 2, 10];

/**
 * While a player is on the page, `take` gets the screen's data early, and says if it drew a picture.
 * @type {{take?: (data: any) => boolean}}
 */
export const lane = {};

window.WebSocket = class extends WebSocket {
  /** @type {ArrayBuffer[] | undefined} */
  #held;
  #painting = false;
  #timer = 0;

  /** @param {ConstructorParameters<typeof WebSocket>} address */
  constructor(...address) {
    super(...address);
    this.addEventListener("message", (event) => this.#hear(event));
    this.addEventListener("close", () => this.#release());
  }

  /** @param {Parameters<WebSocket["send"]>[0]} data */
  send(data) {
    super.send(data);
    if (!lane.take || this.#held) return;
    this.#held = [];
    this.#releaseIn(PATIENCE);
  }

  /** @param {MessageEvent<ArrayBuffer>} event */
  #hear(event) {
    if (!this.#held || !event.isTrusted) return;
    event.stopImmediatePropagation();
    this.#held.push(event.data);
    const data = screenData(new Uint8Array(event.data));
    if (!data) return;
    const drew = lane.take?.(JSON.parse(data));
    if (this.#painting) return; // A drag's many pictures must not hold the page up for good.
    this.#painting = true;
    this.#releaseIn(drew ? PAINT : 0);
  }

  /** @param {number} ms */
  #releaseIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#release(), ms);
  }

  #release() {
    const held = this.#held ?? [];
    clearTimeout(this.#timer);
    [this.#held, this.#painting] = [undefined, false];
    for (const data of held) this.dispatchEvent(new MessageEvent("message", { data }));
  }
};

/** @param {Uint8Array} message */
function screenData(message) {
  const component = COMPONENT.reduce(field, message);
  const text = (/** @type {number} */ number) => new TextDecoder().decode(field(component, number));
  return text(NAME) === "chalkstep_screen" ? text(DATA) : "";
}

/**
 * The bytes of one field of a Protocol Buffers message, or none.
 * @param {Uint8Array} bytes
 * @param {number} number
 */
function field(bytes, number) {
  let at = 0;
  /** @returns {number} */
  const varint = () => {
    const byte = bytes[at++];
    return byte >= 128 ? byte - 128 + 128 * varint() : byte;
  };
  while (at < bytes.length) {
    const tag = varint();
    const wire = tag % 8; // 0 is a whole number, 1 and 5 are floats, and 2 starts with its length.
    const value = wire === 1 ? 8 : wire === 5 ? 4 : varint();
    if (tag === 8 * number + 2) return bytes.subarray(at, at + value);
    if (wire) at += value;
  }
  return new Uint8Array();
}
