// Groups the cells into slides, and turns them. Voila, or a recording, fills in the widgets.

function buildSlides() {
  const slides = [];
  for (const cell of [...document.querySelectorAll("#cells > div")]) {
    if (!slides.length || ["slide", "subslide"].includes(cell.dataset.role)) {
      const slide = document.createElement("section");
      slide.dataset.lesson = cell.dataset.lesson ?? "";
      slide.append(document.createElement("header"), document.createElement("article"));
      const heading = cell.firstElementChild;
      if (heading?.matches("h2, h3")) slide.firstChild.append(heading);
      slides.push(document.getElementById("slides").appendChild(slide));
    }
    slides.at(-1).lastChild.append(cell);
  }
  for (const details of document.querySelectorAll("section details")) details.open = true;
  for (const slide of slides) {
    // A widget takes the left of its slide, and the question and answer stand beside it.
    const widget = slide.querySelector(".widget")?.parentNode;
    if (!widget) continue;
    const aside = document.createElement("aside");
    aside.append(...[...slide.lastChild.children].filter((cell) => cell !== widget));
    slide.lastChild.append(aside);
  }
  return slides;
}

const slides = buildSlides();
const stepsOf = (slide) => [...slide.querySelectorAll('[data-role="fragment"], .kl-step')];
let current = 0;
let revealed = 0;

function show(index, steps) {
  if (index !== current) document.activeElement.blur();
  [current, revealed] = [index, steps];
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  stepsOf(slides[current]).forEach((step, i) => step.classList.toggle("later", i >= revealed));
  document.getElementById("number").textContent = `${current + 1} / ${slides.length}`;
  document.getElementById("lesson").textContent = slides[current].dataset.lesson;
  for (const slide of slides.slice(current, current + 2)) window.klWake?.(slide);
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

function goTo(number, step) {
  const index = Math.max(0, Math.min(slides.length, number) - 1);
  show(index, Math.min(step, stepsOf(slides[index]).length));
}

// The type shrinks on a slide that is too full, so that nothing is ever cut off.
function fit(slide) {
  const body = slide.lastChild;
  for (let percent = 100; percent >= 50; percent -= 4) {
    body.style.setProperty("--fit", percent / 100);
    if (body.scrollHeight <= body.clientHeight + 1 && body.scrollWidth <= body.clientWidth + 1) return;
  }
}

const blank = () => document.body.classList.toggle("blank");
const KEYS = {
  PageDown: forward, ArrowRight: forward, ArrowDown: forward, " ": forward,
  PageUp: back, ArrowLeft: back, ArrowUp: back,
  Home: () => show(0, 0),
  End: () => show(slides.length - 1, 0),
  Escape: () => document.activeElement.blur(),
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  b: blank, ".": blank,
};

// A control with the focus keeps the keys that it needs, but never those of a clicker.
function belongsToControl({ key, target }) {
  if (["PageDown", "PageUp", "Escape"].includes(key) || !target.closest?.(".widget")) return false;
  return target.matches("input:not([type=range]), textarea, select, button, [contenteditable]") || /^(Arrow|Home|End)/.test(key);
}

let typed = ""; // The number of a slide, until Enter goes there.

function actionFor(key) {
  const digits = typed;
  typed = /^\d$/.test(key) ? typed + key : "";
  if (typed) return () => (document.getElementById("number").textContent = `${typed} ⏎`);
  if (digits) show(current, revealed);
  if (digits && key === "Enter") return () => goTo(Number(digits), 0);
  const name = key.length === 1 ? key.toLowerCase() : key;
  return Object.hasOwn(KEYS, name) ? KEYS[name] : null;
}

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
  document.getElementById("slides").classList.toggle("stopped", isKernelLost || kernel.connectionStatus !== "connected");
}

setInterval(watchKernel, 500);
addEventListener("keydown", onKey, { capture: true });
addEventListener("hashchange", followAddress);
document.getElementById("back").onclick = back;
document.getElementById("forward").onclick = forward;
followAddress();
MathJax.startup.promise.then(() => {
  document.getElementById("waiting").remove();
  const refit = () => requestAnimationFrame(() => slides.forEach(fit));
  const observer = new ResizeObserver(refit);
  for (const part of document.querySelectorAll("#slides, .widget, img")) observer.observe(part);
});
