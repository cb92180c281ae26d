/** The filters beside the results. Each value is a toggle. */

import { html } from "../../../common/web/dom.js";
import { number } from "../../../common/web/format.js";
import { changeSearch, PERIODS } from "./state.js";

/**
 * @typedef {object} Filter
 * @property {"source" | "folder" | "type" | "date"} key
 * @property {string} title
 * @property {(value: string) => string} label
 */

/** @type {Filter[]} */
const FILTERS = [
  { key: "source", title: "Source", label: (name) => name },
  { key: "folder", title: "Folder", label: (path) => path.split(/[\\/]/).pop() || path },
  { key: "type", title: "Type", label: (extension) => extension.toUpperCase() },
  { key: "date", title: "Modified", label: (key) => PERIODS.get(key)?.label ?? key },
];

/** @type {(filter: Filter, value: string, count: number, isOn: boolean) => Node} */
function toggle({ key, label }, value, count, isOn) {
  const attributes = {
    type: "button",
    title: key === "folder" && value,
    "aria-pressed": String(isOn),
    "data-key": `${key} ${value}`,
    click: () => changeSearch({ [key]: isOn ? "" : value }),
  };
  // A folder's count leaves out the folders below it, which its filter includes.
  const tail = isOn
    ? html("span", { "aria-hidden": "true" }, "×")
    : key !== "folder" && html("span", { class: "soft small" }, number(count));
  return html("li", {}, html("button", attributes, html("bdi", {}, label(value)), tail));
}

/**
 * @param {import("./state.js").Search} search
 * @param {import("./solr.js").Results["counts"]} counts
 */
export function filterGroups(search, counts) {
  return FILTERS.map((filter) => {
    const active = search[filter.key];
    const offered = new Map(counts[filter.key].filter(([value, count]) => value && count > 0));
    // A filter that matches nothing must still be there to turn off.
    if (active && !offered.has(active)) offered.set(active, 0);
    const toggles = [...offered].map(([value, count]) =>
      toggle(filter, value, count, value === active),
    );
    return (
      toggles.length > 0 &&
      html("section", {}, html("h2", {}, filter.title), html("ul", {}, toggles))
    );
  });
}
