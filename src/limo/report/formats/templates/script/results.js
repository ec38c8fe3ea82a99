// The stored means, and how they are ranked and shown.

/** A method's {mean, std, splits}, or undefined if it has no mean. */
function resultOf(dataset, measure, method, source = data.results) {
  const stored = source[`${dataset}/${measure}/${method}`];
  return stored && { mean: stored[0], std: stored[1], splits: stored.slice(2) };
}

/** Each one's rank, where a higher merit is better. Ties share the mean rank. */
function ranksOf(merits) {
  const countOf = (test) => merits.filter(test).length;
  return merits.map((own) => {
    const [ahead, tied] = [countOf((other) => other > own), countOf((other) => other === own)];
    return tied ? ahead + (tied + 1) / 2 : Infinity;
  });
}

/** As `decimals_for` in cells.py. */
function decimalsFor(values) {
  const largest = Math.max(...values.filter(Number.isFinite).map(Math.abs));
  if (chosen.digits) return MORE_DECIMALS;
  return largest < 0.1 ? 4 : largest < 10 ? 3 : largest < 100 ? 2 : 1;
}

const directed = (measure) => `${measure.name} ${measure.better > 0 ? "↑" : "↓"}`;

/** As `View.heading`. */
const withThresholds = (text, measures) =>
  measures.some(({ thresholded }) => thresholded) ? `${text}, with ${names.view}` : text;

/** Each method's mean on the chosen dataset and measure, signed so that higher is better. */
function chosenMerits(source = data.results) {
  const meanFor = (method) => resultOf(chosen.dataset, chosen.measure, method, source)?.mean;
  return names.methods.map((_, method) => itemOf("measure").better * meanFor(method));
}
