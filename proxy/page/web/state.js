/** A search, which lives in the page's address so that it can be shared, reloaded and undone. */

/**
 * @typedef {object} Search
 * @property {string} q
 * @property {string} source
 * @property {string} folder
 * @property {string} type
 * @property {string} date a key of PERIODS
 * @property {string} sort a key of ORDERS
 * @property {number} page from 1
 */

/** @type {Map<string, {label: string, query: string}>} */
export const PERIODS = new Map([
  ["day", { label: "Past 24 hours", query: "modified:[NOW/HOUR-1DAY TO *]" }],
  ["week", { label: "Past week", query: "modified:[NOW/DAY-7DAYS TO *]" }],
  ["month", { label: "Past month", query: "modified:[NOW/DAY-1MONTH TO *]" }],
  ["year", { label: "Past year", query: "modified:[NOW/DAY-1YEAR TO *]" }],
  ["older", { label: "Older", query: "modified:[* TO NOW/DAY-1YEAR}" }],
]);

export const ORDERS = new Map([
  ["", { label: "Best match", sort: "score desc, modified desc" }],
  ["newest", { label: "Newest", sort: "modified desc" }],
  ["oldest", { label: "Oldest", sort: "modified asc" }],
  ["name", { label: "Name", sort: "name_sort asc" }],
  ["largest", { label: "Largest", sort: "size desc" }],
]);

export const NO_FILTERS = { source: "", folder: "", type: "", date: "" };

/** @returns {Search} */
export function currentSearch() {
  const parameters = new URLSearchParams(location.search);
  /** @param {string} name */
  const text = (name) => parameters.get(name) ?? "";
  return {
    q: text("q"),
    source: text("source"),
    folder: text("folder"),
    type: text("type"),
    date: PERIODS.has(text("date")) ? text("date") : "",
    sort: ORDERS.has(text("sort")) ? text("sort") : "",
    page: Math.max(Number.parseInt(text("page"), 10) || 1, 1),
  };
}

/** @param {Partial<Search>} change any change goes back to the first page, unless it names one */
export function changeSearch(change) {
  const entries = Object.entries({ ...currentSearch(), page: 1, ...change })
    .filter(([, value]) => value !== "" && value !== 1)
    .map(([name, value]) => [name, String(value)]);
  const address = new URL(location.href);
  address.search = new URLSearchParams(entries).toString();
  if (address.href !== location.href) history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
