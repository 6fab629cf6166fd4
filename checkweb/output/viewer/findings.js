// What the views by cause and by page share. Both list sources, so a filter means the same in each.

const KINDS = { broken: "Broken", unverified: "Unverified", warning: "Warnings", spelling: "Spelling", audit: "Audit" };
const AGES = ["new", "seen before", undefined, "known"]; // in the order of the reader's concern

const kindOf = (finding) => (finding.check === "links" ? finding.verdict : finding.check);
const KIND_RANKS = Object.keys(KINDS);
const rankOf = (age, finding) => AGES.indexOf(age) * KIND_RANKS.length + KIND_RANKS.indexOf(kindOf(finding));

/** The JSON report's findings. In the data, a finding or a source has only what differs from the one before. */
function inFull(findings) {
  // Records that have all their keys from the start are several times quicker to copy and to use.
  const finding = { age: null, isNewlyBroken: null };
  const source = { age: null, finding: null, searched: null };
  const next = (record, news) => ({ ...Object.assign(record, news) });
  for (const news of findings) news.sources = news.sources.map((each) => next(source, each));
  return findings.map((news) => next(finding, news));
}

/** Every source, each with its `finding`. Both get an `age` if there is an earlier state to compare with. */
function sourcesOf(report, hasBaseline) {
  const newlyBroken = new Set(report.since_last_run?.new);
  return report.findings.flatMap((finding) => {
    const isTracked = report.since_last_run && finding.verdict === "broken";
    const sinceLastRun = isTracked ? (newlyBroken.has(finding.subject) ? "new" : "seen before") : undefined;
    const ageOf = ({ known }) => (known ? "known" : hasBaseline ? "new" : sinceLastRun);
    finding.age = ageOf(finding);
    finding.isNewlyBroken = hasBaseline && sinceLastRun === "new";
    if (!finding.sources.length) finding.sources.push({ page: finding.url, known: finding.known, isRoot: true });
    for (const source of finding.sources) [source.finding, source.age] = [finding, ageOf(source)];
    return finding.sources;
  });
}

function findingsView(sources, orders, render) {
  return browse({
    items: sources,
    noun: "finding",
    unit: (source) => source.finding,
    words: ({ finding, origin, ...source }) => [
      finding.subject, nameOf(finding.subject), finding.verdict, finding.reason, finding.message, finding.status,
      finding.cause, finding.cause && withNames(finding.cause), finding.suggestion, finding.candidates, finding.redirects,
      source.page, source.file, source.text, source.element, source.written, source.fix, origin?.file, origin?.written,
    ],
    filters: {
      age: (source) => source.age,
      verdict: (source) => source.finding.verdict,
      reason: (source) => source.finding.reason,
      ...(sites.length > 1 && { site: (source) => nameOfSiteAround(source.page) }),
    },
    orders,
    render,
  });
}

const ageTag = (age) => (age === "new" || age === "known") && badge(age);

function tagsOf(finding, age = finding.age) {
  return [
    ageTag(age),
    finding.isNewlyBroken && badge("new", "newly broken"),
    finding.in_grace && badge("known", "in grace"),
  ];
}

function advice({ suggestion, evidence, candidates }) {
  const links = candidates.map((url) => link(url));
  return [
    suggestion && el("p.advice", "Use ", link(suggestion), evidence && el("span.muted", ` (${evidence})`)),
    links.length > 0 && el("p.advice", "Perhaps ", joined(links, " or ")),
  ];
}

const nameOfPage = (source) => (source.file ? nameOfFile(source.file) : nameOf(source.page));
const countPages = (sources) => (sources.length === 1 ? 1 : distinct(sources, (source) => source.page));
const isBuilt = (source) => source.origin && source.origin.file !== source.file;
const originOf = ({ origin }) => `${nameOfFile(origin.file)}:${origin.line}`;
const positionOf = (source) => (source.pdf_page ? `page ${source.pdf_page}` : source.line && `line ${source.line}`);
const contextOf = (source) => [source.element && el("code", source.element), source.text && el("q", source.text)];

/** What stands in the file, and what to put there. */
function edit(source) {
  const { written, fix } = source.origin ?? source;
  const [before, after] = [el("code.written", written), el("code.fix", fix)];
  if (fix) return el(".edit", before, el("span", el("span.arrow", "→"), after, copyButton(after)));
  const saysMore = written && written !== nameOf(source.finding.subject) && !source.element.startsWith(written);
  return saysMore && el(".edit", before);
}
