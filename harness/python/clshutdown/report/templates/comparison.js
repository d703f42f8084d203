// The view that compares two subjects: causes first, then features, verdicts and observations.

const pair = document.getElementById("pair");

// A line that opens. Its content is made only then.
function unfolding(attributes, summary, content) {
  const element = html("details", attributes, html("summary", {}, summary));
  element.addEventListener("toggle", () => element.append(content()), {once: true});
  return element;
}

function causeLine(cause) {
  const card = () => {
    const copy = document.getElementById(cause.link).cloneNode(true);
    copy.removeAttribute("id");
    return copy;
  };
  return unfolding({class: cause.status}, [sign(cause.status), " ", html("b", {}, cause.message), levelTag(cause.level),
                                           html("span", {class: "count"}, counted(cause.cases.length, "case"))], card);
}

function changeLine([change, cases], column) {
  const item = one => html("li", {}, link({case: one.id, subject: column + 1}, html("code", {}, one.id)));
  return unfolding({}, [change, html("span", {class: "count"}, counted(cases.length, "case"))],
                   () => html("ul", {}, cases.map(item)));
}

function featureLine([name, has]) {
  return html("p", {class: `outcome ${has ? "pass" : "fail"}`}, `${has ? "gained" : "lost"} ${name}`);
}

function changesBetween(before, after) {
  const part = (name, title, lines) => lines.length > 0 && html("section", {class: name}, html("h3", {}, title), lines);
  const lines = changesOf => casesByChange(before, after, changesOf).map(change => changeLine(change, after));
  const {fresh, mended, unchecked, common} = causeChanges(before, after);
  const parts = [part("new", "New causes", fresh.map(causeLine)),
                 part("mended", "Mended causes", mended.map(causeLine)),
                 part("unchecked", "Causes whose cases were not checked again", unchecked.map(causeLine)),
                 part("features", "Features", featureChanges(before, after).map(featureLine)),
                 part("verdicts", "Verdicts and findings", lines(verdictChanges)),
                 part("observed", "Observations", lines(observationChanges))].filter(Boolean);
  return [html("h2", {}, `${counted(fresh.length, "new cause")}, ${mended.length} mended, ${common} in both`),
          ...parts.length > 0 ? parts : [html("p", {class: "quiet"}, "Nothing differs.")]];
}

function showComparison() {
  const sides = [pair.elements.before, pair.elements.after];
  sides.forEach((select, at) => {
    select.value = address.get(select.name) ?? "";
    if (select.selectedIndex < 0) select.selectedIndex = at;
  });
  const columns = sides.map(select => select.selectedIndex);
  if (pair.dataset.shown === columns.join()) return;
  pair.dataset.shown = columns.join();
  document.getElementById("changes").replaceChildren(...changesBetween(...columns));
}

function prepareComparison() {
  const {before, after} = pair.elements;
  pair.addEventListener("input", () => address.go({before: before.value, after: after.value}));
  document.getElementById("swap").addEventListener("click", () => address.go({before: after.value, after: before.value}));
}
