"use strict";
const section = document.getElementById("students");
const body = section.querySelector("tbody");
const search = section.querySelector("input");
const more = section.querySelector(".more");
const headers = [...section.querySelectorAll("thead th")];
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const label = (cell) => (cell.querySelector("summary") ?? cell).textContent;
const rows = [...body.rows].map((element) => ({ element }));
let limit = 100;

function show() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  let found = 0;
  for (const row of rows) {
    const { element } = row;
    const matches = words.every((word) => {
      row.text ??= plain(`${label(element.firstElementChild)} ${label(element.lastElementChild)}`);
      return row.text.includes(word);
    });
    element.hidden = !matches;
    element.classList.toggle("beyond", matches && ++found > limit);
  }
  more.hidden = found <= limit;
  section.querySelector("[role=status]").textContent =
    found > limit ? `First ${limit} of ${found}` : `${found} of ${rows.length}`;
}

function sortBy(header, column) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const numeric = header.classList.contains("n");
  for (const row of rows) {
    const text = label(row.element.cells[column]);
    row.key = numeric ? parseFloat(text) : text;
  }
  // Work that was not graded is not a low score: it goes last either way.
  rows.sort((a, b) =>
    numeric
      ? isNaN(a.key) - isNaN(b.key) || direction * (a.key - b.key) || 0
      : direction * collator.compare(a.key, b.key));
  body.replaceChildren();
  for (const row of rows) body.append(row.element);
  show();
}

headers.forEach((header, column) => header.addEventListener("click", () => sortBy(header, column)));
search.addEventListener("input", show);
more.addEventListener("click", () => { limit += 400; show(); });
section.querySelector(".controls").hidden = false;
show();

// Paper cannot be unfolded. The table's notes stay shut: they repeat the sections above it.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details.who:not([open]), details.rest:not([open])")];
  for (const details of opened) details.open = true;
});
addEventListener("afterprint", () => { for (const details of opened) details.open = false; });
