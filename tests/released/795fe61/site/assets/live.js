(() => {
// Paints the operations of recorder.py. Python joins this file, scene.js, controls.js and view.js.

const FIGURE_WIDTH = 8000; // In the recorder's units.

function* places(steps) {
  for (let i = 0, x = 0, y = 0; i < steps.length; i += 2) yield [(x += steps[i]), (y += steps[i + 1])];
}

function outlineOf({ commands, places: steps }, scale = 1) {
  const path = new Path2D();
  let [x, y, used] = [0, 0, 0];
  const next = () => [(x += steps[used++]) * scale, (y += steps[used++]) * scale];
  for (let i = 0; i < commands.length; i++) {
    const command = commands[i];
    if (command === "M") path.moveTo(...next());
    else if (command === "L") path.lineTo(...next());
    else if (command === "Z") path.closePath();
    else if (command === "Q") path.quadraticCurveTo(...next(), ...next()), (i += 1);
    else path.bezierCurveTo(...next(), ...next(), ...next()), (i += 2);
  }
  return path;
}

async function loadImage(address) {
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  return image;
}

// Images decode in their own time, so that is done before a frame counts as ready.
async function readied(frame) {
  for (const operation of frame.operations ?? [])
    if (operation.image) operation.decoded ??= await loadImage(operation.image);
  return frame;
}

function drawPath(context, path, { fill, stroke }) {
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  if (stroke) {
    [context.strokeStyle, context.lineWidth, context.lineCap, context.lineJoin] = stroke;
    context.setLineDash(stroke[4]);
    context.stroke(path);
  }
}

// A marker is drawn once and then stamped on whole pixels, as Matplotlib does it.
const stamps = new Map();

function stampOf({ marker, fill, stroke }, scale) {
  const key = JSON.stringify([marker, fill, stroke, scale]);
  if (!stamps.has(key)) {
    if (stamps.size > 200) stamps.clear();
    const extent = Math.max(0, ...[...places(marker.places)].flat().map(Math.abs)) / 10;
    const reach = Math.ceil(scale * (extent + 1.5 * (stroke?.[1] ?? 0)));
    const stamp = Object.assign(document.createElement("canvas"), { width: 2 * reach + 1, height: 2 * reach + 1 });
    const context = stamp.getContext("2d");
    context.setTransform(scale, 0, 0, -scale, reach + 0.5, reach + 0.5);
    drawPath(context, outlineOf(marker, 0.1), { fill, stroke });
    stamps.set(key, stamp);
  }
  return stamps.get(key);
}

function paintOperations(context, operations, width, height) {
  const scale = width / FIGURE_WIDTH;
  for (const operation of operations) {
    context.save();
    if (operation.clip) {
      // On whole pixels, as Matplotlib's is. That is also far quicker than a soft edge.
      const [x, y, across, up] = operation.clip.map((length) => length * scale);
      const [left, right, top, bottom] = [x, x + across, height - y - up, height - y].map(Math.round);
      context.beginPath();
      context.rect(left, top, right - left, bottom - top);
      context.clip();
    }
    if (operation.marker) {
      const stamp = stampOf(operation, scale);
      const corner = (centre) => Math.round(centre) - (stamp.width - 1) / 2;
      for (const [x, y] of places(operation.at)) context.drawImage(stamp, corner(scale * x), corner(height - scale * y));
    } else {
      context.setTransform(scale, 0, 0, -scale, 0, height);
      if (operation.decoded) {
        context.transform(...operation.matrix);
        context.imageSmoothingEnabled = false;
        context.drawImage(operation.decoded, 0, 0, 1, 1);
      } else drawPath(context, outlineOf(operation), operation);
    }
    context.restore();
  }
}

// Projects, interpolates and draws the items of scene.py. No mathematics of the course is here.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

function between(keyframes, blend) {
  const position = blend * (keyframes.length - 1);
  const mix = (a, b) =>
    Array.isArray(a) ? a.map((x, i) => mix(x, b[i])) : a + (position % 1) * (b - a);
  return mix(keyframes[Math.floor(position)], keyframes[Math.ceil(position)]);
}

function drawScene(canvas, scene, moving, blend, { azimuth: a, elevation: e }) {
  const right = [Math.cos(a), Math.sin(a), 0];
  const towards = [Math.sin(a) * Math.cos(e), -Math.cos(a) * Math.cos(e), Math.sin(e)];
  const camera = [right, cross(towards, right), towards];
  const items = [...scene.fixed, ...moving].map((item) => ({
    ...item,
    alpha: between(item.opacity, blend),
    points: between(item.frames, blend).map((point) => {
      const offset = minus(point, scene.centre);
      return camera.map((axis) => dot(axis, offset));
    }),
  }));

  const context = canvas.getContext("2d");
  const unit = canvas.height / (2 * scene.reach);
  const pt = canvas.height / (0.91 * 4 * 72); // One point of the Matplotlib figure beside it.
  const flat = ([x, y, depth]) => {
    const scale = (unit * scene.eye) / (scene.eye - depth);
    return [canvas.width / 2 + scale * x, canvas.height / 2 - scale * y];
  };
  const trace = (corners) => corners.forEach((p, i) => context[i ? "lineTo" : "moveTo"](...p));
  const paint = (item, draw) => {
    if (item.alpha < 0.005) return;
    context.globalAlpha = item.alpha;
    context.fillStyle = context.strokeStyle = item.colour;
    context.beginPath();
    draw(item);
  };
  const outline = (item) => {
    context.globalAlpha = Math.min(1, 2.5 * item.alpha);
    context.lineWidth = 0.6 * pt;
    context.stroke();
  };
  const draw = {
    mesh(item) {
      const corners = item.points.map(flat);
      for (const face of item.faces) {
        paint(item, () => {
          trace(face.map((i) => corners[i]));
          context.fill();
          outline(item);
        });
      }
    },
    plane(item) {
      trace(item.points.map(flat));
      context.closePath();
      context.fill();
      outline(item);
    },
    line(item) {
      trace(item.points.map(flat));
      context.lineWidth = item.width * pt;
      context.stroke();
    },
    arrow(item) {
      const [tail, tip] = item.points.map(flat);
      const angle = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
      const back = (turn, length) => [
        tip[0] + length * pt * Math.cos(angle + turn),
        tip[1] + length * pt * Math.sin(angle + turn),
      ];
      trace([tail, back(0, 4)]);
      context.lineWidth = item.width * pt;
      context.stroke();
      context.beginPath();
      trace([tip, back(0.4, 6 + 2 * item.width), back(-0.4, 6 + 2 * item.width)]);
      context.fill();
    },
    label(item) {
      context.font = `${12 * pt}px "DejaVu Sans", Verdana, sans-serif`;
      context.textAlign = "center";
      context.textBaseline = "middle";
      const [x, y] = flat(item.points[0]);
      const half = context.measureText(item.text).width / 2;
      const within = (place, margin, size) => Math.max(margin, Math.min(size - margin, place));
      context.fillText(item.text, within(x, half, canvas.width), within(y, 8 * pt, canvas.height));
    },
    dot({ point, marker }) {
      const [x, y] = flat(point);
      const r = (3.3 * pt * scene.eye) / (scene.eye - point[2]);
      if (marker === "o") context.arc(x, y, r, 0, 2 * Math.PI);
      else trace([[x, y - 1.2 * r], [x + 1.1 * r, y + r], [x - 1.1 * r, y + r]]);
      context.closePath();
      context.fill();
      context.strokeStyle = "white";
      context.lineWidth = 0.5 * pt;
      context.stroke();
    },
  };

  // Dots go from far to near, with the plane between those behind it and those in front.
  const ofKind = (...kinds) => items.filter((item) => kinds.includes(item.kind));
  const plane = ofKind("plane")[0].points;
  const edge = (share) => minus(plane[Math.floor(plane.length * share)], plane[0]);
  const normal = cross(edge(0.25), edge(0.5));
  const side = (point) => dot(normal, minus(point, plane[0])) > 0;
  const inFront = ({ point }) => side(point) === side([0, 0, scene.eye]);
  const dots = ofKind("dots")
    .flatMap((item) => item.points.map((point) => ({ ...item, kind: "dot", point })))
    .sort((p, q) => p.point[2] - q.point[2]);

  context.clearRect(0, 0, canvas.width, canvas.height);
  context.lineJoin = "round";
  [
    ...ofKind("mesh"),
    ...dots.filter((item) => !inFront(item)),
    ...ofKind("plane"),
    ...ofKind("line", "arrow"),
    ...dots.filter(inFront),
    ...ofKind("label"),
  ].forEach((item) => paint(item, draw[item.kind]));
}

// The sliders, menus and text boxes under a picture.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function showNumber(value) {
  const short = Number(value.toPrecision(10));
  const isFar = short && (Math.abs(short) < 1e-3 || Math.abs(short) >= 1e6);
  return (isFar ? short.toExponential().replace("+", "") : String(short)).replaceAll("-", "−");
}

function nearestStop(stops, value) {
  const distances = stops.map((stop) => (stop === value ? 0 : Math.abs(stop - value)));
  return Math.max(0, distances.findIndex((d) => d === Math.min(...distances.filter((x) => x >= 0))));
}

const applies = ({ needs }, values) => !needs || values[needs[0]] === needs[1];

// Returns a function that shows a value. `canType` is false where only recorded values exist.
function addControl(panel, control, set, canType) {
  const { kind, label, stops } = control;
  const row = add(panel, "div", { className: `kl-control kl-${kind}` });
  row.dataset.name = control.name;
  add(row, "span", { textContent: label });
  const input = add(row, kind === "menu" ? "select" : "input");
  input.setAttribute("aria-label", label);
  let readout, shown;
  if (kind === "menu") {
    for (const text of control.labels) add(input, "option", { textContent: text });
    input.onchange = () => set(stops[input.selectedIndex]);
  } else if (kind === "text") {
    input.oninput = () => set(input.value);
  } else {
    Object.assign(input, { type: "range", min: 0, max: stops.length - 1 });
    input.oninput = () => set(stops[input.valueAsNumber]);
    readout = add(row, "input", { className: "kl-readout", readOnly: !canType });
    readout.setAttribute("aria-label", `${label}, as a number`);
    readout.onkeydown = ({ key }) => key === "Enter" && readout.onchange(); // JupyterLab cancels Enter.
    readout.onchange = () => {
      const typed = Number(readout.value.replaceAll("−", "-").trim() || NaN);
      const within = Math.min(stops.at(-1), Math.max(stops[0], typed));
      set(Number.isNaN(typed) ? shown : control.whole ? Math.round(within) : within);
    };
  }
  return (value, isEnabled) => {
    shown = value;
    row.classList.toggle("kl-off", !isEnabled);
    for (const part of [input, readout ?? input]) part.disabled = !isEnabled || (kind === "text" && !canType);
    if (kind === "menu") input.selectedIndex = stops.indexOf(value);
    else if (kind === "text" && input.value !== value) input.value = value;
    else if (kind === "slider") {
      input.value = nearestStop(stops, value);
      readout.value = readout.title = showNumber(value);
      input.setAttribute("aria-valuetext", readout.value);
    }
  };
}

// A picture with its caption and controls. It paints the frames that its source hands it.

const FONT = '"DejaVu Sans", Verdana, sans-serif';
const captionSize = (text) => 2.15 * Math.min(1, 74 / text.length); // In hundredths of the width.

function onDrag(element, start, move) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    start(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
}

class View {
  // `source` has moved(name, value), and perhaps stroked(stroke), pointed(control) and resized(width).
  constructor(parent, design, values, source) {
    Object.assign(this, { design, values: { ...values }, source, isAlive: true });
    this.root = add(parent, "div", { className: "kl-live mathjax_ignore" });
    this.picture = add(this.root, "div", { className: "kl-picture" });
    this.canvas = add(this.picture, "canvas", { className: "kl-plane", role: "img", ariaLabel: design.alt });
    this.caption = add(this.picture, "div", { className: "kl-caption" });
    if (design.scene) this.addScene();
    this.notice = add(this.picture, "div", { className: "kl-notice", role: "status" });
    this.error = add(this.root, "div", { className: "kl-error" });
    add(this.root, "div", { className: "kl-note", textContent: design.note });
    const panel = add(this.root, "div", { className: "kl-controls" });
    const canType = Boolean(source.stroked);
    this.showControls = design.controls.map((control) =>
      addControl(panel, control, (value) => this.move(control.name, value), canType),
    );
    this.hint = add(this.root, "div", { className: "kl-hint" });
    if (design.hint && source.stroked) this.addDragging(panel);
    const turning = design.scene && "Drag the 3D picture, or use the arrow keys on it, to rotate it.";
    this.hint.textContent = [source.stroked && design.hint, turning, design.data].filter(Boolean).join(" ");
    if (source.pointed) this.watchHand(panel);
    this.showValues();
    this.observer = new ResizeObserver(() => this.resize());
    this.observer.observe(this.picture);
  }

  // Controls that do not apply, and the one that only blends the scene, make no new frame.
  keyOf(values) {
    const matters = (control) => applies(control, values) && control.name !== this.design.scene?.blend;
    return JSON.stringify(this.design.controls.filter(matters).map(({ name }) => values[name]));
  }

  move(name, value) {
    this.values = { ...this.values, [name]: value };
    this.showValues();
    this.source.moved(name, value);
  }

  showValues() {
    this.design.controls.forEach((control, i) =>
      this.showControls[i](this.values[control.name], this.isAlive && applies(control, this.values)),
    );
    if (this.reset) this.reset.disabled = !this.isAlive;
    if (this.design.scene?.blend) this.repaint();
  }

  // "fresh" if the picture is that of the controls. Any other state with a message dims it.
  say(state, message = "") {
    if (this.root.dataset.state !== state) this.root.dataset.state = state;
    if (this.notice.textContent !== message) this.notice.textContent = message;
  }

  async setBackground(address) {
    this.background = await loadImage(address);
    this.original ??= this.background;
    this.scaled = this.painted = null;
    this.repaint();
  }

  resize() {
    const width = Math.round(this.picture.getBoundingClientRect().width * devicePixelRatio);
    if (!width) return; // Hidden, as while JupyterLab changes its theme.
    if (width !== this.canvas.width) Object.assign(this.canvas, { width, height: Math.floor(width / 2) });
    if (this.scene) Object.assign(this.scene, { width: 0.58 * width, height: 0.455 * width });
    this.scaled = this.painted = null;
    this.source.resized?.(width);
    this.repaint();
  }

  show(frame, wasKept) {
    if (frame === this.frame) return;
    Object.assign(this, { frame, wasKept });
    this.repaint();
  }

  repaint() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      if (!this.frame || !this.background) return;
      if (this.painted !== this.frame) this.paintPlane();
      if (this.scene) this.paintScene(this.scene);
      const caption = this.captionText();
      if (this.caption.textContent !== caption) {
        this.caption.textContent = caption;
        this.caption.style.fontSize = `${captionSize(caption)}cqw`;
      }
      if (this.error.textContent !== (this.frame.error ?? "")) this.error.textContent = this.frame.error ?? "";
      this.root.dispatchEvent(new CustomEvent("kl-drawn", { bubbles: true, detail: this.wasKept }));
    });
  }

  blend() {
    return this.values[this.design.scene?.blend] ?? 1;
  }

  captionText() {
    return this.blend() < 1 ? this.design.scene.partway : (this.frame.caption ?? "");
  }

  paintPlane() {
    const { width, height } = this.canvas;
    if (!this.scaled) {
      this.scaled = Object.assign(document.createElement("canvas"), { width, height });
      const copy = this.scaled.getContext("2d", { alpha: false });
      copy.imageSmoothingQuality = "high";
      copy.drawImage(this.background, 0, 0, width, height);
    }
    const context = this.canvas.getContext("2d", { alpha: false });
    context.drawImage(this.scaled, 0, 0);
    paintOperations(context, this.frame.operations ?? [], width, height);
    this.painted = this.frame;
  }

  paintScene(canvas) {
    if (this.frame.moving) drawScene(canvas, this.design.scene, this.frame.moving, this.blend(), this.angles);
    else canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
  }

  // The picture as it stands, at the size and with the footer of a stored one.
  snapshot() {
    const sheet = (width, height) => Object.assign(document.createElement("canvas"), { width, height });
    const { naturalWidth: width, naturalHeight: height } = this.original;
    const canvas = sheet(width, 0.53 * width);
    const context = canvas.getContext("2d", { alpha: false });
    const write = (text, size, colour, textAlign, x, y) => {
      const font = `${(size * width) / 100}px ${FONT}`;
      Object.assign(context, { font, fillStyle: colour, textAlign, textBaseline: "middle" });
      context.fillText(text, x * width, y * height, 0.98 * width);
    };
    context.fillStyle = "white";
    context.fillRect(0, 0, width, width);
    context.drawImage(this.original, 0, 0);
    paintOperations(context, this.frame.operations ?? [], width, height);
    if (this.scene) {
      const scene = sheet(0.58 * width, 0.91 * height);
      this.paintScene(scene);
      context.drawImage(scene, 0, 0.09 * height);
    }
    write(this.captionText(), captionSize(this.captionText()), "#1d2330", "center", 0.5, 0.045);
    write(this.design.footer, 1.475, "#6b7280", "left", 0.01, 1.03);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  addScene() {
    const ariaLabel = "The 3D picture. The arrow keys rotate it.";
    this.scene = add(this.picture, "canvas", { className: "kl-scene", tabIndex: 0, role: "img", ariaLabel });
    this.angles = { azimuth: this.design.scene.azimuth, elevation: this.design.scene.elevation };
    const turn = (across, down) => {
      this.angles.azimuth -= across;
      this.angles.elevation = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.angles.elevation + down));
      this.source.turned?.();
      this.repaint();
    };
    let last;
    onDrag(
      this.scene,
      (event) => (last = event),
      (event) => {
        const rate = 4 / this.scene.clientWidth;
        turn(rate * (event.clientX - last.clientX), rate * (event.clientY - last.clientY));
        last = event;
      },
    );
    const arrows = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] };
    this.scene.onkeydown = (event) => {
      if (!Object.hasOwn(arrows, event.key)) return;
      event.preventDefault();
      turn(...arrows[event.key]);
    };
  }

  addDragging(panel) {
    const place = (event) => {
      const box = this.canvas.getBoundingClientRect();
      return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    };
    const send = (stroke) => this.isAlive && this.source.stroked(stroke);
    let stroke;
    this.canvas.classList.add("kl-draggable");
    // JupyterLab would take a Shift-click for the selection of several cells.
    this.canvas.onmousedown = (event) => event.stopPropagation();
    onDrag(
      this.canvas,
      (event) => {
        event.preventDefault();
        send((stroke = { id: Math.random(), start: place(event), end: place(event), shift: event.shiftKey }));
      },
      (event) => send({ ...stroke, end: place(event) }),
    );
    if (!this.design.editable) return;
    this.reset = add(panel, "button", { textContent: "Reset points" });
    this.reset.onclick = () => send({ reset: true });
  }

  // Tells the source which control the pointer or the keyboard is on, or that it has left.
  watchHand(panel) {
    for (const [i, control] of this.design.controls.entries()) {
      const row = panel.children[i];
      for (const kind of ["pointerenter", "focusin", "input"])
        row.addEventListener(kind, () => this.source.pointed(control));
      row.addEventListener("pointerleave", (event) => event.buttons || this.source.pointed(null));
      row.addEventListener("focusout", () => row.matches(":hover") || this.source.pointed(null));
    }
  }
}

