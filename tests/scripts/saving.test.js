import assert from "node:assert/strict";
import { test } from "node:test";

import { StillKeeper } from "../../lecture_utils/widgets/engine/scripts/saving.js";

const settle = () => new Promise((go) => setTimeout(go));

function notebook() {
  const log = [];
  const picture = { isReady: true };
  const file = { save: async () => log.push("save"), saveState: { connect() {} } };
  const keeper = new StillKeeper(() => (picture.isReady ? Promise.resolve(log.push("leave")) : null), file);
  return { log, picture, keeper, saving: (state) => keeper.onSave(file, state) };
}

test("a save that came before its picture is repeated once, after both have ended", async () => {
  const { log, picture, keeper, saving } = notebook();
  keeper.changed();
  picture.isReady = false;
  saving("started");
  picture.isReady = true;
  keeper.tick();
  await settle();
  assert.deepEqual(log, ["leave"]);
  for (const state of ["completed", "started", "completed"]) saving(state);
  assert.deepEqual(log, ["leave", "save"]);
});

test("a move alone saves nothing, and a save that failed is not repeated", async () => {
  const { log, keeper, saving } = notebook();
  keeper.changed();
  await keeper.flush();
  keeper.changed();
  saving("started");
  saving("failed");
  await settle();
  assert.deepEqual(log, ["leave", "leave"]);
});
