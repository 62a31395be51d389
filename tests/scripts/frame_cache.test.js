import assert from "node:assert/strict";
import { test } from "node:test";

import { FrameCache } from "../../lecture_utils/widgets/engine/scripts/frame_cache.js";
import { design, sigma } from "./stand_ins.js";

const at = (setting, kernel = 0) => ({ kernel, sigma: setting });

function fetchAll(cache, here) {
  const order = [];
  cache.keep(here, {});
  for (let next; (next = cache.ahead(sigma, here)) && order.length < 99; cache.keep(next, {})) order.push(next.sigma);
  return order;
}

test("a control that does not apply makes no new frame", () => {
  const cache = new FrameCache(design);
  cache.keep(at(1, 1), "linear");
  cache.keep(at(1), "Gaussian");
  assert.deepEqual([at(7, 1), at(1), at(7), at({ value: 1 })].map((s) => cache.get(s)), ["linear", "Gaussian", undefined, undefined]);
  assert.equal(cache.ahead(sigma, at(1, 1)), undefined);
});

test("the frame that was used longest ago goes first", () => {
  const cache = new FrameCache(design, 2);
  cache.keep(at(0), "a");
  cache.keep(at(1), "b");
  cache.get(at(0));
  cache.keep(at(2), "c");
  assert.deepEqual([0, 1, 2].map((i) => cache.get(at(i))), ["a", undefined, "c"]);
});

test("neighbours are fetched first, then the ends, then the rest", () => {
  assert.deepEqual(fetchAll(new FrameCache(design), at(4)), [5, 3, 6, 2, 9, 0, 7, 1, 8]);
  assert.deepEqual(fetchAll(new FrameCache(design), at({ value: 8.2 })).slice(0, 3), [8, 9, 7]);
});

test("fetching ahead ends though the slider has more stops than there is room for", () => {
  const cache = new FrameCache(design, 4);
  assert.deepEqual(fetchAll(cache, at(4)), [5, 3]);
  assert.ok(cache.get(at(4)));
});
