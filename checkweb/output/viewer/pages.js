// "What is wrong on my pages?" The findings by the page that has them, in the order of its lines.

function pagesView(sources) {
  const mostUrgent = (some) =>
    some.reduce((least, { age, finding }) => Math.min(least, rankOf(age, finding)), Infinity);
  const orders = {
    "worst first": (some) => [mostUrgent(some), -some.length],
    name: ([source]) => [!isInTemplate(source), titleOf(source)],
  };
  return findingsView(sources, orders, (shown, order) => {
    const pages = sorted(byPageToEdit(shown), order);
    const isOpen = pages.length === 1 || Math.max(pages.length, distinct(shown, (source) => source.finding)) <= FEW;
    return cardList(pages, (some) => pageEntry(some, isOpen));
  });
}

/** The site's menu or footer stands as a page of its own, and a list does not answer for the posts that it quotes. */
function byPageToEdit(sources) {
  return [...groupBy(withoutQuotes(sources), (source) => (isInTemplate(source) ? source.region : source.page)).values()];
}

function pageEntry(sources, isOpen) {
  const [source] = sources;
  const heading = { extent: tallyOf(sources), isOpen };
  if (isInTemplate(source)) {
    const subtitle = `shown on ${count(countPages(sources), "page")}`;
    const places = [...groupBy(sources, (each) => each.finding).values()].flatMap(placesToEdit);
    const list = () => sourceList(places.map((each) => each.sources[0]));
    return entry("page", { ...heading, title: `The site's ${source.region}`, subtitle }, list);
  }
  const links = () => el("p", leadsSomewhere(source.page) && link(source.page, decoded(source.page)), editLink(source));
  const names = { title: titleOf(source), subtitle: addressBesideTitle(source) };
  return entry("page", { ...heading, ...names }, () => [leadsSomewhere(source.page) && links(), sourceList(sources)]);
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
    const template = isInTemplate(source) && `in the site's ${source.region}`;
    const quote = source.quoted_from && ["repeated from ", link(source.quoted_from)];
    const where = isBuilt(source) ? originOf(source) : template || quote || positionOf(source);
    const tags = [badge(finding.verdict, kindOf(finding)), tagsOf(finding, source.age)];
    const facts = el(".muted", joined([where, ...contextOf(source), withNames(finding.message)]));
    const whatToDo = [edit(source), !(origin ?? source).fix && [advice(finding), remedy(finding)]];
    return el(".place", el("", el("strong", link(finding.subject)), tags), facts, whatToDo);
  });
}
