"""The reader for HTML."""

import re
from collections import defaultdict
from collections.abc import Iterable
from html import unescape
from zlib import crc32

from checkweb.documents import media_type
from checkweb.documents.body import Body, Unreadable, as_utf8, decode
from checkweb.documents.html.buttons import button_hrefs
from checkweb.documents.html.elements import IGNORE_MARK, Role, refresh_delay, refresh_url, says_noindex
from checkweb.documents.html.locate import locate
from checkweb.documents.html.nesting import nests_deeper
from checkweb.documents.html.prefilter import prefiltered_contents
from checkweb.documents.html.tree import (
    Contents,
    base_url,
    contents_of,
    is_built_by_scripts,
    is_empty_shell,
    panels_in,
    parse_html,
    refreshes_in,
    remove_ignored,
    xhtml_as_html,
)
from checkweb.documents.html.wikis import links_to_unwritten_pages
from checkweb.model.document import Document, Facts, join_anchors, join_urls
from checkweb.model.gates import is_gate
from checkweb.model.urls import origin_of, resolve_all
from checkweb.model.visit import ROBOTS_HEADER
from checkweb.patterns import regex
from checkweb.runtime.batches import Stages

__all__ = ["locate", "read"]

_TITLE = regex(r"<(?:title|TITLE)[^<>]*>([^<]{0,300})")
_SCRIPT = regex("<script", re.IGNORECASE)
_TITLE_WITHIN = 20_000  # characters
_TIME_TO_READ = 10  # seconds
_STUB_SIZE = 4000  # characters, of a page that a site generator has left for a moved one


def read(body: Body) -> Stages[Document]:
    url, options = body.url, body.options
    encoding, text = decode(body.content_type, body.data)
    if is_xhtml := media_type(body.content_type) == "application/xhtml+xml":
        text = xhtml_as_html(text)
    source = text.encode() if is_xhtml else as_utf8(body.data, encoding, text)
    if nests_deeper(source, options.max_nesting):
        raise Unreadable("too-nested")
    kept = body._replace(keeps_source=True) if is_xhtml else body  # its file no longer has this very text
    compressed = b"" if body.only_anchors else kept.packed(source)
    yield

    needs_whole = body.inventory or options.ignore_selector
    contents = None if needs_whole else prefiltered_contents(text, url, with_outline=options.proofreads)
    facts, proof, ignored = None, None, ""
    if contents is None:
        contents, facts, ignored = _read_whole(body, text, encoding)
    base = base_url(contents.base, url)
    if options.proofreads and not body.only_anchors:
        from checkweb.documents.html.survey import proof_of

        yield
        proof = proof_of(text, body, base, encoding, contents.outline)
    yield

    written, anchors = contents.hrefs, contents.anchors
    title = " ".join(unescape(match[1]).split()) if (match := _TITLE.search(text, 0, _TITLE_WITHIN)) else ""
    gate, has_links = is_gate(title, len(written), text), bool(written)
    by_role: defaultdict[Role, list[str]] = defaultdict(list)
    for link, role, _ in contents.others:
        by_role[role].append(link)
    actions = _only_actions(by_role["action"], written, base, encoding) if "action" in by_role else ()
    for link in button_hrefs(text, contents):
        del written[link]
    # A script often adds the icons that a page uses, so that only a page without scripts can be said to lack one.
    has_scripted_symbols = "symbol" in by_role and _SCRIPT.search(text)
    for link, role, _ in contents.others:
        if not (role == "symbol" and has_scripted_symbols):
            written[link] = True
    if header_link := refresh_url(body.refresh) if body.refresh else "":
        written[header_link] = True
    refreshes = [body.refresh, *(refreshes_in(parse_html(source)) if "refresh" in by_role else ())]
    refresh, delay = _first_refresh(refreshes, base, encoding)
    forwards_to = refresh if refresh and len(text) < _STUB_SIZE and "location.hash" in text else None
    if body.only_anchors:
        shell = is_built_by_scripts(parse_html(source))
        return Document(
            "html",
            url,
            encoding,
            joined_anchors=join_anchors(anchors),
            shell=shell and not forwards_to,
            forwards_to=forwards_to,
        )
    found = resolve_all(written, base, encoding, anchors if base == url else _despite_a_base(url, text, contents))
    assets = resolve_all(by_role["asset"], base, encoding).urls
    frames = resolve_all(by_role["frame"], base, encoding).urls if "frame" in by_role else {}

    def urls_of(links: list[str] | None) -> tuple[str, ...]:
        return tuple(resolve_all(links, base, encoding).urls) if links else ()

    if body.has_credentials:  # which go to no other site
        from checkweb.documents.html.orders import links_with_orders

        orders = urls_of(sorted(links_with_orders(text, written)))
        actions += tuple(link for link in orders if origin_of(link) == origin_of(url))
    is_noindex = contents.is_noindex or any(
        says_noindex(value) for name, value in body.headers if name.lower() == ROBOTS_HEADER
    )
    return Document(
        "html",
        base,
        encoding,
        links=tuple(found.urls),
        joined_fragments=join_urls(found.fragments),
        insecure=body.insecure(assets | frames),
        joined_anchors=join_anchors(anchors),
        malformed=tuple(found.malformed),
        compressed_source=compressed,
        shell=not has_links and is_empty_shell(parse_html(source)),
        facts=facts,
        forwards_to=forwards_to,
        refresh=refresh,
        refresh_delay=delay,
        canonical=_first_url(by_role["canonical"], base, encoding),
        assets=tuple(assets),
        ignored=ignored,
        # A challenge has a new token each time, but keeps its title and the number of its links.
        fingerprint=crc32(title.encode() or source, len(found.urls)) or 1,
        is_gate=gate,
        proof=proof,
        is_undisguised=contents.is_undisguised,
        title=title,
        is_noindex=is_noindex,
        embedded=(*frames, *urls_of(by_role.get("preview"))),
        alternates=urls_of(by_role.get("alternate")),
        actions=actions,
        unwritten=urls_of(links_to_unwritten_pages(text, found.urls)),
    )


