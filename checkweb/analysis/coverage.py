"""What a crawl left out, and whether that keeps it from being a pass."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from shlex import quote

from checkweb.crawl.results import Results
from checkweb.crawl.scope import DEFAULT_MAX_DEPTH, LEFT_OUT, LIMITS
from checkweb.model.actions import without_tokens
from checkweb.model.gates import is_login_url
from checkweb.model.sites import Site, looks_like_a_page
from checkweb.model.urls import folder_of
from checkweb.model.verdict import GIVEN_UP, REASONS
from checkweb.publishers import is_repository
from checkweb.report import Gap

_LIFTING_A_BAN = {
    "banned": "which is on a banned domain. Take that domain out of --ban-domain.",
    "excluded": "which is excluded. Take its pattern out of --exclude.",
    "acts": "which may change something. If it is safe to request, name it as the root or add --follow.",
}


def coverage(results: Results, ran_out: bool) -> tuple[list[Gap], Counter[str]]:
    """The gaps, and the number of URLs that were skipped at the user's wish, by reason."""
    options = results.options
    guards = {
        "max-repeats": f"repeat one path segment more than {options.max_repeats} times",
        "max-queries": f"are past {options.max_queries:,} query strings for one path",
    }
    if options.max_depth is None:
        guards["max-depth"] = f"are more than {DEFAULT_MAX_DEPTH:,} links from the root"
    missed, endless = defaultdict(list), defaultdict(list)
    skipped: Counter[str] = Counter()
    for url, outcome in results.outcomes.items():
        reason = outcome.reason
        if reason is None:
            continue
        if reason == "endless":
            endless[results.scope.endless.pattern_for(url)].append(url)
        elif reason in guards or (_hides_links(url, reason) and results.scope.site_of(url)):
            missed[reason].append(url)
        elif reason in LEFT_OUT or reason in LIMITS:
            skipped[reason] += 1
    skipped["acts"] = len(links_that_act(results))
    skipped["views"] = sum(sample.left_out for sample in results.samples)
    skipped["max-urls"] += len(results.scope.past_max_urls - results.outcomes.keys())
    skipped += Counter(excluded=len(results.excluded_malformed), trusted=results.store.trusted)
    skipped += results.skipped + Counter(unchanged=len(results.unchanged - results.outcomes.keys()))

    if _checks_only_a_list(results):
        del skipped["max-depth"]

    gaps = [Gap("root-unloadable", site.problem, site=site.root) for site in results.scope.sites if site.problem]
    gaps += sorted({*results.gaps, *_root_gaps(results), *_sitemap_gaps(results)})
    for reason, urls in sorted(missed.items()):
        if reason in guards:
            message = f"URLs that {guards[reason]} were not requested: the site may be endless. Raise --{reason}."
        else:
            message = f"Pages could not be searched for links. {REASONS[reason].sentence}. {REASONS[reason].way_out}"
        gaps.append(Gap(reason, message, sorted(urls)))
    for pattern, urls in endless.items():
        message = f"These pages go on without end, so the rest were not requested. Add --exclude {quote(pattern)}"
        gaps.append(Gap("endless", message, sorted(urls)))
    if results.is_out_of_memory:
        message = "The crawl stopped: it was running out of memory. Give it more, or add --state, which needs less."
        gaps.append(Gap("out-of-memory", message))
    if failure := results.store.failure:
        where = f"the state file {options.state}" if options.state else "a temporary file (see TMPDIR)"
        gaps.append(Gap("disk-full", f"The crawl stopped: it cannot write {where}: {failure}. Free some disk space."))
    is_empty = not any(site.pages or is_repository(site) for site in results.scope.sites)
    if ran_out and not gaps and is_empty and not _checks_only_a_list(results):
        gaps.append(Gap("no-pages", "No page below the root was found to search. Start from an HTML page."))
    if ran_out and not gaps and (wider := _wider_root(results)):
        results.notes.append(f"Only one page lies below the root. For the pages beside it, run: checkweb {wider}")
    return gaps, skipped


