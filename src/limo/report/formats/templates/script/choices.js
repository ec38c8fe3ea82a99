// Where the reader is, and the controls that change the choices.

const tabs = all(".tab");
/** Functions that show the choices. */
const followers = [];
/** The section that the reader is in. */
let section = all("section")[0];

const itemOf = (kind) => LISTS[kind][chosen[kind]];
const nameOf = (kind) => itemOf(kind).name;
const shownMethods = () => [...names.methods.keys()].filter((n) => !chosen.hide.includes(n));
const follow = () => followers.forEach((follower) => follower());

/** Changes the choices and opens the folds that hide `target`. */
function reveal(target) {
  for (let part = target; part; part = part.parentElement) {
    if (part.tagName === "DETAILS") part.open = true;
    if (!part.classList.contains("option")) continue;
    const { kind } = part.parentElement.dataset;
    const number = Number(part.dataset[kind]);
    if (kind === "method") chosen.hide = chosen.hide.filter((other) => other !== number);
    else chosen[kind] = number;
  }
}

function bringIntoSight(target) {
  if (target === target.closest(".tab").querySelector("section")) {
    window.scrollTo(0, Math.min(window.scrollY, document.querySelector("header").offsetHeight));
  } else {
    (target.closest(".table") ?? target).scrollIntoView();
  }
}

/** Notes the reader's place in the browser's history, which cannot find it in a hidden tab. */
function notePlace() {
  const parts = all(":is(section, figure, table)[id]", section.parentElement);
  const topOf = (part) => part.getBoundingClientRect().top;
  const shown = parts.filter((part) => part.offsetHeight && !part.closest("details:not([open])"));
  const nearest = shown.findLast((part) => topOf(part) < window.innerHeight / 2) ?? shown[0];
  history.replaceState({ place: nearest.id, top: topOf(nearest) }, "");
}

function returnTo({ place, top }) {
  const fold = byId(place).closest("details");
  if (fold) fold.open = true;
  // A table that the latest choices hide gives way to the one that they show.
  const part = byId(place).closest(".away")?.parentElement ?? byId(place);
  window.scrollBy(0, part.getBoundingClientRect().top - top);
}

function keepPlace() {
  history.scrollRestoration = "manual";
  let waiting;
  window.addEventListener("scroll", () => {
    clearTimeout(waiting);
    // Browsers limit how often the history may be written.
    waiting = setTimeout(notePlace, 150);
  });
  // After Back, a note that is still waiting would overwrite the place to return to.
  window.addEventListener("popstate", () => clearTimeout(waiting));
  document.addEventListener("click", (event) => event.target.closest("a") && notePlace(), true);
}

function readAddress(event) {
  // Back and Forward change the place, and keep the latest choices.
  const [isReturn, left] = [event && history.state, history.state];
  const parts = location.hash.slice(1).split("&");
  const id = parts[0].includes("=") ? "" : parts.shift();
  unknown = [];
  // A link within the page names only its target, and keeps the choices.
  if (parts.length && !isReturn) readChoices(new URLSearchParams(parts.join("&")));
  // This makes the computed tables, so that the address can name one. Each call replaces them.
  follow();
  const target = () => (byId(id)?.closest("section") ? byId(id) : all("section")[0]);
  if (id && target().id !== id) unknown.unshift(`#${id}`);
  dropUnknownSorts();
  section = target().closest("section");
  reveal(target());
  follow();
  if (location.hash) writeAddress(target().id);
  if (section.parentElement.contains(byId(left?.place))) returnTo(left);
  else if (location.hash) bringIntoSight(target());
}

function sectionInSight() {
  const top = byId("bar").getBoundingClientRect().bottom + 60;
  const sections = all("section", section.parentElement);
  return sections.find((one) => one.getBoundingClientRect().bottom > top) ?? section;
}

function choose(changes) {
  Object.assign(chosen, changes);
  section = document.activeElement.closest("section") ?? sectionInSight();
  unknown = [];
  follow();
  writeAddress(section.id);
}

