// What the controls are set to. A stop is named by its index, since a float may come back changed.

/** @type {(control: Control, settings: Settings) => boolean} */
export const applies = ({ needs }, settings) => !needs || settings[needs[0]] === needs[1];

/** @type {(slider: Control, setting: Setting) => number} */
export const numberAt = ({ stops }, setting) => (typeof setting === "number" ? stops[setting] : Number(setting.value));

/** @type {(control: Control, setting: Setting) => number} */
export function nearestStop(control, setting) {
  if (typeof setting === "number") return setting;
  const distances = control.stops.map((stop) => Math.abs(stop - Number(setting.value)));
  return distances.indexOf(Math.min(...distances));
}

/**
 * Names a frame. Controls that do not apply, and the one that only blends the scene, make no new one.
 * @type {(design: Design, settings: Settings) => string}
 */
export function keyOf({ controls, scene }, settings) {
  const mattering = controls.filter((control) => applies(control, settings) && control.name !== scene?.blend);
  return JSON.stringify(mattering.map(({ name }) => settings[name]));
}

/** @type {(value: number) => string} */
export function showNumber(value) {
  const short = Number(value.toPrecision(10));
  const isFar = short && (Math.abs(short) < 1e-3 || Math.abs(short) >= 1e6);
  return (isFar ? short.toExponential().replace("+", "") : String(short)).replaceAll("-", "−");
}

/**
 * The setting within a slider's range that is nearest to what was typed, or null if that is no number.
 * @type {(slider: Control, text: string) => Setting | null}
 */
export function typedSetting({ stops, whole }, text) {
  const typed = Number(text.replace(/[−\p{Dash_Punctuation}]/gu, "-").trim() || NaN);
  if (Number.isNaN(typed)) return null;
  const within = Math.min(stops[stops.length - 1], Math.max(stops[0], typed));
  const value = whole ? Math.round(within) : within;
  return stops.includes(value) ? stops.indexOf(value) : { value };
}
