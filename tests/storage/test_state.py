"""Remembering a crawl."""

import asyncio
import json
import random
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import checkweb
from tests.conftest import check, faults, run, run_json, start, wait_until
from tests.random_site import random_site
from tests.server import anchors, redirect, reply, silence


def tagged(body):
    tag = f'"{len(body)}"'
    return lambda request: (reply(304) if request.headers.get("If-None-Match") == tag else reply(body=body, ETag=tag))(
        request
    )


def test_a_later_run_reuses_unchanged_pages_and_hides_nothing(site, other):
    site["/"] = tagged("\n" + anchors("/a#part", "/b", "/mended", other.url + "/"))
    site["/a"], site["/b"], other["/"] = tagged("<p id=part>"), tagged(anchors("/lost")), "<p>"
    check(site.url, state="s.db")
    site["/a"], site["/mended"], other["/"] = tagged("<p id=renamed>"), "<p>", reply(410)
    site.log.clear()
    later = check(site.url, state="s.db")
    assert {asked.target for asked in site.log if "If-None-Match" in asked.headers} == {"/", "/a", "/b"}
    assert later.findings == check(site.url).findings
    assert (set(later.since_last_run.new), later.since_last_run.fixed) == (
        {site.url + "/a#part", other.url + "/"},
        [site.url + "/mended"],
    )


@pytest.mark.parametrize("seed", range(4))
def test_later_runs_find_the_fragments_that_a_first_run_would(site, seed):
    """Between runs, pages lose and gain anchors, links, redirects and their place in the site. Some runs stop short."""
    chance, names = random.Random(seed), [f"/{n}" for n in range(8)]

    def change(name):
        if chance.random() < 0.2:
            site[name] = redirect(chance.choice(names))
        else:
            ids = "".join(f"<p id={each}>" for each in "abc" if chance.random() < 0.9)
            links = anchors(*(f"{chance.choice(names)}#{chance.choice('abc')}" for _ in range(2)))
            site[name] = tagged(ids + links + " " * next(lengths))

    lengths = iter(range(0, 10**6, 200))  # which make the tags differ
    site["/"] = tagged(anchors(*names[:3]))
    for name in names:
        change(name)
    for _ in range(12):
        if chance.random() < 0.3:
            check(site.url, state="s.db", **chance.choice([{"max_urls": 4}, {"no_fragments": True}, {"exclude": "/2"}]))
        assert faults(check(site.url, state="s.db")) == faults(check(site.url))
        change(chance.choice(names))


def test_a_page_that_the_last_run_did_not_see_has_its_fragments_checked(site):
    site["/"], site["/hub"] = tagged(anchors("/hub", "/b")), anchors("/a")
    site["/a"], site["/b"] = tagged(anchors("/b#part")), tagged("<p id=part>")
    check(site.url, state="s.db")
    site["/hub"], site["/b"] = reply(500), tagged("<p>")
    check(site.url, state="s.db", max_retries=0)
    site["/hub"] = anchors("/a")
    assert faults(check(site.url, state="s.db"), site) == {"/b#part": "broken missing-fragment"}


def test_only_links_elsewhere_that_worked_are_trusted(site, other):
    site["/"], site["/own"] = anchors("/own", *(other.url + path for path in ("/good", "/via"))), "<p>"
    other["/good"], other["/via"] = "<p>", redirect("/lost")
    check(site.url, state="s.db")
    site["/own"], other["/good"], other["/via"] = reply(404), reply(404), "<p>"
    report = check(site.url, state="s.db", trust_for="1h")
    assert list(faults(report, site)) == ["/own"] and report.skipped["trusted"]
    assert len(check(site.url, state="s.db", trust_for=0.001).findings) == 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_crawl_killed_again_and_again_ends_like_an_unbroken_one(site, other, seed):
    chance = random.Random(seed)
    random_site(site, other, chance)
    site.delay = 0.02
    expected = run_json(site.url)["findings"]
    site.log.clear()
    arguments = site.url, "--state", "s.db", "--resume", "--concurrency", "2"
    for moment in sorted(chance.sample(range(220), 5)):
        with start(*arguments) as process:
            wait_until(lambda: len(site.log) >= moment or process.poll() is not None)  # noqa: B023
            process.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
            process.communicate()
    site.log.clear()
    report = run_json(*arguments)
    assert (report["findings"], report["complete"]) == (expected, True)
    assert sum(asked.target.startswith("/d") for asked in site.log) < 120


