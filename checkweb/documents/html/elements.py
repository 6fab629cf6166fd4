"""Which attributes of which elements are links: whatever a browser would follow or load."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from checkweb.documents.css import css_links
from checkweb.patterns import regex

Attributes = Mapping[str, str | None]
Role = Literal[
    "link",
    "action",  # a click on it is no plain GET
    "neighbour",
    "alternate",  # the same page in another form, such as its feed or its short link
    "canonical",
    "refresh",
    "symbol",  # <use href="#icon">, which names a part of its own page and loads nothing
    "preview",  # the image that stands for the page where it is shared
    "frame",  # whatever a page loads that may be a page itself
    "asset",  # whatever it loads that may not, such as an image or a script
]


class Link(NamedTuple):
    written: str
    role: Role
    attribute: str = ""  # that holds it


IGNORE_MARK = "data-checkweb-ignore"
_SVG_HREF = ("href", "xlink:href")
_FOLLOWED = {"a": _SVG_HREF, "area": ("href",)}
_LOADED = {
    **dict.fromkeys(("img", "source"), ("src", "srcset", "data-src", "data-srcset")),
    **dict.fromkeys(("audio", "track", "embed", "input"), ("src",)),
    **dict.fromkeys(("iframe", "frame"), ("src", "data-src")),
    **dict.fromkeys(("image", "use", "feimage"), _SVG_HREF),
    **dict.fromkeys(("body", "table", "tr", "td", "th"), ("background",)),
    "script": ("src", *_SVG_HREF),
    "video": ("src", "poster"),
    "object": ("data",),
    "link": ("href", "imagesrcset"),
}
# These name a host to connect to or an endpoint to post to. Nothing needs to answer a GET there.
_NOT_FETCHED = frozenset(
    {"dns-prefetch", "preconnect", "pingback", "trackback", "webmention", "profile", "edituri", "hub", "micropub"}
    | {"microsub", "token_endpoint", "authorization_endpoint", "indieauth-metadata", "wlwmanifest", "sword"}
)
_NAMES_A_SERVICE = ("http:", "https:", "openid", "schema.")  # as in rel="https://api.w.org/"
NEIGHBOURS = ("next", "prev", "up")  # a page names these in <link>, but they lead on as an <a> does
_FRAMES = ("iframe", "frame", "object", "embed")
_LOADED_RELATIONS: dict[str, Role] = {
    **dict.fromkeys(("stylesheet", "icon", "modulepreload", "manifest"), "asset"),
    **dict.fromkeys(("preload", "prefetch"), "frame"),
    **dict.fromkeys(NEIGHBOURS, "neighbour"),
    "canonical": "canonical",
}
_ALTERNATES = frozenset({"alternate", "shortlink", "amphtml"})
_PREVIEWS = frozenset({"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"})

# Frameworks turn a click on a link into another method, or ask before they follow it, by attributes such as these.
_NAME_A_METHOD = ("data-method", "data-turbo-method", "data-ajax-method", "data-request-method", "up-method")
_MAKE_AN_ACTION = (
    *(f"{prefix}hx-{verb}" for prefix in ("", "data-") for verb in ("post", "put", "patch", "delete", "confirm")),
    *("data-post", "data-confirm", "data-turbo-confirm", "data-ajax-confirm", "data-modal-confirm", "up-confirm"),
)
ACTION_ATTRIBUTES = (*_NAME_A_METHOD, *_MAKE_AN_ACTION, "data-remote", "onclick")
_ASKS_OR_SUBMITS = regex(r"confirm\w*\s*\(|\.submit\s*\(", re.IGNORECASE)
_NOINDEX = regex(r"(?i)(?:^|,|bot:)\s*(?:noindex|none)(?![\w-])")

# Elements that may link or speak to robots, apart from a plain <a href>. Each alternative is tried on every
# element, so the commonest elements are turned away before the long list.
OTHER_LINKING = (
    "[style*='('], :not(a,div,span,code,li,p):is([href],[src],[background],link,video,iframe,template,img,source,frame,"
    "object,style,[content]:is([http-equiv=refresh i],[property*=image i],[name*=image i],[name*=bot i])),"
    f"a[href]:is({','.join(f'[{name}]' for name in ACTION_ATTRIBUTES)})"
)

_SPACE = " \t\n\f\r"
_SRCSET_CANDIDATE = regex(rf"[{_SPACE},]*+([^{_SPACE}]+)")
_SRCSET_DESCRIPTORS = regex(r"(?>[^,(]+|\([^)]*\)?)*+")
_REFRESH = regex(rf"[{_SPACE}]*[\d.]+(?=[;,{_SPACE}])[{_SPACE}]*[;,]?[{_SPACE}]*(?:url\s*=\s*)?(.*)", re.I | re.S)


def element_links(tag: str, attributes: Attributes) -> Iterator[Link]:
    """The links in one element's attributes. `tag` is in lower case."""
    if style := attributes.get("style"):
        yield from (Link(written, "asset", "style") for written in css_links(style))
    if tag in _FOLLOWED:
        role: Role = "action" if _is_an_action(attributes) else "link"
        yield from (Link(attributes[name] or "", role, name) for name in _FOLLOWED[tag] if name in attributes)
    elif tag == "meta":
        yield from _meta_links(attributes)
    elif tag in _LOADED:
        role = "frame" if tag in _FRAMES else "asset"
        if tag == "link":
            relations = (attributes.get("rel") or "").lower().split()
            if relations and all(each in _NOT_FETCHED or each.startswith(_NAMES_A_SERVICE) for each in relations):
                return
            role = next(filter(None, map(_LOADED_RELATIONS.get, relations)), "link")
            if role == "link" and not _ALTERNATES.isdisjoint(relations) and "hreflang" not in attributes:
                role = "alternate"
        elif tag == "input" and (attributes.get("type") or "").lower() != "image":
            return
        elif tag == "iframe" and "srcdoc" in attributes:
            return  # srcdoc takes the place of src
        for name in _LOADED[tag]:
            # A script fills in a pattern such as photo_{width}.jpg.
            if (value := attributes.get(name)) and not (name.startswith("data-") and "{" in value):
                urls = srcset_urls(value) if name.endswith("srcset") else (value,)
                for written in urls:
                    yield Link(written, "symbol" if written.startswith("#") else role, name)