def _despite_a_base(url: str, text: str, contents: Contents) -> set[str]:
    """The page's own anchors that count for a link such as #section, though its <base> leads that to another page."""
    if url.endswith("/404.html"):  # a host shows it at any address, so it cannot do without a <base>
        return contents.anchors
    linked = contents.anchors.intersection(link[1:] for link in contents.hrefs if link.startswith("#"))
    return linked & panels_in(parse_html(text)) if linked else linked


def _only_actions(actions: list[str], plain: Iterable[str], base: str, encoding: str) -> tuple[str, ...]:
    """One address may both show a note and, with another method, delete it. Its plain link is then safe to follow."""
    followed = resolve_all(plain, base, encoding).urls
    return tuple(url for url in resolve_all(actions, base, encoding).urls if url not in followed)


def _read_whole(body: Body, text: str, encoding: str) -> tuple[Contents, Facts | None, str]:
    """The last value is a selector for the elements whose links were skipped."""
    options, tree = body.options, parse_html(text)
    contents, facts, ignored = contents_of(tree), None, ""
    if body.inventory:
        from checkweb.documents.html.facts import facts_of

        facts = facts_of(tree, text, base_url(contents.base, body.url), encoding, options.term)
    if options.ignore_selector or IGNORE_MARK in text:
        ignored = ", ".join([f"[{IGNORE_MARK}]", *options.ignore_selector])
        tree = parse_html(text) if facts else tree  # taking them takes it apart
        remove_ignored(tree, ignored)
        contents = contents_of(tree)._replace(anchors=contents.anchors, base=contents.base)
    return contents, facts, ignored


def _first_refresh(values: list[str], base: str, encoding: str) -> tuple[str | None, float]:
    for value in filter(None, values):
        if (link := refresh_url(value)) and refresh_delay(value) <= _TIME_TO_READ:
            # One that only moves to a fragment of the page loads nothing.
            return None if link.startswith("#") else _first_url([link], base, encoding), refresh_delay(value)
    return None, 0


def _first_url(links: list[str], base: str, encoding: str) -> str | None:
    return next(iter(resolve_all(links, base, encoding).urls), None) if links else None
