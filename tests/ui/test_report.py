"""The HTML report, read in real browsers and compared with the JSON."""

import json
from collections import Counter
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys

import checkweb
from checkweb.report import Finding, Report, SiteResult, Source, Summary
from tests.conftest import check, run, write
from tests.output.test_for_editors import change_since_a_baseline, serve_blog
from tests.server import anchors, reply

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)></script>"


def show(page, report):
    """Open the HTML report, and return the JSON one."""
    for format in "html", "json":
        checkweb.write_report(report, format, f"r.{format}")
    page.open("about:blank")
    page.open(Path("r.html").resolve().as_uri())
    return json.loads(Path("r.json").read_text())


def titles_under(page, heading):
    return page.run(
        """const groups = [...document.querySelectorAll(".group")];
        const section = groups.find((each) => each.innerText.startsWith(arguments[0]));
        return [...section.querySelectorAll(".finding .title")].map((each) => each.textContent).sort()""",
        heading,
    )


@pytest.fixture
def build(tmp_path):
    write(tmp_path / "out", {
        "index.html": anchors("Guide/Setup.html", "über-uns.html", *(f"pdf/{n}.pdf" for n in range(90))),
        "guide/setup.html": anchors("../Index.html", "/Guide/Setup.html", "old/a", "old/b", "old/c", "intro.html"),
        "a/intro.html": '<link rel=canonical href="/lost">', "b/intro.html": "",
    })  # fmt: skip
    return "out"


