"""What has become of each old address on the new site."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from urllib.parse import quote

from checkweb.analysis.matching.matcher import Match
from checkweb.comparing.anchors import has_anchor, lost_anchors
from checkweb.comparing.old_site import Address
from checkweb.comparing.snapshot import Landing, Snapshot
from checkweb.comparing.whereabouts import Whereabouts
from checkweb.crawl.results import Results
from checkweb.model.redirects import has_a_guess
from checkweb.model.verdict import REASONS, describe
from checkweb.patterns import regex
from checkweb.report import NO_ADVICE, Advice, Finding
from checkweb.storage.spool import Spool

_PAGE_NUMBER = regex(r"(?i)(\bpaged?[/=-]?|\b(?:start|offset)=)\d+")
_FINE_IN_A_FRAGMENT = "!#$%&'()*+,/:;=?@[\\]^{|}"
_LONGEST_TITLE = 80  # characters


class Judge:
    def __init__(self, addresses: Mapping[str, Address], old: Snapshot | None, new: Snapshot, results: Results) -> None:
        """`addresses` are by their URLs on the new site, and `results` are those of its crawl."""
        self.skipped: Counter[str] = Counter()  # the addresses that were not requested, by reason
        self.judged: set[str] = set()
        self._addresses, self._old, self._new, self._results = addresses, old, new, results
        self._landings = {url: new.landing(url) for url in addresses}
        self._whereabouts: Whereabouts | None = None
        self._still_there: dict[str, tuple[str, str]] = {}  # old page -> an address of it, and its new page

    def findings(self, with_anchors: bool) -> list[Finding]:
        with closing(Spool()) as spool:
            if self._old:
                self._whereabouts = Whereabouts(self._old, self._new, self._leads(), spool)
            findings = list(filter(None, map(self._judge, self._addresses)))
        if with_anchors:
            findings += self._lost_anchors()
            findings += self._lost_fragments({finding.url for finding in findings})
        return findings

    def _leads(self) -> Iterator[tuple[str, str]]:
        for url, address in self._addresses.items():
            if address.page and (new_page := self._new.page_at(self._landings[url].url)):
                yield address.page, new_page

    def _judge(self, url: str) -> Finding | None:
        landing = self._landings[url]
        if landing.outcome is None:
            return None
        reason = landing.outcome.reason
        if reason is not None and reason not in REASONS:
            self.skipped[reason] += 1
            return None
        if reason is not None:
            as_a_link = self._results.finding(url, reason, self._results.chain(landing.url), landing.outcome.detail)
            if as_a_link.verdict != "broken":
                as_a_link.redirects = landing.redirects
                return as_a_link
            self.judged.add(url)
            is_plain = reason in ("not-found", "gone")
            return self._finding(url, "lost-page", str(as_a_link.status) if is_plain else _clause(as_a_link.message))
        self.judged.add(url)
        return self._judge_content(url, landing)

    def _judge_content(self, url: str, landing: Landing) -> Finding | None:
        """Judge an old address that gets an answer, by what that answer holds."""
        page, new_page = self._addresses[url].page, self._new.page_at(landing.url)
        was_home = self._old is not None and page == self._old.home
        whereabouts = self._whereabouts
        if whereabouts and page and new_page and whereabouts.is_at(page, new_page):
            self._note_still_there(url, page, new_page)
            return None
        if self._new.is_sent_home(url, landing) and not was_home:
            return self._finding(url, "lost-page", "it leads to the home page")
        if url in self._new.soft_404s:
            return self._finding(url, "lost-page", "it shows an error page")
        is_a_guess = has_a_guess(self._results.chain(url), self._results.outcomes)
        if not (page and new_page):
            return self._results.finding(url, "guessed-redirect") if is_a_guess else None
        match = self._match_of(url).url
        if match and not was_home and not _are_pages_of_one_list(landing.url, match):
            return self._finding(url, "wrong-page", f"it leads to {landing.url}" if landing.redirects else "")
        if is_a_guess:
            return self._finding(url, "lost-page", "WordPress guesses another page for it")
        if not landing.redirects:  # it has been rewritten
            self._note_still_there(url, page, new_page)
        return None

    def _note_still_there(self, url: str, page: str, new_page: str) -> None:
        is_its_own_address = self._addresses[url].old_url == page
        if not self._landings[url].has_fragment and (is_its_own_address or page not in self._still_there):
            self._still_there[page] = url, new_page

    def _match_of(self, url: str) -> Match:
        page = self._addresses[url].page
        return self._whereabouts.match(page) if self._whereabouts and page else Match()

    def _finding(self, url: str, reason: str, detail: str) -> Finding:
        landing, page, match = self._landings[url], self._addresses[url].page, self._match_of(url)
        message = describe(reason, None, detail)
        advice = Advice(candidates=match.candidates)
        if match.url:
            advice = Advice(match.url, "it has the old page's text", is_proven=True)
        elif self._old and page and (title := self._old.title(page)):  # somebody has to choose a page for it
            message += f' Its title was "{title[:_LONGEST_TITLE]}".'
        status = landing.outcome.status if landing.outcome else None
        return Finding(url, "broken", reason, status, message, landing.redirects, advice, check="compare")

    def _lost_anchors(self) -> Iterator[Finding]:
        if self._old is None:
            return
        pages = ((url, page, new_page) for page, (url, new_page) in self._still_there.items())
        for url, anchor, heading, successor in lost_anchors(self._old, self._new, pages):
            advice = NO_ADVICE
            if successor:
                advice = Advice(_with_anchor(self._landings[url].url, successor), "it has the same heading")
            yield self._lost_anchor(_with_anchor(url, anchor), f'"{heading[:_LONGEST_TITLE]}"', advice)

    def _lost_fragments(self, reported: set[str]) -> Iterator[Finding]:
        """Find which of the fragments in a list of old URLs the new page lacks."""
        for url, address in self._addresses.items():
            landing = self._landings[url]
            if not address.fragments or url in reported or landing.has_fragment:
                continue
            document = self._new.document(landing.url) if self._new.page_at(landing.url) else None
            for fragment in dict.fromkeys(address.fragments):
                if document and not has_anchor(fragment, document.anchors):
                    yield self._lost_anchor(f"{url}#{fragment}", "", NO_ADVICE)

    def _lost_anchor(self, url: str, detail: str, advice: Advice) -> Finding:
        redirects = self._landings[url.partition("#")[0]].redirects
        message = describe("lost-anchor", None, detail)
        return Finding(url, "warning", "lost-anchor", 200, message, redirects, advice, check="compare")


def _with_anchor(url: str, anchor: str) -> str:
    return f"{url}#{quote(anchor, _FINE_IN_A_FRAGMENT)}"


def _clause(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:].removesuffix(".")


def _are_pages_of_one_list(one: str, other: str) -> bool:
    """Each new post pushes the others on towards the next page, and that is no move."""
    return bool(_PAGE_NUMBER.search(other)) and _without_page_number(one) == _without_page_number(other)


def _without_page_number(url: str) -> str:
    return _PAGE_NUMBER.sub("", url).rstrip("/?&")
