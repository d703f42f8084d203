// Which cases the matrix shows. A case shows if one and the same cell passes every filter.

const filters = document.getElementById("filters");
const fields = filters.elements;
const verdictBoxes = [...filters.querySelectorAll("[name=verdict]")];
const allCells = data.cases.flatMap(one => one.cells.filter(Boolean));
const rulesOf = cell => [...(cell.findings ?? []).map(finding => finding.rule), ...cell.gone ?? []];

// A case can fail and have lost a known finding as well.
const statusesOf = cell => cell.gone ? [cell.status, "gone"] : [cell.status];
const presentStatuses = new Set(allCells.flatMap(statusesOf));

function prepareFilters() {
  const offer = (select, names) => {
    for (const name of [...new Set(names)].sort()) select.add(new Option(name, name));
  };
  offer(fields.family, data.cases.map(one => one.family));
  offer(fields.rule, allCells.flatMap(rulesOf));
  for (const box of verdictBoxes) box.parentElement.hidden = !presentStatuses.has(box.value);
  for (const one of data.cases)
    for (const cell of one.cells.filter(Boolean))
      cell.words = [one.id, one.summary, cell.reason, ...one.origins.map(origin => origin.text), ...rulesOf(cell),
                    ...(cell.findings ?? []).flatMap(finding => [finding.message, finding.known]),
                    ...data.observations[cell.observations].flat()].join("\n").toLowerCase();
}

function openingVerdicts() {
  const choices = [data.failing, ["known", "warn", "inconclusive"]];
  return choices.find(choice => choice.some(status => presentStatuses.has(status))) ?? [...presentStatuses];
}

function setFilters(state) {
  const verdicts = state.get("verdict")?.split(",") ?? openingVerdicts();
  for (const box of verdictBoxes) box.checked = verdicts.includes(box.value) && presentStatuses.has(box.value);
  for (const name of ["family", "rule", "text"]) fields[name].value = state.get(name) ?? "";
  for (const select of [fields.family, fields.rule]) select.selectedIndex = Math.max(select.selectedIndex, 0);
  fields.differ.checked = state.has("differ");
}

function filterState() {
  const state = new URLSearchParams({verdict: verdictBoxes.filter(box => box.checked).map(box => box.value)});
  for (const name of ["family", "rule", "text"]) if (fields[name].value) state.set(name, fields[name].value);
  if (fields.differ.checked) state.set("differ", "1");
  return state;
}

function subjectsDiffer(one) {
  const facts = cell => JSON.stringify([cell.word, cell.observations, [...new Set(rulesOf(cell))].sort()]);
  return new Set(one.cells.filter(Boolean).map(facts)).size > 1;
}

// Each case that shows, with the first column that matches. Also counts what each verdict's box would show.
function applyFilters() {
  const verdicts = new Set(verdictBoxes.filter(box => box.checked).map(box => box.value));
  const words = fields.text.value.toLowerCase().split(/\s+/);
  const [family, rule, differ] = [fields.family.value, fields.rule.value, fields.differ.checked];
  const fits = cell => cell && (!rule || rulesOf(cell).includes(rule)) && words.every(word => cell.words.includes(word));
  const counts = new Map();
  const matches = [];
  for (const one of data.cases) {
    if ((family && one.family !== family) || (differ && !subjectsDiffer(one))) continue;
    const statuses = one.cells.map(cell => fits(cell) ? statusesOf(cell) : []);
    for (const status of new Set(statuses.flat())) counts.set(status, (counts.get(status) ?? 0) + 1);
    const column = statuses.findIndex(own => own.some(status => verdicts.has(status)));
    if (column >= 0) matches.push({one, column});
  }
  for (const box of verdictBoxes) box.nextElementSibling.textContent = counts.get(box.value) ?? 0;
  return matches;
}
