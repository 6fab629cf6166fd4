// Building blocks. Text from a site only ever becomes a text node, so it cannot become markup.
"use strict";

// Control characters, and those that reorder or break a line. Any of them could disguise a link.
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const plain = (text) => text.replace(UNSAFE, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** el("p.note", {title: "…"}, "text", child). Children that are absent, false or "" are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of children[0]?.constructor === Object ? Object.entries(children.shift()) : []) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child instanceof Node ? child : plain(String(child)));
  }
  return element;
}

const number = new Intl.NumberFormat("en").format;
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const milliseconds = (seconds) => `${number(Math.round(seconds * 1000))} ms`;
const size = (bytes) => (bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const joined = (parts, between = " · ") => parts.filter(Boolean).map((part, index) => [index > 0 && between, part]);
const badge = (tone, words = tone) => el(`span.badge.${tone}`, words);
const section = (title, ...content) => el("section", el("h3", title), content);
const total = (value) => el("span.muted", ` ${number(value)}`);
const aside = (...words) => el("p.muted", words);

function figures(values) {
  const figure = ([name, value]) => el("", el("dt", name), el("dd", typeof value === "number" ? number(value) : value));
  return el("dl.figures", Object.entries(values).map(figure));
}

function barChart(title, pairs) {
  const most = Math.max(1, ...pairs.map(([, value]) => value));
  const rows = pairs.map(([name, value]) => {
    const bar = el(".bar");
    bar.style.width = `${(100 * value) / most}%`;
    return [el("span", name), el("", bar), el("span.value", number(value))];
  });
  return el("figure.card", el("figcaption", title), el(".bars", rows));
}

function copyButton(code) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      // A report that is served over plain http has only the old way.
      getSelection().selectAllChildren(code);
      if (!document.execCommand("copy")) return;
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  }
  const button = el("button.copy", { onclick: copy, "aria-live": "polite" }, "Copy");
  return button;
}
