// Joins the filters, the matrix and the details, and keeps their state in the address so that it can be sent on.

let chosenCase;

const matrix = new Matrix((one, column) => {
  chosenCase = one?.id;
  showDetails(one, column);
});

function keepInAddress() {
  const state = filterState();
  if (chosenCase !== undefined) {
    state.set("case", chosenCase);
    state.set("subject", matrix.column + 1);
  }
  // A sandboxed frame, in which some CI systems show a page, may refuse this.
  if (location.hash !== `#${state}`) try { history.replaceState(null, "", `#${state}`); } catch {}
}

function openFromAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  const id = state.get("case");
  if (data.cases.some(one => one.id === id) && !state.has("verdict")) state.set("verdict", [...presentStatuses]);
  setFilters(state);
  const subject = Number.parseInt(state.get("subject"));
  matrix.show(applyFilters(), {id, column: subject > 0 ? subject - 1 : undefined});
  const panel = document.getElementById("cases");
  if (matrix.chosenCell) reveal(matrix.chosenCell, panel, panel.clientHeight / 3);
}

function refilter() {
  matrix.show(applyFilters(), {id: chosenCase});
  keepInAddress();
}

function prepareTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const setDark = isDark => {
    document.documentElement.classList.toggle("dark", isDark);
    button.setAttribute("aria-pressed", isDark);
  };
  button.addEventListener("click", () => setDark(!document.documentElement.classList.contains("dark")));
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
}

filters.addEventListener("input", refilter);
filters.addEventListener("submit", submission => submission.preventDefault());
document.getElementById("show-all").addEventListener("click", () => {
  setFilters(new URLSearchParams({verdict: [...presentStatuses]}));
  refilter();
});
for (const action of ["click", "keyup"]) matrix.body.addEventListener(action, keepInAddress);
document.addEventListener("keydown", key => {
  if (key.ctrlKey || key.altKey || key.metaKey) return;
  const isTyping = key.target === fields.text;
  if (key.key === "/" && !isTyping) fields.text.focus();
  else if (key.key === "Escape" || (key.key === "Enter" && isTyping)) matrix.chosenCell?.focus();
  else return;
  key.preventDefault();
});
addEventListener("hashchange", () => location.hash.includes("=") && openFromAddress());

prepareTheme();
prepareFilters();
openFromAddress();
