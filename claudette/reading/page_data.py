"""Terms that a page holds only as data, for its scripts to show."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from claudette.reading.document import Paragraph
from claudette.reading.html import read_fragment
from claudette.reading.lines import ends_sentence
from claudette.reading.markdown import read_markdown
from claudette.reading.subjects import count_subjects

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STREAMED = re.compile(rf"\.push\(\[1, ?({_STRING})\]\)")  # React's server components, in pieces
_STREAM_ROW = re.compile(rb"[\da-f]*:(?:T([\da-f]{1,8}),)?")
_VALUE_START = re.compile(r"(?:^|[=(])\s*(?=[\[{\"])")
_ANY_STRING = re.compile(rf"{_STRING}|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`")
_TAG = re.compile(r"</(?:p|div|li|h\d|a|b|i|em|strong|span)>|<br ?/?>", re.I)
_TITLE_KEY = re.compile(r"title|head|question|label", re.I)
_UNSHOWN_KEY = re.compile(r"seo|meta|^_|class|style|^alt|^(?:id|slug|url|href|src|type)$", re.I)
_TYPE_KEYS = ("nodeType", "type", "_type")
_TAGS_BY_TYPE = {"li": "item", "h3": "head", "span": "text|span|link|bold|italic|strong|^em|underline|inline"}
_MOST_TRIES = 200  # values in one script; a longer one is a program


def embedded_terms(tree: LexborHTMLParser) -> list[Paragraph]:
    """The smallest part of the page's data that holds nearly all its contract wording."""
    scripts = [script.text() for script in tree.css("script")]
    scripts += [node.attrs.get("data-page") or "" for node in tree.css("[data-page]")]
    try:
        stream = "".join(_unquoted(piece) for script in scripts for piece in _STREAMED.findall(script))
        data: list[Any] = [_rows(stream)]
        data += [list(_values(script)) for script in scripts if not _STREAMED.search(script)]
        return _once(list(_paragraphs(_narrowed(data), "")))
    except RecursionError:
        return []


def _once(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Data often holds the same text twice. A paragraph is a copy if a neighbour was beside it before."""
    pairs = list(pairwise(["", *(paragraph.text for paragraph in paragraphs), ""]))
    first = {pair: index for index, pair in reversed(list(enumerate(pairs)))}
    return [p for i, p in enumerate(paragraphs) if first[pairs[i]] == i and first[pairs[i + 1]] == i + 1]


def _rows(stream: str) -> list[Any]:
    """Each row is JSON up to the line's end, or text of a stated length."""
    data, position, rows = stream.encode(errors="replace"), 0, list[Any]()
    while row := _STREAM_ROW.match(data, position):
        if row[1]:
            position = row.end() + int(row[1], 16)
            rows.append(data[row.end() : position].decode(errors="replace"))
        else:
            position = data.find(b"\n", row.end()) + 1 or len(data)
            with suppress(ValueError):
                rows.append(json.loads(data[row.end() : position]))
    return rows


def _values(script: str) -> Iterator[Any]:
    """The JSON in a script, or failing that its strings, or the markup that it is."""
    if script.lstrip().startswith("<"):
        yield script
        return
    position, parsed = 0, 0
    for _ in range(_MOST_TRIES):
        if not (start := _VALUE_START.search(script, position)):
            break
        position = start.end() + 1
        with suppress(ValueError):
            value, position = json.JSONDecoder(strict=False).raw_decode(script, start.end())
            parsed += position - start.end()
            yield _unpacked(value)
    if parsed < len(script) / 2:
        yield [_unpacked(_unquoted(string)) for string in _ANY_STRING.findall(script)]


def _unquoted(literal: str) -> str:
    body = re.sub(r"\\x([\da-fA-F]{2})", r"\\u00\1", literal[1:-1]).replace("\\'", "'")
    with suppress(ValueError):
        return json.loads('"' + re.sub(r'(?<!\\)"', r'\\"', body) + '"', strict=False)
    return ""


def _unpacked(value: Any) -> Any:
    """Data is often written into a string of other data."""
    if isinstance(value, dict):
        return {
            key: _unpacked(member)
            for key, member in value.items()
            if not _UNSHOWN_KEY.search(key) or key in _TYPE_KEYS
        }
    if isinstance(value, list):
        return [_unpacked(member) for member in value]
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return _unpacked(json.loads(value))
    return value


def _members(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _narrowed(data: Any) -> Any:
    weights: dict[int, int] = {}

    def weigh(value: Any) -> int:
        is_wording = isinstance(value, str) and value.count(" ") > 4 and count_subjects(value, 1)
        weights[id(value)] = len(value) if is_wording else sum(map(weigh, _members(value)))
        return weights[id(value)]

    total = weigh(data)
    chosen = data if total else []
    while heavy := [m for m in _members(chosen) if weights[id(m)] >= 0.9 * total]:
        # One long section must not push out its short siblings.
        if sum(map(_has_prose, _members(chosen))) > 1 and chosen is not data and isinstance(chosen, list):
            break
        if isinstance(heavy[0], str) and isinstance(chosen, dict):
            break
        chosen = heavy[0]
    return chosen


def _has_prose(value: Any) -> bool:
    if isinstance(value, str):
        return value.count(" ") > 2 and (ends_sentence(value.strip()) or _TAG.search(value) is not None)
    return any(map(_has_prose, _members(value)))


def _paragraphs(value: Any, key: str) -> Iterator[Paragraph]:
    if isinstance(value, str):
        text = value.encode(errors="replace").decode()
        if _TAG.search(text):
            yield from read_fragment(text).paragraphs
        elif key not in _TYPE_KEYS and (_TITLE_KEY.search(key) or text.count(" ") > 1):
            yield from read_markdown(text).paragraphs
    elif _children(value) is not None:
        yield from read_fragment(_markup(value).encode(errors="replace").decode()).paragraphs
    else:
        for name, member in value.items() if isinstance(value, dict) else ((key, m) for m in _members(value)):
            yield from _paragraphs(member, name)


def _is_element(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 4 and value[0] == "$" and isinstance(value[3], dict)


def _children(node: Any) -> Any:
    """Those of a node of rich text, as React and content systems write it; None for anything else."""
    if _is_element(node):
        return node[3].get("children")
    if isinstance(node, dict) and _type_of(node):
        children = node.get("children") or node.get("content")
        return children if isinstance(children, list) else None
    return None


def _type_of(node: dict) -> str:
    return next((node[key] for key in _TYPE_KEYS if isinstance(node.get(key), str)), "")


def _markup(node: Any) -> str:
    if isinstance(node, str):
        return "" if node.startswith("$") else html.escape(node)
    if _is_element(node):
        tag = node[1] if isinstance(node[1], str) and node[1].isalnum() else "span"
    elif isinstance(node, dict):
        kind = _type_of(node).lower()
        tag = next((tag for tag, pattern in _TAGS_BY_TYPE.items() if re.search(pattern, kind)), "div")
        if isinstance(text := node.get("text", node.get("value")), str):
            return html.escape(text) if tag == "span" or not kind else f"<{tag}>{html.escape(text)}</{tag}>"
    else:
        return "".join(map(_markup, _members(node)))
    if (children := _children(node)) is None:
        inside = _paragraphs(node[3] if isinstance(node, list) else node, "")
        return "".join(f"<p>{html.escape(paragraph.text)}</p>" for paragraph in inside)
    return f"<{tag}>{_markup(children)}</{tag}>"
