from checkweb.comparing.comparison import SiteComparison
from checkweb.options import Options
from checkweb.runtime.process import run
from tests.prose import prose, themed


def compare(old, new, **options):
    async def report():
        async with SiteComparison(str(old), str(new), Options(**options)) as comparison:
            return await comparison.report()

    return run(report())


def found(report):
    """Each finding's reason and suggestion, by its URL. URLs on the new site are given as paths."""
    origin = "/".join(report.sites[0].folder.split("/")[:3])
    return {
        each.url.removeprefix(origin): (each.reason, each.suggestion and each.suggestion.removeprefix(origin))
        for each in report.findings
    }


def pages_of(theme, topics):
    """A home page, and for each path a page on its topic."""
    pages = {path: themed(theme, topic, prose(topic), ["/"]) for path, topic in topics.items()}
    return {"/": themed(theme, "Home", prose("Home"), topics)} | pages


def publish(server, theme, topics):
    server.routes.update(pages_of(theme, topics))
