// The small pieces that several pages share.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = 6000;

export function iconButton(name, label, onclick, attributes = {}) {
  const named = { type: "button", title: label, "aria-label": label, "data-key": label };
  return h("button.quiet.square", { ...named, onclick, ...attributes }, icon(name));
}

/** `tone` is good, busy, warn, bad or none. */
export function badge(text, tone) {
  return h("span.badge", { "data-tone": tone }, text);
}

export function notice(tone, title, ...rest) {
  const words = h("div", h("strong", title), rest);
  return h(
    "div.notice",
    { "data-tone": tone, role: "alert" },
    icon(tone === "busy" ? "info" : "alert"),
    words,
  );
}

export function empty(name, title, text, ...actions) {
  return h("div.empty", icon(name), h("h2", title), h("p", text), actions);
}

export function heading(title, text) {
  document.title = `${title} · Tailslate`;
  return h("header.heading", h("div", h("h1", title), h("p", text)));
}

export function cardHead(title, ...tools) {
  return h("header.card-head", h("h2", title), tools);
}

export function table(columns, rows) {
  const head = h(
    "tr",
    columns.map((name) => h("th", { scope: "col" }, name)),
  );
  return h("table", h("thead", head), h("tbody", rows));
}

export function toast(text, tone = "good") {
  const element = h(
    "div.toast",
    { "data-tone": tone },
    icon(tone === "good" ? "check" : "alert"),
    text,
  );
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** Wraps an event handler: its button is disabled while it runs, and an error becomes a toast. */
export function action(work) {
  return async (event) => {
    event.preventDefault();
    const button = event.submitter ?? event.currentTarget;
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true"; // `disabled` would make it lose the focus.
    try {
      await work(event);
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message, "bad");
    } finally {
      button.ariaDisabled = null;
    }
  };
}

/** Shows a modal form. `other` is an extra button, set apart from Cancel and `submit`. */
export function dialog(title, body, onsubmit, submit, other) {
  const cancel = h("button", { type: "button", onclick: () => modal.close() }, "Cancel");
  const form = h(
    "form.stack",
    { onsubmit },
    h("h2", title),
    body,
    h("footer.row", other, cancel, submit),
  );
  const modal = h("dialog", { "aria-label": title, onclose: () => modal.remove() }, form);
  document.body.append(modal);
  modal.showModal();
  return modal;
}

/** Resolves to whether a dialog was submitted. */
export function ask(title, body, submit) {
  const modal = dialog(
    title,
    body,
    action(() => modal.close("yes")),
    submit,
  );
  return closed(modal);
}

/** Resolves, once a dialog has closed, to whether it was closed with "yes". */
export function closed(modal) {
  return new Promise((resolve) =>
    modal.addEventListener("close", () => resolve(modal.returnValue === "yes")),
  );
}
