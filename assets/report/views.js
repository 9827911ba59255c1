// The plots. Each view has `draw`, for the present stretch, and may have `point`, for the cursor.
// One with `alongAt` turns a pixel into a time or a distance.

const MOST_DOTS = 700; // of one side in one scatter plot; zooming in brings back the rest
const others = sides.map((_, n) => n).slice(1);
const gapName = others.length > 1 ? "Less A" : "B − A";

function marksAlong() {
  const shown = data.marks.filter(({ along }) => stretch[0] <= along && along <= stretch[1]);
  const room = (stretch[1] - stretch[0]) / 45;
  let last = -Infinity;
  const labelled = shown.filter(({ kind, along }) => kind === "turn" && along - last > room && (last = along));
  return {
    shapes: shown.map(({ kind, along }) => (kind === "line" ? upright(along, "solid") : upright(along, "dot", "#c3cad0"))),
    annotations: [
      ...labelled.map(({ along, text }) => ({ x: along, text, y: 1, yanchor: "bottom" })),
      ...shown.filter(({ kind }) => kind === "line").map(({ along, text }) => ({
        x: along, text: `<b>${text}</b>`, y: 1, yanchor: "top", xanchor: text === "Finish" ? "right" : "left",
      })),
    ].map((note) => ({ ...note, yref: "paper", showarrow: false, font: { size: 10 } })),
  };
}

/** A trace of each side over one of their gaps to A; or, for the series "gap", that alone. */
function traceView([name, title, unit, least]) {
  const isGap = name === "gap";
  const { frame, plot, readings, draw } = figure(byId("traces"), unit ? `${title} [${unit}]` : title, "trace");
  const cursor = add(frame, "div", "cursor");
  const shown = isGap ? others : [0, ...others];
  const cells = shown.map((n) => Object.assign(add(readings, "span", "reading"), { style: `color: ${data.colours[n]}` }));
  const along = (n) => sides[n][isGap ? "gap_along" : "along"];
  const gaps = sides.map((side) => sides[0].along.map((at, row) =>
    (isGap ? 0 : valueAt(side.along, side[name], at) - sides[0][name][row])));
  return {
    frame,
    alongAt: (x) => fromPixel(plot._fullLayout.xaxis, x),
    draw() {
      const values = shown.map((n) => picked(sides[n][name], rowsShown(along(n))));
      const top = data.marks.length ? 16 : 4;
      const below = isGap ? [] : others.map((n) => line(n, sides[0].along, gaps[n], { yaxis: "y2", showlegend: false }));
      const rows = rowsShown(sides[0].along);
      return draw([...shown.map((n) => line(n, along(n), sides[n][name])), ...below], {
        height: 172 + top, margin: { ...MARGIN, t: top, b: 32 }, ...marksAlong(),
        xaxis: axis(`${data.axis[0]} [${data.axis[1]}]`, { range: [...stretch], anchor: isGap ? "y" : "y2" }),
        yaxis: axis(unit, { nticks: 5, range: rangeOf([...values, isGap ? [0] : []], least), domain: [isGap ? 0 : 0.4, 1] }),
        yaxis2: axis(gapName, { nticks: 4, domain: [0, 0.32], range: rangeOf([[0], ...others.map((n) => picked(gaps[n], rows))], least / 4) }),
      });
    },
    point(at) {
      cursor.hidden = !(stretch[0] <= at && at <= stretch[1]);
      cursor.style.left = `${toPixel(plot._fullLayout.xaxis, at)}px`;
      const decimals = Math.max(0, Math.ceil(-Math.log10(least / 20)));
      shown.forEach((n, place) => {
        const value = valueAt(along(n), sides[n][name], at);
        cells[place].textContent = at === null ? "" : `${data.names[n]} ${Number.isFinite(value) ? value.toFixed(decimals) : "–"}`;
      });
    },
  };
}

function marksOnMap(size) {
  const notes = data.marks.map(({ kind, text, x, y, yaw, side }) => ({
    x, y, text: kind === "line" ? `<b>${text}</b>` : text, showarrow: false,
    xshift: -(kind === "line" ? 24 : 13) * side * Math.sin(yaw), yshift: 15 * side * Math.cos(yaw),
  }));
  const shapes = data.marks.filter(({ kind }) => kind === "line").map(({ x, y, yaw }) => {
    const [dx, dy] = [-Math.sin(yaw), Math.cos(yaw)].map((part) => 0.018 * size * part);
    return { type: "line", x0: x - dx, y0: y - dy, x1: x + dx, y1: y + dy, line: { color: "#1d2329", width: 2 } };
  });
  return { notes, shapes };
}

