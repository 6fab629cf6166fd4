"""Being a good guest, and keeping the user's secrets."""

import base64
import itertools
import time
from email.utils import formatdate
from pathlib import Path

import pytest

import checkweb
from tests.conftest import check, faults, run, write
from tests.server import anchors, in_turn, redirect, reply, silence


def gaps_between(requests):
    return [later.at - earlier.at for earlier, later in itertools.pairwise(requests)]


def test_concurrency_is_a_ceiling_and_connections_are_kept(site, other):
    site["/"] = anchors(*site.pages(60), *(other.url + path for path in other.pages(30)))
    site.delay = other.delay = 0.03
    check(site.url, concurrency=10, host_concurrency=2)
    assert (other.most_busy, len({asked.peer for asked in other.log})) == (2, 2)
    assert 6 < site.most_busy <= len({asked.peer for asked in site.log}) <= 10


def test_other_hosts_together_get_more_than_the_site_unless_a_limit_is_given(site, serve):
    hosts = [serve() for _ in range(25)]
    site["/"] = anchors(*(host.url + path for host in hosts for path in host.pages(4)))
    for host in hosts:
        host.delay = 1
    for concurrency, least, most in (None, 100, 100), (64, 1, 64):
        check(site.url, concurrency=concurrency)
        starts = sorted(asked.at for host in hosts for asked in host.log[-4:])
        assert least <= sum(start < starts[0] + 0.99 for start in starts) <= most


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_whole_host(site, other, as_date):
    site["/"] = anchors(other.url + "/first", other.url + "/second")
    asks = {"Date": formatdate(99, usegmt=True), "Retry_After": formatdate(100, usegmt=True) if as_date else "1"}
    other["/first"], other["/second"] = in_turn(reply(429, **asks), reply()), reply()
    assert not check(site.url, host_concurrency=1).findings
    assert gaps_between(other.log)[0] > 0.95


def test_a_host_that_says_tomorrow_is_soon_left_alone(site, other):
    site["/"] = anchors(*(f"{other.url}/{n}" for n in range(100)))
    other.otherwise = reply(429, Retry_After="86400")
    assert list(faults(check(site.url)).values()) == ["unverified rate-limited"] * 100
    assert len(other.log) < 10


def test_a_dead_host_is_given_up_and_holds_up_nobody(site, other):
    pages = site.pages(50)
    site["/"], other.otherwise = anchors(*(f"{other.url}/{n}" for n in range(100)), *pages), silence
    report = check(site.url, timeout=1, concurrency=4)
    assert report.summary.unverified == 100
    assert len(other.log) < 16
    first_get = next(asked.at for asked in other.log if asked.method == "GET")
    assert all(asked.at < first_get for asked in site.log if asked.target in pages)


def test_many_pages_that_are_down_do_not_starve_the_crawl(site):
    site["/"], site.otherwise = anchors(*(f"/down{n}" for n in range(150))), reply(503)
    site["/robots.txt"] = reply(404)
    assert check(site.url).summary.broken == 150
    assert {len(site.methods(f"/down{n}")) for n in range(150)} <= {3, 4}  # a check may add a try


@pytest.mark.parametrize(("robots", "options"), [("", {"rate": 20}), ("User-agent: *\nCrawl-delay: 0.05", {})])
def test_rate_and_crawl_delay(site, robots, options):
    site["/"], site["/robots.txt"] = anchors(*site.pages(10)), reply(body=robots, type="text/plain")
    check(site.url, **options)
    assert sum(gaps_between(site.log[1:])) > 0.5


def test_robots_txt(site):
    site["/"] = anchors("/private/a", "/via", "/for-others")
    site["/via"], site["/robots.txt"] = redirect("/private/b"), redirect("/rules")
    site["/rules"] = "\ufeffUser-agent: checkweb\r\nDisallow: /private\r\n\r\nUser-agent: *\r\nDisallow: /for-others"
    report = check(site.url)
    assert faults(report, site) == {
        "/for-others": "broken not-found",
        "/private/a": "unverified robots",
        "/via": "unverified robots",
    }
    assert report.complete and not site.methods("/private/a") + site.methods("/private/b")
    assert check(site.url, ignore_robots=True).summary.broken == 3


@pytest.mark.parametrize(
    ("robots", "exit_code"),
    [
        (reply(403), 1),
        (reply(500), 3),
        (reply(429), 3),
        ("User-agent: *\nDisallow: /", 3),
        ("User-agent: *\nCrawl-delay: 999", 3),
    ],
)
def test_robots_txt_that_forbids_everything_is_no_pass(site, robots, exit_code):
    site["/"], site["/robots.txt"] = anchors("/lost"), robots
    report = check(site.url)
    assert report.exit_code == exit_code
    assert ["--ignore-robots" in gap.message for gap in report.gaps] == [True] * (exit_code == 3)


def test_the_user_agent_is_honest_unless_replaced(site):
    site["/"] = "<p>"
    check(site.url)
    check(site.url, user_agent="Ours/1")
    assert site.log[0].headers["User-Agent"].startswith(f"checkweb/{checkweb.__version__}")
    assert site.log[-1].headers["User-Agent"] == "Ours/1"


