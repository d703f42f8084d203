// Builds elements. A child that is a string becomes a text node, so no text is ever parsed as markup.

const data = JSON.parse(document.getElementById("data").textContent);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(element, panel, margin) {
  const [inner, outer] = [element.getBoundingClientRect(), panel.getBoundingClientRect()];
  if (inner.bottom + 12 > outer.bottom) panel.scrollTop += inner.bottom + margin - outer.bottom;
  panel.scrollLeft += Math.max(0, inner.right - outer.left - panel.clientWidth);
}

function sign(status) {
  return html("span", {class: "sign", "aria-hidden": "true"}, data.signs[status] ?? data.signs.pass);
}
