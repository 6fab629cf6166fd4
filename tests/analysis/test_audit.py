"""--audit."""

from pathlib import Path

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from checkweb.documents.html.faults import faults_in
from checkweb.documents.html.prefilter import prefiltered_contents
from checkweb.documents.html.survey import may_have_faults
from checkweb.documents.html.tree import parse_html
from tests.conftest import check, commit, origins, write
from tests.documents.test_prefilter import FILLER
from tests.server import anchors, redirect, reply

FINE = [
    "<img src=/i alt=''>", "<img src=/i role=presentation>", "<img src=/i aria-label=Us>", "<a name=top></a>",
    "<img src=/i width=1 height=1>", "<div hidden><img src=/i></div>", "<img src='' data-src=/i alt=Us>",
    "<a href=/ aria-label=Home><svg></svg></a>", "<a href=/><img src=/i alt=Home></a>", "<a href=/ title=Home></a>",
    "<a href=/><svg><title>Home</title></svg></a>", "<a href=/ aria-hidden=true></a>", "<a href=/><b>Home</b></a>",
    "<svg><g id=icon></g></svg>" * 2, "<template><img src=/i></template>", "<!-- <img src=/i> -->", "<script></script>",
    "<link rel=canonical href=''>",
]  # fmt: skip
FAULTY = {
    "<IMG src=/i>": "missing-alt",
    "<input type=image src=/i>": "missing-alt",
    "<a href=/><img src=/i></a>": "missing-alt",
    "<a href=/> &nbsp; </a>": "empty-link",
    "<a title='' href='/?a>b'><i class=icon></i></a>": "empty-link",
    "<a href=/><img src=/i alt=''></a>": "empty-link",
    "<img src=' ' alt=Us>": "empty-source",
    "<script src></script>": "empty-source",
    "<link rel=stylesheet href=''>": "empty-source",
    "<p id=x><p ID = 'x'>": "duplicate-id",
}


def audited(report, site):
    return sorted(
        (each.reason, each.subject.removeprefix(site.url)) for each in report.findings if each.check == "audit"
    )


@given(st.lists(st.sampled_from([*FINE, *FAULTY]), max_size=5))
def test_just_the_faulty_elements_are_faults_and_none_is_overlooked(parts):
    page, reasons = "".join(parts), {FAULTY[part] for part in parts if part in FAULTY}
    assert {fault.reason for fault in faults_in(parse_html(page))} == reasons
    assert may_have_faults(page, page) or not reasons
    if contents := prefiltered_contents(FILLER + page, "http://x/", with_outline=True):
        assert may_have_faults(FILLER + page, contents.outline) or not reasons


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ('<p id="x"><p id="x">', "duplicate-id"),
        ('<p id="x"><a id="x" href="/">Home</a>', "duplicate-id"),
        ('<A href="/"></A>', "empty-link"),
        ('<meta name="robots" content="noindex">', "noindex-in-sitemap"),
    ],
)
def test_a_page_that_is_prefiltered_keeps_its_faults(site, markup, reason):
    site["/"] = f"<title>Home</title>{markup}{FILLER}"
    site["/sitemap.xml"] = reply(body=f"<urlset><url><loc>{site.url}/</loc></url></urlset>", type="application/xml")
    assert [found for found, _ in audited(check(site.url, audit=True, sitemap=True), site)] == [reason]


def test_a_templates_fault_has_one_cause_and_each_place_its_line(site):
    for page in (pages := site.pages(3)):
        site[page] = (
            f"<title>{page}</title><nav><img src=/logo>\n<a class=next href={page}></a></nav><p id=x>\n<p id=x>"
        )
    site["/"] = f"<title>Home</title><img src=/logo alt=Us>\n\n<img src=/photo>{anchors(*pages)}"
    site["/logo"] = site["/photo"] = reply(type="image/png")
    findings = check(site.url, audit=True).findings
    lines = {}
    for finding in findings:
        lines.setdefault(finding.cause, []).extend(source.line for source in finding.sources)
    assert lines == {
        f"Images in the same place on several pages have no alt text, as with {site.url}/logo": [1, 1, 1],
        f"Links in the same place on several pages have no text or label, as with the one to {site.url}/page0": [
            2,
            2,
            2,
        ],
        'Several pages repeat the id "x"': [2, 3] * 3,
        None: [3],
    }