function showTab() {
  for (const [number, link] of all("nav a").entries()) {
    const isCurrent = tabs[number] === section.parentElement;
    tabs[number].classList.toggle("current", isCurrent);
    link.toggleAttribute("aria-current", isCurrent);
    if (!isCurrent) continue;
    link.setAttribute("aria-current", "page");
    link.parentElement.scrollLeft = link.offsetLeft - window.innerWidth / 3;
  }
}

/** Says that a part has nothing for the chosen measure or dataset, and offers what it has. */
function lackingNote(kind, options) {
  const offers = options.map((option) => {
    const number = Number(option.dataset[kind]);
    return button(LISTS[kind][number].name, () => choose({ [kind]: number }));
  });
  const text = `This part has nothing for ${nameOf(kind)}. Choose another ${kind}: `;
  return element("p", { class: "lacking" }, text, ...offers);
}

function showOptions() {
  for (const choice of all(".choice")) {
    const { kind } = choice.dataset;
    const options = all(":scope > .option", choice);
    const shown = kind === "method" ? shownMethods() : [chosen[kind]];
    const isShown = (option) => shown.includes(Number(option.dataset[kind]));
    options.forEach((option) => option.classList.toggle("away", !isShown(option)));
    choice.querySelector(":scope > .lacking")?.remove();
    if (kind !== "method" && options.length && !options.some(isShown)) {
      choice.append(lackingNote(kind, options));
    }
  }
}

const methodBoxes = all("#methods input");

function hiddenNote() {
  const total = names.methods.length;
  if (!chosen.hide.length) return "";
  return (
    `${chosen.hide.length} of ${total} methods hidden. The ranks, bold marks, tests and ` +
    "figures still count them."
  );
}

function showControls() {
  // The findings have menus of their own, each beside what it changes.
  byId("controls").hidden = section.parentElement.contains(byId("findings"));
  for (const kind of ["measure", "dataset"]) byId(kind).selectedIndex = chosen[kind];
  methodBoxes.forEach((box, number) => (box.checked = !chosen.hide.includes(number)));
  byId("digits").checked = chosen.digits;
  const ignored = `This report has nothing for ${listed(unknown)} in the link, so that is ignored.`;
  byId("status").textContent = `${unknown.length ? ignored : ""} ${hiddenNote()}`.trim();
}

/** A `details` element that closes as a menu does. */
function asMenu(menu) {
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)));
  }
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  });
  return menu;
}

function connectControls() {
  for (const kind of ["measure", "dataset"]) {
    byId(kind).addEventListener("change", () => choose({ [kind]: byId(kind).selectedIndex }));
  }
  byId("digits").addEventListener("change", () => choose({ digits: byId("digits").checked }));
  const menu = asMenu(byId("methods"));
  menu.addEventListener("change", () => {
    choose({ hide: [...methodBoxes.keys()].filter((number) => !methodBoxes[number].checked) });
  });
  menu.querySelector("button").addEventListener("click", () => choose({ hide: [] }));
  window.addEventListener("hashchange", readAddress);
  followers.push(showTab, showOptions, showControls);
}

/** A menu for `chosen[kind]`. */
function choiceMenu(label, kind) {
  const options = LISTS[kind].map(({ key, name }) => element("option", { value: key }, name));
  const menu = element("select", { name: kind }, ...options);
  menu.addEventListener("change", () => choose({ [kind]: menu.selectedIndex }));
  followers.push(() => (menu.selectedIndex = chosen[kind]));
  return element("label", {}, `${label} `, menu);
}

/** Fills an explorer with `menus`, and under them with what `parts` gives for the choices. */
function explore(id, menus, parts) {
  const answer = element("div");
  byId(id)?.replaceChildren(element("div", { class: "menus" }, ...menus), answer);
  if (byId(id)) followers.push(() => answer.replaceChildren(...parts()));
}
