// Making elements.

export const FONT = '"DejaVu Sans", Verdana, sans-serif';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export function add(parent, tag, properties = {}) {
  const element = parent.appendChild(document.createElement(tag));
  Object.assign(element, properties);
  return element;
}

/** @type {(width: number, height: number) => HTMLCanvasElement} */
export const newCanvas = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

/** @type {(canvas: HTMLCanvasElement, alpha?: boolean) => CanvasRenderingContext2D} */
export const contextOf = (canvas, alpha = true) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha }));

/**
 * A screen reader would announce the same words again if they were written again.
 * @type {(element: Element, text: string) => void}
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
