"use strict";

// A cell's figure before rounding, or NaN for one that has none. In its text, commas group thousands.
const figure = (cell) => parseFloat(cell.dataset.value ?? cell.textContent.replaceAll(",", ""));

function makeSortable(table) {
  const body = table.tBodies[0];
  const ranked = [...body.rows];
  const headings = [...table.tHead.querySelectorAll("th")];
  for (const heading of headings) {
    const numeric = heading.classList.contains("number");
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const was = heading.getAttribute("aria-sort");
      const ascending = was ? was === "descending" : !numeric || "lowestFirst" in heading.dataset;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const cell = (row) => row.cells[heading.cellIndex];
      const text = (row) => cell(row).textContent;
      const blank = (row) => (numeric ? Number.isNaN(figure(cell(row))) : !text(row));
      const order = (a, b) =>
        numeric ? figure(cell(a)) - figure(cell(b)) : text(a).localeCompare(text(b), "en", { numeric: true });
      // Ties keep the ranking's order, and rows without a value stay last in both directions.
      const sorted = ranked.filter((row) => !blank(row)).sort((a, b) => (ascending ? order(a, b) : order(b, a)));
      body.append(...sorted, ...ranked.filter(blank));
      table.parentElement.scrollTop = 0;
    });
  }
}

function makeFilterable(filter, rows) {
  const input = filter.querySelector("input");
  const update = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const name = row.cells[0].textContent.toLowerCase();
      row.hidden = !words.every((word) => name.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    filter.querySelector("output").textContent = `Showing ${shown} of ${rows.length}`;
  };
  input.addEventListener("input", update);
  // After Back, the browser puts the text back without an input event.
  window.addEventListener("pageshow", () => setTimeout(update));
  filter.hidden = false;
  update();
}

function hintAtOverflow(box, hint) {
  const update = () => {
    hint.hidden = box.scrollWidth <= box.clientWidth + 1 && box.scrollHeight <= box.clientHeight + 1;
  };
  new ResizeObserver(update).observe(box);
}

for (const sheet of document.querySelectorAll(".sheet")) {
  const table = sheet.querySelector("table");
  const filter = sheet.querySelector(".filter");
  makeSortable(table);
  hintAtOverflow(table.parentElement, sheet.querySelector(".more"));
  if (filter) makeFilterable(filter, [...table.tBodies[0].rows]);
}
