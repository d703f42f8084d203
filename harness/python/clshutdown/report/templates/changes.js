// What differs between two columns.

function causeChanges(before, after) {
  const [old, now] = [data.columns[before].causes, data.columns[after].causes];
  const fresh = now.filter(cause => cause.presence[before] !== "present");
  return {fresh, common: now.length - fresh.length,
          mended: old.filter(cause => cause.presence[after] === "absent"),
          unchecked: old.filter(cause => cause.presence[after] === "unchecked")};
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