def test_a_resume_never_mixes_two_crawls_nor_replays_a_finished_one(site, other):
    site["/"], other["/"] = anchors("/a", "/b"), "<p>"
    check(site.url, state="s.db", max_urls=2)
    before = Path("s.db").read_bytes()
    for root, options, words in (other.url, {}, "the root"), (site.url, {"exclude": ["a"]}, "--exclude"):
        with pytest.raises(checkweb.CheckError, match=words):
            check(root, state="s.db", resume=True, **options)
    with pytest.raises(checkweb.CheckError, match="404"):
        check(site.url + "/mistyped", state="s.db")
    assert Path("s.db").read_bytes() == before
    assert check(site.url, state="s.db", resume=True).summary.broken == 2
    assert site.methods("/a") == ["GET", "GET"]  # both in the first run, which confirmed the failure
    site["/a"] = site["/b"] = "<p>"
    assert not check(site.url, state="s.db", resume=True).findings


def sql(*statements):
    with closing(sqlite3.connect("s.db")) as db, db:
        return [db.execute(statement).fetchall() for statement in statements]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.write_text("my notes"), "not a checkweb state"),
        (lambda file: sql("PRAGMA application_id = 1"), "not a checkweb state"),
        (lambda file: sql("PRAGMA user_version = 99"), "newer version"),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:16_384].ljust(file.stat().st_size, b"x")), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(site, spoil, words):
    site["/"] = "<p>"
    check(site.url, state="s.db")
    spoil(Path("s.db"))
    before = Path("s.db").read_bytes()
    with pytest.raises(checkweb.CheckError, match=words):
        check(site.url, state="s.db")
    assert Path("s.db").read_bytes() == before


@pytest.mark.slow
def test_a_file_in_use(site):
    site["/"] = silence
    with start(site.url, "--state", "s.db") as first:
        wait_until(lambda: site.log)
        second = run(site.url, "--state", "s.db")
        first.kill()
    assert (second.returncode, "in use" in second.stderr) == (2, True)


@pytest.mark.slow
def test_a_full_disk_ends_with_what_was_found(site):
    resource = pytest.importorskip("resource")

    async def list_of_pages(request):
        """A 404 is believed only when it has been asked for again, so the disk must not fill before that."""
        while len(site.methods("/lost")) < 2:
            await asyncio.sleep(0.01)
        return reply(body=anchors(*(f"/{n}" for n in range(3000))))(request)

    site["/"], site["/list"], site.delay = anchors("/lost", "/list"), list_of_pages, 0.01
    site.routes |= {f"/{n}": random.Random(n).randbytes(2000).hex() for n in range(3000)}
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))}
    report = json.loads(run(site.url, "--state", "s.db", "--format", "json", "--concurrency", "8", **full).stdout)
    assert (report["complete"], report["gaps"][0]["reason"], report["findings"][0]["sources"][0]["line"]) == (
        False,
        "disk-full",
        1,
    )
    assert run_json(site.url, "--state", "s.db", "--resume")["summary"]["pages"] == 3002


def test_the_documented_views(site):
    site["/"], site["/a?b\\n"] = anchors("/a?b\\n", "/lost"), "<p>"
    check(site.url, state="s.db")
    pages, links, findings = sql(
        "SELECT url, status FROM pages", "SELECT * FROM links", "SELECT url, reason FROM findings"
    )
    root, page, lost = (site.url + path for path in ("/", "/a?b\\n", "/lost"))
    assert (sorted(pages), sorted(links), findings) == (
        [(root, 200), (page, 200)],
        [(root, page), (root, lost)],
        [(lost, "not-found")],
    )


