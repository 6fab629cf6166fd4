// The whole report: its outcome, what it did not cover, and a tab for each way to read it.

const TIME = { hour: "numeric", minute: "numeric", timeZoneName: "short" };
const SINCE = { baseline: "the baseline", last_run: "the last run" };

/** The page of `checkweb ui` puts sentences in its own words with `reword`, and may offer a `wayOn`. */
function showReport(container, { wording, report }, { reword = (sentence) => sentence, wayOn } = {}) {
  report.findings = inFull(report.findings);
  learnSites(report.sites);
  remedies = wording.remedies;
  const say = (sentence) => reword(withPaths(sentence));
  const views = viewsOf(report, wording, say);
  const allClear = report.complete ? "Every link that was checked works." : "The part that was checked is sound.";
  const paragraph = (sentence) => el("p", say(sentence));
  const parts = [
    heading(report, wording, say),
    report.gaps.map((gap) =>
      el(".notice", el("p", el("strong", "Not covered. "), say(gap.message)), urlList(gap.urls)),
    ),
    wording.stops.length > 0 && el(".notice", wording.stops.map(paragraph), wayOn),
    wording.remarks.map((sentence) => aside(say(sentence))),
    !report.findings.length && !report.pages?.length && report.summary.pages > 0 && el("p.empty.card", allClear),
    Object.keys(views).length > 0 && tabs(views),
  ];
  container.replaceChildren(el(".report", parts));
}

function heading(report, { title, outcome, comparisons }, say) {
  const [, word, found, leftOut] = outcome.match(/(.*?:)(.*?)( Not checked: .*)?$/);
  const when = new Date(report.checked_at);
  const date = `${when.toLocaleDateString("en-GB", { dateStyle: "long" })}, ${when.toLocaleTimeString("en-GB", TIME)}`;
  const sentences = [
    el("p", el("strong", word), say(found)),
    Object.values(comparisons).map((each) => el("p", each)),
    leftOut && aside(say(leftOut)),
  ];
  const byline = aside("checkweb · ", el("time", { datetime: report.checked_at }, date));
  return el("header", byline, el("h1", decoded(title)), el(`.outcome.${toneOf(report)}`, sentences));
}

/** Green is only for a whole crawl that a check would pass. An inventory's exit code says nothing of broken links. */
function toneOf({ exit_code, complete, sites }) {
  if (exit_code === 1) return "failed";
  if (exit_code || !complete) return "incomplete";
  return sites.some((site) => site.result === "failed") ? "failed" : "passed";
}

function urlList(urls) {
  const body = () => longList(urls, (url) => link(url));
  return urls.length > 0 && entry("urls", { title: count(urls.length, "URL") }, body);
}

function viewsOf(report, { comparisons, fixed }, say) {
  const { findings, pages = [], statistics } = report;
  const sources = sourcesOf(report, "since_baseline" in comparisons);
  const views = {};
  function add(name, label, size, build) {
    if (size) views[name] = { label: [label, total(size)], build };
  }
  add("inventory", "All pages", pages.length, () => inventoryView(pages, sources));
  add("findings", "Findings", findings.length, () => causesView(sources));
  add("pages", "By page", byPageToEdit(sources).length, () => pagesView(sources));
  const fixedSince = [...groupBy(fixed, (each) => each.since)];
  add("fixed", "Fixed", fixedSince[0]?.[1].length, () => fixedSince.map(fixedView));
  if (sites.length > 1) add("sites", "Sites", sites.length, () => sitesView(say));
  if (pages.length) views.statistics = { label: "Statistics", build: () => statisticsView(statistics, pages) };
  return views;
}

function fixedView([since, fixed]) {
  function row({ subject, sentence, pages }) {
    const [first, ...others] = pages.filter((page) => page !== subject);
    const where = first && [" It was on ", link(first), others.length > 0 && ` and ${count(others.length, "more page")}`, "."];
    return [el("strong", link(subject)), el(".muted", sentence, where)];
  }
  return headedList("passed", [`Fixed since ${SINCE[since]}`, total(fixed.length)], fixed, row);
}

function sitesView(say) {
  const row = (site) => {
    const verdicts = ["broken", "unverified"].map((verdict) => `${number(site[verdict])} ${verdict}`);
    const tally = joined([count(site.pages, "page"), ...verdicts, count(site.warning, "warning")]);
    const name = el("strong", link(site.root, nameOfSite(site)));
    return [name, badge(site.result), el(".muted", site.problem ? say(site.problem) : tally)];
  };
  return browse({
    items: sites,
    noun: "site",
    unit: (site) => site,
    words: (site) => [nameOfSite(site)],
    filters: { result: (site) => site.result },
    orders: {
      "worst first": (site) => [["failed", "incomplete", "passed"].indexOf(site.result), -site.broken],
      name: (site) => [nameOfSite(site)],
    },
    render: (shown, order) => cardList(sorted(shown, order), row),
  });
}
