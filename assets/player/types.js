// The shapes that Python sends. chalkstep/figures/panels.py and lessons/kit/lesson.py explain them.

/** @typedef {Record<string, string>} Send */
/** @typedef {Record<string, any>} Trace */
/** @typedef {{label: string, colour: string, symbol: string}} Key */
/** @typedef {{kind: string, title: string, size: number}} Panel */
/** @typedef {Panel & {panels: Panel[]}} Group */
/** @typedef {{x: number[], y: number[], send: Send, drag: boolean}} Handles */
/**
 * @typedef {Panel & {traces: Trace[], layout: Record<string, any>, legend: Key[], image: string,
 *   cursor: number | null, aspect: number | null, click: Send | null, handles: Handles[],
 *   areas: Record<string, number[]>, plane: string[]}} Figure
 */
/**
 * @typedef {{cells: (string | Key)[], mark: string, links: (string | number)[], send: Send | null,
 *   detail: Panel | null}} Row
 */
/** @typedef {Panel & {columns: (string | Key)[], rows: Row[]}} Table */
/** @typedef {Panel & {lines: string[]}} Formula */
/** @typedef {Panel & {buttons: {label: string, send: Send}[]}} Buttons */
/** @typedef {{kind: string, name?: string, options?: string[], places?: number[][], parts?: Answer[]}} Answer */
/** @typedef {{prompt: string, answer: Answer, text: string}} Ask */
/**
 * @typedef {{caption: string, view: Panel, move: string, label: string, ask: Ask | null,
 *   code: {file: string, html: string}[],
 *   downloads: {label: string, file_name: string, text: string}[]}} Frame
 */
/**
 * A frame is null until it has been delivered.
 * @typedef {{id: string, frames: (Frame | null)[], notes: string[], start: number, pace: number,
 *   refusal?: string}} Run
 */

/**
 * What a panel may ask of the player.
 * @typedef {object} Host
 * @property {(send: Send) => void} send
 * @property {(keys: string[]) => void} light Light these link keys in every panel.
 * @property {(panel: Panel) => View} view Make a view for a panel inside this one.
 * @property {boolean} ease Whether the change now being drawn should glide.
 * @property {boolean} [bare] Pictures only, with no axes.
 * @property {import("./editor.js").Editor} [editor] Takes over the pointer while points are edited.
 * @property {import("./quiz.js").Quiz} [quiz] Takes it over while a question asks for a click.
 */
/**
 * Draws one kind of panel, frame after frame, into the same element.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(panel: any) => void} draw
 * @property {(keys: Set<string>) => void} [light]
 * @property {() => void} [dispose]
 */

export {};
