// "What do I fix first?" The findings by cause: new before known, the worst first, and then the fix that mends most.

function causesView(sources) {
  const orders = {
    "most linked": (rows) => [-rows.reduce((sum, row) => sum + row.pages, 0)],
    name: ([{ finding }, another]) => [another ? withNames(finding.cause) : nameOf(finding.subject)],
  };
  return findingsView(sources, orders, causeSections);
}

/** A row is a finding with those of its sources that passed the filters. */
function causeSections(shown, order) {
  const byFinding = groupBy(shown, (source) => source.finding);
  const rows = Array.from(byFinding, ([finding, sources]) => ({ finding, sources, pages: countPages(sources) }));
  const byRank = groupBy(rows, ({ finding }) => rankOf(finding.age, finding));
  return sorted([...byRank], ([rank]) => [rank]).map(([, members], index) => {
    const isOpen = (index === 0 ? members : rows).length <= FEW;
    return causeSection(members, order, isOpen);
  });
}

function causeSection(rows, order, isOpen) {
  const [{ finding }] = rows;
  const title = joined([finding.age && capitalised(finding.age), KINDS[kindOf(finding)]]);
  const causes = sorted([...groupBy(rows, (row) => row.finding.cause ?? row).values()], order);
  const inOrder = (group) => sorted(group, (row) => order([row]));
  const render = (group) => (group.length > 1 ? causeEntry(inOrder(group), isOpen) : findingEntry(group[0], isOpen));
  return headedList(finding.known ? "known" : finding.verdict, [title, total(rows.length)], causes, render);
}

/** Where a finding stands, in a few words. */
function extentOf(finding, sources) {
  const [[first], pages] = [sources, countPages(sources)];
  if (finding.reason === "orphan") return `listed in ${count(pages, "sitemap")}`;
  if (first.isRoot) return finding.check === "compare" ? "" : "where the crawl began";
  const own = withoutQuotes(sources);
  const regions = new Set(own.filter(isInTemplate).map((source) => source.region));
  const inContent = own.filter((source) => !isInTemplate(source));
  const template = regions.size > 0 && `in the site's ${[...regions].join(" and ")}`;
  return joined([template, inContent.length > 0 && extentOfContent(inContent)], " and ");
}

function extentOfContent(sources) {
  const [[first], pages] = [sources, countPages(sources)];
  const page = isBuilt(first) ? nameOfFile(first.origin.file) : titleOf(first);
  const places = sources.length > pages && count(sources.length, "place");
  return joined([places, "on", pages > 1 ? count(pages, "page") : page], " ");
}

function causeEntry(rows, isOpen) {
  const [{ finding }] = rows;
  const subjects = el("strong", count(rows.length, finding.check === "spelling" ? "word" : "URL"));
  const [first, second] = rows.slice(0, 2).map((row) => nameOf(row.finding.subject));
  const sources = rows.flatMap((row) => row.sources);
  const heading = {
    title: withNames(finding.cause),
    tags: ageTag(finding.age),
    subtitle: [`${first}, ${second}`, rows.length > 2 && ` and ${number(rows.length - 2)} more`],
    extent: joined([subjects, extentOf(finding, sources)]),
    isOpen,
  };
  return entry("cause", heading, () => longList(rows, (row) => findingEntry(row, isOpen), { first: 20 }));
}

function findingEntry({ finding, sources }, isOpen) {
  const heading = {
    title: nameOf(finding.subject),
    tags: tagsOf(finding),
    subtitle: [withNames(finding.message), finding.suggestion && el("span.hint", ` Use ${nameOf(finding.suggestion)}`)],
    extent: extentOf(finding, sources),
    isOpen,
  };
  const places = () => longList(placesToEdit(sources), place, { first: 10, onPaper: 3 });
  return entry("finding", heading, () => [chain(finding), advice(finding), remedy(finding), !sources[0].isRoot && places()]);
}

/** The whole URL, to try it, and where it leads. */
function chain({ check, url, redirects }) {
  const saysMore = check !== "spelling" && (leadsSomewhere(url) || redirects.length > 0);
  const hops = [url, ...redirects].map((hop) => link(hop, withPaths(decoded(hop))));
  return saysMore && el("p", joined(hops, " redirects to "));
}
