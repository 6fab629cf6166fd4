"""What a crawl left out, and whether that keeps it from being a pass."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.crawl.scope import DEFAULT_MAX_DEPTH, LEFT_OUT, LIMITS
from checkweb.model.sites import looks_like_a_page
from checkweb.model.verdict import REASONS
from checkweb.report import Gap


def coverage(results: Results, ran_out: bool) -> tuple[list[Gap], Counter[str]]:
    """The gaps, and the number of URLs that were skipped at the user's wish, by reason."""
    options = results.options
    guards = {
        "max-repeats": f"repeat one path segment more than {options.max_repeats} times",
        "max-queries": f"are past {options.max_queries:,} query strings for one path",
    }
    if options.max_depth is None:
        guards["max-depth"] = f"are more than {DEFAULT_MAX_DEPTH:,} links from the root"
    missed = defaultdict(list)
    skipped: Counter[str] = Counter()
    for url, outcome in results.outcomes.items():
        reason = outcome.reason
        if reason is None:
            continue
        if reason in guards or (_hides_links(url, reason) and results.scope.site_of(url)):
            missed[reason].append(url)
        elif reason in LEFT_OUT or reason in LIMITS:
            skipped[reason] += 1
    skipped += Counter(excluded=len(results.excluded_malformed), trusted=results.store.trusted)

    gaps = [Gap("root-unloadable", site.problem) for site in results.scope.sites if site.problem]
    gaps += sorted({*results.gaps, *_root_gaps(results), *_sitemap_gaps(results)})
    for reason, urls in sorted(missed.items()):
        if reason in guards:
            message = f"URLs that {guards[reason]} were not requested: the site may be endless. Raise --{reason}."
        else:
            message = f"Pages could not be searched for links. {REASONS[reason].sentence}. {REASONS[reason].way_out}"
        gaps.append(Gap(reason, message, sorted(urls)))
    if failure := results.store.failure:
        where = f"the state file {options.state}" if options.state else "a temporary file (see TMPDIR)"
        gaps.append(Gap("disk-full", f"The crawl stopped: it cannot write {where}: {failure}. Free some disk space."))
    if ran_out and not gaps and not any(site.pages for site in results.scope.sites):
        gaps.append(Gap("no-pages", "No page below the root was found to search. Start from an HTML page."))
    return gaps, skipped


def _root_gaps(results: Results) -> Iterator[Gap]:
    for site in results.scope.sites:
        urls, end, _ = results.chain(site.first_url)
        url, document = urls[-1], results.document(urls[-1])
        if site.directory or site.problem or end is None or (site.is_sitemap and document):
            continue
        if end.reason in LEFT_OUT or not site.contains(url):
            yield Gap("root-redirects", f"{site.root} redirects out of its hierarchy. Run: checkweb {url}")
        elif not end.is_html:
            visit = results.store.visit(url)
            kind = (visit and visit.content_type) or "of no known type"
            yield Gap("root-is-no-page", f"{url} is not a web page (it is {kind}). Start from an HTML page.")
        elif document and document.shell and not results.options.render:
            yield Gap("empty-shell", f"{url} is empty until its scripts have run. Add --render to run them.")


def _sitemap_gaps(results: Results) -> Iterator[Gap]:
    for url, reading in results.scope.readings.items():
        outcome = results.outcomes.get(url)
        if reading != "sitemap" or outcome is None or outcome.location or outcome.was_read:
            continue
        if results.scope.withholds(url) or outcome.reason in LIMITS:
            results.notes.append(f"The sitemap {url} was not read ({outcome.reason}).")
        else:
            yield Gap("sitemap-unread", f"The sitemap {url} could not be read, so its pages may be missing.")


def _hides_links(url: str, reason: str) -> bool:
    if reason in ("too-large", "too-nested", "host-given-up"):
        return True
    return reason in REASONS and bool(REASONS[reason].way_out) and (looks_like_a_page(url) or url.endswith(".css"))
