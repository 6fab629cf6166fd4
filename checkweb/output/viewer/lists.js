// Lists of any length. An entry opens in place, and only what the reader has asked for is built.

const MOST_AT_ONCE = 5000;
const FEW = 6; // so few entries start open

let isForPaper = false;

/** What `build` makes has every list whole and every entry open. */
function forPaper(build) {
  isForPaper = true;
  const built = build();
  isForPaper = false;
  return built;
}

function longList(items, render, { first = 50, onPaper = Infinity } = {}) {
  const list = el("ul.items");
  const more = el("button.more", { onclick: showMore });

  function grow(by) {
    const start = list.childElementCount;
    for (const item of items.slice(start, start + by)) list.append(el("li", render(item)));
    const left = items.length - list.childElementCount;
    more.textContent = left > MOST_AT_ONCE ? `Show more (${number(left)} left)` : `Show the other ${number(left)}`;
    more.dataset.left = number(left);
    more.hidden = !left;
  }

  function showMore() {
    const last = list.lastElementChild;
    grow(MOST_AT_ONCE);
    last.nextSibling.tabIndex = -1;
    (last.nextSibling.querySelector("summary") ?? last.nextSibling).focus();
  }

  const wanted = isForPaper ? onPaper : first;
  grow(items.length <= wanted * 1.2 ? items.length : wanted); // a button for the last few would be a nuisance
  return [list, more];
}

const cardList = (items, render) => el(".card", longList(items, render, { first: 100 }));
const headedList = (tone, title, items, render) =>
  el(`section.group.${tone}`, el("h2", title), cardList(items, render));

/** `body` is called once the entry is opened. */
function entry(kind, { title, tags, subtitle, extent, isOpen }, body) {
  const words = el("", el("span.title", title), tags, subtitle && el(".muted", subtitle));
  const summary = el("summary", { onkeydown: moveFocus }, words, el("span.extent", extent));
  const details = el(`details.entry.${kind}`, summary);
  const fill = () => details.childElementCount > 1 || details.append(el(".body", body()));
  summary.addEventListener("click", fill); // the toggle event would come a frame late
  details.addEventListener("toggle", fill);
  details.open = isForPaper || Boolean(isOpen);
  if (details.open) fill();
  return details;
}

// Asking each row whether it is visible would make the browser lay out thousands that are off the screen.
const REACHABLE_ROWS = ".entry > summary:not(.entry:not([open]) > .body *)";

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...document.querySelectorAll(REACHABLE_ROWS)];
  rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(event.currentTarget) + step))].focus();
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

const distinct = (items, keyOf) => new Set(items.map(keyOf)).size;

/** Sorted by each key in turn. The keys are worked out once, as there may be very many items. */
function sorted(items, keysOf) {
  function compare([a], [b]) {
    const at = a.findIndex((key, index) => key !== b[index]);
    return at < 0 ? 0 : a[at] < b[at] ? -1 : 1;
  }
  return items
    .map((item) => [keysOf(item), item])
    .sort(compare)
    .map(([, item]) => item);
}
