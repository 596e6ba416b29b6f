// The other half of chalkstep/lessons/kit/packing.py.

import { setDarkColours } from "./theme.js";

/**
 * Parts that were sent once come back as one object, so `===` says whether a part has changed.
 * @param {string} json
 */
export function unpack(json) {
  const { pool, dark, ...rest } = JSON.parse(json);
  /** @type {(value: any) => any} */
  const resolve = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (typeof value.$ === "number") return pool[value.$];
    if (typeof value[0] === "number") return value;
    for (const name of Object.keys(value)) value[name] = resolve(value[name]);
    return value;
  };
  pool.forEach(resolve);
  setDarkColours(dark);
  return resolve(rest);
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function unzip(bytes) {
  return unpack(await inflate(bytes));
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export function inflate(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}
