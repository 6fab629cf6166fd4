"""The quick ways of reading and searching a page give what the plain ones would."""

import pytest

from checkweb.documents.body import as_utf8, decode
from checkweb.documents.html.search import all_tags, tags_naming


@pytest.mark.parametrize("charset", ["", "; charset=utf-8", "; charset=latin-1", "; charset=utf-16"])
@pytest.mark.parametrize("data", [b"", b"a\r\n\0", "é€\ufffd".encode(), b"\xef\xbb\xbfa", b"a\xc3", b"\xed\xa0\x80"])
def test_a_body_stands_in_only_for_its_own_text(charset, data):
    encoding, text = decode("text/html" + charset, data)
    assert as_utf8(data, encoding, text) == text.encode()


@pytest.mark.parametrize(
    ("source", "is_sure"),
    [
        ("a&#60;b, long\nnotes", True),
        ("<a href='g\to\r\nne'>", False),
        ("<style>@import '\\67one'</style>", False),
    ],
)
def test_only_a_possible_disguise_rules_out_a_search_by_name(source, is_sure):
    assert tags_naming(f"<a href=gone>{source}", ["http://h/gone"], "http://h/") == ([0] if is_sure else None)


@pytest.mark.parametrize("tag", ["<a href=&#103;one>", "<a href='&#x67\n&#0111ne'>"])
def test_a_tag_with_an_escaped_letter_may_have_any_name(tag):
    assert tags_naming(f"<a href=gone><a href=x>{tag}", ["http://h/gone"], "http://h/") == [0, 23]


def test_raw_text_ends_only_at_its_own_end_tag():
    source = "<STYLE></script><a href=gone></Style><a href=gone><!-- gone --><script></script>"
    assert [source[start : start + 3] for start in all_tags(source)] == ["<ST", "<a ", "<sc"]
    assert tags_naming(source, ["http://h/gone"], "http://h/") == [0, source.rindex("<a "), source.index("<!--")]
