// What differs between two columns.

function causesOnlyIn(column, other) {
  const ids = new Set(data.columns[other].causes.map(cause => cause.id));
  return data.columns[column].causes.filter(cause => !ids.has(cause.id));
}

function wasChecked(cause, column) {
  return cause.cases.map(id => casesById.get(id)?.cells[column])
    .some(cell => cell && data.lists[cell.checked].includes(cause.rule));
}

// The page knows a cause by its id alone. Where one id takes another's place, it may be the same bug in a build
// with other symbols, so the two are called neither new nor mended.
function causeChanges(before, after) {
  const [gone, come] = [causesOnlyIn(before, after), causesOnlyIn(after, before)];
  const hasCounterpart = (cause, others) => others.some(
    other => other.rule === cause.rule && other.cases.some(id => cause.cases.includes(id)));
  const absent = gone.filter(cause => !hasCounterpart(cause, come));
  return {fresh: come.filter(cause => !hasCounterpart(cause, gone)),
          mended: absent.filter(cause => wasChecked(cause, after)),
          unchecked: absent.filter(cause => !wasChecked(cause, after)),
          replaced: gone.filter(cause => hasCounterpart(cause, come)),
          replacing: come.filter(cause => hasCounterpart(cause, gone)),
          common: data.columns[after].causes.length - come.length};
}

function featureChanges(before, after) {
  const had = new Map(data.columns[before].features);
  return data.columns[after].features.filter(([name, has]) => had.get(name) === !has);
}

function differences(before, after) {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter(name => old.get(name) !== now.get(name))
    .map(name => `${name}: ${old.get(name) ?? "absent"} became ${now.get(name) ?? "absent"}`);
}

function verdictChanges(old, now) {
  if (!old || !now) return old || now ? [old ? `only before: ${old.word}` : `only after: ${now.word}`] : [];
  const facts = cell => [["verdict", cell.word], ...(cell.findings ?? []).map(one => [`finding ${one.rule}`, one.level])];
  return differences(facts(old), facts(now));
}

function observationChanges(old, now) {
  return old && now ? differences(data.lists[old.observations], data.lists[now.observations]) : [];
}

// Each change with the cases that have it, the commonest first.
function casesByChange(before, after, changesOf) {
  const groups = new Map();
  for (const one of data.cases)
    for (const change of changesOf(one.cells[before], one.cells[after])) {
      if (!groups.has(change)) groups.set(change, []);
      groups.get(change).push(one);
    }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}
