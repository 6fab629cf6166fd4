"""A conf.py, read as data. It is never run, so a value that only running it would tell is UNKNOWN."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from checkweb.publishers.settings import Settings

UNKNOWN = object()
_LONGEST_VALUE = 10_000  # items or characters; a few lines that double a value would otherwise fill the memory


class Conf(Settings):
    def __init__(self, text: str) -> None:
        super().__init__({})
        self.is_whole = True  # False if settings may come from elsewhere, or if the file cannot be parsed
        try:
            with warnings.catch_warnings(action="ignore"):  # such as those about escapes in strings
                module = ast.parse(text)
            for statement, is_conditional in _statements(module.body, is_conditional=False):
                self._note(statement, is_conditional)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self.is_whole = False

    def is_known(self, key: str) -> bool:
        """Whether a setting's value, with all of its items, could be worked out."""
        value = self.get(key)
        if value is None:
            return self.is_whole
        return value is not UNKNOWN and not (isinstance(value, list | dict) and UNKNOWN in value)

    def names(self, key: str) -> list[str]:
        """The strings of a list, or the keys of a dictionary."""
        value = self.get(key)
        return [each for each in value if isinstance(each, str)] if isinstance(value, dict) else self.texts(key)

    def _note(self, statement: ast.stmt, is_conditional: bool) -> None:
        match statement:
            case ast.Assign([ast.Name(name), *_], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self._assign(name, self._value_of(value), is_conditional)
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.BitOr(), value):
                self._extend(name, self._value_of(value), is_conditional)
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value):
                self._extend(name, self._value_of(ast.Dict([key], [value])), is_conditional)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "extend" | "update"), [value])):
                self._extend(name, self._value_of(value), is_conditional)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "insert"), [*_, value])):
                self._extend(name, [self._value_of(value)], is_conditional)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("exclude_patterns"), "remove"))):
                self.data["exclude_patterns"] = UNKNOWN
            case ast.ImportFrom(_, [ast.alias("*")]) | ast.Expr(ast.Call(ast.Name("exec"))):
                self.is_whole = False
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("globals" | "locals"))))):
                self.is_whole = False

    def _assign(self, name: str, value: Any, is_conditional: bool) -> None:
        if is_conditional and (name == "exclude_patterns" or isinstance(self.data.get(name), list | dict)):
            self._extend(name, value, is_conditional)
        else:
            self.data[name] = value

    def _extend(self, name: str, more: Any, is_conditional: bool) -> None:
        """What some build may add counts as added. But a page that some build publishes counts as published."""
        if not (is_conditional and name == "exclude_patterns"):
            self.data[name] = _sum(self.data.get(name, UNKNOWN), more)

    def _value_of(self, node: ast.expr | None) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.data.get(name, UNKNOWN)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [self._value_of(item) for item in items]
            case ast.Dict(keys, values):
                pairs = zip(map(self._value_of, keys), map(self._value_of, values), strict=True)
                return {key if isinstance(key, str) else UNKNOWN: value for key, value in pairs}
            case ast.Call(ast.Name("dict"), [], keywords):
                return {each.arg or UNKNOWN: self._value_of(each.value) for each in keywords}
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return _sum(self._value_of(left), self._value_of(right))
            case ast.FormattedValue(value, -1, None):
                return self._value_of(value)
            case ast.JoinedStr(parts):
                text = ""
                for part in parts:
                    text = _sum(text, self._value_of(part))
                return text
        return UNKNOWN


def _sum(first: Any, second: Any) -> Any:
    """A list or a dictionary keeps the items that are known."""
    if isinstance(first, dict) or isinstance(second, dict):
        first, second = (each if isinstance(each, dict) else {UNKNOWN: UNKNOWN} for each in (first, second))
        return first | second
    if isinstance(first, list) or isinstance(second, list):
        first, second = (each if isinstance(each, list) else [UNKNOWN] for each in (first, second))
    elif not (isinstance(first, str) and isinstance(second, str)):
        return UNKNOWN
    return first + second if len(first) + len(second) <= _LONGEST_VALUE else UNKNOWN


def _statements(body: Sequence[ast.stmt], is_conditional: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Those outside functions and classes, each with whether it may be passed over."""
    for statement in body:
        match statement:
            case ast.If() | ast.For() | ast.Try():
                yield from _statements([*statement.body, *statement.orelse], is_conditional=True)
            case ast.With():
                yield from _statements(statement.body, is_conditional)
            case _:
                yield statement, is_conditional
