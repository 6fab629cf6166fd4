"""What a broken link was meant to be. A wrong suggestion is worse than none, so each rule wants one clear answer."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable
from urllib.parse import unquote

from checkweb.model.urls import WEB_SCHEMES, folder_of, origin_of, resolve
from checkweb.report import Origin

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}", re.IGNORECASE)
_FILE = re.compile(r"\.(html?|php|png|jpe?g|gif|svg|webp|avif|ico|css|js|json|pdf|txt|md|xml|zip|gz)$", re.IGNORECASE)
_BARE_HOST = re.compile(r"(www\.[\w-]+(\.[\w-]+)+|([\w-]+\.)+(com|org|net|edu|gov|io))(?=[/?#]|$)", re.IGNORECASE)
_STRAY = "\"'`<>()[] \t\n\u201c\u201d\u2018\u2019\u00a0\u200b\u200c\u200d\u2060\ufeff"
MAY_BE_MISTYPED = re.compile(
    r"@|/www\.|\.(com|org|net|edu|gov|io)(/|\?|$)|%22|%27|%3[CE]|%E2%8[01]|%EF%BB%BF|%20|['()\[\]]|[.,;:!]$"
)

_PAGE_ENDING = re.compile(r"(/index\.html?|\.html?|\.mdx?|/)$")
_TREE = re.compile(
    r"https?://[^/]+/(?:[^/?]+/){0,2}?(?:(?:v?\d+\.[\dx.]+|v\d+|latest|stable|dev|next|main|master"
    r"|(?:en|de|fr|es|it|pt|nl|pl|ru|uk|tr|ja|ko|zh|ar|he|fa|cs|sv|vi)(?:[-_][a-zA-Z]{2,4})?)/)+"
)
_ESCAPED_LETTERS = re.compile("(?:%[89A-F][0-9A-F])+")
_MAY_BE_MARKUP = re.compile(r"""[\s"'()<>\\`{}|]|(?<!//)\[|\](?![:/])""")
_LONGEST_TAIL = 4  # segments
_MOST_NAMESAKES = 20
_SHARED_BY_MANY = 3


def retyped(written: str, page: str, working: Container[str]) -> str | None:
    """The link without stray quotes or punctuation, or with a forgotten mailto: or https://."""
    link = unquote(written).lstrip(_STRAY).rstrip(_STRAY + ".,;:!")
    try:
        url = resolve(link, page) if link and link != written else None
    except ValueError:
        url = None
    if url and url in working:
        return url
    if url and link.startswith(WEB_SCHEMES) and not written.strip().startswith(WEB_SCHEMES):
        return resolve(written.lstrip(_STRAY).rstrip(_STRAY), page)
    if _EMAIL.fullmatch(link) and not _FILE.search(link):
        return f"mailto:{link}"
    host = _BARE_HOST.match(link)
    return f"https://{written.strip(_STRAY)}" if host and not _FILE.search(host[0]) else None


def rewritten(written: str, base: str, suggestion: str) -> str:
    """A suggestion in the style of the link that it replaces: absolute, from the root, or relative."""
    url, hash_sign, fragment = suggestion.partition("#")
    ending = hash_sign + fragment or "".join(written.strip(_STRAY).partition("#")[1:])
    if not (url.startswith(WEB_SCHEMES) and base.startswith(origin_of(url + "/") + "/")) or "//" in written:
        return url + ending
    if written.lstrip(_STRAY).startswith("/"):
        path = url.removeprefix(origin_of(url))
        return (url if path.startswith("//") else path) + ending  # which would name a host
    if ending and url == base.partition("#")[0]:
        return ending
    folder, steps = folder_of(base), ""
    while not url.startswith(folder):
        folder, steps = folder_of(folder[:-1]), steps + "../"
    rest = url.removeprefix(folder)
    return (steps or "./" * (written.startswith("./") or not re.match(r"[^:/?]+(/|\?|$)", rest))) + rest + ending


