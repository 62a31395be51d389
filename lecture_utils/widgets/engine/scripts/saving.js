// Sees to it that a saved notebook holds the picture that is on the screen.

const REST_MS = 900;

/**
 * The picture goes to Python once the hand rests. A save never waits for that, since Python may be
 * busy and the student's work matters more: one that came too soon is repeated.
 */
export class StillKeeper {
  shown = 0;
  left = 0;
  changedAt = 0;
  isLeaving = false;
  isSaving = false;
  owesSave = false;

  /**
   * @param {() => Promise<void> | null} leave sends the picture, or gives null if it is not ready
   * @param {NotebookFile} [file]
   */
  constructor(leave, file) {
    this.leave = leave;
    this.file = file;
    /** @type {SaveListener} */
    this.onSave = (_, state) => {
      this.isSaving = state === "started";
      if (this.isSaving) this.owesSave = this.left !== this.shown;
      if (state === "failed") this.owesSave = false;
      this.tick();
    };
    file?.saveState.connect(this.onSave);
  }

  close() {
    this.file?.saveState.disconnect(this.onSave);
  }

  changed() {
    this.shown += 1;
    this.changedAt = performance.now();
  }

  tick() {
    if (this.left !== this.shown) {
      if (this.owesSave || performance.now() - this.changedAt > REST_MS) this.flush();
    } else if (this.owesSave && !this.isSaving) {
      this.owesSave = false;
      this.file?.save().catch(() => {}); // JupyterLab has shown the reason.
    }
  }

  async flush() {
    const { shown } = this;
    const leaving = !this.isLeaving && this.left !== shown && this.leave();
    if (!leaving) return;
    this.isLeaving = true;
    await leaving;
    this.isLeaving = false;
    this.left = shown;
    this.tick();
  }
}
