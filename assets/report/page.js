// One zoom and one cursor for all plots, by mouse, touch or keys; copying a table; printing.

const length = whole[1] - whole[0];
let cursorAt = null;

function point(at) {
  cursorAt = at === null ? null : Math.min(Math.max(at, stretch[0]), stretch[1]);
  byId("place").textContent = at === null ? "" : `${data.axis[0]} ${cursorAt.toFixed(2)} ${data.axis[1]}`;
  views.forEach((view) => view.point?.(cursorAt));
  if (at === null) document.querySelectorAll(".cursor").forEach((cursor) => (cursor.hidden = true));
}

function zoom([low, high]) {
  const range = [Math.max(low, whole[0]), Math.min(high, whole[1])];
  stretch = range[1] > range[0] && range[1] - range[0] < 0.999 * length ? range : whole;
  byId("whole").disabled = stretch === whole;
  return Promise.all(views.map((view) => view.draw())).then(() => point(cursorAt));
}

const middle = () => cursorAt ?? (stretch[0] + stretch[1]) / 2;

function zoomBy(factor) {
  const span = Math.min(Math.max(factor * (stretch[1] - stretch[0]), length / 1000), length);
  const low = Math.min(Math.max(middle() - span / 2, whole[0]), whole[1] - span);
  return zoom([low, low + span]);
}

function stepCursor(share) {
  const next = middle() + share * (stretch[1] - stretch[0]);
  const isOutside = next < stretch[0] || next > stretch[1];
  if (isOutside && stretch !== whole) {
    cursorAt = next;
    zoomBy(1);
  } else point(next);
}

const KEYS = {
  ArrowLeft: ({ shiftKey }) => stepCursor(shiftKey ? -0.1 : -0.01),
  ArrowRight: ({ shiftKey }) => stepCursor(shiftKey ? 0.1 : 0.01),
  Home: () => point(stretch[0]),
  End: () => point(stretch[1]),
  "+": () => zoomBy(0.5),
  "=": () => zoomBy(0.5),
  "-": () => zoomBy(2),
  0: () => zoom(whole),
  Escape: () => zoom(whole),
};

function follow(view) {
  const { frame } = view;
  const pixel = ({ clientX, clientY }) => {
    const box = frame.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  };
  const band = Object.assign(add(frame, "div", "band"), { hidden: true });
  let from = null; // where a drag of the mouse began [px]
  frame.tabIndex = 0;
  frame.addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key](event);
  });
  frame.addEventListener("pointerdown", (event) => {
    point(view.alongAt(...pixel(event)));
    if (event.pointerType !== "mouse" || event.button || !traces.includes(view)) return;
    [from] = pixel(event);
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    const [x, y] = pixel(event);
    point(view.alongAt(x, y));
    band.hidden = from === null;
    Object.assign(band.style, { left: `${Math.min(from, x)}px`, width: `${Math.abs(x - from)}px` });
  });
  frame.addEventListener("pointerup", (event) => {
    const ends = [from, pixel(event)[0]];
    if (from !== null && Math.abs(ends[1] - from) > 8) zoom(ends.map(view.alongAt).sort((a, b) => a - b));
    [from, band.hidden] = [null, true];
  });
  frame.addEventListener("dblclick", () => zoom(whole));
}

function copyTable(button) {
  const table = byId(button.dataset.table);
  const text = [...table.rows].map((row) => [...row.cells].map((cell) => cell.innerText).join("\t")).join("\n");
  document.addEventListener("copy", (event) => {
    event.clipboardData.setData("text/html", table.outerHTML);
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  button.textContent = document.execCommand("copy") ? "Copied" : "Select it to copy";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function layOut(forPaper) {
  document.body.classList.toggle("paper", forPaper);
  zoom(stretch);
}

zoom(whole).then(() => {
  let width = innerWidth; // a phone's height changes as it scrolls
  views.filter((view) => view.alongAt).forEach(follow);
  byId("whole").addEventListener("click", () => zoom(whole));
  byId("closer").addEventListener("click", () => zoomBy(0.5));
  document.querySelectorAll("[data-table]").forEach((button) => button.addEventListener("click", () => copyTable(button)));
  addEventListener("resize", () => width !== (width = innerWidth) && zoom(stretch));
  addEventListener("beforeprint", () => layOut(true));
  addEventListener("afterprint", () => layOut(false));
  document.body.classList.add("drawn");
});