def _is_an_action(attributes: Attributes) -> bool:
    return (
        any((attributes.get(name) or "get").lower() != "get" for name in _NAME_A_METHOD)
        or any(name in attributes for name in _MAKE_AN_ACTION)
        or attributes.get("data-remote") == "true"  # Rails then asks for a script, and has no page to show
        or bool(_ASKS_OR_SUBMITS.search(attributes.get("onclick") or ""))
    )


def forbids_indexing(meta: Attributes) -> bool:
    is_for_robots = (meta.get("name") or "").lower() in ("robots", "googlebot", "bingbot")
    return is_for_robots and says_noindex(meta.get("content") or "")


def says_noindex(rules: str) -> bool:
    return bool(_NOINDEX.search(rules))


def _meta_links(attributes: Attributes) -> Iterator[Link]:
    content = attributes.get("content") or ""
    if (attributes.get("http-equiv") or "").lower() == "refresh":
        if url := refresh_url(content):
            yield Link(url, "refresh", "content")
    elif content and not _PREVIEWS.isdisjoint((attributes.get(name) or "").lower() for name in ("property", "name")):
        yield Link(content, "preview", "content")


def refresh_url(content: str) -> str:
    """The address in a value such as `0; url='/next'`, by the HTML standard's declarative refresh steps."""
    match = _REFRESH.match(content)
    url = match[1] if match else ""
    return url[1:].partition(url[0])[0] if url.startswith(("'", '"')) else url


def refresh_delay(content: str) -> float:
    return float(digits[1][:9] or 0) if (digits := re.match(r"\s*(\d*)", content)) else 0


def srcset_urls(srcset: str) -> Iterator[str]:
    """By the HTML standard's steps: a URL may hold commas, so it ends only at white space."""
    position = 0
    while candidate := _SRCSET_CANDIDATE.match(srcset, position):
        yield candidate[1].rstrip(",")
        position = candidate.end()
        if not candidate[1].endswith(",") and (descriptors := _SRCSET_DESCRIPTORS.match(srcset, position)):
            position = descriptors.end()
