import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

import checkweb
from checkweb.patterns import regex


def test_a_pattern_is_compiled_only_when_it_is_used():
    unclosed = regex("(")
    with pytest.raises(re.error):
        unclosed.search("")
    assert regex("a+", re.IGNORECASE).findall("Aa a") == ["Aa", "a"]


def test_every_pattern_of_the_package_compiles():
    top, checked = Path(checkweb.__file__).parent, 0
    for file in top.rglob("*.py"):
        source = file.read_text("utf-8")
        if "from checkweb.patterns import regex" not in source:
            continue
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
        for call in (call for call in calls if getattr(call.func, "id", "") == "regex"):
            name = ".".join(file.relative_to(top.parent).with_suffix("").parts).removesuffix(".__init__")
            pattern = eval(ast.unparse(call), vars(import_module(name)))
            checked += pattern.groups >= 0
    assert checked > 300
