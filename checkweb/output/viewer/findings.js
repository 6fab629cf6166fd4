// What the views by cause and by page share. Both list sources, so a filter means the same in each.

const KINDS = { broken: "Broken", unverified: "Unverified", warning: "Warnings", spelling: "Spelling", audit: "Audit" };
const AGES = ["new", "seen before", undefined, "known"]; // in the order of the reader's concern

const kindOf = (finding) => (finding.check in KINDS ? finding.check : finding.verdict);
const KIND_RANKS = Object.keys(KINDS);
const rankOf = (age, finding) => AGES.indexOf(age) * KIND_RANKS.length + KIND_RANKS.indexOf(kindOf(finding));

/** The JSON report's findings. In the data, a finding or a source has only what differs from the one before. */
function inFull(findings) {
  // Records that have all their keys from the start are several times quicker to copy and to use.
  const finding = { age: null, isNewlyBroken: null, words: null };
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
    words: wordsOf,
    filters: {
      // A new finding may have known places too. It counts as new and not as both, as it does in the banner.
      age: ({ age, finding }) => (age === finding.age ? age : undefined),
      folder: foldersAround(sources),
      check: (source) => source.finding.check,
      verdict: (source) => source.finding.verdict,
      reason: (source) => source.finding.reason,
      ...(sites.length > 1 && { site: (source) => nameOfSiteAround(source.page) }),
    },
    orders,
    render,
  });
}

function wordsOf({ finding, origin, ...source }) {
  const { subject, suggestion, candidates, redirects, message, cause } = finding;
  finding.words ??= [
    ...[subject, suggestion, ...candidates, ...redirects].map((url) => url && nameOf(url)),
    ...[message, cause].map((sentence) => sentence && withNames(sentence)),
    ...[finding.verdict, kindOf(finding), finding.reason, finding.status],
  ];
  return [
    finding.words,
    [nameOfPage(source), titleOf(source), source.region, source.text, source.element, source.written, source.fix],
    origin && [nameOfFile(origin.file), origin.written],
  ];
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

let remedies = {}; // by reason, with code in backticks

function remedy({ reason }) {
  const parts = remedies[reason]?.split("`").map((part, index) => (index % 2 ? el("code", part) : part));
  return parts && el("p.remedy", el("span.label", "What to do: "), parts);
}
