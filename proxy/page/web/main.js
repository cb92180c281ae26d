/** Shows the search that the address describes. */

import { button, byId, fill, html, keepingFocus, notice, pager } from "../../../common/web/dom.js";
import { counted } from "../../../common/web/format.js";
import { latestOnly, messageOf, statusOf } from "../../../common/web/http.js";
import { autocomplete } from "./autocomplete.js";
import { filterGroups } from "./filters.js";
import { forgetPreview, hitItem, toast } from "./hits.js";
import { askForPassword, signIn, signOut } from "./session.js";
import { Collection, PAGE_SIZE } from "./solr.js";
import { changeSearch, currentSearch, NO_FILTERS, ORDERS } from "./state.js";

/** @typedef {import("./state.js").Search} Search */

const app = byId("app", HTMLElement);
const box = byId("q", HTMLInputElement);
const sort = byId("sort", HTMLSelectElement);
const found = byId("found", HTMLElement);
const summary = byId("summary", HTMLElement);
const results = byId("results", HTMLElement);
const filters = byId("filters", HTMLElement);
const nextSignal = latestOnly();

/** @type {Collection} */
let collection;

/** @param {string} q */
function didYouMean(q) {
  const correction = button(q, () => changeSearch({ q }), { class: "link" });
  return html("p", { id: "correction" }, "Did you mean ", correction, "?");
}

/** @param {Search} search */
function nothingFound({ source, folder, type, date }) {
  return notice(
    "plain",
    "No file that you may open matches",
    "Try fewer or other words.",
    (source || folder || type || date) &&
      button("Clear the filters", () => changeSearch(NO_FILTERS)),
  );
}

/** @param {number} page */
function turnTo(page) {
  changeSearch({ page });
  summary.focus();
  scrollTo(0, 0);
}

/** @type {(search: Search, answer: import("./solr.js").Results) => void} */
function showResults(search, { total, hits, counts, correction }) {
  const items = hits.map((hit) =>
    hitItem(hit, (id, signal) => collection.preview(id, search.q, signal)),
  );
  summary.textContent = counted(total, search.q ? "result" : "file");
  fill(filters, filterGroups(search, counts));
  fill(
    results,
    correction && didYouMean(correction),
    total === 0 && nothingFound(search),
    items.length > 0 && html("ol", { class: "hits card" }, items),
    total > 0 && pager(search.page, Math.ceil(total / PAGE_SIZE), turnTo),
  );
}

/** @param {unknown} error */
function failureNotice(error) {
  const status = statusOf(error);
  if (status === 400 || status === 413)
    return notice("warn", "This search cannot be run", messageOf(error));
  if (status === 401 || status === 403)
    return notice("bad", "Your account cannot search", messageOf(error));
  return notice(
    "bad",
    "Search is unavailable right now",
    html("p", {}, "This is an outage. It does not mean that nothing matches."),
    html("p", { class: "soft small" }, messageOf(error)),
    button("Try again", () => show()),
  );
}

/** @param {boolean} mayRenew whether a session that has ended leads to signing in again */
async function show(mayRenew = true) {
  const search = currentSearch();
  const signal = nextSignal();
  box.value = search.q;
  sort.value = search.sort;
  document.title = search.q ? `${search.q} – Search` : "Search";
  found.ariaBusy = "true";
  try {
    const answer = await collection.search(search, signal);
    keepingFocus(() => showResults(search, answer));
  } catch (error) {
    if (signal.aborted) return;
    clear();
    if (statusOf(error) === 401 && mayRenew) return enter(signIn);
    fill(results, failureNotice(error));
  }
  found.ariaBusy = "false";
}

function clear() {
  nextSignal();
  forgetPreview();
  for (const place of [summary, results, filters]) fill(place);
}

/** @param {() => Promise<import("./session.js").Session>} getSession */
async function enter(getSession) {
  app.hidden = true;
  const session = await getSession();
  collection = new Collection(session.collection);
  byId("user", HTMLElement).textContent = session.user;
  byId("sign-out", HTMLElement).hidden = !session.can_sign_out;
  app.hidden = false;
  box.focus();
  await show(false);
}

async function leave() {
  try {
    await signOut();
  } catch (error) {
    return toast(`You are still signed in. ${messageOf(error)}`);
  }
  clear();
  history.replaceState(null, "", location.pathname);
  document.title = "Search";
  return enter(askForPassword);
}

const narrow = matchMedia("(width <= 48rem)");
const foldFilters = () => (byId("refine", HTMLDetailsElement).open = !narrow.matches);
narrow.addEventListener("change", foldFilters);
foldFilters();

sort.append(...[...ORDERS].map(([value, { label }]) => html("option", { value }, label)));
sort.addEventListener("change", () => changeSearch({ sort: sort.value }));
byId("search", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  changeSearch({ q: box.value.trim() });
});
autocomplete(box, byId("suggestions", HTMLElement), (q, signal) =>
  collection.suggest({ ...currentSearch(), q }, signal),
);
byId("sign-out", HTMLElement).addEventListener("click", leave);
addEventListener("popstate", () => app.hidden || show());
enter(signIn);
