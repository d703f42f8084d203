// The grid of cases by subjects. It is one tab stop, and the arrow keys move the choice within it.

const COLUMN_STEPS = new Map([["ArrowLeft", -1], ["ArrowRight", 1]]);

function matrixCell(cell) {
  return html("td", {role: "gridcell", tabindex: -1, "aria-selected": false},
    cell ? [html("span", {class: `pill ${cell.status}`, title: cell.rate ?? ""}, sign(cell.status), cell.word,
                 cell.share && html("small", {}, cell.share)),
            cell.levels.length > 0 && html("span", {class: "grade"}, cell.levels[0])]
         : html("span", {class: "quiet"}, "not run"));
}

function matrixRow(one) {
  return html("tr", {"data-case": one.id},
    html("th", {scope: "row", title: one.summary},
         html("span", {class: "quiet"}, one.family),
         one.id.slice(one.family.length).split(/(?<=\/)/).map(part => [part, html("wbr", {})])),
    one.cells.map(matrixCell));
}

class Matrix {
  // `choose` is given the case, the column, and whether a key chose them.
  constructor(choose) {
    this.panel = document.getElementById("list");
    this.body = document.querySelector("#matrix tbody");
    this.choose = choose;
    this.body.addEventListener("click", click => this.clicked(click));
    this.body.addEventListener("keydown", key => this.pressed(key));
  }

  get tabStop() {
    return this.body.querySelector("[tabindex='0']");
  }

  show(matches) {
    this.matches = matches;
    this.body.replaceChildren();
    for (const {one} of matches) this.body.append(matrixRow(one));
    document.getElementById("shown").textContent = `${matches.length} of ${data.cases.length} cases`;
    document.getElementById("no-match").hidden = matches.length > 0;
  }

  // If the case has no row, nothing is marked and the first row is the tab stop.
  mark(one, column) {
    const row = this.matches.findIndex(match => match.one === one);
    const cell = this.body.rows[Math.max(row, 0)]?.cells[column + 1];
    if (this.tabStop) filled(this.tabStop, {"aria-selected": false, tabindex: -1}, []);
    if (!cell) return;
    filled(cell, {"aria-selected": row >= 0, tabindex: 0}, []);
    // The headers stay in place, and would otherwise cover the cell.
    const corner = document.querySelector("#matrix th");
    reveal(cell, this.panel, 2 * cell.offsetHeight, corner.offsetHeight);
    this.panel.scrollLeft = Math.min(this.panel.scrollLeft, cell.offsetLeft - corner.offsetWidth);
  }

  clicked({target}) {
    const cell = target.closest("td, th");
    if (!cell) return;
    const {one, columns} = this.matches[cell.parentElement.sectionRowIndex];
    this.choose(one, cell.cellIndex ? cell.cellIndex - 1 : columns[0], false);
    this.tabStop.focus({preventScroll: true});
  }

  pressed(key) {
    if (key.altKey || key.metaKey) return;
    if (ROW_STEPS.has(key.key) || COLUMN_STEPS.has(key.key)) {
      const row = this.tabStop.parentElement.sectionRowIndex + (ROW_STEPS.get(key.key) ?? 0);
      const column = this.tabStop.cellIndex - 1 + (COLUMN_STEPS.get(key.key) ?? 0);
      this.choose(this.matches[within(row, 0, this.matches.length - 1)].one,
                  within(column, 0, data.columns.length - 1), true);
      this.tabStop.focus({preventScroll: true});
    } else if (key.key === "Enter" || key.key === " ") details.focus();
    else return;
    key.preventDefault();
  }
}
