// Ties the table of targets, the picture and the findings together.

const results = JSON.parse(byId("data").textContent);
const picture = new Picture((node, name) => findings.narrowTo(node, name));
const findings = new Findings((node) => picture.reveal(node));
const tableRows = [...byId("targets").tBodies[0].rows];

// The targets of one file share its graph, which only the first of them holds.
results.reduce((graph, result) => {
  if (result.nodes) return { nodes: result.nodes, order: result.order };
  if (result.verdicts) Object.assign(result, graph);
  return graph;
}, {});

function worstCauses(causes) {
  const worst = new Map();
  for (const severity of SEVERITIES) {
    for (const cause of causes.filter((candidate) => candidate.severity === severity)) {
      for (const [node] of cause.findings) if (!worst.has(node)) worst.set(node, cause);
    }
  }
  return worst;
}

function showResult(index) {
  tableRows[index].querySelector("input").checked = true;
  picture.show(results[index], worstCauses(results[index].causes));
  findings.show(results[index].causes);
}

tableRows.forEach((row, index) => {
  const choice = row.querySelector("input");
  choice.addEventListener("change", () => showResult(index));
  row.addEventListener("click", () => choice.checked || showResult(index));
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});

// Start with a target that has a new error, or else any error.
const errorsOf = (result) => result.causes.filter((cause) => cause.severity === "error");
const starts = [
  results.findIndex((result) => errorsOf(result).some((cause) => !cause.baselined)),
  results.findIndex((result) => errorsOf(result).length),
];
if (results.length) showResult(starts.find((index) => index >= 0) ?? 0);
