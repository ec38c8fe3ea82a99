// Puts the parts to work.

/** Paper has no folds. Those that printing opens are closed again. */
function unfoldForPrinting() {
  let opened = [];
  window.addEventListener("beforeprint", () => {
    opened.push(...all("main details:not([open])"));
    opened.forEach((fold) => (fold.open = true));
  });
  window.addEventListener("afterprint", () => {
    opened.forEach((fold) => (fold.open = false));
    opened = [];
  });
}

// A target must not come to lie under the bar, whose height depends on the window.
function reserveBarHeight() {
  document.documentElement.style.scrollPaddingTop = `${byId("bar").offsetHeight + 12}px`;
}

connectControls();
all(".table").forEach(prepareTable);
window.addEventListener("resize", reserveBarHeight);
unfoldForPrinting();
await unpack();
offerDownloads();
startOrder();
startComparing();
startLeaderboard();
startLabels();
explore("explore-tuning", [], () => [tuningTable()]);
followers.push(showOrders, hideMethods, markChosenRows, showDigits, reserveBarHeight);
readAddress();
keepPlace();
showPackedFigures();
document.documentElement.classList.add("ready");
