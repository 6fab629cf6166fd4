// An inventory: every page with its details, and the figures and charts of the whole site.

function inventoryView(pages, sources) {
  const byPage = groupBy(sources, (source) => source.page);
  const sourcesOn = (page) => byPage.get(page.url) ?? [];
  const labelOf = (page) => page.title || nameOf(page.url);

  function render(page, isOpen) {
    const isIgnored = page.type === "ignored";
    const heading = {
      title: labelOf(page),
      subtitle: joined([
        page.title && nameOf(page.url),
        ...(isIgnored ? [] : [size(page.bytes), milliseconds(page.seconds)]),
      ]),
      extent: [tallyOf(sourcesOn(page)), badge(page.type)],
      isOpen,
    };
    return entry("page", heading, () => [
      fullLink(page.url),
      isIgnored
        ? aside("This page was banned or excluded, so it was not requested.")
        : pageFigures(page, sourcesOn(page)),
    ]);
  }

  return browse({
    items: pages,
    noun: "page",
    unit: (page) => page,
    words: (page) => [page.title, nameOf(page.url)],
    filters: { type: (page) => page.type },
    orders: {
      depth: (page) => [page.type === "ignored", page.depth ?? Infinity],
      title: (page) => [labelOf(page).toLowerCase()],
      type: (page) => [page.type],
      name: (page) => [page.url],
      slowest: (page) => [-page.seconds],
      largest: (page) => [-page.bytes],
      "most findings": (page) => [-distinct(sourcesOn(page), (source) => source.finding)],
    },
    render: (shown, order) => cardList(sorted(shown, order), (page) => render(page, shown.length === 1)),
  });
}

function contentFigures(images, controls, terms) {
  const types = images.map(([type, times]) => [type.toUpperCase(), times]);
  return [
    section("Images", types.length ? figures(Object.fromEntries(types)) : aside("None.")),
    section("Form controls", figures(controls)),
    Object.keys(terms).length > 0 && section("Terms", figures(terms)),
  ];
}

function pageFigures(page, sources) {
  const byType = groupBy(page.images, (image) => image.type);
  const images = Array.from(byType, ([type, some]) => [type, some.length]);
  const files = longList(page.images, (image) => link(image.url), { first: 10 });
  const statistics = figures({
    response: milliseconds(page.seconds),
    size: size(page.bytes),
    lines: page.lines,
    "links out": page.links,
    "links in": page.links_in,
    depth: page.depth ?? "–",
  });
  return [
    el(".sections", section("Statistics", statistics), contentFigures(images, page.controls, page.terms)),
    section("Findings", sources.length ? sourceList(sources) : aside("None.")),
    page.images.length > 0 && section("Image files", files),
  ];
}

function statisticsView(site, pages) {
  const totals = figures({
    "median response": milliseconds(site.median_seconds),
    "95th percentile": milliseconds(site.p95_seconds),
    size: size(site.bytes),
    lines: site.lines,
    links: site.links,
  });
  const content = contentFigures(Object.entries(site.images), site.controls, site.terms);
  const all = el(".sections", section("The whole site", totals), content, section("Files", figures(site.files)));
  const slowest = longList(site.slowest, ([url, seconds]) => [
    link(url),
    el("span.muted", ` ${milliseconds(seconds)}`),
  ]);
  return [charts(site, pages), el(".card.padded", all, section("Slowest pages", slowest))];
}

function charts(site, pages) {
  /** `bins` maps each label to its least value, in rising order. */
  function histogram(key, bins) {
    const loaded = pages.filter((page) => page.type !== "ignored" && page[key] !== null);
    const byBin = groupBy(loaded, (page) => Object.keys(bins).findLast((label) => page[key] >= bins[label]));
    return Object.keys(bins).map((label) => [label, byBin.get(label)?.length ?? 0]);
  }
  const types = ["textual", "media", "interactive", "ignored"].map((type) => [type, site.page_types[type] ?? 0]);
  const depths = histogram("depth", { "0–1 links": 0, "2 links": 2, "3 links": 3, more: 4 });
  const times = histogram("seconds", { "under 50 ms": 0, "to 200 ms": 0.05, "to 1 s": 0.2, longer: 1 });
  return el(
    ".charts",
    barChart("Page types", types),
    barChart("From the root", depths),
    barChart("Response time", times),
  );
}
