// The findings, by the link's target and by the page that has the link.

const SEVERITY = { broken: 2, unverified: 1, warning: 0 };

/** Each page that has a faulty link, with those links in the order of their lines. */
function faultsByPage(report) {
  const pages = report.places.map(([url, file]) => ({ url, name: file ?? report.short(url), faults: [] }));
  for (const finding of report.findings) {
    for (const [place, line, text, written] of finding.sources) pages[place].faults.push({ finding, line, text, written });
  }
  for (const page of pages) page.faults.sort((a, b) => a.line - b.line);
  return pages;
}

function asWritten(line, text, written) {
  return el(".muted", line && `Line ${line} · `, text && `“${text}” · `, el("code", written));
}

function suggestion(finding) {
  return finding.suggestion && el("p.suggestion", "Use ", link(finding.suggestion));
}

function faultList(faults) {
  return longList(faults, ({ finding, line, text, written }) => [
    el("", badge(finding.verdict), " ", link(finding.url)),
    el("", finding.message),
    asWritten(line, text, written),
    suggestion(finding),
  ]);
}

function targetsView(report, pages) {
  for (const finding of report.findings) finding.pages = new Set(finding.sources.map(([place]) => place)).size;
  const reach = new Map();
  const causeOf = (finding) => finding.cause ?? finding.url;
  for (const finding of report.findings) reach.set(causeOf(finding), (reach.get(causeOf(finding)) ?? 0) + finding.pages);
  const worst = byMost((finding) => SEVERITY[finding.verdict]);
  const mostLinked = byMost((finding) => finding.pages);
  const widestCause = byMost((finding) => reach.get(causeOf(finding)));
  const sameCause = byText(causeOf);
  return {
    noun: "link",
    items: report.findings,
    words: (finding) => [finding.url, finding.message, ...finding.sources.flatMap(([place, , text]) => [pages[place].name, text])].join(" "),
    filters: {
      Verdict: (finding) => [finding.verdict],
      Reason: (finding) => [finding.reason],
      ...(report.findings.some((finding) => finding.known) && { Age: (finding) => [finding.known ? "known" : "new"] }),
    },
    orders: {
      cause: (a, b) => worst(a, b) || widestCause(a, b) || sameCause(a, b) || mostLinked(a, b),
      "most linked": mostLinked,
      address: byText((finding) => finding.url),
    },
    row: (finding) => [badge(finding.verdict), report.short(finding.url), `${count(finding.pages, "page")} · ${finding.message}`],
    details: (finding) => [
      el("p", badge(finding.verdict), " ", finding.known && badge("known")),
      el("h2", link(finding.url)),
      el("p", finding.message),
      suggestion(finding),
      finding.cause && el("p.muted", `Shared cause: ${finding.cause}`),
      finding.redirects.length > 0 && section("Redirects to", longList(finding.redirects, (url) => link(url))),
      section(
        `Linked from ${count(finding.pages, "page")}`,
        longList(finding.sources, ([place, ...where]) => [link(pages[place].url, pages[place].name), asWritten(...where)]),
      ),
    ],
  };
}

function sourcesView(pages) {
  const distinct = (page, key) => [...new Set(page.faults.map(({ finding }) => finding[key]))];
  return {
    noun: "page",
    items: pages,
    words: (page) => [page.name, ...page.faults.flatMap(({ finding, text }) => [finding.url, text])].join(" "),
    filters: { Verdict: (page) => distinct(page, "verdict"), Reason: (page) => distinct(page, "reason") },
    orders: { "most faults": byMost((page) => page.faults.length), address: byText((page) => page.name) },
    row: (page) => [badge(distinct(page, "verdict").sort(byMost((verdict) => SEVERITY[verdict]))[0]), page.name, count(page.faults.length, "faulty link")],
    details: (page) => [el("h2", link(page.url, page.name)), section(count(page.faults.length, "faulty link"), faultList(page.faults))],
  };
}
