// Two panes side by side: a list to search, filter and sort, and the details of the chosen item.

const ROW_HEIGHT = 58; // as in viewer.css

/**
 * A view has `items`, a `noun` for them, `words(item)` to search in, `row(item)` and `details(item)`.
 * Its `filters` map a label to the values that an item has, and its `orders` map a label to a comparison.
 */
function browse(view) {
  const search = el("input", { type: "search", placeholder: `Search ${view.noun}s`, "aria-label": `Search ${view.noun}s` });
  const menu = (label, options) => el("select", { "aria-label": label }, options.map(([value, text]) => el("option", { value }, text)));
  const filters = Object.entries(view.filters).map(([label, valuesOf]) => {
    const options = tally(view.items.flatMap(valuesOf)).map(([value, times]) => [value, `${value} (${number(times)})`]);
    return { valuesOf, menu: menu(label, [["", `Any ${label.toLowerCase()}`], ...options]) };
  });
  const order = menu("Sort", Object.keys(view.orders).map((label) => [label, `Sort: ${label}`]));
  const status = el("span.muted", { role: "status" });
  const rows = el(".rows");
  const list = el(".list", { role: "listbox", tabindex: 0, "aria-label": `${view.noun}s`, onscroll: draw, onkeydown: move }, rows);
  const details = el("article.details", { tabindex: 0, "aria-label": "Details" });
  let shown = [];
  let chosen = -1;

  function refresh() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = (item) => words.every((word) => (item.searched ??= view.words(item).toLowerCase()).includes(word));
    const passes = (item) => filters.every(({ valuesOf, menu }) => !menu.value || valuesOf(item).includes(menu.value));
    shown = view.items.filter((item) => passes(item) && found(item)).sort(view.orders[order.value]);
    status.textContent = (shown.length < view.items.length ? `${number(shown.length)} of ` : "") + count(view.items.length, view.noun);
    rows.style.height = `${shown.length * ROW_HEIGHT}px`;
    list.scrollTop = 0;
    choose(view.overview || !shown.length ? -1 : 0);
  }

  // Only the rows in sight exist.
  function draw() {
    const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 5);
    const inSight = shown.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 10).map((item, offset) => {
      const index = first + offset;
      const [mark, title, subtitle] = view.row(item);
      const aria = { role: "option", "aria-selected": index === chosen, "aria-posinset": index + 1, "aria-setsize": shown.length };
      const row = el(".row", { ...aria, id: `row-${index}`, onclick: () => choose(index) }, el("span.title", { title }, title), mark, el("span.muted", subtitle));
      row.style.top = `${index * ROW_HEIGHT}px`;
      return row;
    });
    rows.replaceChildren(...(shown.length ? inSight : [el("p.empty", `No ${view.noun} matches.`)]));
  }

  function choose(index) {
    chosen = index;
    list.setAttribute("aria-activedescendant", index < 0 ? "" : `row-${index}`);
    details.replaceChildren(el("", index < 0 ? view.overview?.() : view.details(shown[index])));
    details.scrollTop = 0;
    draw();
  }

  function move(event) {
    if (event.key === "Escape" && view.overview) return choose(-1);
    const screenful = Math.floor(list.clientHeight / ROW_HEIGHT);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: screenful, PageUp: -screenful, End: Infinity, Home: -Infinity }[event.key];
    if (!step || !shown.length) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(shown.length - 1, chosen + step));
    list.scrollTop = Math.min(index * ROW_HEIGHT, Math.max(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight));
    choose(index);
  }

  const tools = el(".tools", { oninput: refresh }, search, filters.map((filter) => filter.menu), order, status);
  refresh();
  return el("", tools, el(".panes", list, details));
}

const byText = (key) => (a, b) => (key(a) < key(b) ? -1 : +(key(a) > key(b)));
const byMost = (key) => (a, b) => key(b) - key(a);