def test_it_opens_on_the_causes_and_gives_each_sources_own_fix(page, build):
    data = show(page, check(build))
    causes = Counter(each["cause"].replace("http://out.localhost/", "") for each in data["findings"] if each["cause"])
    shown = zip(page.texts(".cause .title"), page.texts(".cause .extent strong"), strict=True)
    assert list(shown) == [(cause, f"{urls} URLs") for cause, urls in causes.most_common()] and len(causes) == 2
    assert page.shows("time").get_attribute("datetime") == data["checked_at"]

    fixes = sorted(source["fix"] for each in data["findings"] for source in each["sources"] if source["fix"])
    assert fixes == ["../", "/guide/setup.html", "guide/setup.html"]
    for tab in "Findings", "By page":
        page.click("[role=tab]", tab)
        page.open_everything()
        assert sorted(page.texts(".fix")) == fixes
        [text] = page.texts("main")
        assert all(part in text for part in ("über-uns.html", "a/intro.html or b/intro.html", "<link rel=canonical>"))
        assert "localhost" not in text and not page.texts("a")

    page.fill("search", "../index")
    page.click(".copy")
    page.shows(".copy", "Copied")
    page.fill("search")
    ActionChains(page.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    assert page.value("search") == "../"
    assert page.run("return performance.getEntriesByType('resource')") == []


@pytest.mark.parametrize("memory", ["baseline", "state"])
def test_new_findings_come_first_and_the_fixed_are_listed(page, site, memory):
    old = [f"/old/{n}" for n in range(30)]
    site["/"], site["/page"] = anchors(*old, "/mended", "/page"), ""
    check(site.url, **{memory: "memory"}, update_baseline=memory == "baseline")
    site["/page"], site["/mended"] = anchors("/zebra", "/old/0"), ""
    data = show(page, check(site.url, **{memory: "memory"}))
    changes = data["since_baseline"] or data["since_last_run"]
    new, fixed = ([url.removeprefix(site.url) for url in changes[key]] for key in ("new", "fixed"))
    rest = sorted({each["url"].removeprefix(site.url) for each in data["findings"]} - set(new))
    assert (new, fixed) == (["/old/0", "/zebra"], ["/mended"])

    page.open_everything()
    others = "Known" if memory == "baseline" else "Seen before"
    assert page.texts("h2") == [f"New · Broken {len(new)}", f"{others} · Broken {len(rest)}"]
    assert (titles_under(page, "New"), titles_under(page, others)) == (new, rest)
    if memory == "baseline":
        assert rest == sorted(each["url"].removeprefix(site.url) for each in data["findings"] if each["known"])
        assert page.texts(".place:has(.badge) .lead > a") == ["/page", "/", "/page"]
        assert page.texts(".place .badge") == ["new", "known", "new"]
    page.click("[role=tab]", "Fixed")
    assert page.texts("li strong") == fixed


def test_filters_choose_findings_on_a_page_too_and_outlast_a_reload(page, site):
    site["/"] = anchors("/500", "/moved", "%C3%BCber-uns", "team/")
    site["/team/"] = f'<a href="../Old Name">{HOSTILE.replace("<", "&lt;")}</a>'
    site["/500"], site["/moved"] = reply(500), reply(301, Location="/team/")
    show(page, check(site.url, max_retries=0))
    for words, found in {
        "ÜBER-uns": "/über-uns", "../old name": "/Old%20Name", "server-error": "/500", "onerror": "/Old%20Name",
        f"{site.url}/team/ broken": "/Old%20Name",
    }.items():  # fmt: skip
        page.fill("search", words)
        assert page.texts(".finding .title") == [found]
    assert page.texts("q") == [HOSTILE]

    page.click("button", "Clear filters")
    page.shows("[role=tab]").send_keys(Keys.ARROW_RIGHT)
    page.choose("verdict", "warning")
    page.reload()
    assert page.texts(".place strong") == ["/moved"] and page.texts("[role=status]") == ["1 of 4 findings"]
    counts = page.run("return [...document.querySelector('[name=reason]').options].map((each) => each.text)")
    assert counts == ["Any reason", "not-found (0)", "permanent-redirect (1)", "server-error (0)"]
    page.choose("reason", "server-error")
    assert page.texts(".results") == ["Nothing matches."]
    page.click("button", "Clear filters")
    assert page.texts(".page .title") == ["/", "/team/"]


def test_each_site_has_the_result_that_it_would_have_alone(page, serve):
    known, failing, unseen = sites = [serve() for _ in range(3)]
    roots = [each.url for each in sites]
    known["/"], failing["/"], unseen["/"] = anchors("/lost"), "", ""
    check(roots, baseline="known", update_baseline=True)
    failing["/"], unseen["/"] = anchors("/lost"), anchors(*(f"/a/a/a/a/a/a/{n}" for n in range(25)))
    data = show(page, check(roots, baseline="known"))
    assert [each["result"] for each in data["sites"]] == ["passed", "failed", "incomplete"]
    page.click("[role=tab]", "Sites")
    assert page.texts("li .badge") == ["failed", "incomplete", "passed"]
    page.click("summary", "25 URLs")
    assert page.texts(".notice li") == data["gaps"][0]["urls"]


def test_a_misspelt_word_has_its_context_and_its_correction(page, site):
    site["/"] = "<html lang=en><p>Recieve the letter in the morning, and read it."
    show(page, check(site.url, spelling=True, audit=True))
    assert page.texts("h2") == ["Spelling 1", "Audit 1"] and page.texts(".title") == ["recieve", "/"]
    assert page.texts(".fix") == ["Receive"] and page.texts("q")[0].startswith("Recieve the letter")
    assert page.texts("mark") == ["Recieve"]
    page.fill("search", "audit")
    assert page.texts(".title") == ["/"] and "Give the page a title." in page.texts(".remedy")[0]
    page.click("button", "Clear filters")
    page.choose("check", "spelling")
    assert page.texts(".title") == ["recieve"]


def test_a_search_looks_only_in_what_is_shown(page, tmp_path):
    links = '<a href="a.pdf">price list</a><a href="b.pdf">list of each price</a>'
    show(page, check(write(tmp_path / "docs", {"index.html": links})))
    for words, found in {
        "localhost": [], "docs": [], "price list": ["a.pdf", "b.pdf"], '"price  list"': ["a.pdf"],
        "“each price” b.pdf": ["b.pdf"], '"of each': ["b.pdf"],
    }.items():  # fmt: skip
        page.fill("search", words)
        assert page.texts(".finding .title") == found


def test_an_editor_is_led_to_the_menu_and_to_the_post(page, site):
    serve_blog(site)
    show(page, check(site.url))
    assert page.texts(".finding > summary .extent") == ["in the site's menu and on Hiring", "on Prices"]
    assert page.texts(".lead") == ["One link in the site's menu", "HiringEdit", "PricesEdit"]
    assert page.shows(".edit-link a").get_attribute("href") == site.url + "/edit/Hiring"
    page.click("summary", "Repeated from there on 3 other pages")
    assert page.texts(".place li") == ["Bakery", "2026", "2027"]
    page.click("[role=tab]", "By page 3")
    assert page.texts(".page .title") == ["The site's menu", "Hiring", "Prices"]


def test_a_report_narrows_to_a_folder(page, site):
    site["/"] = anchors("/team/", "/team/ann/", "/shop/tea/green", "/story/", "/lost")
    for path in "/team/", "/team/ann/", "/shop/tea/green", "/story/":
        site[path] = anchors(f"/lost{path.replace('/', '-')}")
    show(page, check(site.url))
    folders = page.run("return [...document.querySelector('[name=folder]').options].map((each) => each.text)")
    assert folders == ["Any folder", "/shop/ (1)", "/shop/tea/ (1)", "/team/ (2)"]
    page.choose("folder", "/team/")
    page.reload()
    assert page.texts(".finding .title") == ["/lost-team-", "/lost-team-ann-"]


def test_the_banner_the_menu_and_the_fixed_tab_agree(page, site):
    show(page, change_since_a_baseline(site))
    page.shows(".outcome", "3 new, 1 known, 4 fixed")
    ages = page.run("return [...document.querySelector('[name=age]').options].map((each) => each.text)")
    assert ages == ["Any age", "known (1)", "new (3)"]
    page.click("[role=tab]", "Fixed 4")
    assert page.texts("li") == [
        "/aNo longer true: an element has an empty address, so it loads nothing.",
        "/aNo longer true: the page has no title.",
        "/goneThis link was broken. It was on /.",
        "/mendedThis link was broken. It was on /.",
    ]


def test_moved_pages_are_not_headed_as_if_the_home_page_had_moved(page, site):
    site["/"], site["/new"] = anchors("/a", "/b", "/c"), ""
    site["/a"] = site["/b"] = site["/c"] = reply(301, Location="/new")
    show(page, check(site.url))
    assert page.texts(".cause > summary .title")[0].startswith("Several pages on ")


def test_a_green_report_does_not_outlast_a_check_that_could_not_run(page, site):
    site["/"] = ""
    for root in "/", "/lost":
        run(site.url + root, "-o", "r.html")
    page.open(Path("r.html").resolve().as_uri())
    page.shows(".outcome.incomplete", "Not run")
    page.shows(".notice", "has no page at")


def test_on_a_phone_and_on_paper(page, build):
    data = show(page, check(Path(build).resolve()))
    page.driver.set_window_size(400, 800)
    page.click(".cause summary")
    assert page.run("return arguments[0].getBoundingClientRect().bottom < innerHeight", page.shows(".cause .finding"))
    page.click(".more", "Show the other 70")
    assert page.driver.switch_to.active_element.text.startswith(page.texts(".cause .finding .title")[20])
    page.press(Keys.ARROW_DOWN, Keys.ENTER)
    assert page.texts(".finding[open] .title") == page.texts(".cause .finding .title")[21:22]
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")

    printed = page.run(
        "dispatchEvent(new Event('beforeprint')); return document.querySelectorAll('.paper .finding[open]')"
    )
    assert len(printed) == len(data["findings"])


def test_fifty_thousand_findings_take_only_a_few_screens_of_elements(page):
    root = "http://site.localhost/"
    sources = [Source(root, None, 1, "", "")]
    findings = [
        Finding(f"{root}{n}.pdf", "broken", "not-found", 404, "Gone.", pages=[root], sources=sources)
        for n in range(50_000)
    ]
    site, summary = SiteResult(root, root, None, 1, 50_000, 0, 0, None), Summary(1, 1, 1, 50_000, 0, 0, 1)
    checkweb.write_report(Report([site], summary, findings, True), "html", "r.html")
    page.open(Path("r.html").resolve().as_uri())
    for tab in "By page", "Findings":
        page.click("[role=tab]", tab)
        assert page.run("return document.querySelectorAll('*').length") < 2000
    page.fill("search", "/49999")
    assert page.texts("[role=status]") == ["1 of 50,000 findings"]

    page.fill("search")
    page.click(".more")
    titles = "return [...document.querySelectorAll('.title')].map((each) => each.textContent)"
    focused = "return document.activeElement.querySelector('.title').textContent"
    rows = page.run(titles)
    page.run("Element.prototype.checkVisibility = () => alert('This makes the browser lay out every row.')")
    for key, row in (Keys.ARROW_DOWN, 101), (Keys.END, 5099), (Keys.ARROW_UP, 5098), (Keys.HOME, 0):
        page.press(key)
        assert page.run(focused) == rows[row]
