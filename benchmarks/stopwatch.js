// Records, inside the page, when the last input came and when a picture was last painted.
() => {
  const watch = (window.stopwatch = { input: 0, painted: 0 });
  const afterPaint = () => setTimeout(() => (watch.painted = performance.now()));
  for (const kind of ["keydown", "pointermove"])
    addEventListener(kind, (event) => (watch.input = event.timeStamp), true);
  addEventListener("kl-drawn", afterPaint, true); // Sent from within an animation frame.

  const seen = new WeakMap();
  new MutationObserver(() => {
    for (const image of document.querySelectorAll(".jp-OutputArea img")) {
      if (seen.get(image) === image.src) continue;
      seen.set(image, image.src);
      // Decoding fails if a newer picture has taken this one's place.
      image.decode().then(() => requestAnimationFrame(afterPaint), () => {});
    }
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["src"] });
}
