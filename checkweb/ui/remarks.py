"""What a person should know about a previewed page before they crawl from it."""

from typing import NamedTuple

from checkweb.crawl.lone_page import LonePage
from checkweb.model.gates import is_login_url


class Remark(NamedTuple):
    sentence: str
    other_root: str | None = None  # an address that the page offers in place of the one that was typed


def remark_on(page: LonePage) -> Remark | None:
    """Why the preview is of another page or is blank, if it is."""
    [site], document = page.scope.sites, page.document
    onward = document.refresh if document.refresh != page.url else None
    end = onward or page.url
    if not is_login_url(site.root) and (is_login_url(end) or document.is_gate):
        return Remark(
            f"This address leads to a login or a challenge, at {end}, so a crawl would not see the site. "
            "To log in, add --login and --login-field, or --cookies."
        )
    if not site.contains(end):
        return Remark(f"This address leads to {end}, which is not below it, so a crawl would stop there.", end)
    if onward:
        return Remark(f"This page only sends its visitors on to {onward}, and a crawl will follow them.")
    if page.tree.css_first("frameset"):
        return Remark("This page is made of frames. The preview cannot show them, but a crawl will search them.")
    if document.shell and document.kind != "rendered":
        return Remark("This page is empty until its scripts have run. Add --render to crawl it.")
    return None
