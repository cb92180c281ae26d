/** A user's groups, as the tree of memberships that leads to each. */

import { fill, html, notice } from "../../common/web/dom.js";
import { counted } from "../../common/web/format.js";
import { address, api, eventually, queryForm, textField } from "./parts.js";

/** @typedef {{token: string, name: string, via?: string[]}} Account */

/**
 * @typedef {object} User
 * @property {string} status
 * @property {string} [reason]
 * @property {Account} [user] absent for a user who is not in a directory
 * @property {Account[]} groups
 * @property {string[]} tokens
 */

/** @type {(root: Account, groups: Account[]) => Node} */
function groupTree(root, groups) {
  const drawn = new Set();

  /** @type {(account: Account) => Node} */
  function branch(account) {
    const isRepeat = drawn.has(account);
    drawn.add(account);
    // Groups can form cycles, so each is unfolded once.
    const above = isRepeat ? [] : groups.filter(({ via }) => via?.includes(account.token));
    const kind = account === root ? "node person" : "node";
    return html(
      "li",
      {},
      html("bdi", { class: kind, title: account.token }, account.name),
      isRepeat && html("span", { class: "soft small" }, "see above"),
      above.length > 0 && html("ul", { "aria-label": "is a member of" }, above.map(branch)),
    );
  }

  const reached = branch(root);
  const others = groups.flatMap((group) => (drawn.has(group) ? [] : [branch(group)]));
  return html("ul", { class: "tree stack" }, reached, others);
}

/** @param {string} name */
async function lookUp(name) {
  /** @type {User} */
  const { status, reason, user, groups, tokens } = await api("user", { user: name });
  if (status !== "AUTHORIZED") return [notice("warn", "This user finds nothing", reason)];

  const held = tokens.map((token) => html("li", {}, token));
  return [
    html(
      "section",
      { class: "card stack" },
      html(
        "div",
        { class: "row spread" },
        html("h2", {}, `Member of ${counted(groups.length, "group")}`),
        html("a", { href: address("access", { user: name }) }, "Explain access to a file"),
      ),
      groupTree(user ?? { token: "", name }, groups),
      html(
        "details",
        { class: "soft small" },
        html("summary", {}, counted(tokens.length, "token")),
        html("ul", {}, held),
      ),
    ),
  ];
}

/** @type {import("./parts.js").Renderer} */
export function renderUsers(place, { user }) {
  const field = textField("User", { name: "user", value: user, required: true });
  fill(place, queryForm("users", "Look up", field), user && eventually(() => lookUp(user)));
}
