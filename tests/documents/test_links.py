"""Finding what a browser finds."""

import gzip
import sys
import zlib

import brotli
import pytest

from tests.conftest import check, faults, run
from tests.server import anchors, raw, redirect, reply

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LINKING = [
    "<A HREF=/x>",
    "<map><area href=/x></map>",
    '<img srcset="data:,a 1x,/x 2x">',
    "<picture><source srcset=/x></picture>",
    '<link rel=preload as=image imagesrcset="/x 100w">',
    "<img data-src=/x>",
    "<picture><source data-srcset='/x 2x'></picture>",
    "<iframe data-src=/x></iframe>",
    "<video poster=/x></video>",
    "<video><track src=/x></video>",
    "<object data=/x></object>",
    "<input type=IMAGE src=/x>",
    "<table><tr><td background=/x></table>",
    "<frameset><frame src=/x></frameset>",
    "<noscript><img src=/x></noscript>",
    '<iframe srcdoc="<img src=/x><a href=#own>"></iframe>',
    "<div><template shadowrootmode=open><a href=/x></a></template></div>",
    '<svg><a xlink:href="/x"></a></svg>',
    '<svg><use href="/x#icon"/></svg>',
    '<svg><feImage href="/x"/></svg>',
    "<meta name=twitter:image content=/x>",
    "<meta http-equiv=REFRESH content=\"1;url = '/x'\">",
    '<a style="background: URL(/x)"></a>',
    '<style>@import "/x";</style>',
    '<style>p { background: image-set("/x" 1x, "data:," type("image/png")) }</style>',
    '<base href="/y/z/"><a href="../../x">',
]
NOT_LINKING = [
    "<form action=/x><input src=/x></form>",
    "<link rel=preconnect href=/x><link rel=pingback href=/x>",
    "<template><a href=/x></a></template>",
    "<!-- <a href=/x> --><textarea><a href=/x></textarea>",
    "<div href=/x></div><img src=''>",
    "<style>@namespace url(/x); p { fill: url(#x); content: 'url(/x)' }</style>",
    '<a href="app://a b">',
    "<link rel=https://api.w.org/ href=/x><link rel=token_endpoint href=/x><link rel=schema.DC href=/x>",
    "<a href=/cdn-cgi/l/email-protection#0a1b><div data-src=/x></div><img data-src=/x_{width}.jpg>",
    "<a href=mailto:><a href='mailto:a@b.example,%20Bo%20%3Cbo@b.example%3E?cc=x'><a href=ftps://h><a href=shttp://h>",
]


@pytest.mark.parametrize("markup", LINKING)
def test_markup_that_links_is_found_with_its_line(site, markup):
    site["/"] = f"<!-- /x -->\n\n{markup}"
    [finding] = check(site.url).findings
    assert (finding.url, [source.line for source in finding.sources]) == (site.url + "/x", [3])


@pytest.mark.parametrize("markup", NOT_LINKING)
def test_markup_that_does_not_link(site, markup):
    site["/"] = markup + anchors("/lost")
    assert list(faults(check(site.url), site)) == ["/lost"]


def test_the_url_on_the_wire_is_a_browsers(site):
    targets = ["/a%2fb", "/%7e", "/q?", "/q?a[]=%zz", "/a%20b", "/caf%C3%A9?caf%E9", "/a//b", "/p|q"]
    page = anchors("/a%2fb", "/%7e", "/q?", "/q?a[]=%zz", " /a b\n", "/café?café", "\\a//b", "/p|q")
    site["/"] = reply(body=page.encode("cp1252"), type="text/html; charset=latin1")
    site.routes |= dict.fromkeys(targets, "<p>")
    assert not check(site.url).findings


@pytest.mark.parametrize(
    ("coding", "pack"),
    [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress), ("zstd", zstd.compress)],
)
def test_compressed_pages(site, coding, pack):
    site["/"] = reply(body=pack(anchors("/lost").encode()), Content_Encoding=coding)
    assert list(faults(check(site.url), site)) == ["/lost"]
    assert coding in site.log[0].headers["Accept-Encoding"]


def test_the_type_of_the_reply_decides(site):
    site["/"] = anchors("/untyped", "/binary", "/xhtml", "/text.html", "/sheet")
    site["/untyped"] = raw(b"HTTP/1.0 200 OK\r\n\r\n <HTML><a href=/1>")
    site["/binary"] = raw(b"HTTP/1.0 200 OK\r\n\r\n\x00<a href=/unseen>")
    site["/xhtml"] = reply(body='<script src="/text.html"/><title/><a href="/2"/>', type="application/xhtml+xml")
    site["/text.html"] = reply(body=anchors("/unseen"), type="text/plain")
    site["/sheet"] = reply(body='@charset "koi8-r"; p { background: url(/да) }'.encode("koi8-r"), type="text/css")
    assert list(faults(check(site.url), site)) == ["/%D0%B4%D0%B0", "/1", "/2"]


