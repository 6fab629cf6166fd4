// Tabs, search, filters and order. The reader's choices stand in the address, so a reload or a colleague gets them too.

const choices = new URLSearchParams(location.hash.slice(1));
addEventListener("hashchange", () => location.reload());

function remember(name, value) {
  if (value) choices.set(name, value);
  else choices.delete(name);
  try {
    history.replaceState(history.state, "", `#${choices}`);
  } catch {
    // A CI server may show the report in a sandbox.
  }
}

/** `views` maps a tab's name to its `label`, and a function to `build` it. */
function tabs(views) {
  const names = Object.keys(views);
  const current = () => (names.includes(choices.get("tab")) ? choices.get("tab") : names[0]);
  const [panel, paper] = [el(".screen", { role: "tabpanel" }), el(".paper")];
  const buttons = names.map((name) => el("button", { role: "tab", onclick: () => open(name) }, views[name].label));

  function open(name) {
    remember("tab", name);
    draw();
  }

  function draw() {
    buttons.forEach((button, index) => button.setAttribute("aria-selected", names[index] === current()));
    panel.replaceChildren(el("", views[current()].build()));
  }

  function move(event) {
    const next = buttons[buttons.indexOf(event.target) + { ArrowRight: 1, ArrowLeft: -1 }[event.key]];
    next?.focus();
    next?.click();
  }

  addEventListener("beforeprint", () => paper.replaceChildren(el("", forPaper(views[current()].build))));
  addEventListener("afterprint", () => paper.replaceChildren());
  draw();
  return [el("nav", { role: "tablist", onkeydown: move }, buttons), paper, panel];
}

/**
 * A view has `items`, and the `words(item)` to search in. It counts the distinct `unit(item)`, by a `noun`.
 * Its `filters` map a name to an item's value or values, and its `orders` map a name to what `render(items, order)` gets.
 */
function browse(view) {
  const search = el("input", { type: "search", name: "search", placeholder: "Search", "aria-label": "Search" });
  const filters = Object.entries(view.filters).flatMap(([name, valueOf]) => filterMenu(name, valueOf, view.items));
  const orders = Object.keys(view.orders).map((name) => el("option", { value: name }, `Sort: ${name}`));
  const order = el("select", { name: "sort", "aria-label": "Sort" }, orders);
  const narrowing = [search, ...filters.map((filter) => filter.menu)];
  const clear = el("button.clear", { onclick: clearAll }, "Clear filters");
  const [status, results] = [el("span.muted", { role: "status" }), el(".results")];
  const inAll = count(distinct(view.items, view.unit), view.noun);

  function refresh() {
    const found = matching(view.items, search.value, view.words);
    const passing = (some) => some.reduce((items, filter) => filter.apply(items), found);
    // A menu's counts say what choosing from it would show.
    for (const filter of filters) filter.showCounts(passing(filters.filter((other) => other !== filter)), view.unit);
    const shown = passing(filters);
    clear.hidden = !narrowing.some((control) => control.value);
    status.textContent = clear.hidden ? inAll : `${number(distinct(shown, view.unit))} of ${inAll}`;
    const content = shown.length
      ? view.render(shown, view.orders[order.value])
      : el("p.empty.card", "Nothing matches.");
    results.replaceChildren(el("", content));
  }

  function onChange({ target }) {
    remember(target.name, target.value);
    refresh();
  }

  function clearAll() {
    for (const control of narrowing) remember(control.name, (control.value = ""));
    refresh();
    search.focus();
  }

  for (const control of narrowing) control.value = choices.get(control.name) ?? "";
  if (Object.hasOwn(view.orders, choices.get("sort"))) order.value = choices.get("sort");
  for (const control of [...narrowing, order])
    control.addEventListener(control === search ? "input" : "change", onChange);
  refresh();
  return [el(".tools", narrowing, order, el(".tally", status, clear)), results];
}

const asList = (value) => (Array.isArray(value) ? value : [value]);

/** None where there is nothing to choose between. */
function filterMenu(name, valueOf, items) {
  const values = [...new Set(items.flatMap(valueOf)).add(choices.get(name))].filter(Boolean).sort();
  const hasValue = (item, value) => asList(valueOf(item)).includes(value);
  const narrowsNothing = values.every((value) => items.every((item) => hasValue(item, value)));
  if (narrowsNothing && !choices.has(name)) return [];
  const options = values.map((value) => el("option", { value }));
  const any = el("option", { value: "" }, `Any ${name}`);
  const menu = el("select", { name, "aria-label": capitalised(name) }, any, options);
  return {
    menu,
    apply: (some) => (menu.value ? some.filter((item) => hasValue(item, menu.value)) : some),
    showCounts(some, unit) {
      const units = new Map(values.map((value) => [value, new Set()]));
      for (const item of some) asList(valueOf(item)).forEach((value) => units.get(value)?.add(unit(item)));
      for (const option of options) option.text = plain(`${option.value} (${number(units.get(option.value).size)})`);
    },
  };
}
