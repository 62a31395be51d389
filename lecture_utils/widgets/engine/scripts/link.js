/* exported link */

/**
 * Imports one of a set of modules that are held as text. Neither a widget nor a page that was
 * opened from disk can fetch a module's imports, so each gets an address of its own.
 * @param {Record<string, string>} sources by file name
 * @param {string} entry
 */
function link(sources, entry) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  const addressOf = (name) => {
    const source = sources[name].replace(/from "\.\/(.+?)"/g, (_, other) => `from "${addressOf(other)}"`);
    return (addresses[name] ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  };
  return import(addressOf(entry));
}
