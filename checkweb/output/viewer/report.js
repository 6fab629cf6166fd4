// The whole report: its outcome, what was not covered, and a tab for each way to browse it.

function showReport(container, report) {
  madeUp = report.sites.filter((site) => site.is_unpublished).map((site) => site.folder);
  const origin = report.sites.length === 1 ? `${new URL(report.sites[0].root).origin}/` : null;
  report.short = (url) => (origin && url.startsWith(origin) ? url.slice(origin.length - 1) : url);
  const pages = faultsByPage(report);
  const views = {
    ...(report.pages.length && { Pages: () => inventoryView(report, pages) }),
    ...(report.findings.length && { "Faults by target": () => targetsView(report, pages), "Faults by page": () => sourcesView(pages) }),
    ...(report.sites.length > 1 && { Sites: () => sitesView(report) }),
  };
  const allClear = el("p.empty.card", report.exitCode ? "No faults were found in the part that was checked." : "Every link that was checked works.");
  container.replaceChildren(el(".report", heading(report), notices(report), report.pages.length > 0 && charts(report), Object.keys(views).length ? tabs(views) : allClear));
}

function heading({ roots, outcome, exitCode, summary }) {
  const tone = { 0: summary.broken ? "known" : "passed", 1: "broken" }[exitCode] ?? "unverified";
  const tile = (name, value, verdict) => el(verdict && value ? `.${verdict}` : "", el("dd", number(value)), el("dt", name));
  return el("header",
    el("", el("h1", roots.length > 1 ? count(roots.length, "site") : roots[0]), el(`p.outcome.${tone}`, outcome)),
    el("dl.figures.tiles", tile("pages", summary.pages), tile("broken", summary.broken, "broken"), tile("unverified", summary.unverified, "unverified"), tile("warnings", summary.warning, "warning")),
  );
}

function notices({ gaps, remarks }) {
  const examples = (urls, all) => all > 0 && el("details", el("summary", count(all, "URL")), urls.map((url) => el("", link(url))));
  return [gaps.map(([message, ...urls]) => el(".notice", el("strong", "Not covered. "), message, examples(...urls))), remarks.map(nothing)];
}

function sitesView({ sites }) {
  return {
    noun: "site",
    items: sites,
    words: (site) => site.root,
    filters: {},
    orders: { "most broken": byMost((site) => site.broken), address: byText((site) => site.root) },
    row: (site) => [badge(site.problem || site.broken ? "broken" : "passed"), site.root, site.problem ?? `${count(site.pages, "page")} · ${number(site.broken)} broken`],
    details: (site) => [el("h2", link(site.root)), el("p", site.problem), figures(["pages", "broken", "unverified", "warning"].map((name) => [name, site[name]]))],
  };
}

function tabs(views) {
  const panel = el("", { role: "tabpanel" });
  const built = {};
  const buttons = Object.keys(views).map((label) => el("button", { role: "tab", onclick: () => open(label) }, label));
  function open(label) {
    for (const button of buttons) button.setAttribute("aria-selected", button.textContent === label);
    panel.replaceChildren((built[label] ??= browse(views[label]())));
    panel.querySelector(".list").dispatchEvent(new Event("scroll")); // a list that was away has lost its place
  }
  function move(event) {
    const next = buttons[buttons.indexOf(event.target) + { ArrowRight: 1, ArrowLeft: -1 }[event.key]];
    next?.focus();
    next?.click();
  }
  open(Object.keys(views)[0]);
  return [el("nav", { role: "tablist", onkeydown: move }, buttons), panel];
}
