/** Builds pages from nodes. A string only ever becomes text, never markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => unknown)>} Attributes */

/**
 * @param {Element} parent
 * @param {...(Child | Child[])} children those that are false or absent are left out
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes a function listens for the event that its key names
 * @param {(Child | Child[])[]} children
 */
function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value !== undefined) node.setAttribute(name, String(value));
  }
  fill(node, ...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page has no ${type.name} "${id}"`);
  return node;
}

/**
 * Keeps the keyboard's place across a redraw, by the controls' data-key.
 * @template T
 * @param {() => T} redraw
 */
export function keepingFocus(redraw) {
  const key = document.activeElement?.getAttribute("data-key");
  const result = redraw();
  const successor = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  return result;
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/**
 * @param {"good" | "warn" | "bad" | "plain"} tone
 * @param {string} title
 * @param {...Child} details
 */
export function notice(tone, title, ...details) {
  const role = tone === "bad" ? "alert" : undefined;
  return html("div", { class: `notice ${tone}`, role }, html("strong", {}, title), details);
}

/**
 * @param {number} page from 1
 * @param {number} pages
 * @param {(page: number) => void} turn
 */
export function pager(page, pages, turn) {
  /** @type {(label: string, to: number) => Node} */
  const step = (label, to) =>
    button(label, () => turn(to), { disabled: to < 1 || to > pages, "data-key": label });
  return (
    (pages > 1 || page > 1) &&
    html(
      "nav",
      { class: "pager", "aria-label": "Pages" },
      step("Previous", Math.min(page - 1, pages)),
      html("span", {}, `Page ${page} of ${pages}`),
      step("Next", page + 1),
    )
  );
}

/**
 * Wraps after separators, and keeps its writing direction from spilling into its surroundings.
 * @param {string} path
 */
export function breakablePath(path) {
  return html(
    "bdi",
    {},
    path.split(/(?<=[^\\/][\\/])/).flatMap((part) => [part, html("wbr")]),
  );
}