def test_a_state_of_version_1_opens_whole(site):
    """The dump is of a crawl of a root that links /page, which links /lost. It was cut short before /lost."""
    dump = Path(__file__).with_name("state-version-1.sql").read_text().replace("http://site.localhost", site.url)
    with closing(sqlite3.connect("s.db")) as db:
        db.executescript(f"{dump} UPDATE visits SET checked_at = {time.time()};")
    site["/"] = anchors("/page")
    [finding] = check(site.url, state="s.db", resume=True).findings
    assert [source[:5] for source in finding.sources] == [(site.url + "/page", None, 2, "link", "/lost")]
    assert not site.methods("/page")


@pytest.mark.slow
def test_a_state_of_version_2_keeps_its_words_and_their_counts(site):
    """Its /page has a slip, and a term that is none only because it is used twice. It was cut short before /late."""
    dump = Path(__file__).with_name("state-version-2.sql").read_text().replace("http://site.localhost", site.url)
    with closing(sqlite3.connect("s.db")) as db:
        db.executescript(f"{dump} UPDATE visits SET checked_at = {time.time()};")
    site["/"], site["/late"] = "<title>Home</title>" + anchors("/page", "/late"), "<title>Late</title>"
    report = check(site.url, state="s.db", resume=True, spelling=True, audit=True)
    found = {(each.reason, each.subject.removeprefix(site.url)) for each in report.findings if each.check != "links"}
    assert found == {("misspelling", "transaxtion"), ("missing-alt", "/page")}
    assert not site.methods("/page")


def test_a_state_of_version_3_keeps_its_findings_and_what_the_audit_noted(site):
    """Its root links /lost, and /hidden, which has the root's title but asks not to be indexed."""
    dump = Path(__file__).with_name("state-version-3.sql").read_text().replace("http://site.localhost", site.url)
    with closing(sqlite3.connect("s.db")) as db:
        db.executescript(f"{dump} UPDATE visits SET checked_at = {time.time()};")
        db.executescript("UPDATE meta SET value = 'false' WHERE key = 'finished'")
    site["/"] = "<title>Inn</title>" + anchors("/hidden", "/lost")
    report = check(site.url, state="s.db", resume=True, audit=True)
    assert faults(report, site) == {"/lost": "broken not-found", "/a.png": "warning missing-alt"}
    assert (report.since_last_run, site.methods("/hidden")) == (([], []), [])


def test_an_unchanged_page_keeps_its_frames_its_feeds_and_its_links_that_act(site):
    page = '<iframe src="/map?token=5igned77"></iframe><link rel=alternate href=/feed><a href=/x data-method=put>x</a>'
    site["/"] = tagged(page)
    first, later = (check(site.url, state="s.db") for _ in range(2))
    assert "If-None-Match" in [asked for asked in site.log if asked.target == "/"][-1].headers
    assert list(faults(later, site)) == list(faults(first, site)) == ["/feed", "/map?token=5igned77"]
    assert (later.skipped, site.methods("/x")) == ({"acts": 1}, [])


def test_an_exclusion_hides_no_repair_and_a_new_page_makes_a_fault_new(site):
    site["/"], site["/post"] = anchors("/lost", "/old", "/skip"), anchors("/old")
    check(site.url, state="s.db", exclude=["skip"])
    site["/"] = anchors("/old", "/post", "/skip")
    assert check(site.url, state="s.db", exclude=["skip"]).since_last_run == ([site.url + "/old"], [site.url + "/lost"])
    assert check(site.url, state="s.db", exclude=["skip"]).since_last_run == ([], [])


