// Projects, interpolates and draws the items of scene.py. No mathematics of the course is here.

import { FONT, contextOf } from "./dom.js";

/** @typedef {SceneItem & { alpha: number, points: number[][] }} Placed an item as the camera sees it */

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: number[], b: number[]) => number[]} */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @type {(a: number[], b: number[]) => number[]} */
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {<T>(keyframes: T[], blend: number) => T} */
function between(keyframes, blend) {
  const position = blend * (keyframes.length - 1);
  /** @type {(a: any, b: any) => any} numbers, or arrays of them to any depth */
  const mix = (a, b) =>
    Array.isArray(a) ? a.map((x, i) => mix(x, b[i])) : a + (position % 1) * (b - a);
  return mix(keyframes[Math.floor(position)], keyframes[Math.ceil(position)]);
}

/** @type {(canvas: HTMLCanvasElement, scene: Scene, moving: SceneItem[], blend: number, angles: Angles) => void} */
export function drawScene(canvas, scene, moving, blend, { azimuth: a, elevation: e }) {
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

  const context = contextOf(canvas);
  const unit = canvas.height / (2 * scene.reach);
  const pt = canvas.height / (0.91 * 4 * 72); // One point of the Matplotlib figure beside it.
  /** @type {(point: number[]) => number[]} */
  const flat = ([x, y, depth]) => {
    const scale = (unit * scene.eye) / (scene.eye - depth);
    return [canvas.width / 2 + scale * x, canvas.height / 2 - scale * y];
  };
  /** @type {(corners: number[][]) => void} */
  const trace = (corners) => corners.forEach(([x, y], i) => context[i ? "lineTo" : "moveTo"](x, y));
  /** @type {(item: Placed, draw: (item: Placed) => void) => void} */
  const paint = (item, draw) => {
    if (item.alpha < 0.005) return;
    context.globalAlpha = item.alpha;
    context.fillStyle = context.strokeStyle = item.colour;
    context.beginPath();
    draw(item);
  };
  /** @type {(item: Placed) => void} */
  const outline = (item) => {
    context.globalAlpha = Math.min(1, 2.5 * item.alpha);
    context.lineWidth = 0.6 * pt;
    context.stroke();
  };
  /** @type {Record<SceneItem["kind"], (item: Placed) => void>} */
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
      /** @type {(turn: number, length: number) => number[]} */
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
      context.font = `${12 * pt}px ${FONT}`;
      context.textAlign = "center";
      context.textBaseline = "middle";
      const [x, y] = flat(item.points[0]);
      const half = context.measureText(item.text).width / 2;
      /** @type {(place: number, margin: number, size: number) => number} */
      const within = (place, margin, size) => Math.max(margin, Math.min(size - margin, place));
      context.fillText(item.text, within(x, half, canvas.width), within(y, 8 * pt, canvas.height));
    },
    dots({ points: [point], marker }) {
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
  /** @type {(...kinds: string[]) => Placed[]} */
  const ofKind = (...kinds) => items.filter((item) => kinds.includes(item.kind));
  const plane = ofKind("plane")[0].points;
  /** @type {(share: number) => number[]} */
  const edge = (share) => minus(plane[Math.floor(plane.length * share)], plane[0]);
  const normal = cross(edge(0.25), edge(0.5));
  /** @type {(point: number[]) => boolean} */
  const side = (point) => dot(normal, minus(point, plane[0])) > 0;
  /** @type {(item: Placed) => boolean} */
  const inFront = ({ points: [point] }) => side(point) === side([0, 0, scene.eye]);
  const dots = ofKind("dots")
    .flatMap((item) => item.points.map((point) => ({ ...item, points: [point] })))
    .sort((p, q) => p.points[0][2] - q.points[0][2]);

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
