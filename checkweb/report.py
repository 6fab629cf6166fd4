"""The result of a crawl. Every format is written from these values."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from checkweb.model.verdict import VERDICTS, Verdict, at_least


class Origin(NamedTuple):
    """The place to edit."""

    file: str
    line: int
    column: int
    written: str  # the file's own text, escapes included
    fix: str | None = None  # what replaces that, in the file's style


class Source(NamedTuple):
    """One place where a link, a word or a faulty element is written."""

    page: str
    file: str | None  # set for a site on disk
    line: int | None
    text: str
    written: str
    fix: str | None = None  # what to write there instead
    known: bool = False  # the baseline covers it
    origin: Origin | None = None  # None unless it is certain
    element: str = ""  # such as <img> or <link rel=canonical>; empty for an <a>
    pdf_page: int | None = None  # counted from 1
    region: str | None = None  # "menu", "header", "footer" or "sidebar", where many pages have the link there
    quoted_from: str | None = None  # the page that this one only repeats the link from, as a list repeats a post
    title: str = ""  # of its page
    edit_url: str | None = None  # where its page says that it can be edited


class Lazy:
    """Sources that are worked out each time that they are asked for."""

    def __init__(
        self, sources: Callable[[], Iterator[Source]], examples: Callable[[], Iterator[Source]] | None = None
    ) -> None:
        self._sources = sources
        self.examples = examples or sources  # the same, but those first that a short report should show

    def __iter__(self) -> Iterator[Source]:
        return self._sources()


class Advice(NamedTuple):
    """What a faulty link or a misspelt word was meant to be: one suggestion, a few candidates, or nothing."""

    suggestion: str | None = None
    evidence: str | None = None  # what the suggestion rests on
    candidates: tuple[str, ...] = ()  # where no suggestion stands out
    is_proven: bool = False  # the evidence is strong enough for `fix` to apply the suggestion without asking


NO_ADVICE = Advice()


@dataclass(slots=True)
class Finding:
    url: str
    verdict: Verdict
    reason: str
    status: int | None
    message: str
    redirects: tuple[str, ...] = ()
    advice: Advice | Callable[[], Advice] = NO_ADVICE  # a function, if it is to be worked out only when it is read
    known: bool = False  # the baseline covers every source
    cause: str | None = None  # a sentence that it shares with other findings
    pages: Sequence[str] = ()  # that link it
    sources: Iterable[Source] = ()
    check: str = "links"
    subject: str = ""  # what it is about; for a link, its URL
    in_grace: bool = False  # it worked within --grace
    known_pages: Collection[str] = ()  # those that the baseline covers

    def __post_init__(self) -> None:
        self.subject = self.subject or self.url

    def get_advice(self) -> Advice:
        if not isinstance(self.advice, Advice):
            self.advice = self.advice()
        return self.advice

    @property
    def suggestion(self) -> str | None:
        return self.get_advice().suggestion

    @property
    def evidence(self) -> str | None:
        return self.get_advice().evidence

    @property
    def candidates(self) -> tuple[str, ...]:
        return self.get_advice().candidates


def tally(findings: Iterable[Finding]) -> dict[str, int]:
    """How many have each verdict, by the names of a summary's fields."""
    counts = Counter(finding.verdict for finding in findings)
    return {verdict: counts[verdict] for verdict in VERDICTS}


class Summary(NamedTuple):
    pages: int
    urls: int
    links: int
    broken: int
    unverified: int
    warning: int
    seconds: float


class Gap(NamedTuple):
    """A part of the site that was not covered. The message gives the way out."""

    reason: str
    message: str
    urls: Sequence[str] = ()
    site: str = ""  # the root that it concerns, or the top of an origin for all sites there; empty if its URLs tell


class Sample(NamedTuple):
    """A kind of view, such as a page's history, of which only some were requested."""

    kind: str
    checked: int
    left_out: int


class SiteResult(NamedTuple):
    root: str
    folder: str  # the URL that everything below the root starts with
    directory: str | None  # set when checking a folder
    pages: int
    broken: int
    unverified: int
    warning: int
    problem: str | None  # why it could not be checked
    kind: str = "site"  # or "repository"
    is_unpublished: bool = False  # its address is made up


class Changes(NamedTuple):
    """The URLs that have gone wrong, and those that have come right, since a baseline or an earlier run."""

    new: Sequence[str]
    fixed: Sequence[str]


class Fixed(NamedTuple):
    """An earlier finding that has come right. One subject may have several."""

    since: str  # "baseline" or "last_run"
    subject: str
    verdict: Verdict
    reason: str | None  # it is recorded only for --spelling and --audit
    pages: Sequence[str]  # that had it, if they were recorded


class Image(NamedTuple):
    url: str
    type: str


class Page(NamedTuple):
    """An entry of an inventory."""

    url: str
    title: str
    type: str
    images: Sequence[Image]
    controls: Mapping[str, int]
    terms: Mapping[str, int]
    links: Sequence[str]
    links_in: int
    depth: int | None
    bytes: int
    lines: int
    seconds: float


class Statistics(NamedTuple):
    """A whole site's figures. Times and depths are those of its HTML pages, and the size also has their images."""

    page_types: Mapping[str, int]
    images: Mapping[str, int]  # distinct images by type
    files: Mapping[str, int]  # everything below the root, by media type
    controls: Mapping[str, int]
    terms: Mapping[str, int]
    depths: Mapping[int, int]
    bytes: int
    lines: int
    links: int
    median_seconds: float
    p95_seconds: float
    slowest: Sequence[tuple[str, float]]


class Inventory(NamedTuple):
    pages: Iterable[Page]
    statistics: Statistics


@dataclass
class Report:
    sites: Sequence[SiteResult]
    summary: Summary
    findings: Sequence[Finding]
    complete: bool
    interrupted: bool = False
    gaps: Sequence[Gap] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)  # links that were left out on purpose, by reason
    examples_of_skipped: Mapping[str, Sequence[str]] = field(default_factory=dict)
    sampled: Sequence[Sample] = ()
    notes: Sequence[str] = ()
    fail_on: Verdict = "broken"
    since_baseline: Changes | None = None
    since_last_run: Changes | None = None
    fixed: Sequence[Fixed] = ()
    recording: bool = False  # this run's job was to record a baseline
    inventory: Inventory | None = None
    is_after_fixing: bool = False
    unsaved: str | None = None  # why the baseline or the state could not be written
    checked_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def roots(self) -> list[str]:
        return [site.root for site in self.sites]

    def fails(self, finding: Finding) -> bool:
        return not (finding.known or finding.in_grace) and at_least(finding.verdict, self.fail_on)

    @property
    def exit_code(self) -> int:
        if self.interrupted:
            return 130
        if self.unsaved:
            return 2
        if self.recording:
            return 0 if self.complete else 3
        if self.inventory is None and any(map(self.fails, self.findings)):
            return 1
        return 3 if self.gaps else 0
