"""--pdf."""

import sys
import zlib
from pathlib import Path

import pytest

from checkweb.model.pdf import anchors_of, opens_a_part
from tests.conftest import check, faults, write
from tests.server import anchors, reply

pytestmark = pytest.mark.slow


def pdf(*pages, content=b"BT /F 12 Tf 10 10 Td (Our rooms) Tj ET", trailer=""):
    """Each page is a list of URLs. The last one is also the destination "prices"."""
    numbers = range(4, 4 + len(pages))
    stream = zlib.compress(content, 1) if isinstance(content, bytes) else b"".join(content)
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/Names<</Dests<</Names[(prices)[{numbers[-1]} 0 R/Fit]]>>>>>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{number} 0 R' for number in numbers)}]>>",
        f"<</Length {len(stream)}/Filter/FlateDecode>>stream\n{stream.decode('latin-1')}\nendstream",
    ]
    for links in pages:
        notes = "".join(f"<</Subtype/Link/Rect[0 0 200 30]/A<</S/URI/URI({link})>>>>" for link in links)
        font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 3 0 R{font}/Annots[{notes}]>>")
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        text, table = f"{text}{number} 0 obj\n{each}\nendobj\n", f"{table}{len(text):010} 00000 n \n"
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {len(objects) + 1}\n{table}{end}".encode("latin-1")


def test_links_in_and_into_a_pdf(site, other):
    fragments = "page=2", "page=3", "prices", "nameddest=costs", "zoom=50"
    site["/"] = anchors("/download?id=1", other.url + "/far.pdf#page=9", *(f"/a.pdf#{each}" for each in fragments))
    site["/a.pdf"] = reply(
        body=pdf([site.url + "/"], [site.url + "/gone", "/#nowhere"]), type="application/octet-stream"
    )
    site["/download?id=1"] = other["/far.pdf"] = reply(body=pdf(["lost"]), type="application/pdf")
    assert faults(check(site.url)) == {}
    report = check(site.url, pdf=True)
    assert set(faults(report, site)) == {"/gone", "/lost", "/#nowhere", "/a.pdf#page=3", "/a.pdf#nameddest=costs"}
    assert not any(each.suggestion or each.candidates for each in report.findings)
    [source] = next(each.sources for each in report.findings if each.url.endswith("/gone"))
    assert (source.page, source.pdf_page, source.line, source.text) == (site.url + "/a.pdf", 2, None, "Our rooms")
    assert (report.summary.pages, other.methods("/far.pdf")) == (1, ["HEAD", "HEAD"])
    assert other.url + "/far.pdf#page=9" in faults(check(site.url, pdf=True, external_fragments=True))


def test_a_pdf_on_disk_is_read_and_never_edited():
    write(Path("site"), {"index.html": anchors("a.pdf", "b.html"), "a.pdf": pdf(["B.html"]), "b.html": "<p>B"})
    [finding] = check("site", pdf=True).findings
    assert [(each.file, each.pdf_page, each.origin) for each in finding.sources] == [("site/a.pdf", 1, None)]


def test_what_cannot_be_read_is_unverified(site):
    lock = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"
    bodies = {"/cut.pdf": pdf([])[:150], "/large.pdf": pdf([]) + b" " * 20_000, "/locked.pdf": pdf([], trailer=lock)}
    site.routes |= {path: reply(body=body, type="application/pdf") for path, body in bodies.items()}
    site["/"] = anchors(*(f"{path}#page=7" for path in bodies))
    report = check(site.url, pdf=True, max_page_size=0.01)
    assert faults(report, site) == dict.fromkeys(bodies, "unverified unreadable-pdf")
    details = [each.message.partition("(")[2] for each in report.findings]
    assert details == ["it is damaged).", "it is past --max-page-size).", "it is encrypted)."]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on memory")
def test_a_bomb_is_unverified(site):
    packer = zlib.compressobj(1)
    start, more = (packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    site["/"], site["/a.pdf"] = (
        anchors("/a.pdf"),
        reply(body=pdf([], content=[start, more * 90]), type="application/pdf"),
    )
    assert faults(check(site.url, pdf=True), site) == {"/a.pdf": "unverified unreadable-pdf"}


def test_a_run_without_the_option_calls_nothing_fixed(site):
    site["/"], site["/a.pdf"] = anchors("/a.pdf#page=2"), reply(body=pdf(["/gone"]), type="application/pdf")
    memory = {"state": "s.db", "baseline": "b.json"}
    assert len(check(site.url, pdf=True, update_baseline=True, **memory).findings) == 2
    for _ in range(2):
        report = check(site.url, **memory)
        assert report.since_baseline.fixed == report.since_last_run.fixed == []
    site["/a.pdf"] = reply(body=pdf([], []), type="application/pdf")
    report = check(site.url, pdf=True, **memory)
    assert len(report.since_baseline.fixed) == len(report.since_last_run.fixed) == 2


def test_fragments():
    opens = {"page=02&zoom=9", "zoom=9#page=1", "2", "a%20b", "nameddest=a%20b", "search=x", ":~:text=x", "PAGE=1,0"}
    fails = {"page=0", "page=3", "page=x", "page=", "3", "A%20b", "zoom=9&nameddest=c"}
    assert {each for each in opens | fails if opens_a_part(each, anchors_of(2, ["a b"]))} == opens
