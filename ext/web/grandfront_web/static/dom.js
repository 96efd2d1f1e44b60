// Builds elements. Strings only ever become text, so names from variant files cannot become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, classes, attributes, children) {
  element.append(...present(children));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "class") classes.push(...value.split(" "));
    else if (key === "style") setStyle(element, value);
    else if (PROPERTIES.has(key)) element[key] = value;
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  return element;
}

/**
 * `el("button.primary", { onclick, disabled }, "Go")`. Children may be nested in arrays; null and false are left out.
 * `style` is an object of CSS properties, since the page's security policy forbids the attribute.
 */
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, attributes, children);
}

export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

/** Replace an element's children. */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/** One that ignores the second half of a double click, which was meant for what stood in its place before. */
export function steadyButton(label, onclick, attributes) {
  return button(label, (event) => event.detail !== 2 && onclick(), attributes);
}

/** A drop-down list of `[value, label]`. Values may be of any type; `onchange` gets the one chosen. */
export function dropDown(choices, chosen, onchange, attributes = {}) {
  const options = choices.map(([value, label]) => el("option", { selected: value === chosen }, label));
  const changed = (event) => onchange(choices[event.target.selectedIndex][0]);
  return el("select", { ...attributes, onchange: changed }, options);
}

export function checkBox(label, checked, onchange, attributes = {}) {
  const changed = (event) => onchange(event.target.checked);
  const box = el("input", { type: "checkbox", checked, onchange: changed, ...attributes });
  return el("label.check", null, box, el("span", null, label));
}

/** A button that asks for a file, and hands it to `onfile`. */
export function fileButton(label, accept, onfile) {
  const input = el("input", { type: "file", accept, hidden: true });
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) onfile(file);
  });
  return el(
    "span",
    null,
    button(label, () => input.click()),
    input,
  );
}
