// The places where somebody has to make an edit. Many sources may be one place, as with a link in the site's menu.

const nameOfPage = (source) => (source.file ? nameOfFile(source.file) : nameOf(source.page));
const countPages = (sources) => (sources.length === 1 ? 1 : distinct(sources, (source) => source.page));
const isBuilt = (source) => source.origin && source.origin.file !== source.file;
const originOf = ({ origin }) => `${nameOfFile(origin.file)}:${origin.line}`;
const positionOf = (source) => (source.pdf_page ? `page ${source.pdf_page}` : source.line && `line ${source.line}`);

/** An editor knows a page on the web by its title, and a file by its name. */
const titleOf = (source) => (!source.file && source.title) || nameOfPage(source);
const addressBesideTitle = (source) => titleOf(source) !== nameOfPage(source) && nameOfPage(source);
const editLink = ({ edit_url }) => edit_url && leadsSomewhere(edit_url) && el("span.edit-link", link(edit_url, "Edit"));

/** Where each page's own file has a copy of the menu, each needs its own edit. */
const isInTemplate = (source) => Boolean(source.region) && (!source.origin || isBuilt(source));

/** A source that only quotes another page is left out, unless a search or a filter has hidden that page. */
function withoutQuotes(sources) {
  if (!sources.some((source) => source.quoted_from)) return sources;
  const holders = groupBy(sources.filter((source) => !source.quoted_from), (source) => source.page);
  const isQuote = ({ quoted_from, finding }) => holders.get(quoted_from)?.some((holder) => holder.finding === finding);
  return sources.filter((source) => !isQuote(source));
}

/** One finding's places, each with its `sources` and with the `quotes` of it on other pages. */
function placesToEdit(sources) {
  function placeOf(source) {
    if (source.origin) return [originOf(source), source.origin.column, source.age].join();
    return isInTemplate(source) ? [source.region, source.element, source.text, source.age].join() : source;
  }
  const quotesOf = groupBy(sources, (source) => source.quoted_from);
  const places = Array.from(groupBy(withoutQuotes(sources), placeOf).values(), (some) => ({
    sources: some,
    quotes: (!isInTemplate(some[0]) && quotesOf.get(some[0].page)) || [],
  }));
  return sorted(places, ({ sources: [source] }) => [AGES.indexOf(source.age), !isInTemplate(source)]);
}

function place({ sources, quotes }) {
  const [[source], others] = [sources, countPages(sources) - 1];
  const page = link(source.page, titleOf(source));
  const shownOn = ["shown on ", page, others > 0 && ` and ${count(others, "more page")}`];
  let lead, facts;
  if (isBuilt(source)) {
    [lead, facts] = [originOf(source), [isInTemplate(source) && `in the site's ${source.region}`, shownOn]];
  } else if (isInTemplate(source)) {
    [lead, facts] = [`One ${nounOf(source)} in the site's ${source.region}`, [shownOn]];
  } else {
    [lead, facts] = [[page, editLink(source)], [addressBesideTitle(source), positionOf(source)]];
  }
  const age = source.finding.age === "new" && ageTag(source.age);
  const context = joined([...contextOf(source), ...facts.map((fact) => fact && el("span.muted", fact))]);
  return el(".place", el(".lead", lead, age), el("", context), edit(source), quotedBy(quotes));
}

function nounOf({ finding, element }) {
  if (finding.check === "spelling") return "word";
  return element.includes("img") ? "image" : "link";
}

function quotedBy(quotes) {
  const pages = Array.from(groupBy(quotes, (source) => source.page).values(), ([source]) => source);
  const list = () => longList(pages, (source) => link(source.page, titleOf(source)));
  const title = el("span.muted", `Repeated from there on ${count(pages.length, "other page")}`);
  return pages.length > 0 && entry("urls", { title }, list);
}

function contextOf({ finding, element, text, written }) {
  return [element && el("code", element), text && el("q", finding.check === "spelling" ? marked(text, written) : text)];
}

/** A sentence, with each use of a word in it marked. */
function marked(sentence, word) {
  return sentence.split(/(\p{L}+)/u).map((part) => (part === word ? el("mark", part) : part));
}

/** What stands in the file, and what to put there. */
function edit(source) {
  const { written, fix } = source.origin ?? source;
  const [before, after] = [el("code.written", written), el("code.fix", fix)];
  if (fix) return el(".edit", before, el("span", el("span.arrow", "→"), after, copyButton(after)));
  const isATag = source.finding.check === "audit" && written.startsWith("<"); // which only marks the place
  const saysMore = written && written !== nameOf(source.finding.subject) && !isATag;
  return saysMore && el(".edit", before);
}
