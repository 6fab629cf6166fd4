"""--spelling, and fixing what it finds."""

import json
import random
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb import CheckError
from checkweb.analysis.spelling import check as spelling
from checkweb.analysis.spelling import concordance, english
from checkweb.analysis.spelling.accepted import accepted_words
from checkweb.analysis.spelling.english import English
from checkweb.documents.body import Body
from checkweb.documents.html.runs import runs_of
from checkweb.documents.html.survey import proof_of
from checkweb.documents.marks import uses_of
from checkweb.model.document import Proof
from checkweb.options import FORMATS, Options
from checkweb.storage.spool import Spool
from tests.conftest import check, commit, origins, run, write
from tests.documents.test_prefilter import FILLER
from tests.server import anchors, reply

PLAIN = "<p>The scheduler keeps a transaction for each connection, and the kubelet reads its colour or color."
ENGLISH = English()


@pytest.fixture(autouse=True)
def _one_dictionary(monkeypatch):
    monkeypatch.setattr(spelling, "English", lambda: ENGLISH)


@pytest.fixture
def manual(site):
    pages = [f"/p{number}" for number in range(12)]
    site.routes |= {page: f"<h1>Part {page[2:]}</h1>{PLAIN}" for page in pages}
    site["/"], site["/slips"] = anchors(*pages, "/slips"), ""
    return site


def slips(report):
    return {each.subject: each.suggestion or each.candidates for each in report.findings if each.check == "spelling"}


@pytest.mark.slow
def test_a_word_is_reported_once_with_its_places(manual):
    manual["/slips"] = "<p>We recieve it.\n<p>Recieve <code>a b</code>, then one transaxtion ends.\n<b>sep</b>erate"
    manual["/p3"] = PLAIN + "<p>Guests recieve mail."
    report = check(manual.url, spelling=True)
    assert slips(report) == {"recieve": "receive", "seperate": "separate", "transaxtion": "transaction"}
    assert (report.findings[0].url, report.exit_code) == (manual.url + "/p3", 0)
    assert [(each.line, each.text, each.fix) for each in report.findings[0].sources] == [
        (1, "Guests recieve mail.", "receive"),
        (1, "We recieve it.", "receive"),
        (2, "Recieve `a b`, then one transaxtion ends.", "Receive"),
    ]
    assert [each.line for each in report.findings[1].sources] == [3]


@pytest.mark.slow
def test_code_names_coinages_and_other_languages_are_no_slips(manual):
    manual["/slips"] = """<p>Call <code>recieve</code> with getSeperate, seperate_all, --recieve or ./occured.txt.
        <PRE>teh</PRE><script>untill</script><!-- untill --><img alt="a > untill"><span class=sig>untill</span>
        <p>The <b>sched</b>uler is by Ann Schedular, and the rescheduler has subtransactions to serialise.
        <p>The transactionn is <code>transactionn</code>, and its mode is "connectionn".
        <p>Ask <a href=http://x.localhost/schedulur>schedulur</a> for a transactiony one.
        <p>It is <span lang=fr>une adresse</span> and <i translate=no>definately</i> the one that we have.
        <p>We are gettin’ there, and it is the one that we have.
        <p>Cette adresse est dans la langue du pays."""
    assert slips(check(manual.url, spelling=True, no_external=True)) == {}


@pytest.mark.slow
def test_a_slip_in_the_footer_is_found_and_a_frequent_term_is_not(manual):
    for number, verb in enumerate(["keeps", "drops", "reads", "moves", "opens", "ends"]):
        manual[f"/p{number}"] = f"{PLAIN}<p>The connectron {verb} it.<footer>Ask our schedulre for more.</footer>"
    [finding] = check(manual.url, spelling=True).findings
    assert (finding.subject, len(finding.pages), len(finding.sources)) == ("schedulre", 6, 6)


@pytest.mark.slow
def test_a_short_report_shows_a_word_on_its_shortest_page(manual):
    manual["/p1"], manual["/slips"] = f"{PLAIN}<p>Index: we recieve it.", "<p>We recieve it."
    assert f'on {manual.url}/slips line 1  "We recieve it."  and on 1 more' in run(manual.url, "--spelling").stdout


