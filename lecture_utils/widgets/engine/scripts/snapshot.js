// The picture as it stands, laid out as picture.py lays out a stored one.

import { FONT, contextOf, newCanvas } from "./dom.js";
import { paintOperations } from "./painter.js";

/** @type {(text: string) => number} in hundredths of the picture's width */
export const captionSize = (text) => 2.15 * Math.min(1, 74 / text.length);

/**
 * @param {HTMLImageElement} background
 * @param {Frame} frame
 * @param {string} caption
 * @param {(canvas: HTMLCanvasElement) => void} paintScene
 * @returns {Promise<ArrayBuffer>} a PNG
 */
export async function snapshot(background, frame, caption, paintScene) {
  const { naturalWidth: width, naturalHeight: height } = background;
  const canvas = newCanvas(width, Math.round(0.555 * width));
  const context = contextOf(canvas, false);
  /** @type {(text: string, size: number, colour: string, align: CanvasTextAlign, x: number, y: number) => void} */
  const write = (text, size, fillStyle, textAlign, x, y) => {
    Object.assign(context, { font: `${(size * width) / 100}px ${FONT}`, fillStyle, textAlign, textBaseline: "middle" });
    context.fillText(text, x * width, y * height, 0.98 * width);
  };
  context.fillStyle = "white";
  context.fillRect(0, 0, width, width);
  context.drawImage(background, 0, 0);
  paintOperations(context, frame.operations ?? [], width, height);
  const scene = newCanvas(0.58 * width, 0.91 * height);
  paintScene(scene);
  context.drawImage(scene, 0, 0.09 * height);
  write(caption, captionSize(caption), "#1d2330", "center", 0.5, 0.045);
  frame.footer?.forEach((line, i) => write(line, 1.475, i ? "#6b7280" : "#1d2330", "left", 0.01, 1.03 + 0.05 * i));
  /** @type {Blob} */
  const png = await new Promise((resolve) => canvas.toBlob((blob) => blob && resolve(blob)));
  return png.arrayBuffer();
}
