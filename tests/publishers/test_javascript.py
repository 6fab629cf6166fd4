"""Settings in JavaScript and TypeScript are read as data."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb.publishers.files import Files
from checkweb.publishers.javascript.modules import Modules
from checkweb.publishers.javascript.values import Quoted
from tests.conftest import write


def read(text, **others):
    write(Path(), {"site/config.ts": text, **{f"site/{name}.js": other for name, other in others.items()}})
    return Modules(Files(Path())).settings_in("site/config.ts")


@pytest.mark.parametrize(
    "text",
    [
        "export default {a: 'x'}",
        "\ufeff// a: 'y'\r\nmodule.exports = {\r\n  /* a: 'z' */ 'a': `x`,\r\n};",
        "const a = 'x'; const config: Config<T> = {a} satisfies Config; export default config",
        "import {wrap} from 'package'; export default wrap(define({a: '\\u0078'}))",
        "export default async function () { const b = {a: 'x'}; return {a: 'y', ...b} }",
        "const make = ({b}, c = '') => ({a: b + c}); export default make({b: 'x'})",
        "import {b as c} from './other.js'; export default {a: c}",
        "const {b} = require('./other'); module.exports = {r: /['{]/, ['a']: b ?? 'y'}",
        "export {default} from './other'",
    ],
)
def test_the_ways_to_write_a_value(text):
    assert read(text, other="export const b = 'x'; export default {a: b}")["a"].value == "x"


@pytest.mark.parametrize(
    ("text", "guesses"),
    [
        ("export default {a: process.env.A || 'x'}", ["x"]),
        ("export default {a: process.env.A ? 'x' : 'y'}", ["x", "y"]),
        ("export default {a: 'y', ...(process.env.A && {a: 'x'})}", ["x", "y"]),
        ("const config = {a: 'x'}; if (b) config.a = 'y'; export default config", ["x"]),
        ("let a = 'x'; a += 'y'; export default {a}", ["x"]),
        ("function f() { if (b) return 'y'; return 'x' }; export default {a: f()}", []),
        ("import shared from 'package'; export default {...shared}", []),
        ("const a = b, b = a; export default {a}", []),
        ("const f = () => f(); export default {a: f()}", []),
        ("import a from '../../outside.js'; export default {a}", []),
    ],
)
def test_what_only_a_run_could_tell(text, guesses):
    setting = read(text)["a"]
    assert not setting.is_known and setting.texts() == guesses


def test_paths():
    text = "import path from 'node:path'; export default [path.join(__dirname, '../a'), require.resolve('./b'), 'c']"
    assert [each.path("other/") for each in read(text).items()] == ["a", "site/b", "other/c"]


@pytest.mark.parametrize("doubled", ["A + A", "[...A, ...A]", "b ? A : A", "() => [A(), A()]"])
def test_a_few_lines_cannot_take_all_memory(doubled):
    start = "['x']" if "..." in doubled else "'x'"
    lines = [f"const a{number + 1} = {doubled.replace('A', f'a{number}')}" for number in range(60)]
    setting = read("\n".join([f"const a0 = {start}", *lines, "export default {a: a60, b: a60()}"]))
    assert not setting.is_wholly_known and len(setting.words()) < 10_000_000


def test_deep_nesting_is_not_known():
    assert not read("export default " + "[" * 5000 + "]" * 5000).is_known


TEXT = st.text(st.characters(max_codepoint=0xFFFF, exclude_categories=["Cs", "Cc"], include_characters="\n"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 999) | TEXT,
    lambda values: st.lists(values) | st.dictionaries(TEXT, values),
    max_leaves=10,
)


class OneFile(Files):
    def __init__(self, text):
        super().__init__(Path())
        self.text = lambda name: text


@given(VALUES, st.booleans())
def test_json_is_read_as_json_is_and_strings_know_their_places(value, in_ascii):
    text = json.dumps(value, ensure_ascii=in_ascii)
    setting = Modules(OneFile(text)).settings_in("a.json")
    assert setting.value == value
    assert all(text[slice(*part.span)] == part for part in setting.parts() if isinstance(part, Quoted))


PIECES = "export default |import |from |const |function |return |require|a|'./a'|`${|...|=>|.|=|,|:|?|+|(|)|[|]|{|}|;|*"


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join))
def test_any_text_gives_some_value(text):
    assert isinstance(Modules(OneFile(f"export default {text}")).settings_in("a.js").words(), str)