@pytest.mark.slow
def test_a_page_that_is_prefiltered_keeps_its_languages(site):
    site["/"] = f'<p>A seperate room. <span lang="fr">Une adresse</span>{FILLER}' + anchors("/de")
    site["/de"] = f'<html lang="de"><p>We recieve it.{FILLER}'
    report = check(site.url, spelling=True)
    assert (slips(report), report.notes) == ({"seperate": "separate"}, ["--spelling skipped 1 page as not English."])


@pytest.mark.parametrize("batch", [0, 2000, 10**6])
def test_batches_change_no_count(batch, monkeypatch):
    monkeypatch.setattr(concordance, "_BATCH", batch)
    chance, words, uses, with_slip = random.Random(batch), concordance.Concordance(ENGLISH, Spool()), Counter(), set()
    for number in range(80):
        runs = [
            " ".join(chance.choices(["the", "and", "of", "table"], k=9)),
            *["the schedulre of the site"] * (number != 50),
        ]
        proof = Proof(*runs_of("<p>".join(runs)))
        for _ in range(2):  # a page that is visited again counts once
            words.add(f"/{number}", proof)
        uses.update(" ".join(runs).split())
        with_slip.update([f"/{number}"] * (number != 50))
    assert words.vocabulary().uses == uses
    words.add("/3", Proof("It has changed."))
    pages = words.pages_with(words.vocabulary().tokens, among=with_slip | {"/50"})
    assert pages["schedulre"].keys() == with_slip - {"/3"}


@pytest.mark.slow
def test_seeded_slips_are_found_with_their_corrections(manual):
    chance, seeded = random.Random(1), {}
    for word in ["scheduler", "transaction", "connection"] * 10:
        at = chance.randrange(2, len(word) - 3)
        middle = chance.choice(["", word[at] * 2, "q"])
        seeded[word[:at] + middle + word[at + 1 :]] = word
    manual["/slips"] = "".join(f"<p>This is the {slip} that you have." for slip in seeded)
    assert slips(check(manual.url, spelling=True)) == seeded


@pytest.mark.slow
def test_pages_in_other_languages_are_counted_marked_or_not(site):
    site["/"] = anchors("/marked", "/mismarked", "/zh", "/both")
    site["/marked"] = "<html lang=de><p>We recieve it."
    site["/mismarked"] = "<html lang=en><p>Die adresse ist als Standard gesetzt, und sie wird nicht gelesen."
    site["/zh"] = "<meta charset=utf-8><p>这是我们的大学。<p>欢迎参观图书馆。<p>请联系我们。"
    site["/both"] = "<p>A seperate room.<div lang=de>" + "<p>Die adresse ist als Standard gesetzt." * 9
    report = check(site.url, spelling=True)
    assert (slips(report), report.notes) == ({"seperate": "separate"}, ["--spelling skipped 3 pages as not English."])


@pytest.mark.slow
def test_an_english_menu_makes_no_page_english(site):
    menu = "<nav>Working with the team and all of that, which you can read from this</nav>"
    site["/"] = menu + "".join(f"<p>Die adresse {n} ist als Standard gesetzt, und sie wird gelesen." for n in range(30))
    report = check(site.url, spelling=True)
    assert (slips(report), report.notes) == ({}, ["--spelling skipped 1 page as not English."])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_word_lists_as_people_save_them(encoding):
    Path("words.txt").write_text('# our own, café\r\n Seperate \r\n\r\n"e-Recieve",\r\nfoo # why', encoding, newline="")
    assert accepted_words(["words.txt"]) == {"seperate", "e", "recieve", "foo"}


def test_a_bad_word_list_stops_the_run_before_the_crawl(site):
    write(Path(), {"words.docx": b"PK\3\4\0\0"})
    for name, message in ("none.txt", "Cannot read the word list"), ("words.docx", "is not text"):
        with pytest.raises(CheckError, match=message):
            check(site.url, spelling=True, words=name)
    assert site.log == []


def test_a_missing_extra_is_named_before_the_crawl(site, monkeypatch):
    monkeypatch.setattr(english, "distribution", lambda name: distribution("no-such-package"))
    with pytest.raises(CheckError, match=r"checkweb\[spelling\]"):
        check(site.url, spelling=True)
    assert site.log == []


