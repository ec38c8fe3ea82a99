"use strict";

// Without scripts every option stays visible, so the controls appear only here.
for (const label of document.querySelectorAll(".choice > label")) {
  const select = label.querySelector("select");
  const options = label.parentElement.querySelectorAll(":scope > .option");
  const show = () =>
    options.forEach((option, index) => {
      option.hidden = select.value !== "all" && Number(select.value) !== index;
    });
  select.addEventListener("change", show);
  window.addEventListener("pageshow", show);
  label.hidden = false;
  show();
}

function compareCells(a, b, numeric, sign) {
  if (!numeric) {
    return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
  }
  const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
  // A missing value goes last in either direction.
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.isNaN(x) - Number.isNaN(y);
  return sign * ((x > y) - (x < y));
}

// A heading cycles through ascending, descending and the report's own order.
for (const table of document.querySelectorAll("table")) {
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  headings.forEach((heading, column) => {
    heading.querySelector("button").addEventListener("click", () => {
      const next = { ascending: "descending", descending: "" };
      const order = next[heading.getAttribute("aria-sort")] ?? "ascending";
      const sorted = [...rows];
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      if (order) {
        const numeric = heading.classList.contains("number");
        const sign = order === "ascending" ? 1 : -1;
        heading.setAttribute("aria-sort", order);
        sorted.sort((a, b) => compareCells(a.cells[column], b.cells[column], numeric, sign));
      }
      table.tBodies[0].append(...sorted);
    });
  });
}

// A table cut off at a column's edge would look complete.
const clipping = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.classList.toggle("clipped", target.scrollWidth > target.clientWidth + 1);
  }
});
document.querySelectorAll(".scroll").forEach((box) => clipping.observe(box));
