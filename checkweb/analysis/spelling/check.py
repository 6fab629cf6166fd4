"""One finding for each misspelt word."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import filterfalse

from checkweb.analysis.sources import Sources
from checkweb.analysis.spelling.accepted import accepted_words
from checkweb.analysis.spelling.concordance import Concordance
from checkweb.analysis.spelling.context import misspelt_among, reweighed
from checkweb.analysis.spelling.english import English, known_slips, typos_program
from checkweb.analysis.spelling.intent import is_in_an_address
from checkweb.analysis.spelling.places import Places
from checkweb.analysis.spelling.slips import Judge, Slip, leaders
from checkweb.crawl.results import Results
from checkweb.documents.marks import Use
from checkweb.model.verdict import describe
from checkweb.model.visit import Visit
from checkweb.options import Options
from checkweb.report import Advice, Finding, Lazy, Source
from checkweb.storage.spool import Spool

# A word is judged by a few of its pages. The rest are looked into only if a report asks for their lines.
_SAMPLE, _LONG_PAGE = 4, 100_000  # pages; characters of prose


class Spelling:
    def __init__(self, options: Options, spool: Spool) -> None:
        """Raises CheckError."""
        self._accepted, self._typos = accepted_words(options.words), typos_program()
        self._english = English()
        self._concordance = Concordance(self._english, spool)

    def observe(self, page: str, visit: Visit) -> None:
        """Count words while other cores still crawl."""
        if visit.document and visit.document.proof:
            self._concordance.add(page, visit.document.proof)

    def find(self, results: Results, sources: Sources) -> Iterator[Finding]:
        english, concordance = self._english, self._concordance
        read = dict.fromkeys(page for page, document in results.documents() if document.proof)
        for page in filterfalse(concordance.__contains__, read):  # a resumed crawl did not visit them
            if (document := results.store.saved_document(page)) and document.proof:
                concordance.add(page, document.proof)
        site = concordance.vocabulary()
        if foreign := len(concordance.foreign.intersection(read)):
            results.notes.append(f"--spelling skipped {foreign:,} page{'s' * (foreign > 1)} as not English.")
        slips = dict(Judge(site, english, known_slips(site.tokens, self._typos)).slips(self._accepted))
        pages = concordance.pages_with({word: site.tokens[word] for word in slips}, among=read)
        places = Places(results, sources, pages)
        for word, slip in slips.items():
            lengths = pages[word]
            by_length = sorted(lengths, key=lambda page: (lengths[page], page))
            sampled = [page for page in by_length[:_SAMPLE] if lengths[page] < _LONG_PAGE] or by_length[:1]
            if not slip.is_listed and _is_in_a_url(word, sampled, results):
                continue
            sample = {page: places.uses(word, page) for page in sampled}
            if slipped := misspelt_among([use for uses in sample.values() for use in uses], slip, english.words):
                clean = {page for page, uses in sample.items() if set(slipped).isdisjoint(uses)}
                shortest_first = [page for page in by_length if page not in clean]
                finding = _finding(word, slip, slipped, sorted(shortest_first), english)
                on = partial(_sources_on, finding, slip, places, english.words)
                finding.sources = Lazy(partial(on, finding.pages), examples=partial(on, shortest_first))
                yield finding


def _is_in_a_url(word: str, pages: list[str], results: Results) -> bool:
    documents = filter(None, map(results.document, pages))
    return is_in_an_address(word, (link for document in documents for link in document.links))


def _finding(word: str, slip: Slip, uses: list[Use], pages: list[str], english: English) -> Finding:
    message = describe("misspelling", None)
    finding = Finding(pages[0], "warning", "misspelling", None, message, pages=pages, check="spelling", subject=word)
    corrections = leaders(reweighed(slip.corrections, uses[0], english))
    if len(corrections) > 1:
        finding.advice = Advice(candidates=tuple(corrections))
    else:
        evidence = "it is a known slip" if slip.is_listed else "it is one letter from a far commoner word"
        finding.advice = Advice(corrections[0], evidence, is_proven=not slip.may_be_a_term)
    return finding


def _sources_on(
    finding: Finding, slip: Slip, places: Places, dictionary: Collection[str], pages: Iterable[str]
) -> Iterator[Source]:
    for page in pages:
        uses = places.uses(finding.subject, page)
        slipped = set(misspelt_among(uses, slip._replace(is_rare=True), dictionary))
        yield from places.sources(finding, page, slipped)
