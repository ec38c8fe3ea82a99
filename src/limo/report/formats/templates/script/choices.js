// The reader's choices hold for the whole page, and live in its address:
// #results&measure=macro_f1&dataset=enron&hide=br

const names = JSON.parse(byId("names").textContent);
const chapters = all("main > section");
// Methods, datasets and measures are held as their numbers in `names`.
const DEFAULTS = {
  measure: 0,
  dataset: 0,
  hidden: [],
  digits: false,
  method: names.control,
  rival: names.rival,
  likeForLike: names.likeForLike,
};
const LISTS = {
  measure: names.measures,
  dataset: names.datasets,
  method: names.methods,
  rival: names.methods,
};
const chosen = { ...DEFAULTS };
/** Functions that show the choices. */
const followers = [];
let target = chapters[0];

const numberOf = (kind, key) => LISTS[kind].findIndex((item) => item.key === key);
const nameOf = (kind) => LISTS[kind][chosen[kind]].name;
const shownMethods = () => [...names.methods.keys()].filter((n) => !chosen.hidden.includes(n));

function writeAddress() {
  const query = new URLSearchParams();
  for (const [kind, list] of Object.entries(LISTS)) {
    const always = kind === "measure" || kind === "dataset";
    if (always || chosen[kind] !== DEFAULTS[kind]) query.set(kind, list[chosen[kind]].key);
  }
  chosen.hidden.forEach((number) => query.append("hide", names.methods[number].key));
  if (chosen.digits) query.set("digits", "more");
  if (chosen.likeForLike !== DEFAULTS.likeForLike) {
    query.set("thresholds", chosen.likeForLike ? "like-for-like" : "protocol");
  }
  history.replaceState({ visited: true }, "", `#${target.id}&${query}`);
}

function readChoices(query) {
  for (const kind of Object.keys(LISTS)) {
    const number = numberOf(kind, query.get(kind));
    chosen[kind] = number < 0 ? DEFAULTS[kind] : number;
  }
  const hidden = query.getAll("hide");
  chosen.hidden = [...names.methods.keys()].filter((n) => hidden.includes(names.methods[n].key));
  chosen.digits = query.has("digits");
  const thresholds = query.get("thresholds");
  chosen.likeForLike = thresholds === null ? DEFAULTS.likeForLike : thresholds !== "protocol";
}

/** Changes the choices and opens the folds that hide `target`. */
function reveal() {
  for (let part = target; part; part = part.parentElement) {
    if (part.tagName === "DETAILS") part.open = true;
    if (!part.classList.contains("option")) continue;
    const { kind } = part.parentElement.dataset;
    const number = Number(part.dataset[kind]);
    if (kind === "method") chosen.hidden = chosen.hidden.filter((other) => other !== number);
    else chosen[kind] = number;
  }
}

function scrollToTarget() {
  if (chapters.includes(target)) {
    window.scrollTo(0, Math.min(window.scrollY, document.querySelector("header").offsetHeight));
  } else {
    (target.closest(".table") ?? target).scrollIntoView();
  }
}

function readAddress(event) {
  // Back and Forward change the place, and keep the latest choices and the browser's scrolling.
  const isReturn = event && history.state?.visited;
  const parts = location.hash.slice(1).split("&");
  const id = parts[0].includes("=") ? "" : parts.shift();
  // A link within the page names only its target, and keeps the choices.
  if (parts.length && !isReturn) readChoices(new URLSearchParams(parts.join("&")));
  target = byId(id)?.closest("main > section") ? byId(id) : chapters[0];
  reveal();
  followers.forEach((follow) => follow());
  if (location.hash) {
    writeAddress();
    if (!isReturn) scrollToTarget();
  }
}

function choose(changes) {
  Object.assign(chosen, changes);
  target = target.closest("main > section");
  followers.forEach((follow) => follow());
  writeAddress();
}

function showChapter() {
  const current = target.closest("main > section");
  for (const [number, link] of all("nav a").entries()) {
    const isCurrent = chapters[number] === current;
    chapters[number].classList.toggle("current", isCurrent);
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

function showControls() {
  const total = names.methods.length;
  for (const kind of ["measure", "dataset"]) byId(kind).selectedIndex = chosen[kind];
  methodBoxes.forEach((box, number) => (box.checked = !chosen.hidden.includes(number)));
  byId("digits").checked = chosen.digits;
  byId("status").textContent = chosen.hidden.length
    ? `${chosen.hidden.length} of ${total} methods hidden. The ranks, bold marks, tests and ` +
      `figures still count all ${total}.`
    : "";
}

function connectControls() {
  for (const kind of ["measure", "dataset"]) {
    byId(kind).addEventListener("change", () => choose({ [kind]: byId(kind).selectedIndex }));
  }
  byId("digits").addEventListener("change", () => choose({ digits: byId("digits").checked }));
  const menu = byId("methods");
  menu.addEventListener("change", () => {
    choose({ hidden: [...methodBoxes.keys()].filter((number) => !methodBoxes[number].checked) });
  });
  menu.querySelector("button").addEventListener("click", () => choose({ hidden: [] }));
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)));
  }
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  });
  window.addEventListener("hashchange", readAddress);
  followers.push(showChapter, showOptions, showControls);
}

/** A menu of methods for `chosen[kind]`. */
function methodMenu(label, kind) {
  const options = names.methods.map(({ key, name }) => element("option", { value: key }, name));
  const menu = element("select", { name: kind }, ...options);
  menu.addEventListener("change", () => choose({ [kind]: menu.selectedIndex }));
  followers.push(() => (menu.selectedIndex = chosen[kind]));
  return element("label", {}, `${label} `, menu);
}