def test_titles(site):
    pages = {
        "/index.html": "<title>Home</title>",
        "/a": "<title>Rooms &amp; more</title>",
        "/b": "<script></script><TITLE> Rooms\n& more </TITLE>",
        "/c": "<title>Menu</title>",
        "/c?print": "<title>Menu</title><link rel=canonical href=/c>",
        "/draft": "<title>Menu</title><meta name=robots content=noindex>",
        "/blank": "<title> </title>",
        "/none": "<svg><title>Icon</title></svg>",
        "/moved": "<meta http-equiv=refresh content='0; url=/a'>",
    }
    site.routes |= {"/": "<title>Home</title>" + anchors(*pages), **pages}
    report = check(site.url, audit=True)
    assert [each.message.rpartition(site.url)[2] for each in report.findings if "same title" in each.message] == [
        "/b",
        "/a",
    ]
    assert audited(report, site) == [
        ("duplicate-title", "/a"), ("duplicate-title", "/b"), ("missing-title", "/blank"), ("missing-title", "/none"),
    ]  # fmt: skip


def test_heavy_images_chains_and_sitemaps(site):
    async def in_chunks(request):
        response = web.StreamResponse(headers={"Content-Type": "image/png"})
        await response.prepare(request)
        await response.write(b"x" * 1_200_000)
        return response

    images = "".join(f"<img src=/{name} alt=View>" for name in ("big", "limit", "chunked"))
    site["/"] = (
        f"<title>Home</title><link rel=stylesheet href=/s.css>{images}{anchors('/r1', '/r2', '/full', '/n', '/h')}"
    )
    site["/s.css"], site["/chunked"] = reply(body="p { background: url(/back) }", type="text/css"), in_chunks
    site["/big"] = site["/full"] = site["/back"] = reply(body=b"x" * 1_000_001, type="image/png")
    site["/limit"] = reply(body=b"x" * 1_000_000, type="image/png")
    site["/r1"], site["/r2"], site["/r3"] = redirect("/r2"), redirect("/r3"), redirect("/")
    site["/n"] = "<title>N</title><meta name=ROBOTS content='follow, NoIndex'>"
    site["/h"] = reply(body="<title>H</title>", X_Robots_Tag="googlebot: noindex")
    entries = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in ("/", "/n", "/h"))
    site["/sitemap.xml"] = reply(body=f"<urlset>{entries}</urlset>", type="application/xml")
    report = check(site.url, audit=True, sitemap=True, baseline="b.json", update_baseline=True)
    assert audited(report, site) == [
        ("heavy-image", "/back"), ("heavy-image", "/big"), ("heavy-image", "/chunked"),
        ("noindex-in-sitemap", "/h"), ("noindex-in-sitemap", "/n"), ("redirect-chain", "/r1"),
    ]  # fmt: skip
    assert {source.line for each in report.findings if each.check == "audit" for source in each.sources} == {1}
    site["/back"] = reply(type="image/png")
    later = check(site.url, audit=True, exclude="/big", baseline="b.json", fail_on="warning")
    assert (later.since_baseline.fixed, later.exit_code) == ([site.url + "/back"], 0)


def test_a_baseline_excuses_only_the_fault_that_it_recorded(site):
    site["/"] = "<p>Nameless"
    check(site.url, audit=True, baseline="b.json", update_baseline=True)
    site["/"] = "<p>Nameless<script src=''></script>"
    report = check(site.url, audit=True, baseline="b.json")
    assert {each.reason: each.known for each in report.findings} == {"missing-title": True, "empty-source": False}


def test_files_have_origins():
    commit(
        {"README.md": "# Inn\n\n![](a.png) `<img src=a.png>`\n<img src=a.png>\n\nSee [](a.png) ![x]()", "a.png": "x"}
    )
    assert origins(check(".", audit=True), "warning") == [
        ("README.md", 4, "<img"),
        ("README.md", 6, "![x]()"),
        ("README.md", 6, "[](a.png)"),
    ]
    write(Path("site"), {"index.html": "<html>\n<title></title>\n <a href=.></a>"})
    assert origins(check("site", audit=True), "warning") == [
        ("site/index.html", 2, "<title"),
        ("site/index.html", 3, "<a"),
    ]