@pytest.mark.slow
def test_a_state_and_a_baseline_keep_words_that_a_run_did_not_look_for(site):
    def page(request):
        unchanged = request.headers.get("If-None-Match") == '"1"'
        return reply(304 if unchanged else 200, "" if unchanged else "<p>We recieve it.<a href=/>", ETag='"1"')(request)

    site["/"] = page
    check(site.url, state="s.db")
    first = check(site.url, state="s.db", spelling=True, baseline="b.json", update_baseline=True)
    again = check(site.url, state="s.db", spelling=True, baseline="b.json", fail_on="warning")
    assert slips(first) == slips(again) == {"recieve": "receive"}
    assert ["If-None-Match" in each.headers for each in site.log if each.target == "/"] == [False, False, True]
    assert (again.exit_code, again.findings[0].sources[0].line) == (0, 1)
    assert check(site.url, baseline="b.json", update_baseline=True).since_baseline.fixed == []
    assert json.loads(Path("b.json").read_text())["misspelling"] == {"recieve": ["./"]}
    site["/"] = "<p>We receive it."
    assert check(site.url, spelling=True, baseline="b.json").since_baseline.fixed == ["recieve"]


@pytest.mark.slow
def test_a_resumed_crawl_counts_the_words_that_it_had_seen(manual):
    manual["/slips"] = "<p>One transaxtion ends."
    check(manual.url, state="s.db", spelling=True, max_urls=13)
    with pytest.raises(CheckError, match="--spelling changed"):
        check(manual.url, state="s.db", resume=True)
    assert slips(check(manual.url, state="s.db", spelling=True, resume=True)) == {"transaxtion": "transaction"}


@pytest.mark.slow
def test_workers_and_every_format(manual):
    manual["/slips"] = "<p>One \x1b[31m transaxtion ends.<img src=/>"
    endings = dict(zip(FORMATS, ["txt", "json", "csv", "xml", "sarif", "md", None, "html"], strict=True))
    outputs = [f"-or.{ending}" for ending in endings.values() if ending]
    result = run(manual.url, "--spelling", "--audit", "--processes", 2, "--format", "github", "--all", *outputs)
    for text in result.stdout, *(Path(each[2:]).read_text() for each in outputs):
        assert "transaxtion" in text and "no alt text" in text and "\x1b" not in text


@pytest.mark.slow
def test_words_that_scripts_write(site, chromium_path):
    site["/"] = "<p>A seperate room.<script>document.body.append('We recie' + 've it.')</script><hr>"
    report = check(site.url, spelling=True, render=True, browser=chromium_path)
    assert {each.subject: each.sources[0].line for each in report.findings} == {"recieve": None, "seperate": 1}


@pytest.mark.slow
def test_fix_changes_prose_and_nothing_that_a_link_rests_on():
    before = (
        "---\r\nkey: recieve\r\n---\r\n# How to recieve\r\n\r\n"
        "At the café. Recieve *recieve* `Recieved` [to recieve](#how-to-recieve),\n"
        '[we recieve] {{ recieve }} <b title="recieve">recieve</b>.\n\n'
        "[[recieve]]\n{% highlight c %}\nRECIEVE it\n{% endhighlight %}\n\n"
        "    RECIEVE\n\n[we recieve]: README.md\n\nA seperate one.\n"
    )
    after = before.replace("Recieve *recieve*", "Receive *receive*").replace("recieve](", "receive](")
    cells = [{"cell_type": "code", "source": ["Recieve"]}, {"cell_type": "markdown", "source": ["We\n", "recieve it"]}]
    notebook = json.dumps({"cells": cells})
    commit({"README.md": before, "n.ipynb": notebook, "words.txt": "Seperate"})
    result = run("fix", ".", "--spelling", "--words", "words.txt", "--no-external", "--write")
    assert Path("README.md").read_bytes().decode() == after.replace(">recieve<", ">receive<")
    assert Path("n.ipynb").read_text() == "receive".join(notebook.rsplit("recieve", 1))
    assert "5 words in 2 files" in result.stderr


