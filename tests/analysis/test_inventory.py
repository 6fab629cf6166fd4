"""Taking stock of a site."""

import csv

import pytest
from warcio.archiveiterator import ArchiveIterator

from checkweb.documents.html.facts import count_terms
from tests.conftest import check, run
from tests.server import anchors, redirect, reply


@pytest.fixture
def campus(site):
    words = "<p>Temple<p>University's <b>com</b>puter, COMPUTER. Computers <i hidden>temple</i><style>temple</style>"
    site["/"] = f"<title>=Home\n page</title>{words}" + anchors("/via", "/form", "http://www.nsf.gov.localhost/")
    site["/via"], site["/photos"] = (
        redirect("/photos"),
        "<img src=a.JPG><img src=7><img srcset='b.gif 2x'><form></form>" + anchors("/form"),
    )
    site["/form"] = "<form><input><input type=RESET><select><option><option></select><button></button><textarea>"
    site["/7"] = reply(type="image/png")
    return site


def test_each_page_and_the_whole_site(campus):
    report = check(campus.url, inventory=True, term=["temple", "university", "computer"], ban_domain=["gov.localhost"])
    home, form, photos, banned = report.inventory.pages
    assert [page.type for page in (home, form, photos, banned)] == ["textual", "interactive", "media", "ignored"]
    assert (home.title, home.terms) == ("=Home page", {"temple": 1, "university": 1, "computer": 2})
    assert [image.type for image in photos.images] == ["jpeg", "png", "gif"]
    assert form.controls == {"input": 2, "select": 1, "option": 2, "button": 2, "textarea": 1}
    assert [(page.depth, page.links_in, len(page.links)) for page in (home, form, photos)] == [
        (0, 0, 3),
        (1, 2, 0),
        (1, 1, 4),
    ]
    site = report.inventory.statistics
    assert (site.files, site.depths, site.lines) == ({"text/html": 3, "image/png": 1}, {0: 1, 1: 2}, 6)
    assert 0 < site.median_seconds <= site.p95_seconds == site.slowest[0][1]
    assert (report.summary.broken, report.exit_code) == (2, 0)


@pytest.mark.slow
def test_the_table_csv_and_archive(campus):
    result = run("inventory", campus.url, "--no-external", "--term", "temple", "-o", "r.csv", "--warc", "r.warc.gz")
    assert f"{campus.url}/  =Home page" in result.stdout and "1 GIF, 1 JPEG, 1 PNG" in result.stdout
    with open("r.csv") as file:
        assert [(row["title"], row["term_temple"], row["images_gif"]) for row in csv.DictReader(file)] == [
            ("'=Home page", "1", "0"), ("", "0", "0"), ("", "0", "1"),
        ]  # fmt: skip
    with open("r.warc.gz", "rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        kept = {record.rec_headers["WARC-Target-URI"]: record.content_stream().read().decode() for record in records}
    assert kept == {campus.url + path: campus.routes[path] for path in ("/", "/form", "/photos")}
    assert run("inventory", campus.url, "--format", "sarif").returncode == 2


def test_every_kind_of_image_is_listed_and_weighed_once(site):
    picture = "<picture><source srcset='a.webp 2x'><img src=b.png></picture><video><source src=c.mp4></video>"
    site["/"] = f"{picture}<img src='data:image/GIF;base64,R0'><svg><svg></svg></svg>{anchors('/more')}"
    site["/more"] = "<img src=b.png>"
    site["/a.webp"], site["/b.png"] = reply(body="x" * 5000, type="image/webp"), reply(body="x" * 700, type="image/png")
    home, more = (inventory := check(site.url, inventory=True).inventory).pages
    assert [image.type for image in home.images] == ["webp", "png", "gif", "svg"]
    assert inventory.statistics.bytes == home.bytes + more.bytes + 5700


def test_terms_in_text_without_spaces():
    text = "北京大学和清华大学的Python课程。大学 대학교에서 pythons cafés"
    terms = {"大学": 3, "python": 1, "대학교": 1, "café": 0}
    assert count_terms(text, list(terms)) == terms
