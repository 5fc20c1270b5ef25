// The page's scripts are joined into one module, in the order that meson.build gives.

const byId = (id) => document.getElementById(id);

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Spells out controls and the marks that reorder or hide text. */
function visible(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character === "\n" ? "\\n" : "\\u" + character.codePointAt(0).toString(16).padStart(4, "0"),
  );
}

/** A child that is a string becomes text, never markup. Empty children are left out. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.filter(Boolean)) {
    node.append(typeof child === "string" ? visible(child) : child);
  }
  return node;
}

function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return fill(document.createElementNS(byId("overview").namespaceURI, tag), attributes, children);
}

function button(attributes, onClick, ...children) {
  const node = element("button", attributes, ...children);
  node.addEventListener("click", onClick);
  return node;
}
