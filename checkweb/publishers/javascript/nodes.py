"""The syntax tree of a module."""

import re
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from checkweb.patterns import regex

_ESCAPE = regex(r"\\(?:u\{?([0-9a-fA-F]{4})\}?|(.))", re.DOTALL)


def statements_in(source: bytes) -> list[Node]:
    return _parser().parse(source).root_node.named_children


@cache
def _parser() -> Parser:
    """TypeScript's grammar reads JavaScript too, and recovers from what it does not know."""
    return Parser(Language(tree_sitter_typescript.language_typescript()))


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def parts_of(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def may_return(statement: Node) -> bool:
    if statement.type in (
        "lexical_declaration",
        "variable_declaration",
        "function_declaration",
        "expression_statement",
    ):
        return False
    return "return" in text_of(statement)


def unescaped(part: Node) -> str:
    text = text_of(part)
    if escape := _ESCAPE.fullmatch(text):
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2])
    return text