def test_a_resumed_crawl_asks_again_where_the_failure_may_have_passed(site):
    site["/"], site["/down"], site["/late"] = anchors("/down", "/lost", "/late"), reply(502), "<p>"
    check(site.url, state="s.db", max_urls=3)
    site["/down"] = "<p>"
    assert list(faults(check(site.url, state="s.db", resume=True), site)) == ["/lost"]
    assert site.methods("/lost") == ["GET", "GET"]  # both in the first run, which confirmed the failure


def test_a_resume_says_so_and_asks_again_for_old_answers(site):
    site["/"], site["/a"], site["/b"] = anchors("/a", "/b"), tagged("<p>a"), "<p>b"
    for age, requests, words in (0, 1, "1 of its answers were used, up to 1 min"), (4000, 2, "1 were over an hour old"):
        site.log.clear()
        check(site.url, state="s.db", max_urls=2)
        sql(f"UPDATE visits SET checked_at = checked_at - {age}")
        [note] = check(site.url, state="s.db", resume=True).notes
        assert (words in note, len(site.methods("/a"))) == (True, requests)
    assert "If-None-Match" in next(asked for asked in site.log[::-1] if asked.target == "/a").headers


@pytest.mark.parametrize("resume", [False, True])
def test_a_stored_page_answers_only_for_its_login(site, resume):
    def home(request):
        body = anchors("/lost") if request.headers.get("X-Who") == "bob" else "<p>"
        return reply(304 if "If-None-Match" in request.headers else 200, body, ETag='"1"')(request)

    site["/"], site["/home"], site["/last"] = anchors("/home", "/last"), home, "<p>last"
    for earlier in [], ["X-Who: ann"]:
        check(site.url, state="s.db", header=earlier, max_urls=2)
        assert list(faults(check(site.url, state="s.db", header=["X-Who: bob"], resume=resume), site)) == ["/lost"]
    assert Path("s.db").stat().st_mode & 0o077 == 0 and b"bob" not in Path("s.db").read_bytes()


def test_a_page_that_varies_by_cookie_is_reused_only_with_the_same(site):
    site["/a"] = reply(body="<p>", ETag='"1"', Vary="Accept-Encoding, Cookie")
    for cookie in "a=1", "a=1", "a=2":
        site["/"] = reply(body=anchors("/a"), Set_Cookie=cookie)
        check(site.url, state="s.db")
    assert ["If-None-Match" in asked.headers for asked in site.log if asked.target == "/a"] == [False, True, False]


def test_what_a_run_leaves_out_stays_in_the_state(site, other):
    site["/"], site["/hub"] = anchors("/hub", other.url + "/good", other.url + "/lost"), anchors("/deep")
    site["/deep"], other["/good"] = anchors("/lost"), "<p>"
    check(site.url, state="s.db")
    site["/hub"] = reply(502)
    assert check(site.url, state="s.db", no_external=True).since_last_run == ([site.url + "/hub"], [])
    site["/hub"] = anchors("/deep")
    assert check(site.url, state="s.db", trust_for="1h").since_last_run == ([], [site.url + "/hub"])
    assert other.methods("/good") == ["HEAD"]


def test_a_finished_state_of_release_0_1_2_opens_whole(site, other):
    """Its root linked /lost, which was missing, and /out, which led to the other host."""
    dump = Path(__file__).with_name("state-0.1.2-finished.sql").read_text()
    with closing(sqlite3.connect("s.db")) as db:
        db.executescript(dump.replace("http://site.localhost", site.url).replace("http://other.localhost", other.url))
    site["/"], site["/lost"], site["/out"] = anchors("/lost", "/out"), "<p>", redirect(other.url + "/")
    report = check(site.url, state="s.db", trust_for="9999w")
    assert (report.since_last_run, report.skipped, other.log) == (([], [site.url + "/lost"]), {"trusted": 1}, [])
    assert sql("PRAGMA user_version") == [[(4,)]]
