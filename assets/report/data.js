// The report's numbers, and the stretch of time or distance to which every plot is zoomed.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const unpack = (text) => new Float32Array(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const sides = data.sides.map((side) =>
  Object.fromEntries(Object.entries(side).map(([name, text]) => [name, unpack(text)])));
const start = Math.min(...sides.map((side) => side.along[0]));
const whole = [start, Math.max(start + 1e-3, ...sides.map((side) => side.along.at(-1)))];
let stretch = whole;

/** Return the first row at which rising values reach a level, or the last row. */
function rowAt(values, level) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < level) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Return y at a level of the rising x, or NaN past its end. */
function valueAt(x, y, level) {
  const row = rowAt(x, level);
  if (level > x[row]) return NaN;
  const span = x[row] - x[row - 1];
  return span > 0 ? y[row] - ((y[row] - y[row - 1]) * (x[row] - level)) / span : y[row];
}

function rowsShown(along, most = Infinity) {
  const [first, last] = stretch.map((level) => rowAt(along, level));
  const count = Math.min(last - first + 1, most);
  return Array.from({ length: count }, (_, n) => first + Math.round((n * (last - first)) / Math.max(count - 1, 1)));
}

const picked = (values, rows) => rows.map((row) => values[row]);

/** Return an axis range round all the values, no narrower than `least`. */
function rangeOf(lists, least) {
  const finite = lists.flatMap((list) => [...list]).filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  const high = finite.reduce((a, b) => Math.max(a, b), low);
  const half = 0.55 * Math.max(high - low, least);
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}