def test_fragments_by_the_html_standard(site):
    good = "#", "#Top", "#name", "#é", "#a%20b", "#name:~:text=x", "#/route", "#!route", "###"
    site["/"] = anchors(*(f"/page{end}" for end in (*good, "#NAME", "#shadow")), "/moved#gone", "/renamed#any")
    site["/page"] = '<a name=name></a><p id=é><p id="a b"><template shadowrootmode=open><p id=shadow></template>'
    site["/moved"], site["/renamed"] = redirect("/page"), redirect("/page#name")
    assert set(faults(check(site.url), site)) == {"/page#NAME", "/page#shadow", "/moved#gone"}
    assert not check(site.url, no_fragments=True).findings


def test_a_tab_shows_its_panel_whatever_the_base(site):
    tabs = '<a href="#price" data-toggle="tab">a</a> <a href="#gone" data-toggle="tab">b</a> <a href="#photo">c</a>'
    site["/"], site["/shop/tea"] = anchors("/shop/tea"), f'<base href="/">{tabs}<p id=price><p id=photo>'
    assert set(faults(check(site.url), site)) == {"/#gone", "/#photo"}


def test_a_button_may_have_a_fragment_that_names_nothing(site):
    site["/"] = anchors("/dialog", "/manual")
    site["/dialog"] = '<a class=x href="#close">x</a> <a aria-label=Shut href="#_"></a> <a class=x href="#gone">a</a>'
    site["/manual"] = '<a href="#close">close()</a> <a class=x href="#close">x</a>'
    assert set(faults(check(site.url), site)) == {"/dialog#gone", "/manual#close"}


def test_only_a_live_link_shows_that_an_author_meant_a_section(site):
    button, plain = '<a class=x href="#close">x</a>', '<a href="#close">close()</a>'
    site["/"] = anchors("/inert", "/live")
    site["/inert"] = f"<!-- {plain} --><template>{plain}</template>{button}"
    site["/live"] = f"<script>close()</script>{plain}{button}"
    assert set(faults(check(site.url), site)) == {"/live#close"}


def test_fragments_that_scripts_are_known_to_handle(site):
    site["/"] = anchors("/stub#here", "/stub#not", "/bare-stub#here", "/page#12-20", "/page#L3-L9", "/page#99-100")
    site["/bare-stub"] = "<meta http-equiv=refresh content='0;URL=page'>"
    site["/stub"] = site.routes["/bare-stub"] + "<script>location.replace('page' + location.hash)</script>"
    site["/page"] = "<p id=here><p id=12><p id=L3>"
    assert set(faults(check(site.url), site)) == {"/stub#not", "/bare-stub#here", "/page#99-100"}


def test_fragments_elsewhere_only_on_request(site, other):
    site["/"] = anchors(other.url + "/p#here", other.url + "/p#not", other.url + "/via#nor")
    other["/p"], other["/via"] = "<p id=here>" + anchors("/unseen"), redirect("/p")
    assert not check(site.url).findings
    assert set(faults(check(site.url, external_fragments=True), other)) == {"/p#not", "/via#nor"}
    assert other.methods("/p").count("GET") == 1


def sitemap(server, *paths, kind=("urlset", "url")):
    entries = "".join(f"<{kind[1]}><loc>\n{server.url}{path}</loc></{kind[1]}>" for path in paths)
    return (
        f'\n<?xml version="1.0"?><{kind[0]} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind[0]}>'
    )


@pytest.mark.parametrize(("root", "options"), [("/", {"sitemap": True}), ("/sitemap.xml", {})])
def test_sitemaps_add_pages_and_show_orphans(site, root, options):
    site["/sitemap.xml"] = reply(body=sitemap(site, "/part.gz", kind=("sitemapindex", "sitemap")), type="text/xml")
    site["/part.gz"] = reply(body=gzip.compress(sitemap(site, "/linked", "/alone", "/lost").encode()), type="x/y")
    site.routes |= {"/": anchors("/via"), "/via": redirect("/linked"), "/linked": "<p>", "/alone": anchors("/alone")}
    report = check(site.url + root, **options)
    assert faults(report, site) == {"/lost": "broken not-found", "/alone": "warning orphan"}
    assert [source[:3] for source in report.findings[0].sources] == [(site.url + "/part.gz", None, 5)]


def test_a_sitemap_that_cannot_be_read_is_no_pass(site):
    site["/"], site["/robots.txt"] = "<p>", reply(body="Sitemap: /map.xml", type="text/plain")
    site["/map.xml"] = reply(body='<!DOCTYPE a [<!ENTITY b "c">]><urlset/>', type="text/xml")
    assert check(site.url, sitemap=True).exit_code == 3