@pytest.mark.slow
def test_what_is_in_doubt_is_reported_but_not_fixed():
    text = "The tables and the cables of the connection are the ones that we have.\n\n"
    commit({f"p{number}.md": text for number in range(40)} | {"a.md": "Our xables have a qconnection."})
    report = check(".", spelling=True)
    assert slips(report) == {"xables": ("cables", "tables"), "qconnection": "connection"}
    assert not any(each.get_advice().is_proven for each in report.findings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "We have changed recieve -> receive in all of the files."),
        ("a.md", 'People often write "recieve" in their letters to us.'),
        ("a.md", 'He wrote that "we did not recieve the letter" on that day.'),
        ("a.md", "> We did not recieve the letter on that day."),
        ("a.md", "Use the `recieve` command, since recieve is the one that waits."),
        ("a.md", "We use [recieve](https://code.example/recieve) for the mail."),
        ("a.md", "<!-- checkweb-ignore -->\nWe did not recieve the letter on that day."),
        ("a.mdx", "We have a form for this.\n\n<Form\n  style={{ a: 1, b: 2 }}\n  recieve\n  open={() => 1}\n/>"),
        ("index.html", "<div data-checkweb-ignore>\n\n<p>We did not recieve the letter on that day.</div>"),
    ],
)
def test_a_word_that_may_be_meant_is_left_to_a_person(name, text):
    write(Path(), {name: f"{text}\n\nKeep a seperate copy of it.\n"})
    findings = check(".", spelling=True, no_external=True).findings
    fixes = [source.origin.fix for each in findings for source in each.sources if source.origin]
    assert list(filter(None, fixes)) == ["separate"]


@pytest.mark.slow
def test_a_term_that_is_one_wrong_letter_from_a_word_is_not_proven():
    text = "The server and the other server of the server room are the server that we have.\n\n"
    write(Path(), {f"p{number}.md": text for number in range(40)} | {"a.md": "We use semver on the sevrer here."})
    write(Path(), {"b.md": "The compact one is compatible. " * 20 + "We keep it for compat with that."})
    proven = [each.subject for each in check(".", spelling=True).findings if each.get_advice().is_proven]
    assert proven == ["sevrer"]


@pytest.mark.slow
def test_words_can_be_corrected_without_the_links():
    write(Path(), {"a.md": "Keep a seperate copy of [it](B.md).", "b.md": ""})
    assert "Changed 1 word in 1 file." in run("fix", ".", "--only-words", "--write").stderr
    assert Path("a.md").read_text() == "Keep a separate copy of [it](B.md)."


@pytest.mark.slow
def test_a_built_page_has_its_words_from_sources_and_templates():
    page = (
        "<nav>We recieve</nav><h1 id=we-recieve>We recieve</h1><p>Guests recieve mail.<footer>A seperate firm</footer>"
    )
    sources = {
        "src/index.md": "# We recieve\n\nGuests recieve mail.\n",
        "src/b.rst": "We recieve\n==========\n\n.. recieve\n\nGuests recieve mail. ``recieve``\n",
        "src/theme/base.hbs": "{{ content }}\n<footer>A seperate firm</footer>",
    }
    write(Path(), {"site/index.html": page + anchors("b.html"), "site/b.html": page, **sources})
    report = check("site", spelling=True, sources="src")
    assert ("src/theme/base.hbs", 2, "seperate") in origins(report, "warning")
    fixes = {(each.origin.file, each.origin.line): each.origin.fix for each in report.findings[0].sources}
    assert fixes == {
        ("src/index.md", 1): None,
        ("src/index.md", 3): "receive",
        ("src/b.rst", 1): None,
        ("src/b.rst", 6): "receive",
    }


MARKUP = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<li>",
    "<br>",
    "<a href='a>b'>",
    "</a> ",
    " < ",
    "&amp; ",
    f"&#{'9' * 5000}; ",
    "\n",
    "<hr/>",
    '<i title="The <pre> element">',
    "<pre>&lt;a href='x'></pre>",
    "İ ",
]
HIDING = ["<code>%s</code>", "<pre><b>%s</b></pre>", "<!-- %s -->", "<script>%s</script>", "<q lang=de>%s</q>"]


@given(st.lists(st.sampled_from([*MARKUP, *(each % " recieve " for each in HIDING), " recieve ", " Recieve, "])))
def test_the_survey_and_the_tree_agree_on_what_is_prose(parts):
    page = "".join(parts)
    proof = proof_of(page, Body("http://x/", "", b"", Options(spelling=True)), "http://x/", "utf-8")
    uses = [use for use in uses_of(["recieve"], page) if not use.is_code]
    assert len(uses) == parts.count(" recieve ") + parts.count(" Recieve, ")
    assert all(page.startswith(use.written, use.offset) for use in uses)
    assert ("recieve" in proof.prose.lower()) == bool(uses)
