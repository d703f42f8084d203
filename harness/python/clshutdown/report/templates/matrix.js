// The grid of cases by subjects. It is one tab stop, and the arrow keys move the choice within it.

const PAGE_OF_ROWS = 10;

class Matrix {
  constructor(onChoice) {
    this.body = document.querySelector("#matrix tbody");
    this.onChoice = onChoice;
    this.body.addEventListener("click", click => this.clicked(click));
    this.body.addEventListener("keydown", key => this.pressed(key));
  }

  get chosenCell() {
    return this.body.querySelector("[aria-selected=true]");
  }

  // Stays with the wanted case if it still shows.
  show(matches, wanted) {
    this.matches = matches;
    this.rows = matches.map(({one}) => html("tr", {"data-case": one.id},
      html("th", {scope: "row", title: one.summary},
           html("span", {class: "quiet"}, one.family),
           one.id.slice(one.family.length).split(/(?<=\/)/).map(part => [part, html("wbr", {})])),
      one.cells.map(cell => html("td", {role: "gridcell", tabindex: -1, "aria-selected": false},
        cell ? html("span", {class: `pill ${cell.status}`, title: cell.rate ?? ""}, sign(cell.status), cell.word,
                    cell.share && html("small", {}, cell.share))
             : html("span", {class: "quiet"}, "not run")))));
    this.body.replaceChildren();
    for (const row of this.rows) this.body.append(row);
    document.getElementById("shown").textContent = `${matches.length} of ${data.cases.length} cases`;
    document.getElementById("no-match").hidden = matches.length > 0;
    const at = matches.findIndex(({one}) => one.id === wanted.id);
    if (!matches.length) this.onChoice(null, 0);
    else if (at >= 0) this.choose(at, wanted.column ?? matches[at].column);
    else this.choose(0, matches[0].column);
  }

  choose(row, column) {
    const within = (value, count) => Math.max(0, Math.min(value, count - 1));
    this.row = within(row, this.rows.length);
    this.column = within(column, data.columns.length);
    const [before, cell] = [this.chosenCell, this.rows[this.row].cells[this.column + 1]];
    if (before) filled(before, {"aria-selected": false, tabindex: -1}, []);
    filled(cell, {"aria-selected": true, tabindex: 0}, []);
    this.onChoice(this.matches[this.row].one, this.column);
  }

  clicked({target}) {
    const cell = target.closest("td, th");
    if (!cell) return;
    const row = cell.parentElement.sectionRowIndex;
    this.choose(row, cell.cellIndex ? cell.cellIndex - 1 : this.matches[row].column);
    this.chosenCell.focus();
    details.scrollIntoView({block: "nearest"});
  }

  pressed(key) {
    if (key.altKey || key.metaKey) return;
    const move = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
                  PageUp: [-PAGE_OF_ROWS, 0], PageDown: [PAGE_OF_ROWS, 0],
                  Home: [-Infinity, 0], End: [Infinity, 0]}[key.key];
    if (move) {
      this.choose(this.row + move[0], this.column + move[1]);
      this.chosenCell.focus({preventScroll: true});
      // The headers stay in place, and would otherwise cover the cell.
      const corner = document.querySelector("#matrix th");
      this.chosenCell.style.scrollMargin = `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px`;
      this.chosenCell.scrollIntoView({block: "nearest", inline: "nearest"});
    } else if (key.key === "Enter" || key.key === " ") details.focus();
    else return;
    key.preventDefault();
  }
}
