import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import commit, git, need, run
from tests.publishers.builds import broken_texts, page_of
from tests.publishers.conftest import dead_links

PAGE = "---\n---\n"
SETTINGS = """timezone: America/Los_Angeles
plugins: [jekyll-redirect-from, jekyll-relative-links]
exclude: [private]
collections:
  rooms: {output: true, permalink: /stay/:path/}
  notes: {}
defaults:
  - {scope: {path: shop}, values: {permalink: /store/:basename/}}
"""
WORKING = {
    "page": "/prices.html#tea--cake-café",
    "own id": "prices.html#own",
    "attribute": "prices.html#a-paragraph",
    "dashes": "prices.html#rooms--all",
    "inside html": "prices.html#boxed",
    "included": "prices.html#shared",
    "markdown file": "prices.md",
    "permalink": "/about-us/",
    "redirect": "/old/",
    "default": "/store/tea/",
    "collection": "/stay/blue/",
    "collection's file": "/stay/plan.png",
    "post": "/news/inn/2020/03/03/We-open.html",
    "style": "/main.css",
    "filter": "{{ '/prices.html' | relative_url }}#own",
    "base": "{{ site.baseurl }}/about-us/",
    "link tag": "{% link _rooms/blue.md %}#beds",
    "post's tag": "{% post_url 2020-03-04-We-open %}",
}
DEAD = {
    "no page": "/gone/",
    "no anchor": "prices.html#gone",
    "name before the permalink": "/about",
    "excluded": "/private/a.html",
    "unpublished": "/later.html",
    "no output": "/notes/a.html",
    "underscore": "/_secret/a.png",
    "day in another zone": "/news/inn/2020/03/04/We-open.html",
    "no front matter": "/plain.html",
    "no page in a filter": '{{ "/gone2/" | relative_url }}',
    "no page after the base": "{{ site.baseurl }}/gone3/",
    "no anchor behind a tag": "{% link _rooms/blue.md %}#gone4",
}
PRICES = """## Tea & cake: *Café*

## Other {#own}

## Rooms -- all

Text.
{: #a-paragraph }

<div markdown="1">
## Boxed
</div>

{% include shared.md %}
"""
PROJECT = {
    "_config.yml": SETTINGS,
    "Gemfile": "gem 'jekyll'",
    "index.md": PAGE + page_of(WORKING | DEAD) + "{% comment %}[hidden](/gone5/){% endcomment %}",
    "prices.md": PAGE + PRICES,
    "_includes/shared.md": "## Shared\n",
    "about.html": "---\npermalink: /about-us/\nredirect_from: /old/\n---\nAbout",
    "shop/tea.md": PAGE,
    "private/a.md": PAGE,
    "later.md": "---\npublished: false\n---\n",
    "plain.md": "",
    "main.scss": PAGE + "a { color: red }",
    "_rooms/blue.md": PAGE + "## Beds",
    "_rooms/plan.png": "",
    "_notes/a.md": PAGE,
    "_secret/a.png": "",
    "_posts/2020-03-04-We-open.md": "---\ndate: 2020-03-04 02:00:00 +0100\ncategories: News inn\n---\n",
}


@pytest.mark.slow
def test_the_sources_have_the_findings_of_the_real_build(monkeypatch):
    need("jekyll", shutil.which("jekyll"))
    monkeypatch.setenv("JEKYLL_NO_BUNDLER_REQUIRE", "1")
    monkeypatch.setenv("LANG", "C.UTF-8")
    commit(PROJECT)
    in_the_sources = broken_texts(".")
    subprocess.run(["jekyll", "build", "--quiet"], check=True)
    assert in_the_sources == broken_texts("_site") == set(DEAD)


def test_tags_that_would_fail_the_build():
    page = PAGE + "[a]({% link gone.md %}) [b]({{ site.baseurl }}{% post_url 2020-01-01-gone %}) [c]({{ page.x }}/y)"
    assert dead_links({"_config.yml": "", "index.md": page}) == ["2020-01-01-gone", "gone.md"]


def test_github_pages_makes_pages_of_plain_files_which_the_forge_shows_too():
    page = "[a](docs/a.md#rooms) [b](docs/a) [c](docs/) [d](src/) [e](../../issues) [f](docs/gone.md) [g](docs/a#gone)"
    files = {"_config.yml": "", "README.md": page, "docs/a.md": "# Rooms", "docs/README.md": "", "src/a.c": ""}
    assert dead_links(files) == ["docs/a#gone", "docs/gone.md"]


def test_a_readme_that_is_no_page_is_githubs():
    assert dead_links({"_config.yml": "", "index.md": PAGE, "README.md": "![a](gone.svg)"}) == ["gone.svg"]


def test_below_a_base_path():
    links = "[a](/book/b.html) [b]({{ site.baseurl }}/b.html) [c](/shop/) [d](https://inn.example/book/b.html#gone)"
    files = {"docs/_config.yml": "url: https://inn.example\nbaseurl: /book", "docs/b.md": PAGE + "# B"}
    assert dead_links(files | {"docs/a.md": PAGE + links}) == ["https://inn.example/book/b.html#gone"]


