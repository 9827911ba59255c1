// What all figures share: their look, their caption, and saving one as a picture.

const INK = "#5b6670";
const MARGIN = { l: 54, r: 10, t: 4, b: 36 };
const DASHES = ["solid", "6px,5px", "2px,3px", "10px,4px,2px,4px"]; // so that colour is not the only cue
const SYMBOLS = ["circle", "x", "square", "diamond"];

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

const axis = (title, more) => ({
  title: { text: title, standoff: 4 }, gridcolor: "#eceff1", zerolinecolor: "#c3cad0",
  exponentformat: "none", ...more,
});
const upright = (x, dash, color = INK) => ({
  type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, layer: "below", line: { color, width: 1, dash },
});
// Plotly reads a name as markup.
const escaped = (text) => text.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`);
const nameOf = (n) => escaped(`${data.names[n]}: ${data.labels[n].slice(0, 60)}`);
const line = (n, x, y, more) => ({
  x, y, name: nameOf(n), mode: "lines", showlegend: true,
  line: { color: data.colours[n], width: 1.7, dash: DASHES[n % 4] }, ...more,
});
const dots = (n, x, y) => ({
  x, y, name: nameOf(n), mode: "markers", showlegend: true,
  marker: { color: data.colours[n], size: 4, opacity: 0.55, symbol: SYMBOLS[n % 4] },
});

async function savePicture(plot, title) {
  const layout = {
    ...plot.layout, showlegend: true, margin: { ...MARGIN, l: 70, r: 24, t: 96, b: 56 },
    font: { ...plot.layout.font, size: 14 }, title: { text: escaped(title), x: 0.02, y: 0.97 },
    legend: { orientation: "h", x: 0, y: 1.06, yanchor: "bottom" },
  };
  const href = await Plotly.toImage({ data: plot.data, layout }, { width: 1000, height: 600, scale: 2 });
  const name = title.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
  Object.assign(document.createElement("a"), { href, download: `${name}.png` }).click();
}

/** Add a figure. Its plot is static, so that a swipe scrolls and the page alone handles zoom. */
function figure(parent, title, className = "") {
  const box = add(parent, "figure", className);
  const caption = add(box, "figcaption");
  add(caption, "h3", "", title);
  const readings = add(caption, "span", "readings");
  const save = add(caption, "button", "save", "Save");
  const frame = add(box, "div", "frame");
  const plot = add(frame, "div");
  save.setAttribute("aria-label", `Save as a picture: ${title}`);
  save.addEventListener("click", () => savePicture(plot, title));
  plot.setAttribute("role", "img");
  plot.setAttribute("aria-label", title);
  const draw = (curves, layout) => Plotly.react(plot, curves, {
    width: frame.clientWidth, margin: MARGIN, showlegend: false,
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: INK }, ...layout,
  }, { staticPlot: true });
  return { frame, plot, readings, draw };
}

/** Turn a place in a plot's own units into pixels, or back. */
const toPixel = (scale, value) => scale._offset + scale.l2p(value);
const fromPixel = (scale, pixel) => scale.p2l(pixel - scale._offset);
