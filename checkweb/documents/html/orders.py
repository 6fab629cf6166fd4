"""Links whose label is an order, such as "Delete" or "Mark as read". They may act, though their address hides it."""

from collections.abc import Iterable

from checkweb.documents.html.tree import labels_of, parse_html
from checkweb.model.actions import is_an_order, may_name_a_record, repeats_the_command


def links_with_orders(html: str, hrefs: Iterable[str]) -> set[str]:
    """As they are written. An address that the page also links in other words shows something."""
    suspects = set(filter(may_name_a_record, hrefs))
    if not suspects:
        return suspects
    orders, others = set[str](), set[str]()
    for link in parse_html(html).css("a[href]"):
        href = link.attrs.sget("href")
        if href not in suspects:
            continue
        labels = labels_of(link) + [image.attrs.sget("alt") for image in link.css("img")]
        if any(labels):
            gives_an_order = any(is_an_order(label) or repeats_the_command(label, href) for label in labels)
            (orders if gives_an_order else others).add(href)
    return orders - others