def test_a_link_may_start_with_a_url_from_the_settings():
    links = "[a]({{ site.home }}/b.html#gone) [b]({{ site.home }}/b.html#b) [c]({{ site.other }}/gone.html)"
    files = {"_config.yml": "url: https://inn.example\nhome: https://inn.example", "b.md": PAGE + "# B"}
    assert dead_links(files | {"a.md": PAGE + links}) == ["{{ site.home }}/b.html#gone"]


def test_what_themes_and_plugins_may_add():
    links = "[a](/assets/css/style.css) [b](/authors/ann/) [c](/page2/) [d](/docs/b.html#any) [e](/docs/gone.html)"
    files = {
        "_config.yml": "theme: minima\npaginate: 5",
        "_plugins/authors.rb": "site.pages << AuthorPage.new",
        "docs/a.md": PAGE + links,
        "docs/b.md": PAGE + "{% api_reference %}",
        "_drafts/c.md": PAGE + "[a](/not-yet/)",
    }
    assert dead_links(files) == ["/docs/gone.html"]


def test_a_link_tag_among_the_sites_own_pages_is_no_plugins():
    page = PAGE + "[a]({% link docs/gone.md %}) [b]({% link authors/ann.md %})"
    assert dead_links({"_config.yml": "plugins: [jekyll-authors]", "docs/a.md": page}) == ["docs/gone.md"]


def test_links_in_a_page_of_html():
    page = PAGE + '<div>\n\n    <a href="{{ "/gone/" | relative_url }}">a</a> [b](no-link)\n</div>'
    assert dead_links({"_config.yml": "", "about.html": page, "index.md": PAGE}) == ["/gone/"]


@pytest.mark.slow
def test_fix_keeps_a_links_tag_and_style():
    page = PAGE + "[a]({% link docs/old.md %}) [b]({{ site.baseurl }}/docs/old.html)"
    page += " [c]({{ '/docs/old' | relative_url }})"
    commit({"_config.yml": "baseurl: /inn", "index.md": page, "docs/old.md": PAGE + "All that a room costs.\n"})
    git("mv", "docs/old.md", "docs/new.md")
    commit({})
    run("fix", ".", "--write", "--no-external")
    assert Path("index.md").read_text() == page.replace("old", "new")


@pytest.mark.slow
def test_fix_follows_a_page_of_a_collection():
    settings = "collections: {docs: {output: true, permalink: /manual/:path/}}"
    files = {"_docs/old.md": PAGE + "All that a room costs.\n", "_docs/other.md": PAGE}
    commit({"_config.yml": settings, "index.md": PAGE + "[a](/manual/old/)", **files})
    git("mv", "_docs/old.md", "_docs/new.md")
    commit({})
    run("fix", ".", "--write", "--no-external")
    assert Path("index.md").read_text() == PAGE + "[a](/manual/new/)"


def test_a_script_that_writes_ids_into_pages():
    files = {"_config.yml": "", "index.md": PAGE + "[a](#first-item) [b](/gone/)"}
    assert dead_links(files) == ["#first-item", "/gone/"]
    reading = {"_plugins/check.rb": """warn if page.content =~ /id="#{anchor}"/"""}
    assert dead_links(reading) == ["#first-item", "/gone/"]
    for name, dead in ("main", ["#first-item", "/gone/"]), ("first-item", ["/gone/"]):
        assert dead_links({"_plugins/items.rb": f"""# It has an id=.\npage.output = '<a id="{name}">'"""}) == dead
    assert dead_links({"_plugins/items.rb": """post.content.gsub!(ITEM) { "<li id='#{slug}'>" }"""}) == ["/gone/"]


@pytest.mark.parametrize(
    ("heading", "dead"), [("Prices in {{ site.year }}", ["#gone"]), ("{{ site.year }} prices", [])]
)
def test_a_computed_heading_keeps_its_first_word(heading, dead):
    page = f"---\n---\n## {heading}\n[a](#prices-in-2031) [b](#gone)"
    assert dead_links({"_config.yml": "theme: minima", "a.md": page}) == dead


def test_the_sources_answer_for_a_file_only_among_its_like():
    urls = [f"https://inn.example/{path}" for path in ("docs/rooms.json", "docs/gone.html", "maps/gone.png")]
    files = {"_config.yml": "url: https://inn.example\nplugins: [jekyll-authors]", "maps/town.png": ""}
    assert dead_links(files | {"docs/a.md": PAGE + " ".join(f"[a]({url})" for url in urls)}) == urls[1:]


def test_the_sources_do_not_answer_for_a_folder_of_versions():
    urls = [f"https://inn.example/docs/{path}" for path in ("rooms", "2/gone")]
    files = {"_config.yml": "url: https://inn.example", "docs/2/index.md": PAGE}
    assert dead_links(files | {"docs/2/rooms.md": PAGE + " ".join(f"[a]({url})" for url in urls)}) == urls[1:]
