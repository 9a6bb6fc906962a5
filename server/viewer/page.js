// The page's elements. Text goes in only as text, since names come from users.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function control(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (element(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id @param {string} text */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @type {Map<string, string>} */
const listed = new Map();

/**
 * Leaves the element alone while its items are the same, so that an open menu stays open and the focus stays put.
 * @template Item
 * @param {string} id
 * @param {Item[]} items
 * @param {(item: Item) => Node} show
 */
export function list(id, items, show) {
  const key = JSON.stringify(items);
  if (listed.get(id) !== key) element(id).replaceChildren(...items.map(show));
  listed.set(id, key);
}

/** @param {string} id @param {string[]} values @param {string} chosen */
export function offer(id, values, chosen) {
  list(id, values, (value) => new Option(value, value));
  if (control(id).value !== chosen) control(id).value = chosen;
}

let alertTimer = 0;

/** @param {unknown} problem */
export function report(problem) {
  write('alert', problem instanceof Error ? problem.message : String(problem));
  element('alert').hidden = false;
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => (element('alert').hidden = true), 6000);
}

/** @param {number} number */
export function brief(number) {
  return number.toLocaleString(
    'en',
    Math.abs(number) < 1000 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 0 },
  );
}
