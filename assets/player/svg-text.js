// Words and formulas as SVG, each piece where the browser has laid it out.

import { shape } from "./dom.js";
import { colour, ruler, SANS, SERIF, short } from "./svg-pen.js";

/**
 * One `text` for each line, made as wide as it is on the screen.
 * @param {Text} node
 * @param {CSSStyleDeclaration} style
 */
export function textLines(node, style) {
  const size = Number.parseFloat(style.fontSize);
  const family = node.parentElement?.closest("pre") ? '"Courier New", monospace' : SANS;
  const weight = Number(style.fontWeight) > 500 ? "bold" : "normal";
  return linesOf(node).map(({ text, box }) => {
    const { width } = measured(text, `${weight} ${size}px ${family}`);
    const transform = placed(box.left, baseline(box, style, 1), box.width / width, 1);
    const look = { "font-size": size, "font-weight": weight, ...colour("fill", style.color) };
    const font = family !== SANS && { "font-family": family };
    return shape("text", { transform, ...look, ...font }, text);
  });
}

/**
 * What one MathML element draws itself: a symbol, a fraction's bar or a root's sign.
 * @param {Element} node
 * @param {CSSStyleDeclaration} style
 * @returns {SVGElement[]}
 */
export function mathMarks(node, style) {
  const box = node.getBoundingClientRect();
  const zoom = Number(node.closest("div")?.style.scale || 1);
  const size = zoom * Number.parseFloat(style.fontSize);
  const rule = (/** @type {string} */ d) => [
    shape("path", { d, fill: "none", ...colour("stroke", style.color), "stroke-width": size / 20 }),
  ];
  const [first, second] = [...node.children].map((child) => child.getBoundingClientRect());
  if (node.localName === "mfrac")
    return rule(`M${box.left + 1} ${fractionBar(node, first, second)}H${box.right - 1}`);
  if (node.localName === "msqrt") {
    const [left, room, top] = [box.left, first.left - box.left, box.top + size / 12];
    const hook = `M${left + 0.1 * room} ${top + 0.62 * box.height}l${0.17 * room} ${-size / 10}`;
    return rule(`${hook}L${left + 0.5 * room} ${box.bottom}L${first.left} ${top}H${box.right}`);
  }
  const text = first ? "" : (node.textContent ?? "");
  if (!text.trim()) return [];

  const slant = style.textTransform === "math-auto" && /^\p{L}$/u.test(text) ? "italic" : "normal";
  const ink = measured(text, `${slant} ${size}px ${SERIF}`);
  const tall = ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent;
  const range = new Range();
  range.selectNodeContents(node);
  let [across, up] = [Math.min(1.1, box.width / ink.width), 1];
  let y = baseline(range.getBoundingClientRect(), style, zoom);
  if (node.localName === "mo" && box.height > 1.15 * size) {
    // A bracket or a sum that has grown to suit its neighbours.
    up = box.height / tall;
    if (text === "∑") across = box.width / ink.width;
    y = box.top + up * ink.actualBoundingBoxAscent;
  }
  // An accent takes no width, and its ink hangs to the left of where it is written.
  const inkMiddle = (ink.actualBoundingBoxRight - ink.actualBoundingBoxLeft) / 2;
  if (node.matches("mover > mo:last-child"))
    [across, up, y] = [1, 1, box.top + ink.actualBoundingBoxAscent];
  const x = box.left + box.width / 2 - across * (ink.width / 2 || inkMiddle);
  const look = { "font-family": SERIF, "font-size": short(size), "font-style": slant };
  const transform = placed(x, y, across, up);
  return [shape("text", { transform, ...look, ...colour("fill", style.color) }, text)];
}

/**
 * A bar lies on the formula's axis, as the middle of "=" does, which no element's box gives.
 * @param {Element} fraction
 * @param {DOMRect} above
 * @param {DOMRect} below
 */
function fractionBar(fraction, above, below) {
  const equals = document.createElementNS(fraction.namespaceURI, "mo");
  equals.textContent = "=";
  const row = document.createElementNS(fraction.namespaceURI, "mrow");
  fraction.replaceWith(row);
  row.append(fraction, equals);
  const { top, height } = equals.getBoundingClientRect();
  const moved = fraction.children[0].getBoundingClientRect().top - above.top;
  row.replaceWith(fraction);
  return Math.min(below.top, Math.max(above.bottom, top + height / 2 - moved));
}

/** @param {Text} node */
function linesOf(node) {
  const range = new Range();
  /** @type {{start: number, end: number, top: number}[]} */
  const lines = [];
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const { top, height } = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && top < line.top + height / 2) line.end = range.endOffset;
    else lines.push({ start: index, end: range.endOffset, top });
  }
  return lines.map(({ start, end }) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return { text: node.data.slice(start, end), box: range.getBoundingClientRect() };
  });
}

/**
 * @param {DOMRect} box Of one line of text.
 * @param {CSSStyleDeclaration} style
 * @param {number} zoom
 */
function baseline(box, { fontWeight, fontSize, fontFamily }, zoom) {
  const font = measured("", `${fontWeight} ${fontSize} ${fontFamily}`);
  return box.top + zoom * font.fontBoundingBoxAscent;
}

/** @type {(text: string, font: string) => TextMetrics} */
const measured = (text, font) => {
  ruler.font = font;
  return ruler.measureText(text);
};

/** @type {(x: number, y: number, across: number, up: number) => string} */
const placed = (x, y, across, up) =>
  `matrix(${(across || 1).toFixed(4)} 0 0 ${short(up)} ${short(x)} ${short(y)})`;
