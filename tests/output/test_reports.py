"""Sources, suggestions, causes and formats."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import checkweb
from checkweb.options import FORMATS
from checkweb.output import sarif
from tests.conftest import check, write
from tests.server import anchors, reply


def written(report, format, **options):
    out = io.StringIO()
    checkweb.write_report(report, format, out, **options)
    return out.getvalue()


def test_sources_have_line_text_and_spelling(site):
    site["/"] = (
        '<a href="lost#a"><b>Price</b>\n list</a>\n<a class=x\n  href="&#47;lost"><img src="data:," alt="Logo"></a>'
        + anchors("?a")
    )
    site["/?a"] = reply(body="\n\np { background: url(lost) }", type="text/css")
    [finding] = check(site.url).findings
    assert (site.url + "/?a", 3, "", "lost") in [(each.page, *each[2:5]) for each in finding.sources]
    assert [source[2:5] for source in finding.sources][:2] == [(1, "Price list", "lost#a"), (4, "Logo", "/lost")]
    assert site.methods("/") == site.methods("/?a") == ["GET"]  # its lines come from the stored copy


FIXES = {
    "../Guide/SETUP.html#from-source": "setup.html#from-source",
    "/old/setup.htm": "/guide/setup.html",
    "/elsewhere/setup.html#never-there": None,
    "setup.html#From_Source": "setup.html#from-source",
    "setup.html#from-sources": "setup.html#from-source",
    "setup.html#lib.Origin": "setup.html#lib.base.Origin",
    "setup.html#proxy-settings": "../api/proxy.html#proxy-settings",
    "setup.html#step-2": None,
    "setup.html#to-source": None,
    "setup.html#everywhere": None,
    "&quot;setup.html&quot;": "setup.html",
    "setup.html).": "setup.html",
    "ann@site.example": "mailto:ann@site.example",
    "logo@2x.png": None,
    "www.site.example/a": "https://www.site.example/a",
    "/gone/intro.html": None,
    "/gone/index.html": None,
}


@pytest.mark.parametrize(("link", "fix"), FIXES.items())
def test_a_fix_is_offered_only_when_one_stands_out(tmp_path, link, fix):
    write(tmp_path, {
        "guide/page.html": anchors(link),
        "guide/setup.html": "<p id=from-source><p id=lib.base.Origin><p id=step-1>",
        "api/proxy.html": "<p id=proxy-settings><p id=everywhere><p id=step-2>",
        "api/intro.html": "<p id=everywhere>", "guide/intro.html": "", "api/index.html": "",
    })  # fmt: skip
    [finding] = check(".").findings
    assert [source.fix for source in finding.sources] == [fix]


def test_a_section_that_a_template_links_on_many_pages_is_one_cause(tmp_path):
    report = check(write(tmp_path / "out", {f"p{n}.html": anchors("#main") for n in range(8)}))
    assert "Many pages lack the section #main  (8 URLs" in written(report, "text")


def test_thousands_of_broken_links_from_a_few_causes_read_at_a_glance(tmp_path):
    pages = {
        f"p{n}.html": anchors("/imprint", f"old/p{n}.html", *(f"/pdf/{n}/{k}.pdf" for k in range(70)))
        for n in range(100)
    }
    report = check(write(tmp_path / "out", pages))
    text = written(report, "text")
    assert report.summary.broken == 7101 and len(text.splitlines()) < 40
    assert "No link into out/pdf/ works  (7,000 URLs, linked from 100 pages)" in text
    assert "Links into out/old/ belong in out/  (100 URLs" in text
    assert "and on 97 more pages" in text and text.splitlines()[-1].startswith("Failed: 7,101 broken")
    assert all(
        finding.url.replace("http://out.localhost", "out") in written(report, "text", everything=True)
        for finding in report.findings[::3000]
    )


def test_many_separate_faults_still_fit_on_a_few_screens(tmp_path):
    files = {f"d{n}/index.html": anchors("lost") for n in range(300)}
    text = written(check(write(tmp_path / "out", files)), "text")
    assert len(text.splitlines()) < 150 and "--all" in text


HOSTILE = "=1+1 </script><img src=x> `]]> [a](b) {0} %0A::error:: \x1b[2J \u202e"


@pytest.fixture
def hostile_report(tmp_path):
    text = HOSTILE.replace("<", "&lt;")
    return check(write(tmp_path / "out", {"a,b.html": f'\n<a href="lost">{text}</a><a href="http://[{text}">x</a>'}))


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_passes_control_characters_on(hostile_report, format):
    assert not re.search("[\x1b\u202e]", written(hostile_report, format))


def test_junit_counts_stand_where_its_schema_allows_them(hostile_report):
    suites = ElementTree.fromstring(written(hostile_report, "junit"))
    assert suites.attrib.keys() == {"name", "tests", "failures", "errors", "time"}
    assert suites[0].attrib == suites.attrib | {"tests": "3", "failures": "2", "errors": "0", "skipped": "0"}


def test_text_stays_text_in_each_format(hostile_report):
    assert json.loads(written(hostile_report, "json"))["findings"][1]["sources"][0]["text"] == HOSTILE
    assert list(csv.DictReader(io.StringIO(written(hostile_report, "csv"))))[1]["text"].startswith("'=1+1")
    failures = ElementTree.fromstring(written(hostile_report, "junit")).findall(".//failure")
    assert len(failures) == 2 and "</script><img src=x>" in failures[1].text
    rendered = MarkdownIt().render(written(hostile_report, "markdown"))
    assert "&lt;img src=x&gt;" in rendered and "<img" not in rendered and "<a " not in rendered
    assert "<img" not in written(hostile_report, "html")
    commands = written(hostile_report, "github").splitlines()[:-1]
    assert [line.partition(",col")[0] for line in commands] == ["::error file=out/a%2Cb.html,line=2"] * 2
    assert "%250A" in commands[0]
    results = json.loads(written(hostile_report, "sarif"))["runs"][0]["results"]
    assert r"\[a\](b) {{0}}" in results[0]["message"]["text"]
    assert results[1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "out/a%2Cb.html"},
        "region": {"startLine": 2, "startColumn": 10},
    }


@pytest.mark.parametrize("format", FORMATS)
def test_an_unfinished_check_looks_like_no_pass_in_any_format(site, format):
    site["/"] = reply(type="image/png")
    assert "not a web page" in written(check(site.url), format)


@pytest.mark.parametrize("rubble", ['<a href="lost ', "<a lost", "<script "])
def test_markup_that_never_closes_does_not_hang_the_report(tmp_path, rubble):
    [finding] = check(write(tmp_path, {"index.html": anchors("lost", "lost") + rubble * 40_001})).findings
    assert [source.line for source in finding.sources][:2] == [1, 2]


def test_ci_formats_give_each_finding_its_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(sarif, "_MOST_RESULTS", 12)
    pages = {f"p{n}.html": anchors("a-footer") for n in range(30)}
    report = check(write(tmp_path / "out", pages | {"index.html": anchors("x", "Index.html")}))
    assert all(name in "".join(written(report, "github").splitlines()[:3]) for name in ("a-footer", "/x", "Index"))
    [run] = json.loads(written(report, "sarif"))["runs"]
    assert len({each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]}) == 12
    assert "/x - " in run["results"][-1]["message"]["text"] and run["tool"]["driver"]["rules"][0]["help"]["text"]
    failure = ElementTree.fromstring(written(report, "junit")).find(".//failure").text
    assert "does not exist" in failure and "change to" in failure


@pytest.mark.parametrize("inventory", [False, True])
def test_a_sheet_has_the_broken_links_and_says_that_it_is_partial(site, inventory):
    site["/"] = anchors("/lost", *site.pages(5))
    report = check(site.url, inventory, max_urls=2)
    first, last = csv.DictReader(io.StringIO(written(report, "csv")))
    assert first["broken_links" if inventory else "url"] == site.url + "/lost"
    assert "not-covered" in last.values() and "left out 5 URLs" in last["title" if inventory else "message"]


def test_a_report_can_be_written_to_a_path(hostile_report, tmp_path):
    for path in "a.json", tmp_path / "b.json":
        checkweb.write_report(hostile_report, "json", path)
        assert (tmp_path / path).read_text() == written(hostile_report, "json")
    for out, words in ("no/such.json", "Cannot write"), (io.BytesIO(), "writing text"):
        with pytest.raises(checkweb.CheckError, match=words):
            checkweb.write_report(hostile_report, "json", out)


def test_the_json_is_whole_however_many_sources_there_are(tmp_path):
    text = '{"page": 1}, \\'
    report = check(write(tmp_path / "out", {"index.html": f"<a href=lost>{text}</a>\n" * 1001}))
    [finding] = json.loads(written(report, "json"))["findings"]
    assert [(each["line"], each["text"]) for each in finding["sources"]] == [(n + 1, text) for n in range(1001)]
