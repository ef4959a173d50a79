// Builds DOM elements. Strings always become text nodes, never markup, as the page's CSP requires.

const SVG = "http://www.w3.org/2000/svg";
let ids = 0;

/** `h("a.button", { href, onclick }, "Text")`. The attributes may be left out. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), selector, rest);
}

/**
 * Replaces an element's children. If one had the focus, it goes to the child with the same
 * `data-key`, or else to the enclosing section, so that a keyboard's user does not start again.
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused !== element && element.contains(focused);
  element.replaceChildren(...toNodes(children));
  if (!hadFocus) return;
  const { key } = focused.dataset;
  const twin = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  focusFirst(focused, twin, element.closest("section, form"), element.closest("main"));
}

/** Gives the focus to the first of these that is on the page and can take it. */
export function focusFirst(...candidates) {
  for (const element of candidates.filter(Boolean)) {
    if (element.matches("section, form") && !element.hasAttribute("tabindex"))
      element.tabIndex = -1;
    element.focus({ preventScroll: true });
    if (document.activeElement === element) return;
  }
}

export function uniqueId() {
  return `id${++ids}`;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...toNodes(rest));
  return element;
}

function toNodes(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}
