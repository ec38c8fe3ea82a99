// Each label's precision, recall and F1 against its frequency.

const LABEL_SCORES = ["precision", "recall", "F1"];
const PLOT = { width: 320, height: 230, left: 42, right: 306, top: 10, bottom: 190 };

function shape(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The chosen method's scores on the chosen dataset, the most frequent label first. */
function labelScores() {
  const labels = data.labels[chosen.dataset];
  const counts = labels?.methods[chosen.method];
  const scores = (name, label) => {
    const [predicted, correct] = [counts.predicted[label], counts.correct[label]];
    const [frequency, positives] = [labels.frequencies[label], labels.positives[label]];
    const [precision, recall] = [correct / predicted, correct / positives];
    const F1 = (2 * correct) / (predicted + positives);
    return { name, frequency, positives, precision, recall, F1 };
  };
  return counts && labels.names.map(scores).sort((a, b) => b.frequency - a.frequency);
}

function labelAxes(x, y, lowestPower, score) {
  const text = (content, attributes) => shape("text", attributes, content);
  const gridLine = (d) => shape("path", { d, stroke: "#d9dee5" });
  const parts = [];
  for (let power = lowestPower; power <= 0; power++) {
    const at = x(10 ** power);
    const percent = `${(10 ** (power + 2)).toFixed(Math.max(0, -power - 2))}%`;
    parts.push(gridLine(`M${at} ${PLOT.top}V${PLOT.bottom}`));
    parts.push(text(percent, { x: at - (power ? 0 : 4), y: PLOT.bottom + 16 }));
  }
  for (const value of [0, 0.5, 1]) {
    parts.push(gridLine(`M${PLOT.left} ${y(value)}H${PLOT.right}`));
    parts.push(text(value, { x: PLOT.left - 6, y: y(value) + 4, "text-anchor": "end" }));
  }
  return [
    ...parts,
    text("share of training rows", { x: (PLOT.left + PLOT.right) / 2, y: PLOT.height - 6 }),
    text(score, { transform: `translate(12 ${y(0.5)}) rotate(-90)` }),
  ];
}

function labelFigure(labels, score) {
  const seen = labels.filter(({ frequency }) => frequency > 0);
  const shown = seen.filter((label) => Number.isFinite(label[score]));
  const lowestPower = Math.min(-1, Math.floor(Math.log10(seen.at(-1)?.frequency ?? 1)));
  const x = (share) => PLOT.right - ((PLOT.right - PLOT.left) * Math.log10(share)) / lowestPower;
  const y = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * value;
  const points = shown.map((label) => {
    const place = { cx: x(label.frequency).toFixed(1), cy: y(label[score]).toFixed(1), r: 3 };
    return shape("circle", place, shape("title", {}, `${label.name}: ${label[score].toFixed(3)}`));
  });
  const style = { "font-family": "sans-serif", "font-size": 12, "text-anchor": "middle" };
  const plot = shape(
    "svg",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": score, ...style },
    ...labelAxes(x, y, lowestPower, score),
    shape("g", { fill: "#0b5c94", "fill-opacity": 0.5 }, ...points),
  );
  let caption = `Each label's ${score}, by ${nameOf("method")} on ${nameOf("dataset")}.`;
  if (shown.length < labels.length) {
    const left = counted(labels.length - shown.length, "label");
    caption += ` Not shown: ${left} with 0/0 or with no training row.`;
  }
  const href = svgUrl(new XMLSerializer().serializeToString(plot));
  const link = { href, download: `label_${score.toLowerCase()}.svg` };
  return element(
    "figure",
    {},
    plot,
    element("figcaption", { class: "note" }, caption),
    element("p", { class: "take" }, element("a", link, "Download SVG")),
  );
}

function labelTable(labels) {
  const decimals = chosen.digits ? MORE_DECIMALS : 3;
  return computedTable({
    name: "labels",
    title: `Each label of ${nameOf("dataset")}, by ${nameOf("method")}`,
    note:
      "Frequency is the share of training rows. Positives are test rows, summed over the splits. " +
      "n/a is 0/0.",
    columns: [
      { heading: "Label" },
      ...["Frequency", "Positives"].map((heading) => ({ heading, better: 0 })),
      ...["Precision", "Recall", "F1"].map((heading) => ({ heading, better: 1 })),
    ],
    rows: labels.map((label) => [
      { text: label.name },
      { text: `${(100 * label.frequency).toFixed(2)}%`, value: label.frequency },
      numberCell(label.positives, 0),
      ...LABEL_SCORES.map((score) => numberCell(label[score], decimals)),
    ]),
  });
}

function labelParts() {
  const labels = labelScores();
  if (!labels) {
    return [element("p", {}, `${nameOf("method")} has no counts for ${nameOf("dataset")}.`)];
  }
  const figures = LABEL_SCORES.map((score) => labelFigure(labels, score));
  return [element("div", { class: "figures three" }, ...figures), labelTable(labels)];
}

function startLabels() {
  explore("explore-labels", [methodMenu("Each label, by", "method")], labelParts);
}
