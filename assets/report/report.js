// Draws the report's plots, and links their zoom and their cursor.
"use strict";

const MOST_DOTS = 700; // of one side in one scatter plot; zooming in brings back the rest
const NAMES = ["A", "B"];
const INK = "#5b6670";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const unpack = (text) => new Float32Array(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
const sides = data.sides.map((side) =>
  Object.fromEntries(Object.entries(side).map(([name, text]) => [name, unpack(text)])));
const whole = [0, Math.max(1e-3, ...sides.map((side) => side.along.at(-1)))];
let stretch = whole; // of time or distance, to which every plot is zoomed

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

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

function rowsShown(side, most = Infinity) {
  const [first, last] = stretch.map((level) => rowAt(side.along, level));
  const count = Math.min(last - first + 1, most);
  return Array.from({ length: count }, (_, n) => first + Math.round((n * (last - first)) / Math.max(count - 1, 1)));
}

const picked = (values, rows) => rows.map((row) => values[row]);

/** Return an axis range round all the values, no narrower than `least`. */
function rangeOf(lists, least) {
  const finite = lists.flat().filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0);
  const high = finite.reduce((a, b) => Math.max(a, b), low);
  const half = 0.55 * Math.max(high - low, least);
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

const axis = (title, more) => ({
  title: { text: title, standoff: 6 }, gridcolor: "#eceff1", zerolinecolor: "#c3cad0",
  exponentformat: "none", ...more,
});
const upright = (x, dash) => ({
  type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: { color: INK, width: 1, dash },
});
// B differs from A in dash and symbol as well as in colour.
const line = (n, x, y) => ({
  x, y, name: NAMES[n], mode: "lines", hoverinfo: "none",
  line: { color: data.colours[n], width: n ? 2 : 1.7, dash: n ? "6px,5px" : "solid" },
});
const dots = (n, x, y) => ({
  x, y, name: NAMES[n], mode: "markers",
  marker: { color: data.colours[n], size: n ? 4 : 4.5, opacity: 0.55, symbol: n ? "x" : "circle" },
});

function draw(plot, curves, layout) {
  plot.style.height = `${layout.height}px`;
  return Plotly.react(plot, curves, {
    margin: { l: 52, r: 10, t: 4, b: 38 }, showlegend: false,
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: INK }, ...layout,
  }, { displayModeBar: false, responsive: true, showTips: false, doubleClick: "autosize" });
}

// Each view has `draw`, for the present stretch, and may have `point`, for the cursor.

function traceView([name, title, unit, least], index) {
  const box = add(byId("traces"), "div", "trace");
  const heading = add(box, "h3");
  add(heading, "span", "", unit ? `${title} [${unit}]` : title);
  const readings = ["a", "b"].map((side) => add(heading, "span", `reading ${side}`));
  const [plot, cursor] = [add(box, "div"), add(box, "div", "cursor")];
  const last = index === data.traces.length - 1;
  return {
    plot,
    toAlong: (x) => x,
    draw: () => draw(plot, sides.map((side, n) => line(n, side.along, side[name])), {
      height: last ? 126 : 92, margin: { l: 52, r: 10, t: 2, b: last ? 38 : 4 }, hovermode: "x",
      xaxis: axis(last ? `${data.axis[0]} [${data.axis[1]}]` : "", { range: [...stretch], showticklabels: last }),
      yaxis: axis("", {
        fixedrange: true, nticks: 5,
        range: rangeOf(sides.map((side) => picked(side[name], rowsShown(side))), least),
      }),
      shapes: data.divergence === null ? [] : [upright(data.divergence, "dot")],
    }),
    point(along, rows) {
      const share = (along - stretch[0]) / (stretch[1] - stretch[0]);
      cursor.style.display = share >= 0 && share <= 1 ? "block" : "none";
      cursor.style.left = `${52 + share * (plot.clientWidth - 62)}px`;
      const decimals = Math.max(0, Math.ceil(-Math.log10(least / 100)));
      sides.forEach((side, n) => {
        const value = along <= side.along.at(-1) ? side[name][rows[n]].toFixed(decimals) : "–";
        readings[n].textContent = `${NAMES[n]} ${value}`;
      });
    },
  };
}

function lostView(plot) {
  const [a] = sides;
  return {
    plot,
    toAlong: (distance) => a.along[rowAt(a.distance, distance)],
    draw() {
      const rows = rowsShown(a);
      const lost = picked(a.lost, rows);
      return draw(plot, [{ ...line(0, picked(a.distance, rows), lost), line: { color: "#1d2329", width: 1.7 } }], {
        height: 230, hovermode: "x", xaxis: axis("Distance [m]"),
        yaxis: axis("B behind A [s]", { fixedrange: true, range: rangeOf([lost], 0.02) }),
      });
    },
    point: (along, rows) => Plotly.relayout(plot, { shapes: [upright(a.distance[rows[0]], "solid")] }),
  };
}

