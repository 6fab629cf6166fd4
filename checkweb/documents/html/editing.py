"""Where a page says that it can be edited."""

import re
from itertools import islice

from checkweb.documents.html.tree import labels_of, parse_html
from checkweb.model.actions import has_token
from checkweb.model.document import Document
from checkweb.model.urls import resolve_all
from checkweb.patterns import regex

# The best sign first. WordPress's bar also has "Edit Site" and "Edit Profile", so a label must name the page.
_BY_MARKUP = (
    "link:is([rel~=edit i], [type='application/x-wiki' i])[href]",
    "#wp-admin-bar-edit > a[href], #ca-edit > a[href], a#ca-edit[href], li.edit > a[href]",
    "a:is([rel~=edit i], .theme-edit-this-page, .edit-link-button)[href]",
)
_LABEL = regex(r"(?:edit|improve) (?:this (?:page|article|post|file|document)|page|on \w+)\b", re.IGNORECASE)
# Most pages have none of these. A search for each is far quicker than parsing, or than one search for any.
_MAY_SAY_SO = (
    regex(r"dit(?:(?<=[\"'=-][Ee]dit)[\"' >-]|(?<=[Ee]dit) (?:this|This|on|page|Page))"),
    regex("x-wiki"),
    regex("mprove this"),
)
_BEFORE, _AFTER = 1500, 600  # characters around such text, in which its element lies
_MOST_PLACES = 12
_FRAME = 150_000  # characters at each end of a page; between them, a longer one has only its content


def edit_url_of(source: str, page: Document) -> str | None:
    if len(source) > 2 * _FRAME:
        source = source[:_FRAME] + source[-_FRAME:]
    starts = (match.start() for sign in _MAY_SAY_SO for match in islice(sign.finditer(source), _MOST_PLACES))
    excerpts = [source[max(0, start - _BEFORE) : start + _AFTER] for start in starts]
    trees = [parse_html(excerpt[excerpt.find("<") : excerpt.rfind(">") + 1]) for excerpt in excerpts]
    links = [link for selector in _BY_MARKUP for tree in trees for link in tree.css(selector)]
    for tree in trees:
        for link in tree.css("a[href]"):
            if any(_LABEL.match(label.strip()) for label in labels_of(link)):
                links.append(link)
    urls = resolve_all([link.attrs.sget("href") for link in links], page.base, page.encoding).urls
    return next((url for url in urls if not has_token(url) and url != page.base), None)
