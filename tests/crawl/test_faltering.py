"""A site that falters gives the findings of the steady site, or else exit 3 and no false broken link."""

import asyncio
import inspect
import os
import random
import time

import pytest

import checkweb
from tests.conftest import check, faults
from tests.server import anchors, in_turn, raw, redirect, reply, silence

SEEDS = int(os.environ.get("CHECKWEB_TEST_SEEDS", 30))


def steady_site(site, chance, size=250):
    """Returns its findings."""
    pages, truth = ["/", *(f"/{'abc'[n % 3]}/{n}" for n in range(1, size))], {}
    for index, page in enumerate(pages):
        links = [*pages[8 * index + 1 : 8 * index + 9], chance.choice(pages) + "#here"]
        if chance.random() < 0.08:
            status, reason = chance.choice([(404, "not-found"), (500, "server-error"), (403, "forbidden")])
            links.append(bad := f"/{chance.choice('abc')}/bad{index}")
            site[bad], truth[bad] = reply(status), f"broken {reason}"
        site[page] = f"<title>Page {index}</title><p id=here>" + anchors(*links)
    return truth


def falter(site, is_failing, failure):
    """From now on, each route fails for as long as the condition holds."""

    def wrap(route):
        async def answer(request):
            if is_failing():
                return failure(request)
            await asyncio.sleep(0.005)
            response = (reply(body=route) if isinstance(route, str) else route)(request)
            return await response if inspect.isawaitable(response) else response

        return answer

    site.routes = {target: wrap(route) for target, route in site.routes.items()}


def spell(site, after, seconds):
    return lambda: len(site.log) > after and time.monotonic() < site.log[after].at + seconds


def challenge(request):
    return reply(body=f"<title>One moment</title><p>Token {random.random()}")(request)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_schedules(site, other, seed):
    chance = random.Random(seed)
    truth, other.otherwise = steady_site(site, chance), reply(404)
    errors = [reply(500), reply(502), reply(503), reply(403), raw(b"")]
    gates = [redirect("/login"), redirect(other.url + "/sign"), reply(401), challenge]
    troubles = chance.sample(["overload", "outage", "lock-out"], chance.randint(1, 3))
    lasts, limit = chance.choice([0.3, 0.3, 1, 99]), chance.choice([1, 3, 10, 20])
    if "overload" in troubles:
        falter(site, lambda: site.busy > limit, chance.choice(errors))
    if "outage" in troubles:
        falter(site, spell(site, chance.randrange(4, 230), lasts), chance.choice([*errors, reply(404)]))
    if "lock-out" in troubles:
        falter(site, spell(site, chance.randrange(4, 230), chance.choice([0.1, 99])), chance.choice(gates))
    site["/login"] = "<title>Log in</title><input type=password>"
    report = check(site.url, outage_wait=3, header=["Cookie: id=1"], concurrency=chance.choice([4, 64]))
    if report.complete:
        assert (faults(report, site), report.summary.pages) == (truth, 250)
    else:
        assert "lock-out" in troubles or lasts > 3
        assert {url: fault for url, fault in faults(report, site).items() if "broken" in fault}.items() <= truth.items()
        assert report.exit_code in (1, 3) and report.gaps


def test_the_display_and_the_report_say_why_the_crawl_waited(site):
    steady_site(site, random.Random(0), size=60)
    falter(site, spell(site, 20, 1.2), reply(502))

    async def watch():
        async with checkweb.Crawl(site.url) as crawl:
            notices = {event.notice async for event in crawl if isinstance(event, checkweb.Progress)}
            return notices, (await crawl.report()).notes

    notices, [note] = asyncio.run(watch())
    assert f"Waiting: {site.url} is down" in notices and "was down for about" in note


def test_each_missing_page_is_asked_for_once_more(site):
    site["/"] = anchors(*(f"/{n}" for n in range(400)))
    assert check(site.url).summary.broken == 400 and len(site.log) < 950
    assert {len(site.methods(f"/{n}")) for n in range(400)} == {2}