function mapView(plot) {
  const scenery = [
    ...data.edges.map(([x, y]) => ({ x: unpack(x), y: unpack(y), mode: "lines", line: { color: "#b4bcc3", width: 1 } })),
    { x: unpack(data.cones[0]), y: unpack(data.cones[1]), mode: "markers", marker: { color: INK, size: 4, symbol: "triangle-up" } },
  ].map((curve) => ({ ...curve, hoverinfo: "skip" }));
  const cars = { x: [], y: [], mode: "markers", hoverinfo: "skip", marker: { color: data.colours, size: [13, 9], line: { color: "#fff", width: 1 } } };
  return {
    draw() {
      const paths = sides.map((side, n) => {
        const jumps = new Set(data.jumps[n]); // no line is drawn across a reset or a rewind
        const rows = rowsShown(side).flatMap((row) => (jumps.has(row) ? [-1, row] : [row]));
        return line(n, picked(side.x, rows), picked(side.y, rows));
      });
      const framed = stretch === whole ? [...paths, ...scenery] : paths;
      const [x, y] = ["x", "y"].map((name) => rangeOf(framed.map((curve) => [...curve[name]]), 10));
      return draw(plot, [...scenery, ...paths, cars], {
        height: 380, xaxis: axis("x [m]", { range: x, zeroline: false }),
        yaxis: axis("y [m]", { range: y, zeroline: false, scaleanchor: "x" }),
      });
    },
    point(along, rows) {
      const [x, y] = ["x", "y"].map((name) => [sides.map((side, n) => side[name][rows[n]])]);
      Plotly.restyle(plot, { x, y }, plot.data.length - 1);
    },
  };
}

/** `shown` lists the sides to draw; `x` and `y` are a series, its title and its least span. */
function scatterView(plot, shown, x, y, height, more = {}) {
  return {
    draw() {
      const clouds = sides.map((side, n) => {
        const rows = rowsShown(side, MOST_DOTS);
        return dots(n, picked(side[x[0]], rows), picked(side[y[0]], rows));
      });
      const framing = (name, [, title, least]) => axis(title, { range: rangeOf(clouds.map((cloud) => cloud[name]), least) });
      return draw(plot, picked(clouds, shown), {
        height, xaxis: framing("x", x), yaxis: { ...framing("y", y), ...more.yaxis }, shapes: more.shapes,
      });
    },
  };
}

function gapView(plot) {
  const [a] = sides;
  const symbols = ["triangle-left", "triangle-right", "square", "diamond"];
  return {
    draw() {
      const rows = rowsShown(a, MOST_DOTS);
      const clouds = data.wheels.map(([wheel, name], n) => ({
        x: picked(a[`psi_${wheel}`], rows), y: picked(a[`gap_${wheel}`], rows), name, mode: "markers",
        marker: { color: data.colours[n + 2], size: 5, symbol: symbols[n] },
      }));
      return draw(plot, clouds, {
        height: 320, showlegend: true, legend: { orientation: "h", y: 1, yanchor: "bottom" },
        xaxis: axis("A's ψ"), yaxis: axis("Size of the difference [N]", { rangemode: "tozero" }),
      });
    },
  };
}

function ggViews() {
  const panels = byId("gaps") ? { A: [0] } : { A: [0], B: [1], "A and B": [0, 1] };
  return Object.entries(panels).map(([title, shown]) => {
    const box = add(byId("gg"), "div");
    add(box, "h3", "", title);
    const axes = [["ay", "Lateral, to the left [g]", 0.2], ["ax", "Forward [g]", 0.2]];
    return scatterView(add(box, "div"), shown, ...axes, 340, { yaxis: { scaleanchor: "x" } });
  });
}

function tireViews([wheel, name]) {
  const box = add(byId("tires"), "div");
  add(box, "h3", "", name);
  const view = ([x, ...xMore], [y, ...yMore], more) =>
    scatterView(add(box, "div"), [0, 1], [`${x}_${wheel}`, ...xMore], [`${y}_${wheel}`, ...yMore], 215, more);
  return [
    view(["alpha", "Slip angle α [deg]", 0.2], ["fy", "Lateral force [N]", 50]),
    view(["kappa", "Slip ratio κ", 0.002], ["fx", "Forward force [N]", 50]),
    view(["psi", "ψ", 0.05], ["mu", "Force over load", 0.05], { shapes: [upright(1, "dot")] }),
  ];
}

const views = [
  ...data.traces.map(traceView),
  mapView(byId("map")),
  byId("gaps") ? gapView(byId("gaps")) : lostView(byId("lost")),
  ...ggViews(),
  ...data.wheels.flatMap(tireViews),
];

function zoom(range) {
  stretch = range[1] > range[0] ? range : whole;
  byId("whole").disabled = stretch === whole;
  document.querySelectorAll(".cursor").forEach((cursor) => (cursor.style.display = "none"));
  return Promise.all(views.map((view) => view.draw()));
}

function point(along) {
  const rows = sides.map((side) => rowAt(side.along, along));
  byId("place").textContent = `${data.axis[0]} ${along.toFixed(2)} ${data.axis[1]}`;
  views.forEach((view) => view.point?.(along, rows));
}

zoom(whole).then(() => {
  for (const { plot, toAlong } of views.filter((view) => view.toAlong)) {
    plot.on("plotly_hover", ({ points }) => point(toAlong(points[0].x)));
    plot.on("plotly_relayout", (change) => {
      if (change["xaxis.autorange"]) zoom(whole);
      else if ("xaxis.range[0]" in change || "xaxis.range[1]" in change) zoom(plot.layout.xaxis.range.map(toAlong));
    });
  }
  byId("whole").addEventListener("click", () => zoom(whole));
  document.body.classList.add("drawn");
});