def moved_pages(missing: Collection[str], working: Iterable[str]) -> dict[str, str]:
    """For the missing URLs that have one, the working URL that differs only in spelling or in its folder."""
    spellings: dict[str, list[str]] = {_spelling(url): [] for url in missing}
    tails: dict[str, list[str]] = {tail: [] for url in missing for tail in _tails(url)}
    names = {_name(url) for url in missing}
    for url in working:
        if _name(url) in names:
            spellings.get(_spelling(url), []).append(url)
            for tail in _tails(url):
                tails.get(tail, []).append(url)
    found = {url: same[0] for url in missing if len(same := spellings[_spelling(url)]) == 1}
    namesakes = {
        url: next(filter(None, map(tails.get, _tails(url))), [])[: _MOST_NAMESAKES + 1]
        for url in missing
        if not spellings[_spelling(url)]
    }
    votes = Counter(prefix_change(url, other) for url, others in namesakes.items() for other in others)
    neighbours = Counter(map(folder_of, missing))
    for url, others in namesakes.items():
        support = sorted(((votes[prefix_change(url, other)], other) for other in others), reverse=True)
        if not 0 < len(support) <= _MOST_NAMESAKES:
            continue
        (best, other), runner_up = support[0], support[1][0] if support[1:] else 0
        # Where a whole folder is missing, one namesake elsewhere is a coincidence.
        explains_its_folder = neighbours[folder_of(url)] < 5 or 2 * best >= neighbours[folder_of(url)]
        stands_out = best >= max(_SHARED_BY_MANY, 2 * runner_up) or (not runner_up and _is_telling(_name(url)))
        if stands_out and explains_its_folder:
            found[url] = other
    return found


def prefix_change(old: str, new: str) -> tuple[str, str]:
    """The starts by which two URLs differ, in whole segments."""
    before, after = old.split("/"), new.split("/")
    while len(before) > 3 and len(after) > 3 and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join(before) + "/", "/".join(after) + "/"


def _spelling(url: str) -> str:
    return _PAGE_ENDING.sub("", url.lower())


def _name(url: str) -> str:
    return _spelling(url).rpartition("/")[2]


def _tails(url: str) -> list[str]:
    """The ends of its path, the longest first, each tied to its origin."""
    segments = _spelling(url).split("/")[3:][-_LONGEST_TAIL:]
    return [f"{origin_of(url)} {'/'.join(segments[start:])}" for start in range(len(segments))]


def _is_telling(name: str) -> bool:
    return len(re.findall("[a-z]", name.partition(".")[0])) >= 3 and not name.startswith(("index", "default", "readme"))


def escaped_like(link: str, origin: Origin) -> str:
    """A link as it must be written in this file. Letters that its author did not escape stay letters."""
    if not re.search("%[89A-F]", origin.written, re.IGNORECASE) and not link.startswith(WEB_SCHEMES):
        link = _ESCAPED_LETTERS.sub(lambda run: word if (word := unquote(run[0])).isalpha() else run[0], link)
    if origin.file.lower().endswith((".html", ".htm", ".xhtml", ".xml", ".svg")):
        return html.escape(link)
    return _MAY_BE_MARKUP.sub(lambda sign: f"%{ord(sign[0]):02X}", link)


def tree_of(url: str) -> str:
    """The folder of its version or language, if it has one."""
    match = _TREE.match(url)
    return match[0] if match else ""


def moved_within_trees(
    missing: Collection[str], working: Collection[str]
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """`moved_pages` and each URL's namesakes. A link stays in its version or language, unless all of that is gone."""
    names = {_name(url) for url in missing}
    alike = [url for url in working if _name(url) in names]
    living = set(map(tree_of, working)) if any(map(tree_of, missing)) else set()
    groups, others = defaultdict(list), defaultdict(list)
    for url in missing:
        groups[tree if (tree := tree_of(url)) in living else ""].append(url)
    for url in alike:
        for tree in {tree_of(url), ""}:
            others[tree].append(url)
    moved: dict[str, str] = {}
    namesakes: dict[str, list[str]] = {}
    for tree, urls in groups.items():
        moved |= moved_pages(urls, others[tree])
        by_name = defaultdict(list)
        for url in others[tree]:
            by_name[origin_of(url), _name(url)].append(url)
        namesakes |= {url: by_name[origin_of(url), _name(url)] for url in urls if _is_telling(_name(url))}
    return moved, namesakes
