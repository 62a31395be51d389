// Load each widget's recording as it nears the screen.
const waker = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && klWake(target)),
  { rootMargin: "600px" },
);
for (const place of document.querySelectorAll("[data-recording]")) waker.observe(place);
