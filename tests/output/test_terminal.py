"""The wording of the terminal report."""

import os

import pytest

import checkweb
from tests.conftest import check
from tests.output.test_reports import written
from tests.server import anchors, reply


def test_an_orphan_is_not_said_to_be_linked(site):
    urls = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in site.pages(2))
    site["/"], site["/sitemap.xml"] = "", reply(body=f"<urlset>{urls}</urlset>", type="application/xml")
    text = written(check(site.url, sitemap=True), "text", everything=True)
    assert "(2 URLs, listed in 1 sitemap)" in text and "linked from" not in text


def test_a_link_without_text_is_named_by_its_element(site):
    site["/"] = '<link rel=canonical href=/lost><meta http-equiv=refresh content="99; url=/gone">'
    text = written(check(site.url), "text")
    assert "line 1  <link rel=canonical>" in text and "line 1  <meta http-equiv=refresh>" in text


@pytest.mark.parametrize(("root", "is_hinted"), [("/docs/intro", True), ("/docs/intro/", True), ("/docs/", False)])
def test_a_root_with_pages_only_beside_it_gets_a_hint(site, root, is_hinted):
    site[root], site["/docs/next"] = anchors("/docs/next"), ""
    assert (f"run: checkweb {site.url}/docs/\n" in written(check(site.url + root), "text")) == is_hinted


def test_a_terminal_gets_lines_that_wrap_between_words(site):
    termios, long = pytest.importorskip("termios"), "/" + "long-" * 12
    site["/"] = anchors(long)
    report, (screen, terminal) = check(site.url), os.openpty()
    termios.tcsetwinsize(terminal, (24, 40))
    with open(terminal, "w") as out, open(screen) as shown:
        checkweb.write_report(report, "text", out)
        print("end", file=out, flush=True)
        lines = list(iter(shown.readline, "end\n"))
    assert "".join(lines).split() == written(report, "text").split()
    assert all(len(line) <= 41 or long in line for line in lines)


@pytest.mark.slow
def test_words_and_the_audit_have_sections_of_their_own(site):
    site["/"] = "<html lang=en><title>Home</title><p>You will recieve the letter in the morning.<img src=/>"
    text = written(check(site.url, spelling=True, audit=True), "text")
    assert f'Spelling (1)\n  recieve -> receive\n    on {site.url}/ line 1  "You will recieve' in text
    assert "Audit (1)" in text and "no alt text" in text and "linked" not in text
