"""Compare a check of a project's sources with a check of its real build. Each link has a text of its own."""

from tests.conftest import check


def page_of(links):
    return "".join(f"[{name}]({link})\n\n" for name, link in links.items())


def broken_texts(root, **options):
    report = check(root, no_external=True, **options)
    return {source.text for each in report.findings if each.verdict == "broken" for source in each.sources}