def _checks_only_a_list(results: Results) -> bool:
    """With a list of roots and --max-depth 0, the question is whether each of them works, and not what lies below."""
    return results.options.max_depth == 0 and bool(results.options.roots or len(results.scope.sites) > 1)


def links_that_act(results: Results) -> list[str]:
    """Those that were not requested for that reason, in order and without their tokens."""
    by_address = (url for url, outcome in results.outcomes.items() if outcome.reason == "acts")
    return sorted({*map(without_tokens, chain(by_address, results.actions - results.outcomes.keys()))})


def _wider_root(results: Results) -> str | None:
    """Whoever starts from /docs/intro has probably meant /docs/."""
    site, *others = results.scope.sites
    if others or results.scope.sites_on_disk or site.pages != 1 or site.folder == f"{site.origin}/":
        return None
    document = results.document(results.chain(site.first_url).urls[-1])
    pages = list(filter(looks_like_a_page, document.links if document else ()))
    if any(site.contains(page) and (end := results.chain(page).end) and end.reason in LIMITS for page in pages):
        return None
    above = folder_of(site.folder[:-1])
    return above if any(page.startswith(above) and not site.contains(page) for page in pages) else None


def _root_gaps(results: Results) -> Iterator[Gap]:
    for site in results.scope.sites_on_the_web:
        if not (site.problem or site.is_sitemap) and (gap := _root_gap(results, site)):
            yield gap._replace(site=site.root)


def _root_gap(results: Results, site: Site) -> Gap | None:
    urls, end, _ = results.chain(site.first_url)
    url, document = urls[-1], results.document(urls[-1])
    if end is None:
        return None
    if document and document.refresh and document.refresh != url:
        onward = results.chain(document.refresh).urls[-1]
        url, document = onward, results.document(onward) or document
    if not is_login_url(site.root) and (is_login_url(url) or (document and document.is_gate)):
        way_in = "Log in with --login and --login-field, or with --cookies, --header or --user."
        return Gap("root-needs-login", f"{site.root} leads to a login or a challenge, at {url}. {way_in}")
    if url != site.first_url and (way_out := _LIFTING_A_BAN.get(results.scope.withholds(url) or "")):
        return Gap("root-redirects", f"{site.root} redirects to {url}, {way_out}")
    if end.reason is None and _checks_only_a_list(results):
        return None
    if end.reason in LEFT_OUT or not site.contains(url):
        return Gap("root-redirects", f"{site.root} redirects out of its hierarchy. Run: checkweb {url}")
    if not end.is_page:
        visit = results.store.visit(url)
        kind = (visit and visit.content_type) or "of no known type"
        return Gap("root-is-no-page", f"{url} is not a web page (it is {kind}). Start from an HTML page.")
    if document and document.shell and not results.options.render:
        return Gap("empty-shell", f"{url} is empty until its scripts have run. Add --render to run them.")
    pages = [link for link in document.links if site.contains(link) and looks_like_a_page(link)] if document else []
    reasons = {each.end.reason for each in map(results.chain, pages) if each.end and each.urls[-1] != url} - {"acts"}
    if reasons == {"robots"} and not any(gap.reason == "robots" for gap in results.gaps):
        message = f"{site.origin}/robots.txt forbids every page that {url} links."
        return Gap("robots", f"{message} If the site is yours, add --ignore-robots.")
    return None


def _sitemap_gaps(results: Results) -> Iterator[Gap]:
    for url, reading in results.scope.readings.items():
        outcome = results.outcomes.get(url)
        if reading != "sitemap" or outcome is None or outcome.location or outcome.was_read:
            continue
        if results.scope.withholds(url) or outcome.reason in LIMITS:
            results.notes.append(f"The sitemap {url} was not read ({outcome.reason}).")
        else:
            site, message = results.scope.site_near(url), f"The sitemap {url} could not be read"
            yield Gap("sitemap-unread", f"{message}, so its pages may be missing.", site=site.root if site else "")


def _hides_links(url: str, reason: str) -> bool:
    if reason in ("unreadable", "too-large", "too-nested", *GIVEN_UP):
        return True
    return reason in REASONS and bool(REASONS[reason].way_out) and (looks_like_a_page(url) or url.endswith(".css"))
