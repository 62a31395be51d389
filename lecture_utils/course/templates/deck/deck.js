// Groups the cells into slides, and turns them. Voila, or a recording, fills in the widgets.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within) => all(selector, within)[0];
const leaveControl = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur();

function buildSlides() {
  /** @type {HTMLElement[]} */
  const slides = [];
  for (const cell of all("#cells > div")) {
    if (!slides.length || cell.matches("[data-role=slide], [data-role=subslide]")) {
      const slide = document.createElement("section");
      slide.dataset.lesson = cell.dataset.lesson ?? "";
      slide.append(document.createElement("header"), document.createElement("article"));
      const heading = cell.firstElementChild;
      if (heading?.matches("h2, h3")) one("header", slide).append(heading);
      slides.push(one("#slides").appendChild(slide));
    }
    one("article", slides[slides.length - 1]).append(cell);
  }
  for (const details of all("section details")) details.setAttribute("open", "");
  for (const slide of slides) {
    // A widget takes the left of its slide, and the question and answer stand beside it.
    const widget = slide.querySelector(".widget")?.parentNode;
    if (!widget) continue;
    const aside = document.createElement("aside");
    aside.append(...[...one("article", slide).children].filter((cell) => cell !== widget));
    one("article", slide).append(aside);
  }
  return slides;
}

const slides = buildSlides();
/** @param {HTMLElement} slide */
const stepsOf = (slide) => all('[data-role="fragment"], .kl-step', slide);
let current = 0;
let revealed = 0;

/** @type {(index: number, steps: number) => void} */
function show(index, steps) {
  if (index !== current) leaveControl();
  [current, revealed] = [index, steps];
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  stepsOf(slides[current]).forEach((step, i) => step.classList.toggle("later", i >= revealed));
  one("#number").textContent = `${current + 1} / ${slides.length}`;
  one("#lesson").textContent = slides[current].dataset.lesson ?? "";
  for (const slide of slides.slice(current, current + 2)) window.klPlayer?.then((player) => player.wake(slide));
  history.replaceState(null, "", `#${current + 1}${revealed ? `.${revealed}` : ""}`);
}

function forward() {
  if (revealed < stepsOf(slides[current]).length) show(current, revealed + 1);
  else if (current + 1 < slides.length) show(current + 1, 0);
}

function back() {
  if (revealed > 0) show(current, revealed - 1);
  else if (current > 0) show(current - 1, stepsOf(slides[current - 1]).length);
}

function followAddress() {
  const [slide, step] = location.hash.slice(1).split(".").map((part) => parseInt(part) || 0);
  goTo(slide, step ?? 0);
}

/** @type {(number: number, step: number) => void} */
function goTo(number, step) {
  const index = Math.max(0, Math.min(slides.length, number) - 1);
  show(index, Math.min(step, stepsOf(slides[index]).length));
}

/**
 * The type shrinks on a slide that is too full, so that nothing is ever cut off.
 * @param {HTMLElement} slide
 */
function fit(slide) {
  const body = one("article", slide);
  for (let percent = 100; percent >= 50; percent -= 4) {
    body.style.setProperty("--fit", String(percent / 100));
    if (body.scrollHeight <= body.clientHeight + 1 && body.scrollWidth <= body.clientWidth + 1) return;
  }
}

const blank = () => document.body.classList.toggle("blank");
/** @type {Record<string, () => unknown>} */
const KEYS = {
  PageDown: forward, ArrowRight: forward, ArrowDown: forward, " ": forward,
  PageUp: back, ArrowLeft: back, ArrowUp: back,
  Home: () => show(0, 0),
  End: () => show(slides.length - 1, 0),
  Escape: leaveControl,
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  b: blank, ".": blank,
};

/**
 * A control with the focus keeps the keys that it needs, but never those of a clicker.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ key, target }) {
  if (key.startsWith("Page") || !(target instanceof Element && target.closest(".widget"))) return false;
  if (key === "Escape") return Boolean(target.closest(".kl-live")); // It drops a half-typed number first.
  if (target.matches(":read-write")) return true;
  if (target.matches("button, a, [type=checkbox]")) return key === " ";
  return /^(Arrow|Home|End)/.test(key);
}

let typed = ""; // The number of a slide, until Enter goes there.

/** @param {string} key */
function actionFor(key) {
  const digits = typed;
  typed = /^\d$/.test(key) ? typed + key : "";
  if (typed) return () => (one("#number").textContent = `${typed} ⏎`);
  if (digits) show(current, revealed);
  if (digits && key === "Enter") return () => goTo(Number(digits), 0);
  const name = key.length === 1 ? key.toLowerCase() : key;
  return Object.hasOwn(KEYS, name) ? KEYS[name] : null;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isBlank = document.body.classList.contains("blank");
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift";
  if (modified || (!isBlank && belongsToControl(event))) return;
  const action = actionFor(event.key);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  (isBlank ? blank : action)(); // Nothing turns unseen: the first key brings the slide back.
}

// Without Python an instructor's slider still moves, and would stand over the wrong picture.
let isKernelLost = false;

function watchKernel() {
  const kernel = window.jupyterapp?.widgetManager?.kernel;
  if (!kernel) return;
  isKernelLost ||= kernel.isDisposed || /restarting|dead/.test(kernel.status);
  one("#slides").classList.toggle("stopped", isKernelLost || kernel.connectionStatus !== "connected");
}

setInterval(watchKernel, 500);
addEventListener("keydown", onKey, { capture: true });
addEventListener("hashchange", followAddress);
one("#back").addEventListener("click", back);
one("#forward").addEventListener("click", forward);
followAddress();
window.MathJax.startup.promise.then(() => {
  one("#waiting").remove();
  const refit = () => requestAnimationFrame(() => slides.forEach(fit));
  const observer = new ResizeObserver(refit);
  for (const part of document.querySelectorAll("#slides, .widget, img")) observer.observe(part);
});
