// Helpers for all parts of the script. Names only ever become text, never markup.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function button(text, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", () => action(made));
  return made;
}

// An exact half, such as a mean rank of 9.125, goes to the even digit, as in the stored tables.
function fixed(value, decimals) {
  const evenHalf = value.toFixed(decimals + 21).match(/^(.*[02468])\.?50{20}$/);
  return (evenHalf ? evenHalf[1] : value.toFixed(decimals)).replace("-", "−");
}
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const meanOf = (values) => sum(values) / values.length;
const listed = (items, joint = "and") =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} ${joint} ${items.at(-1)}` : `${items}`;
