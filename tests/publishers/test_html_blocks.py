"""kramdown and Python-Markdown end a block of HTML at its closing tag."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb.documents.markdown.html_blocks import with_html_up_to_closing_tags
from tests.conftest import check, commit, origins

PAGE = """<div class="example">
  <h2>Shown</h2>
</div>
```markdown
[in code](gone1.png)

[in code too](gone2.png)
```

<table>
  <tr>

    <td><img src="gone3.png"></td>
  </tr>
</table>
![after it](gone4.png)

    <img src="indented-code.png">
"""


@pytest.mark.parametrize("settings", ["docs/_config.yml", "mkdocs.yml"])
def test_markdown_goes_on_after_the_closing_tag_and_not_before(settings):
    commit({settings: "", "docs/index.md": PAGE})
    assert origins(check(".")) == [("docs/index.md", 13, "gone3.png"), ("docs/index.md", 16, "gone4.png")]


@given(st.lists(st.sampled_from(["<div>", "</div>", "", " ", "    <b>", "```", "Text"])).map("\n".join))
def test_text_keeps_its_offsets(text):
    rewritten = with_html_up_to_closing_tags(text)
    assert len(rewritten) == len(text)
    assert [at for at, letter in enumerate(rewritten) if letter == "T"] == [
        at for at, letter in enumerate(text) if letter == "T"
    ]