@pytest.mark.slow
def test_the_links_command(site, other):
    site["/"] = redirect(other.url + "/a/")
    other["/a/"] = "<img src=i.png><a href=b#c><a href='http://['><a href=tel:1><a href=../d><a href=i.png><b"
    result = run("links", site.url)
    assert result.stdout.split() == [other.url + path for path in ("/a/i.png", "/a/b#c", "/d")]
    assert (result.returncode, result.stderr) == (0, "3 links\n")
    assert run("links", other.url + "/lost").returncode == run("links", input="").returncode == 2


@pytest.mark.parametrize(
    ("link", "fault", "fix"),
    [
        ("htps://a.example/x", "broken mistyped-scheme", "https://a.example/x"),
        ("ttp://a.example/", "broken mistyped-scheme", "http://a.example/"),
        ("HTPTS://a.example/", "broken mistyped-scheme", "https://a.example/"),
        ("file:///home/ann/a.pdf", "broken local-file", None),
        (r"C:\Users\a.png", "broken local-file", None),
        ("mailto:ann.example", "warning malformed-address", None),
    ],
)
def test_links_that_can_lead_nowhere(site, link, fault, fix):
    site["/"] = "\n" + anchors(link)
    report = check(site.url)
    assert (faults(report), [(each.line, each.fix) for each in report.findings[0].sources]) == (
        {link: fault},
        [(2, fix)],
    )


@pytest.mark.parametrize(
    ("path", "type", "body"),
    [
        ("/f", "image/svg+xml", '<?xml version="1.0"?><svg><title/>\n<image xlink:href="x"/><use href="#a"/></svg>'),
        ("/f", "text/xml", "<rss><channel><item>\n<link><![CDATA[/x]]></link><guid>/no</guid></item></channel></rss>"),
        ("/f", "application/atom+xml", '<feed><link rel="hub" href="/no"/>\n<entry><link href="/x"/></entry></feed>'),
        ("/manifest.json", "application/json", '{"icons":\n[{"src": "\\/x"}], "scope": "/no"}'),
    ],
)
def test_documents_other_than_pages(site, path, type, body):
    site["/"], site[path], site["/other.xml"] = (
        anchors(path, "/other.xml"),
        reply(body=body, type=type),
        reply(body="<a", type="text/xml"),
    )
    report = check(site.url)
    assert [(each.url, source.line) for each in report.findings for source in each.sources] == [(site.url + "/x", 2)]
    assert report.summary.pages == 1


@pytest.mark.parametrize(
    "form", ["\ufeff{0}/\r\n\r\n{0}/lost \r\n", "<rss><channel><item>\n\n<link>{0}/lost</link></item></channel></rss>"]
)
def test_a_sitemap_as_text_or_as_a_feed(site, form):
    site["/"], site["/robots.txt"], site["/map"] = "<p>", "Sitemap: /map", form.format(site.url)
    [finding] = check(site.url, sitemap=True).findings
    assert (finding.url, finding.sources[0].line) == (site.url + "/lost", 3)


def test_refreshes(site):
    def refresh(delay, to):
        return f"<meta http-equiv=refresh content='{delay}; url={to}'>"

    site["/"], site["/header"] = anchors("/header", "/a", "/slide", "/live"), reply(Refresh="0; url=/lost")
    site.routes |= {"/a": refresh(0, "b"), "/b": refresh(0, "a"), "/live": refresh(5, "live")}
    site.routes |= {"/slide": refresh(8, "next"), "/next": refresh(8, "slide")}
    loop = "broken redirect-loop"
    assert faults(check(site.url), site) == {"/lost": "broken not-found", "/a": loop, "/b": loop}


def test_an_asset_that_is_answered_with_a_page(site):
    site["/"] = "<img src=/photo><img src=/mistyped.gif><iframe src=/frame></iframe>" + anchors("/File:a.png")
    site.routes |= {path: f"<!doctype html><title>{path}</title>" for path in ("/photo", "/frame", "/File:a.png")}
    site["/mistyped.gif"] = "GIF89a"
    assert faults(check(site.url), site) == {"/photo": "warning not-an-asset"}


def test_fragments_elsewhere_that_scripts_make(site, other):
    wanted = "/repo#Usage", "/repo#L3-L9", "/repo#absent", "/app#tab", "/stub#usage", "/stub#nor"
    site["/"] = anchors(*(other.url + link for link in wanted))
    other["/repo"] = other["/new"] = "<a id=user-content-usage></a><script></script>" + "Words. " * 50
    other["/app"] = "<div id=root></div><script src=/s.js></script>"
    other["/stub"] = "<meta http-equiv=refresh content='0;URL=new'><script>location = 'new' + location.hash</script>"
    assert faults(check(site.url, external_fragments=True), other) == {
        "/repo#absent": "broken missing-fragment",
        "/stub#nor": "broken missing-fragment",
        "/app#tab": "unverified scripted-fragment",
    }


def test_a_part_of_the_page_itself_is_no_asset(site):
    site["/"] = '<html><svg><symbol id="icon"/></svg><svg><use href="#icon"/><use xlink:href="#gone"/></svg>'
    assert faults(check(site.url), site) == {"/#gone": "broken missing-fragment"}
