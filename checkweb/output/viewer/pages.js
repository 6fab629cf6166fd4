// "What is wrong on my pages?" The findings by the page that has them, in the order of its lines.

function pagesView(sources) {
  const mostUrgent = (some) =>
    some.reduce((least, { age, finding }) => Math.min(least, rankOf(age, finding)), Infinity);
  const orders = {
    "worst first": (some) => [mostUrgent(some), -some.length],
    name: ([source]) => [nameOfPage(source)],
  };
  return findingsView(sources, orders, (shown, order) => {
    const pages = sorted([...groupBy(shown, (source) => source.page).values()], order);
    const isOpen = pages.length === 1 || shown.length <= FEW;
    return headedList("pages", count(pages.length, "page"), pages, (some) => pageEntry(some, isOpen));
  });
}

function pageEntry(sources, isOpen) {
  const [source] = sources;
  const heading = { title: nameOfPage(source), extent: tallyOf(sources), isOpen };
  return entry("page", heading, () => [fullLink(source.page), sourceList(sources)]);
}

/** Badges such as "2 new" and "5 broken". They count findings, as the menus do. */
function tallyOf(sources) {
  function tag([word, some]) {
    const findings = distinct(some, (source) => source.finding);
    return findings > 0 && badge(word, word === "warning" ? count(findings, word) : `${number(findings)} ${word}`);
  }
  const byVerdict = groupBy(sources, (source) => source.finding.verdict);
  return [["new", sources.filter((source) => source.age === "new")], ...byVerdict].map(tag);
}

function sourceList(sources) {
  const inOrder = sorted(sources, (source) => [source.age !== "new", source.pdf_page ?? source.line ?? Infinity]);
  return longList(inOrder, (source) => {
    const { finding, origin } = source;
    const where = isBuilt(source) ? originOf(source) : positionOf(source);
    const tags = [badge(finding.verdict, kindOf(finding)), tagsOf(finding, source.age)];
    const facts = el(".muted", joined([where, ...contextOf(source), withPaths(finding.message)]));
    const remedy = [edit(source), !(origin ?? source).fix && advice(finding)];
    return el(".place", el("", el("strong", link(finding.subject)), tags), facts, remedy);
  });
}
