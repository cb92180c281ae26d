/** The crawl rate over the last half hour. */

import { html, svg } from "../../common/web/dom.js";
import { duration, number } from "../../common/web/format.js";

/** @typedef {{step_seconds: number, files_per_second: number[]}} RateHistory */

const MIN_SAMPLES = 25;
const HEIGHT = 100;

/** @param {RateHistory} history */
export function ratePlot({ step_seconds: step, files_per_second: known }) {
  const rates = [...Array(Math.max(MIN_SAMPLES - known.length, 0)).fill(0), ...known];
  const peak = Math.max(...rates);
  const width = rates.length - 1;
  const line = rates.map((rate, x) => `${x},${HEIGHT * (1 - rate / (peak || 1))}`).join(" ");
  const span = duration(width * step);
  /** @type {(tag: "figcaption" | "div", left: string, right: string) => Node} */
  const legend = (tag, left, right) =>
    html(tag, { class: "row spread soft small" }, html("span", {}, left), html("span", {}, right));
  const frame = {
    viewBox: `0 -1 ${width} ${HEIGHT + 2}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Up to ${number(peak)} files a second in the last ${span}`,
  };
  return html(
    "figure",
    { class: "plot" },
    legend("figcaption", "Crawl rate", `peak ${number(peak)} files/s`),
    svg(
      "svg",
      frame,
      svg("polygon", { points: `0,${HEIGHT} ${line} ${width},${HEIGHT}` }),
      svg("polyline", { points: line }),
    ),
    legend("div", `${span} ago`, "now"),
  );
}
