// Takes the few canvas commands that marks.js gives, and writes SVG shapes instead of pixels.

import { element, shape } from "./dom.js";

/** A saved picture cannot take the page's fonts along. These have the same widths everywhere. */
export const SANS = 'Arial, Helvetica, "Liberation Sans", sans-serif';
export const SERIF = '"Times New Roman", Times, "Liberation Serif", serif';

export const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d"));
/** @type {Record<string, string>} */
const ANCHORS = { left: "start", center: "middle", right: "end" };

export class SvgPen {
  group = shape("g");
  globalAlpha = 1;
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  lineJoin = "miter";
  font = "";
  textAlign = "left";
  textBaseline = "middle";
  #path = "";
  #dashes = "";

  beginPath() {
    this.#path = "";
  }

  /** @type {(x: number, y: number) => void} */
  moveTo = (x, y) => {
    this.#path += `M${short(x)} ${short(y)}`;
  };

  /** @type {(x: number, y: number) => void} */
  lineTo = (x, y) => {
    this.#path += `${this.#path ? "L" : "M"}${short(x)} ${short(y)}`;
  };

  /** @type {(x: number, y: number, radius: number, ...wholeTurn: number[]) => void} */
  arc = (x, y, radius) => {
    const r = short(radius);
    this.moveTo(x - r, y);
    this.#path += `a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
  };

  closePath() {
    this.#path += "Z";
  }

  /** @param {number[]} lengths */
  setLineDash(lengths) {
    this.#dashes = lengths.join(" ");
  }

  fill() {
    const paint = colour("fill", this.fillStyle, this.globalAlpha);
    this.group.append(shape("path", { d: this.#path, ...paint }));
  }

  stroke() {
    this.group.append(
      shape("path", {
        d: this.#path,
        ...this.#outline(),
        ...(this.#dashes && { "stroke-dasharray": this.#dashes }),
      }),
    );
  }

  /** @type {(text: string, x: number, middle: number) => void} */
  fillText = (text, x, middle) => {
    this.#write(text, x, middle, colour("fill", this.fillStyle, this.globalAlpha));
  };

  /** @type {(text: string, x: number, middle: number) => void} */
  strokeText = (text, x, middle) => {
    this.#write(text, x, middle, this.#outline());
  };

  #outline() {
    return {
      fill: "none",
      ...colour("stroke", this.strokeStyle, this.globalAlpha),
      "stroke-width": short(this.lineWidth),
      "stroke-linejoin": this.lineJoin,
    };
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} middle
   * @param {Record<string, string | number>} paint
   */
  #write(text, x, middle, paint) {
    const size = Number.parseFloat(this.font);
    const place = { x: short(x), y: short(middle + 0.3 * size) };
    const look = { "font-size": size, "text-anchor": ANCHORS[this.textAlign] };
    this.group.append(shape("text", { ...place, ...look, ...paint }, text));
  }
}

/**
 * A CSS colour as SVG 1.1 has it, which is all that slide programs read: its opacity comes apart.
 * @param {"fill" | "stroke"} role
 * @param {string} css
 * @returns {Record<string, string | number>}
 */
export function colour(role, css, opacity = 1) {
  if (css === "none") return { [role]: css };
  ruler.fillStyle = css; // Read back, it is #rrggbb or rgba(r, g, b, a).
  const [, rgb, alpha = 1] = ruler.fillStyle.match(/^rgba\((.*), (.*)\)$/) ?? [];
  const strength = short(opacity * Number(alpha));
  return {
    [role]: rgb ? `rgb(${rgb})` : ruler.fillStyle,
    ...(strength < 1 && { [`${role}-opacity`]: strength }),
  };
}

/** @param {number} value */
export function short(value) {
  return Math.round(value * 100) / 100;
}
