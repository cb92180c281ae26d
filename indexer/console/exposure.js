/** The folders whose files everyone would find. */

import { breakablePath, button, fill, html, notice } from "../../common/web/dom.js";
import { counted, number } from "../../common/web/format.js";
import { saveCsv } from "./csv.js";
import { api, eventually, queryForm, table, textField } from "./parts.js";

/**
 * @typedef {object} Exposure
 * @property {number} indexed
 * @property {number} exposed
 * @property {boolean} is_complete
 * @property {{folder: string, files: number}[]} folders
 */

const MAX_SHOWN = 500;

/** @param {string} user */
async function report(user) {
  /** @type {Exposure} */
  const { indexed, exposed, folders, is_complete: isComplete } = await api("exposure", { user });
  if (indexed === 0) return [notice("plain", "Nothing is indexed yet")];

  const reader = user || "every domain user";
  const finding = `Open to ${reader}: ${number(exposed)} of ${counted(indexed, "indexed file")}`;
  if (exposed === 0) return [notice("good", finding)];

  const save = () =>
    saveCsv("exposure.csv", [
      ["folder", "files"],
      ...folders.map((row) => [row.folder, row.files]),
    ]);
  const rows = folders
    .slice(0, MAX_SHOWN)
    .map((row) => [breakablePath(row.folder), number(row.files)]);
  const count = `${isComplete ? "" : "The largest "}${counted(folders.length, "folder")}`;
  return [
    notice("warn", finding, "They can open these today. Search makes them easy to come across."),
    html("div", { class: "row spread" }, html("h2", {}, count), button("Export CSV", save)),
    table(["Folder", "Readable files"], rows),
    folders.length > MAX_SHOWN && html("p", { class: "soft" }, "The export has the other folders."),
  ];
}

/** @type {import("./parts.js").Renderer} */
export function renderExposure(place, { user }) {
  const placeholder = "A member of Domain Users and no other group";
  const field = textField("As seen by (optional)", { name: "user", value: user, placeholder });
  const result = eventually(() => report(user));
  fill(place, queryForm("exposure", "Report", field), result);
}
