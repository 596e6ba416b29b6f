// The frame on the screen as a file. The page is traced into plain SVG 1.1, with no style sheet and
// no HTML inside it, so that slide programs draw it as a browser does.

import { element, shape } from "./dom.js";
import { painted, paintMarkers, paintTraces } from "./marks.js";
import { colour, SANS, SvgPen, short } from "./svg-pen.js";
import { mathMarks, textLines } from "./svg-text.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const MARGIN = 12;
const LEFT_OUT =
  "button, .Buttons, .tip, .sight, g.lit, .ghost, :not(.folded) > .knob, title, g:empty";
const NOT_XML = /[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const CLEAR = "rgba(0, 0, 0, 0)";
const STROKE = ["stroke-width", "stroke-dasharray", "stroke-linejoin"];
const FONT = ["font-size", "font-weight", "text-anchor"];

/**
 * @param {HTMLElement} root The element that has the theme's colours.
 * @param {HTMLElement[]} parts What to draw, from the top down.
 */
export function asSvg(root, parts) {
  const { left, top, right } = parts[0].getBoundingClientRect();
  const { bottom } = parts[parts.length - 1].getBoundingClientRect();
  const [x, y] = [left, top].map((edge) => Math.round(edge) - MARGIN);
  const [width, height] = [right - x, bottom - y].map((length) => Math.round(length) + MARGIN);
  const paper = getComputedStyle(root).getPropertyValue("--paper");
  const content = parts.flatMap((part) => traced(part, { left, top, right, bottom }));
  const svg = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": SANS },
    shape("title", {}, parts[0].textContent ?? ""),
    shape("rect", { width, height, ...colour("fill", paper) }),
    shape("g", { transform: `translate(${-x} ${-y})` }, ...content),
  );
  for (const text of svg.querySelectorAll("text"))
    text.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  const xml = new XMLSerializer().serializeToString(svg).replace(NOT_XML, " ");
  return new Blob([xml], { type: "image/svg+xml" });
}

/**
 * The same picture, with two pixels for each of the screen's.
 * @param {HTMLElement} root
 * @param {HTMLElement[]} parts
 * @returns {Promise<Blob>}
 */
export async function asPng(root, parts) {
  const image = element("img", { src: URL.createObjectURL(asSvg(root, parts)) });
  await image.decode();
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [2 * image.width, 2 * image.height];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob((png) => resolve(/** @type {Blob} */ (png))));
}

/**
 * @param {Element} node
 * @param {Box} view What can be seen. Rows that are scrolled out of it are left out.
 * @returns {SVGElement[]}
 */
function traced(node, view) {
  const style = getComputedStyle(node);
  const box = node.getBoundingClientRect();
  if (node.matches(LEFT_OUT) || style.display === "none" || style.visibility === "hidden")
    return [];
  // A heading's cells stay in view when its own box has scrolled away.
  if ((box.top > view.bottom || box.bottom < view.top) && !node.closest("thead")) return [];
  if (node instanceof SVGElement) return [moved(box, ...[...node.children].flatMap(copied))];
  if (node instanceof HTMLImageElement) return [picture(node.src, box)];
  if (node instanceof HTMLCanvasElement) return marks(node, box);
  if (node.matches(".key i:not(.line, .dash)")) return [symbol(node.className, style.color, box)];
  if (node instanceof MathMLElement)
    return [...mathMarks(node, style), ...[...node.children].flatMap((part) => traced(part, view))];

  const clips = style.overflow !== "visible";
  const children = [...node.childNodes];
  if (node.localName === "table") children.reverse(); // Its heading lies over scrolled rows.
  const inside = children.flatMap((child) =>
    child instanceof Text
      ? textLines(child, style)
      : traced(/** @type {Element} */ (child), clips ? box : view),
  );
  return [...backdrop(box, style), ...(clips ? [clipped(box, inside)] : inside)];
}

