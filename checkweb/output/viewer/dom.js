// Building blocks. Text from a site only ever becomes a text node, so it cannot become markup.
"use strict";

/** el("p.note", {title: "…"}, "text", child). Children that are null, false or "" are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else element.setAttribute(name, value);
    }
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const milliseconds = (seconds) => `${number(Math.round(seconds * 1000))} ms`;
const size = (bytes) => (bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
const badge = (word) => el(`span.badge.${word}`, word);
const section = (title, ...content) => el("section", el("h3", title), content);
const nothing = (words) => el("p.muted", words);

let madeUp = []; // the addresses that stand in for sites on disk

function link(url, label = url) {
  return /^https?:\/\//.test(url) && !madeUp.some((folder) => url.startsWith(folder)) ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, label) : el("span", label);
}

function figures(pairs) {
  return el("dl.figures", pairs.map(([name, value]) => el("", el("dd", typeof value === "number" ? number(value) : value), el("dt", name))));
}

function barChart(title, pairs) {
  const most = Math.max(1, ...pairs.map(([, value]) => value));
  const rows = pairs.map(([name, value]) => {
    const bar = el(".bar");
    bar.style.width = `${(100 * value) / most}%`;
    return [el("span", name), el("", bar), el("span.value", number(value))];
  });
  return el("figure.chart", el("figcaption", title), el(".bars", rows));
}

/** A list that grows by a button, so that a link on 50,000 pages costs no more to show than one on 50. */
function longList(items, render) {
  const list = el("ul.items");
  const more = el("button", { onclick: grow });
  function grow() {
    list.append(...items.slice(list.children.length, list.children.length + 100).map((item) => el("li", render(item))));
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  }
  grow();
  return [list, more];
}

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
