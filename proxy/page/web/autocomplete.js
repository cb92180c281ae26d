/** Suggestions below the search box, after the ARIA combobox pattern. */

import { fill, html } from "../../../common/web/dom.js";
import { latestOnly } from "../../../common/web/http.js";

const TYPING_PAUSE_MS = 120;

/**
 * @param {HTMLInputElement} input
 * @param {HTMLElement} list
 * @param {(text: string, signal: AbortSignal) => Promise<string[]>} suggest
 */
export function autocomplete(input, list, suggest) {
  const nextSignal = latestOnly();
  /** @type {string[]} */
  let terms = [];
  let chosen = -1;

  /** @type {(offered: string[], index?: number) => void} */
  function show(offered, index = -1) {
    [terms, chosen] = [offered, index];
    fill(list, terms.map(option));
    list.hidden = terms.length === 0;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `suggestion-${chosen}`);
  }

  /** @type {(term: string, index: number) => Node} */
  function option(term, index) {
    const click = () => {
      input.value = term;
      input.form?.requestSubmit();
    };
    const selected = String(index === chosen);
    const id = `suggestion-${index}`;
    return html("li", { id, role: "option", "aria-selected": selected, click }, term);
  }

  function close() {
    nextSignal();
    show([]);
  }

  input.addEventListener("input", async () => {
    const signal = nextSignal();
    show(terms);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    // An outage is reported by the search that follows.
    const offered =
      input.value.trim().length < 2 ? [] : await suggest(input.value, signal).catch(() => []);
    if (!signal.aborted) show(offered);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (terms.length === 0 || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    const index = event.key === "ArrowDown" ? chosen + 1 : Math.max(chosen, 0) - 1;
    show(terms, (index + terms.length) % terms.length);
    input.value = terms[chosen];
  });
  input.addEventListener("blur", close);
  input.form?.addEventListener("submit", close);
  // Otherwise the box would lose the focus, and the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
