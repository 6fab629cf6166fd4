// An inventory: every page with its details, and the figures and charts of the whole site.

function inventoryView(report, faultyPages) {
  const faults = new Map(faultyPages.map((page) => [page.url, page.faults]));
  const faultsOf = (page) => faults.get(page.url) ?? [];
  const name = (page) => page.title || report.short(page.url);
  return {
    noun: "page",
    items: report.pages,
    words: (page) => `${page.title} ${page.url}`,
    filters: { Type: (page) => [page.type] },
    orders: {
      depth: byText((page) => page.depth ?? Infinity),
      title: byText((page) => (page.sorted ??= name(page).toLowerCase())),
      type: byText((page) => page.type),
      address: byText((page) => page.url),
      slowest: byMost((page) => page.seconds),
      largest: byMost((page) => page.bytes),
      "most faults": byMost((page) => faultsOf(page).length),
    },
    row: (page) => [badge(page.type), name(page), report.short(page.url)],
    overview: () => siteFigures(report),
    details: (page) => [
      el("p", badge(page.type)),
      el("h2", name(page)),
      el("p", link(page.url)),
      page.type === "ignored" ? nothing("This page was banned or excluded, so it was not requested.") : pageFigures(page, faultsOf(page)),
    ],
  };
}

function contentFigures(images, controls, terms) {
  const types = images.map(([type, times]) => [type.toUpperCase(), times]);
  return [
    section("Images", types.length ? figures(types) : nothing("No images.")),
    section("Form controls", figures(Object.entries(controls).map(([control, times]) => [`${control}s`, times]))),
    Object.keys(terms).length > 0 && section("Terms", figures(Object.entries(terms))),
  ];
}

function pageFigures(page, faults) {
  return [
    section("Statistics", figures([
      ["response", milliseconds(page.seconds)], ["size", size(page.bytes)], ["lines", page.lines],
      ["links out", page.links], ["links in", page.links_in], ["depth", page.depth ?? "–"],
    ])),
    contentFigures(tally(page.images.map((image) => image.type)), page.controls, page.terms),
    section("Faulty links", faults.length ? faultList(faults) : nothing("None found.")),
    page.images.length > 0 && section("Image files", longList(page.images, (image) => link(image.url))),
  ];
}

function siteFigures({ statistics: site, short }) {
  return [
    el("h2", "The whole site"),
    nothing("Choose a page to see its details."),
    section("Statistics", figures([
      ["median response", milliseconds(site.median_seconds)], ["95th percentile", milliseconds(site.p95_seconds)],
      ["size", size(site.bytes)], ["lines", site.lines], ["links", site.links],
    ])),
    contentFigures(Object.entries(site.images), site.controls, site.terms),
    section("Files", figures(Object.entries(site.files))),
    section("Slowest pages", longList(site.slowest, ([url, seconds]) => [link(url, short(url)), el("span.muted", ` ${milliseconds(seconds)}`)])),
  ];
}

function charts(report) {
  const loaded = report.pages.filter((page) => page.type !== "ignored");
  const histogram = (values, bins) => bins.map(([label, from], index) => [label, values.filter((value) => value >= from && !(value >= bins[index + 1]?.[1])).length]);
  const depths = loaded.map((page) => page.depth ?? NaN);
  const times = loaded.map((page) => page.seconds);
  return el(".charts",
    barChart("Page types", ["textual", "media", "interactive", "ignored"].map((type) => [type, report.statistics.page_types[type] ?? 0])),
    barChart("Links from the root", histogram(depths, [["0–1", 0], ["2", 2], ["3", 3], ["4 or more", 4]])),
    barChart("Response time", histogram(times, [["under 50 ms", 0], ["to 200 ms", 0.05], ["to 1 s", 0.2], ["longer", 1]])),
  );
}
