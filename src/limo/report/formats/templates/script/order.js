// Which method is best on one dataset, and all methods in order.

function orderTable() {
  const measure = names.measures[chosen.measure];
  const results = names.methods.map((_, method) => resultOf(chosen.dataset, chosen.measure, method));
  const merits = chosenMerits();
  const ranks = ranksOf(merits);
  const best = Math.max(...merits.filter(Number.isFinite));
  const decimals = decimalsFor(merits);
  const rows = shownMethods()
    .sort((a, b) => (ranks[a] > ranks[b]) - (ranks[a] < ranks[b]))
    .map((method) => [
      { text: names.methods[method].name },
      numberCell(ranks[method], ranks[method] % 1 ? 1 : 0),
      numberCell(results[method]?.mean, decimals, merits[method] === best),
      numberCell(results[method]?.std, decimals),
      numberCell(best - merits[method], decimals),
    ]);
  return computedTable({
    name: "order",
    about: [itemOf("dataset"), measure],
    title: withThresholds(`The methods in order on ${nameOf("dataset")}, by ${directed(measure)}`, [
      measure,
    ]),
    note: "Mean and standard deviation (SD) over splits. Ties share the mean rank.",
    columns: ["Method", "Rank", "Mean", "SD", "Behind"].map((heading) => ({ heading })),
    rows,
  });
}

/** `who` has the best `mean` on the chosen dataset and measure, among so many `entrants`. */
function bestMean(source) {
  const { better } = itemOf("measure");
  const merits = chosenMerits(source);
  const best = Math.max(...merits.filter(Number.isFinite));
  const who = names.methods.filter((_, method) => merits[method] === best).map(({ name }) => name);
  const entrants = merits.filter(Number.isFinite).length;
  return { who: who.join(" and "), mean: fixed(better * best, decimalsFor(merits)), entrants };
}

/** A sentence, if the same methods take part with the other thresholds and another one wins. */
function otherWinner() {
  const [main, other] = [bestMean(data.results), bestMean(data.otherResults)];
  if (other.entrants !== main.entrants || other.who === main.who) return "";
  return `With ${names.otherView}, ${other.who} is best.`;
}

function shortAnswer() {
  const { who, mean } = bestMean(data.results);
  if (!who || names.methods.length < 2) return [];
  const best = `The best ${nameOf("measure")} on ${nameOf("dataset")} is ${mean}, by ${who}`;
  const text = `${withThresholds(best, [itemOf("measure")])}. ${otherWinner()} `;
  const link = element("a", { href: "#explore-order", class: "whole" }, "All in order →");
  return [element("p", {}, text, link)];
}

function orderParts() {
  const caveat = `The best method depends on the thresholds. ${otherWinner()}`;
  return [...(otherWinner() ? [element("p", { class: "caution" }, caveat)] : []), orderTable()];
}

function startOrder() {
  const question = [choiceMenu("Which is best by", "measure"), choiceMenu("on", "dataset")];
  explore("explore-answer", question, shortAnswer);
  explore("explore-order", [], orderParts);
}