/**
 * An element's background, and its top and bottom borders.
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 */
function backdrop(box, style) {
  /** @type {SVGElement[]} */
  const shapes = [];
  if (style.backgroundColor !== CLEAR)
    shapes.push(shape("rect", { ...sides(box), ...colour("fill", style.backgroundColor) }));
  for (const side of /** @type {const} */ (["top", "bottom"])) {
    const [width, kind, ink] = ["width", "style", "color"].map((part) =>
      style.getPropertyValue(`border-${side}-${part}`),
    );
    const thick = Number.parseFloat(width);
    if (!thick) continue;
    const y = box[side] + (side === "top" ? thick : -thick) / 2;
    const d = `M${short(box.left)} ${short(y)}H${short(box.right)}`;
    const dashes = kind === "solid" ? "none" : `${thick} ${thick}`;
    const look = { "stroke-width": thick, "stroke-dasharray": dashes, ...colour("stroke", ink) };
    shapes.push(shape("path", { d, ...look }));
  }
  return shapes;
}

/**
 * A part of Plotly's drawing or of a diagram, with what style sheets gave it written as attributes.
 * @param {Node} node
 * @returns {(Element | Text)[]}
 */
function copied(node) {
  if (!(node instanceof Element)) return [new Text(node.textContent ?? "")];
  const style = getComputedStyle(node);
  if (node.matches(LEFT_OUT) || style.display === "none") return [];
  const copy = /** @type {Element} */ (node.cloneNode());
  for (const name of copy.getAttributeNames())
    if (/^(style|class|role|tabindex|data-|aria-)/.test(name)) copy.removeAttribute(name);
  const written = [...STROKE, ...(node.closest("text") ? FONT : []), "opacity"];
  const look = {
    ...Object.fromEntries(
      written.map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")]),
    ),
    ...colour("fill", style.fill, Number(style.fillOpacity)),
    ...colour("stroke", style.stroke, Number(style.strokeOpacity)),
  };
  if (node.localName !== "g")
    for (const [name, value] of Object.entries(look)) copy.setAttribute(name, String(value));
  copy.append(...[...node.childNodes].flatMap(copied));
  return [copy];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {DOMRect} box
 */
function marks(canvas, box) {
  const shown = painted.get(canvas);
  if (!shown) return [];
  const { x, y } = shown.scales;
  const pen = new SvgPen();
  paintTraces(pen, shown.traces, shown.scales);
  return [
    moved(box, clipped({ left: x.from, right: x.to, top: y.to, bottom: y.from }, [pen.group])),
  ];
}

/**
 * @param {string} name
 * @param {string} color
 * @param {DOMRect} box
 */
function symbol(name, color, { x, y, width, height }) {
  const pen = new SvgPen();
  const marker = {
    symbol: name,
    color,
    size: 0.82 * width,
    line: { color, width: name.endsWith("open") ? 2 : 0 },
  };
  paintMarkers(pen, { marker }, [[x + width / 2, y + height / 2]], 1);
  return pen.group;
}

/**
 * @param {string} url
 * @param {Box} box
 */
function picture(url, box) {
  const image = shape("image", { ...sides(box), preserveAspectRatio: "none" });
  image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", url);
  return image;
}

let clipCount = 0;

/**
 * @param {Box} box
 * @param {SVGElement[]} content
 */
function clipped(box, content) {
  const id = `window-${++clipCount}`;
  const outline = shape("clipPath", { id }, shape("rect", sides(box)));
  return shape("g", {}, outline, shape("g", { "clip-path": `url(#${id})` }, ...content));
}

/**
 * @param {Box} corner
 * @param {...Node} content
 */
function moved({ left, top }, ...content) {
  return shape("g", { transform: `translate(${short(left)} ${short(top)})` }, ...content);
}

/** @param {Box} box */
function sides({ left, top, right, bottom }) {
  const [x, y, width, height] = [left, top, right - left, bottom - top].map(short);
  return { x, y, width, height };
}
