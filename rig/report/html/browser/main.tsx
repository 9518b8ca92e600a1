// The script of the HTML report. It draws the figures, and shows the runs.
import { render } from "preact";
import { draw } from "./plots.js";
import { RunBrowser } from "./run-browser.js";
import "./styles/base.css";
import "./styles/tables.css";
import "./styles/runs.css";

for (const holder of document.querySelectorAll<HTMLElement>("[data-figure]")) {
  const figure = JSON.parse(holder.dataset.figure as string);
  let drawnAt = 0;
  const redraw = (): void => {
    if (holder.clientWidth === drawnAt) return;
    drawnAt = holder.clientWidth;
    holder.replaceChildren(draw(figure, drawnAt));
  };
  redraw();
  addEventListener("resize", redraw);
}

const browser = document.querySelector("#run-browser");
if (browser) {
  const traces = JSON.parse(browser.querySelector("script")?.textContent as string);
  browser.replaceChildren();
  render(<RunBrowser {...traces} />, browser);
}
