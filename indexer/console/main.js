/** Shows the view that the address names. */

import { byId, fill, html, keepingFocus } from "../../common/web/dom.js";
import { latestOnly } from "../../common/web/http.js";
import { renderAccess } from "./access.js";
import { renderCheck } from "./check.js";
import { renderExposure } from "./exposure.js";
import { address, failure } from "./parts.js";
import { renderProblems } from "./problems.js";
import { renderSources } from "./sources.js";
import { renderUsers } from "./users.js";

/** @type {[title: string, purpose: string, render: import("./parts.js").Renderer][]} */
const VIEWS = [
  ["Sources", "What is being crawled, and how current its permissions are.", renderSources],
  [
    "Problems",
    "Files that were skipped, failed or are held, each with its reason.",
    renderProblems,
  ],
  ["Users", "The groups that a user holds, and through which others.", renderUsers],
  ["Access", "Why a user does or does not find a file.", renderAccess],
  ["Exposure", "The folders whose files every domain user can read.", renderExposure],
  ["Check", "Tests every connection and right. Each failure names its fix.", renderCheck],
];

const place = byId("view", HTMLElement);
const heading = byId("title", HTMLElement);
const nextSignal = latestOnly();

/** @param {string} title */
const addressOf = (title) => address(title.toLowerCase());

/** @param {string} current */
function navigation(current) {
  return VIEWS.map(([title]) =>
    html("a", { href: addressOf(title), "aria-current": title === current && "page" }, title),
  );
}

async function show() {
  const [name, ...rest] = location.hash.split("?");
  const query = Object.fromEntries(new URLSearchParams(rest.join("?")));
  const [title, purpose, render] = VIEWS.find(([each]) => addressOf(each) === name) ?? VIEWS[0];
  const left = nextSignal();
  if (heading.textContent !== title) {
    document.title = `${title} – Trimgate console`;
    heading.textContent = title;
    byId("purpose", HTMLElement).textContent = purpose;
    fill(byId("views", HTMLElement), navigation(title));
    fill(place);
    heading.focus();
  }
  try {
    await keepingFocus(() => render(place, query, left));
  } catch (error) {
    if (!left.aborted) fill(place, failure(error));
  }
}

addEventListener("hashchange", show);
show();
