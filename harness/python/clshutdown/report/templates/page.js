// Shows the view that the address names, and follows the page's own links and keys.

const views = [...document.querySelectorAll(".view")];
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const scrolls = new Map();  // where the reader left each view
let shownView;
let shownCause;

function viewNamedBy(state) {
  if (views.some(view => view.id === state.get("view"))) return state.get("view");
  if (state.has("cause")) return "causes";
  if (["case", ...FILTERS].some(name => state.has(name))) return "cases";
  if (pair && (state.has("before") || state.has("after"))) return "compare";
  return document.querySelector(".cause, .answers") ? "causes" : "cases";
}

function markCurrent(selector, href) {
  for (const one of document.querySelectorAll(selector)) one.setAttribute("aria-current", one.getAttribute("href") === href);
}

function isDark() {
  return (address.get("theme") ?? (systemIsDark.matches ? "dark" : "light")) === "dark";
}

function showTheme() {
  document.documentElement.className = isDark() ? "dark" : "light";
  document.getElementById("theme").setAttribute("aria-pressed", isDark());
}

function showCause() {
  const cause = address.get("cause");
  const element = [...document.querySelectorAll(".told > [id*='=']")].find(one => stateIn(one.id).get("cause") === cause);
  document.getElementById("no-such-cause").hidden = cause === undefined || element !== undefined;
  markCurrent(".index-of-causes a", `#${element?.id}`);
  if (cause === shownCause) return;
  shownCause = cause;
  if (element) element.scrollIntoView();
  else scrollTo(0, 0);
  element?.focus({preventScroll: true});
}

function showPage(isArrival) {
  showTheme();
  const name = viewNamedBy(address.state);
  if (name !== shownView) {
    scrolls.set(shownView, scrollY);
    shownView = name;
    for (const view of views) view.hidden = view.id !== name;
    markCurrent("header nav a", `#${name}`);
    scrollTo(0, scrolls.get(name) ?? 0);
  }
  if (name === "causes") showCause();
  else if (name === "cases") showCases(isArrival);
  else if (name === "compare") showComparison();
}

// In a frame made with srcdoc, the browser would take a link to a fragment for a link to the page around it.
function followLink(click) {
  const href = click.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("#") || click.ctrlKey || click.metaKey || click.shiftKey) return;
  click.preventDefault();
  const state = stateIn(href.slice(1));
  const view = viewNamedBy(state);
  const forgotten = view === "cases" && !state.has("view") ? ["case", "subject", ...FILTERS] : [];
  if (state.has("cause")) shownCause = undefined;
  address.go({view, ...Object.fromEntries([...forgotten.map(name => [name, undefined]), ...state])}, {isArrival: true});
}

function followKey(key) {
  if (key.ctrlKey || key.altKey || key.metaKey) return;
  const isTyping = key.target === fields.text;
  if (key.key === "/" && !isTyping) {
    if (shownView !== "cases") address.go({view: "cases"});
    fields.text.focus();
  } else if (shownView === "cases" && (key.key === "Escape" || (key.key === "Enter" && isTyping))) returnToList();
  else return;
  key.preventDefault();
}

document.getElementById("no-scripts").remove();
for (const element of document.querySelectorAll(".scripted")) element.hidden = false;
document.addEventListener("click", followLink);
document.addEventListener("keydown", followKey);
document.getElementById("theme").addEventListener("click", () => address.prefer({theme: isDark() ? "light" : "dark"}));
systemIsDark.addEventListener("change", showTheme);
prepareCases();
if (pair) prepareComparison();
address.watch(showPage);