// Gets a view's frames from recording.py. A page opened from disk cannot fetch, so each recording
// is a script that calls klRecorded.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

window.klRecorded = async (packed) => {
  const place = document.currentScript.parentNode;
  const { design, values, frames } = await unpack(packed);
  const moved = async () => {
    const key = view.keyOf(view.values);
    const frame = await readied(byKey.get(key));
    if (key === view.keyOf(view.values)) view.show(frame, true), view.say("fresh");
  };
  const view = new View(place, design, values, { moved });
  const byKey = new Map(frames.map(([values, frame]) => [view.keyOf(values), frame]));
  const needs = [];
  if (design.hint) needs.push(design.editable ? "Moving points" : "Clicking on the picture");
  if (design.controls.some(({ kind }) => kind === "text")) needs.push("Typing");
  if (needs.length) {
    view.hint.append(` ${needs.join(" and ")} needs Python: `);
    add(view.hint, "a", { href: "get_the_lab.html", textContent: "get the lab." });
  }
  await Promise.all([view.setBackground(design.background), moved()]);
  place.querySelector(".still").remove();
};

// Loads the recordings within an element. Until then, or if that fails, their stills stay.
window.klWake = (element) => {
  for (const place of [element, ...element.querySelectorAll("[data-recording]")])
    if (place.dataset.recording && !place.querySelector("script"))
      add(place, "script", { src: place.dataset.recording });
};
})();