// The sliders, menus and text boxes under a picture.

import { add } from "./dom.js";
import { nearestStop, numberAt, showNumber, typedSetting } from "./settings.js";

const TYPING_PAUSE_MS = 100;

/** @typedef {(setting: Setting, isOnlyLikely?: boolean) => void} Setter */
/** @typedef {(row: Element, control: Control, set: Setter, canType: boolean) => Setter} Builder */

/** @type {Builder} */
function addMenu(row, { label, labels }, set) {
  const menu = add(row, "select", { ariaLabel: label });
  for (const textContent of labels) add(menu, "option", { textContent });
  menu.addEventListener("change", () => set(menu.selectedIndex));
  return (setting) => void (menu.selectedIndex = Number(setting));
}

/** @type {Builder} */
function addCheck(row, { label }, set) {
  const box = add(row, "input", { type: "checkbox", ariaLabel: label });
  box.addEventListener("change", () => set(Number(box.checked)));
  return (setting) => void (box.checked = setting === 1);
}

/** @type {Builder} */
function addText(row, { label }, set, canType) {
  const box = add(row, "input", { ariaLabel: label, disabled: !canType, spellcheck: false });
  box.addEventListener("input", () => set({ value: box.value }));
  return (setting) => {
    if (typeof setting !== "number" && box.value !== setting.value) box.value = String(setting.value);
  };
}

/** @type {Builder} */
function addSlider(row, control, set, canType) {
  const { label, stops } = control;
  const slider = add(row, "input", { type: "range", min: "0", max: String(stops.length - 1), ariaLabel: label });
  const box = add(row, "input", { className: "kl-readout", readOnly: !canType, ariaLabel: `${label}, as a number` });
  let inUse = "";

  function restore() {
    box.value = box.title = inUse;
    box.setCustomValidity("");
  }

  /** Uses what was typed, and says whether it is a number. */
  function commit() {
    if (box.value === inUse) return true;
    const setting = typedSetting(control, box.value);
    if (setting === null) return false;
    set(setting);
    restore();
    return true;
  }

  slider.addEventListener("input", () => set(slider.valueAsNumber));
  box.addEventListener("focus", () => box.select());
  box.addEventListener("input", () => {
    const text = box.value;
    box.setCustomValidity("");
    setTimeout(() => {
      const setting = typedSetting(control, text);
      if (setting !== null && box.value === text) set(setting, true);
    }, TYPING_PAUSE_MS);
  });
  box.addEventListener("blur", () => commit() || restore());
  box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Escape") restore();
    if (key === "s" && (ctrlKey || metaKey)) commit();
    if (key !== "Enter") return;
    if (!commit()) {
      const [low, high] = [stops[0], stops[stops.length - 1]].map(showNumber);
      box.setCustomValidity(`Type a number from ${low} to ${high}${control.whole ? "" : ", with a point for decimals"}.`);
      box.reportValidity();
    }
    box.select(); // So that the next number replaces this one.
  });
  return (setting) => {
    const text = showNumber(numberAt(control, setting));
    slider.valueAsNumber = nearestStop(control, setting);
    if (text === inUse) return; // The box may hold a number that is half typed.
    slider.ariaValueText = inUse = text;
    restore();
  };
}

const BUILDERS = { menu: addMenu, check: addCheck, text: addText, slider: addSlider };

/**
 * @param {Element} panel
 * @param {Control} control
 * @param {Setter} set
 * @param {boolean} canType false where only recorded values exist
 * @returns {(setting: Setting, isEnabled: boolean) => void} shows a setting
 */
export function addControl(panel, control, set, canType) {
  const row = add(panel, "div", { className: `kl-control kl-${control.kind}`, role: "group" });
  row.dataset.name = control.name;
  add(row, "span", { textContent: control.label, title: control.label });
  const show = BUILDERS[control.kind](row, control, set, canType);
  const parts = /** @type {NodeListOf<HTMLInputElement>} */ (row.querySelectorAll(":is(input, select):enabled"));
  return (setting, isEnabled) => {
    row.ariaDisabled = String(!isEnabled);
    for (const part of parts) part.disabled = !isEnabled;
    show(setting);
  };
}