@pytest.mark.slow
def test_secrets_reach_only_the_site_and_no_output(site, other, monkeypatch):
    monkeypatch.setenv("CHECKWEB_USER", "ann:hunter2")
    monkeypatch.setenv("CHECKWEB_HEADER", "X-One: t0ken\nX-Two: 2")
    site["/"] = reply(body=anchors("/out", "/lost", other.url + "/"), Set_Cookie="sid=c00kie; Path=/lost")
    site["/out"] = redirect(other.url + "/")
    files = "--state", "state.db", "--warc", "pages.warc", "-o", "r.html", "-o", "r.json"
    result = run("inventory", site.url, "--verbose", *files)
    basic = base64.b64encode(b"ann:hunter2").decode()
    assert {(asked.headers["Authorization"], asked.headers["X-One"]) for asked in site.log} == {
        (f"Basic {basic}", "t0ken")
    }
    seen = result.stdout + result.stderr + str(other.log) + "".join(str(file.read_bytes()) for file in Path().iterdir())
    assert {Path(name).stat().st_mode & 0o077 for name in ("state.db", "pages.warc")} == {0}
    assert other.log and [secret for secret in ("hunter2", basic, "t0ken", "c00kie") if secret in seen] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [["http://ann:hunter2@[/"], ["ftp://ann:hunter2@a.localhost/"], ["--usr", "ann:hunter2"], ["--usr=ann:hunter2"],
     ["--header", "hunter2"], ["--user", "hunter2"], ["http://a.localhost", "--cookies", "sid=hunter2"],
     ["--login-field", "hunter2"], ["http://a.localhost", "--proxy", "socks5://a:hunter2@b"]],
)  # fmt: skip
def test_a_mistake_does_not_print_the_secret(arguments):
    result = run(*arguments)
    assert result.returncode == 2 and result.stderr and "hunter2" not in result.stderr


def test_a_logged_in_crawl_does_not_sign_out(site):
    ways_out = ["/logout", "/users/sign_out", "/wp-login.php?action=logout", "/Account/LogOff.aspx"]
    site["/"], site.otherwise = anchors(*ways_out, "/why-logout-matters"), reply(type="text/plain")
    assert faults(check(site.url, header=["Cookie: a=b"]), site) == dict.fromkeys(ways_out, "unverified sign-out")
    assert not any(map(site.methods, ways_out))
    assert not check(site.url).findings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_cookie_file(site, tmp_path, encoding):
    lines = [
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\ta/b==",
        f"127.0.0.1\tfalse\t/\tfalse\t{time.time() + 99:.0f}\tfresh\t1",
        "127.0.0.1\tFALSE\t/\tFALSE\t5\tstale\t1",
        "127.0.0.1\tFALSE\t/\tTRUE\t0\tsecure\t1",
        *(f"site{n}.example\tFALSE\t/\tFALSE\t0\tn\t1" for n in range(3400)),
        ".other.example\tTRUE\t/\tFALSE\t0\tforeign\t1",
    ]
    write(tmp_path, {"cookies.txt": "\r\n\r\n".join(lines).encode(encoding), "wrong.txt": "# Cookies\nsession=1"})
    site["/"] = "<p>"
    check(site.url, cookies="cookies.txt")
    assert sorted(site.log[0].headers["Cookie"].split("; ")) == [
        "fresh=1",
        "secure=1",
        "session=a/b==",
    ]  # as to any localhost
    with pytest.raises(checkweb.CheckError, match=r"Line 2 of wrong\.txt"):
        check(site.url, cookies="wrong.txt")


def test_proxies(site, other, monkeypatch):
    site["/"], other.otherwise = "<p>", reply(body="<p>By proxy")
    check(site.url, proxy=other.url.replace("//", "//ann:pw@"))
    assert not site.log and (other.log[0].target, "Proxy-Authorization" in other.log[0].headers) == (
        site.url + "/",
        True,
    )
    monkeypatch.setenv("http_proxy", other.url)
    check(site.url)
    assert not site.log
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    check(site.url)
    assert site.log


@pytest.mark.slow
def test_a_low_limit_on_open_files_breaks_no_link(site, serve):
    resource = pytest.importorskip("resource")
    others = [serve() for _ in range(40)]
    site["/"] = anchors(*site.pages(200), *(each.url + path for each in others for path in each.pages(4)))
    site.delay = 0.01
    result = run(
        site.url, "--fail-on", "warning", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))
    )
    assert result.stdout.startswith("Passed: 0 broken in 361 URLs")


def test_a_links_password_is_not_printed_though_its_text_shows_it(site):
    site["/"] = "<a href={0}>See {0}</a>".format(site.url.replace("//", "//bob:hunter2@") + "/lost")
    [source] = check(site.url).findings[0].sources
    assert (source.text, source.written) == (f"See {site.url}/lost", site.url + "/lost")


@pytest.mark.parametrize(
    ("no_proxy", "is_direct"), [("a.example, 127.0.0.0/8", True), ("10.0.0.0/8 127.0.0.1", True), ("10.0.0.0/8", False)]
)
def test_no_proxy_as_curl_reads_it(site, other, monkeypatch, no_proxy, is_direct):
    site["/"] = other.otherwise = "<p>"
    monkeypatch.setenv("no_proxy", no_proxy)
    check(site.url, proxy=other.url)
    assert bool(site.log) == is_direct


def test_a_group_for_a_part_of_our_name_is_not_ours(site):
    site["/"], site["/robots.txt"] = (
        anchors("/lost"),
        "User-agent: check\nDisallow: /\n\nUser-agent: CheckWeb/1\nDisallow: /a",
    )
    assert faults(check(site.url), site) == {"/lost": "broken not-found"}


def test_a_roots_redirect_and_a_guessed_sitemap_count_against_the_limit_on_urls(site):
    site["/docs"], site["/docs/"] = redirect("/docs/"), anchors("a", "b")
    site["/docs/sitemap.xml"] = redirect("/docs/map.xml")
    check(site.url + "/docs", sitemap=True, max_urls=3)
    own = {"/robots.txt", "/docs/checkweb-asks-for-no-such-page"}
    assert {asked.target for asked in site.log} - own == {"/docs", "/docs/", "/docs/sitemap.xml"}