function mapView() {
  const { frame, plot, draw } = figure(byId("map"), "Path, from above");
  const scenery = [
    ...data.edges.map(([x, y]) => ({ x: unpack(x), y: unpack(y), mode: "lines", line: { color: "#b4bcc3", width: 1 } })),
    { x: unpack(data.cones[0]), y: unpack(data.cones[1]), mode: "markers", marker: { color: INK, size: 4, symbol: "triangle-up" } },
  ].map((curve) => ({ ...curve, showlegend: false }));
  const cars = sides.map((_, n) => Object.assign(add(frame, "div", "car"), { style: `background: ${data.colours[n]}` }));
  return {
    frame,
    alongAt(px, py) {
      const [{ x, y, along }, scales] = [sides[0], plot._fullLayout];
      const away = (row) => Math.hypot(toPixel(scales.xaxis, x[row]) - px, toPixel(scales.yaxis, y[row]) - py);
      return along[rowsShown(along).reduce((best, row) => (away(row) < away(best) ? row : best))];
    },
    draw() {
      const paths = sides.map((side, n) => {
        const jumps = new Set(data.jumps[n]); // no line is drawn across a reset or a rewind
        const rows = rowsShown(side.along).flatMap((row) => (jumps.has(row) ? [-1, row] : [row]));
        return line(n, picked(side.x, rows), picked(side.y, rows));
      });
      const framed = stretch === whole ? [...paths, ...scenery] : paths;
      const widened = ([low, high]) => [1.05 * low - 0.05 * high, 1.05 * high - 0.05 * low];
      const [x, y] = ["x", "y"].map((name) => widened(rangeOf(framed.map((curve) => curve[name]), 10)));
      const { notes, shapes } = marksOnMap(Math.max(x[1] - x[0], y[1] - y[0]));
      const [tail, tip] = [0.04, 0.05].map((share) => rowAt(sides[0].along, stretch[0] + share * (stretch[1] - stretch[0])));
      const way = {
        x: sides[0].x[tip], y: sides[0].y[tip], ax: sides[0].x[tail], ay: sides[0].y[tail], axref: "x", ayref: "y",
        text: "", arrowhead: 2, arrowsize: 1.8, arrowwidth: 1.5, arrowcolor: "#1d2329",
      };
      return draw([...scenery, ...paths], {
        height: Math.max(240, Math.min(420, frame.clientWidth, innerHeight - 150)), shapes, annotations: [...notes, way],
        xaxis: axis("x [m]", { range: x, zeroline: false }),
        yaxis: axis("y [m]", { range: y, zeroline: false, scaleanchor: "x" }),
      });
    },
    point(at) {
      sides.forEach((side, n) => {
        const [row, scales] = [rowAt(side.along, at), plot._fullLayout];
        cars[n].hidden = at === null || !Number.isFinite(side.x[row]);
        cars[n].style.left = `${toPixel(scales.xaxis, side.x[row])}px`;
        cars[n].style.top = `${toPixel(scales.yaxis, side.y[row])}px`;
      });
    },
  };
}

/** `x` and `y` are a series, its title and its least span. */
function scatterView(parent, title, x, y, height, more = {}) {
  const { draw } = figure(parent, title);
  return {
    draw() {
      const clouds = sides.slice(0, more.count).map((side, n) => {
        const rows = rowsShown(side.along, MOST_DOTS);
        return dots(n, picked(side[x[0]], rows), picked(side[y[0]], rows));
      });
      const framing = (name, [, label, least]) => axis(label, { range: rangeOf(clouds.map((cloud) => cloud[name]), least) });
      return draw(clouds, { height, xaxis: framing("x", x), yaxis: { ...framing("y", y), ...more.yaxis }, shapes: more.shapes });
    },
  };
}

function ggView() {
  const axes = [["ay", "Lateral, to the left [g]", 0.2], ["ax", "Forward [g]", 0.2]];
  const more = { yaxis: { scaleanchor: "x" }, count: data.shadowed ? 1 : sides.length };
  return scatterView(byId("own"), "The accelerations that were used", ...axes, 300, more);
}

function tireViews([wheel, name]) {
  const box = add(byId("tires"), "div", "wheel");
  const view = (title, [x, ...xMore], [y, ...yMore], more) =>
    scatterView(box, `${name}: ${title}`, [`${x}_${wheel}`, ...xMore], [`${y}_${wheel}`, ...yMore], 200, more);
  return [
    view("cornering", ["alpha", "Slip angle α [deg]", 0.2], ["fy", "Lateral force [N]", 50]),
    view("drive and braking", ["kappa", "Slip ratio κ", 0.002], ["fx", "Forward force [N]", 50]),
    view("grip in use", ["psi", "ψ", 0.05], ["mu", "Force over load", 0.05], { shapes: [upright(1, "dot")] }),
  ];
}

function ownView({ title, x, y, lines, toScale, logX }) {
  const { draw } = figure(byId("own"), title);
  const curves = lines.map(([xs, ys], n) => line(n, unpack(xs), unpack(ys)));
  return { draw: () => draw(curves, { height: 300, xaxis: axis(x, logX ? { type: "log", tickvals: [0.5, 1, 2, 5, 10, 20] } : {}), yaxis: axis(y, toScale ? { scaleanchor: "x" } : {}) }) };
}

function lawView([title, label, ...packed]) {
  const [x, y, gaps, seenX, seenY] = packed.map(unpack);
  const { draw } = figure(byId("laws"), title);
  const curves = [
    {
      type: "contour", x: [...x], y: [...y], z: [...y].map((_, row) => [...gaps.slice(row * x.length, (row + 1) * x.length)]),
      colorscale: [[0, "#ffffff"], [0.5, "#f6c177"], [1, "#c2410c"]], line: { width: 0 }, zmin: 0, zmax: Math.max(1, ...gaps),
      colorbar: { title: { text: "Gap [N]", side: "right" }, thickness: 10, outlinewidth: 0 },
    },
    { ...dots(0, seenX, seenY), name: "Where A drove", marker: { color: "#1d2329", size: 3, opacity: 0.4 } },
  ];
  const ends = (values) => ({ range: [values[0], values.at(-1)] });
  return { draw: () => draw(curves, { height: 300, xaxis: axis("Slip angle α [deg]", ends(x)), yaxis: axis(label, ends(y)) }) };
}

const traces = [...(data.gap ? [data.gap] : []), ...data.traces].map(traceView);
const views = [
  ...traces, ...(traces.length ? [mapView()] : []), ...data.own.map(ownView), ...(sides[0].ax && sides[0].ay ? [ggView()] : []),
  ...data.laws.map(lawView), ...data.wheels.flatMap(tireViews),
];
