/** Draws an explanation: for each gate, the path from the user to the entry that decides. */

import { fill, html, notice } from "../../common/web/dom.js";
import { api, badge, eventually, queryForm, textField } from "./parts.js";

/** @typedef {{effect: string, inherited: boolean, holders_unknown: boolean, chain: string[]}} Entry */
/** @typedef {{place: string, gate: string, passes: boolean, entry: Entry | null}} Gate */

/**
 * @typedef {object} Explanation
 * @property {boolean} visible
 * @property {string} summary
 * @property {{gates?: Gate[], error?: string} | null} [live]
 * @property {boolean | null} [index_is_current]
 * @property {{condition: string, reason: string | null} | null} [record]
 */

/** @param {Gate} gate */
function decision({ gate, passes, entry }) {
  if (gate === "logon") return `the user's domain may ${passes ? "" : "not "}log on`;
  if (!entry) return "no entry allows this user";
  const effect = `${entry.inherited ? "inherited " : ""}${entry.effect}`;
  return entry.holders_unknown ? `${effect}, whose members are not known` : effect;
}

/** @type {(gate: Gate, user: string) => Node} */
function chain(gate, user) {
  const steps = (gate.entry?.chain ?? [user]).map((name, index) =>
    html("li", {}, html("bdi", { class: index === 0 ? "node person" : "node" }, name)),
  );
  const end = html("span", { class: `node ${gate.passes ? "good" : "bad"}` }, decision(gate));
  return html("ol", { class: "chain row small" }, steps, html("li", {}, end));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function grouped(items, keyOf) {
  const keys = new Set(items.map(keyOf));
  return [...keys].map((key) => items.filter((item) => keyOf(item) === key));
}

/** @type {(gates: Gate[], user: string) => Node} */
function placeCard(gates, user) {
  // The four rights that an open needs are mostly decided by one entry.
  const rows = grouped(gates, ({ passes, entry }) => JSON.stringify([passes, entry])).map((alike) =>
    html(
      "div",
      { class: "gate" },
      alike[0].passes ? badge("good", "pass") : badge("bad", "fail"),
      html("span", { class: "soft small" }, alike.map(({ gate }) => gate).join(", ")),
      chain(alike[0], user),
    ),
  );
  return html("section", { class: "card stack" }, html("h2", {}, `On ${gates[0].place}`), rows);
}

/** @type {(user: string, path: string) => Promise<import("./parts.js").Child[]>} */
async function explain(user, path) {
  /** @type {Explanation & {user: import("./users.js").User}} */
  const answer = await api("explain", { user, path });
  const { visible, summary, live, record } = answer;
  const name = answer.user.user?.name ?? user;
  const verdict = `${name} ${visible ? "finds" : "does not find"} this file`;
  return [
    notice(visible ? "good" : "bad", verdict, summary),
    answer.index_is_current === false &&
      notice(
        "warn",
        "The index holds other permissions than the server",
        "Below are the server's.",
      ),
    live?.error && notice("warn", "The file server could not be asked", live.error),
    record?.reason && notice("plain", `The indexer notes: ${record.condition}`, record.reason),
    ...grouped(live?.gates ?? [], ({ place }) => place).map((gates) => placeCard(gates, name)),
  ];
}

/** @type {import("./parts.js").Renderer} */
export function renderAccess(place, { user, path }) {
  const placeholder = String.raw`\\server\share\folder\file`;
  const form = queryForm(
    "access",
    "Explain",
    textField("User", { name: "user", value: user, required: true }),
    textField("File", { name: "path", value: path, required: true, placeholder }, "long"),
  );
  // Explorer's "Copy as path" adds the quotes.
  const ask = () => explain(user, path.replace(/^"(.*)"$/, "$1"));
  fill(place, form, user && path && eventually(ask, "Asking the file server…"));
}