@pytest.mark.parametrize("status", [404, 410])
def test_a_lone_failure_that_passes_is_not_believed(site, status):
    site["/"], site["/a"] = in_turn(reply(status), anchors("/a", "/lost")), in_turn(reply(status), "<p>Here")
    assert faults(check(site.url), site) == {"/lost": "broken not-found"}


@pytest.mark.parametrize(("page", "blank"), [("/", ""), ("/", "Back soon"), ("/a", ""), ("/a", "Back soon")])
def test_a_page_that_is_blank_once_empties_no_baseline(site, page, blank):
    site["/"], site["/a"] = anchors("/a"), anchors("/lost")
    check(site.url, baseline="known.json", update_baseline=True)
    site[page] = in_turn(blank, site.routes[page])
    assert check(site.url, baseline="known.json").since_baseline == ([], [])


def test_pages_whose_links_vary_are_no_login_wall(site):
    chance = random.Random(1)
    site["/"] = anchors(*(f"/{n}{query}" for n in range(60) for query in ("", "?x")))

    def post(request):
        related = (f"/{n}" for n in chance.sample(range(60), chance.randint(1, 3)))
        return reply(body=f"<title>{request.path}</title>" + anchors(*related))(request)

    site.routes |= {f"/{n}{query}": post for n in range(60) for query in ("", "?x")}
    report = check(site.url, header=["Cookie: id=1"])
    assert (report.findings, report.complete) == ([], True)


def test_a_page_for_maintenance_is_an_outage_and_no_lost_login(site):
    steady_site(site, random.Random(0), size=60)
    falter(site, spell(site, 20, 99), reply(body="<title>Back soon</title>"))
    assert [gap.reason for gap in check(site.url, outage_wait=0.5).gaps] == ["outage"]


def test_one_section_can_be_down_by_itself(site):
    pages = [f"/shop/{n}" for n in range(80)]
    site.routes = {page: page for page in pages}
    falter(site, spell(site, 30, 1), reply(502))
    site["/"] = anchors("/about", *pages)
    site["/about"] = "<p>"
    assert not check(site.url).findings


def test_a_page_that_brings_the_server_down_does_not_do_so_for_ever(site):
    site["/"], site["/a"], site["/deadly"] = anchors("/a", "/deadly"), "<p>", "<p>x"
    falter(site, lambda: any(a.target == "/deadly" and a.at > time.monotonic() - 0.1 for a in site.log), reply(502))
    report = check(site.url)
    assert (faults(report, site), report.exit_code) == ({"/deadly": "unverified unsteady"}, 3)


@pytest.mark.parametrize("hanging", [slice(0, 60, 10), slice(0, 12)])
def test_links_that_hang_do_not_condemn_their_host(site, other, hanging):
    pages = other.pages(60)
    site["/"] = anchors(*(other.url + page for page in pages))
    other.routes |= dict.fromkeys(pages[hanging], silence)
    assert faults(check(site.url, timeout=0.3, max_retries=0), other) == dict.fromkeys(
        pages[hanging], "unverified timeout"
    )


def test_a_site_whose_pages_are_all_alike_is_only_sampled(site):
    pages = [f"/{n}" for n in range(200)]
    site.routes = dict.fromkeys(pages, "<title>App</title>") | {"/": anchors(*pages)}
    report = check(site.url)
    assert (report.summary.pages, report.notes, len(site.log) < 240) == (201, [], True)


def test_a_members_corner_is_no_lost_login(site, other):
    site["/"], other.otherwise = anchors(*(f"/{kind}{n}" for kind in "ab" for n in range(9))), "<p>"
    for n in range(9):
        site[f"/a{n}"] = lambda request: reply(body=f"<input type=password value={random.random()}>")(request)
        site[f"/b{n}"] = lambda request: redirect(f"{other.url}/{random.random()}")(request)
    report = check(site.url)
    assert (report.findings, report.complete, report.notes) == ([], True, [])
