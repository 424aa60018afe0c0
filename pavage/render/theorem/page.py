"""The blocks of a proof as a self-contained page."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pavage.render.drawing import KeyEntry
from pavage.render.legends import symbol_scene
from pavage.render.reports.page import page
from pavage.render.reports.tables import html_text
from pavage.render.scene import Scene
from pavage.render.svg import to_svg
from pavage.render.theorem.blocks import (
    Block,
    Claim,
    Figure,
    Folded,
    Formula,
    Heading,
    Link,
    Lookup,
    Paragraph,
    Phrase,
    Table,
)

_SYMBOL_PIXELS = 16
_LETTERS = re.compile(r"(?<![a-z])(?!mod|and|or|min|max|gcd)([a-zA-Z]+)")  # that are variables
_CELL = re.compile(r"\[\d+(, \d+)+\]")  # which stays on one line
_LONGEST_UNBROKEN = 24  # signs in a formula
_LEAST_SHARE = 0.7  # of its size, to which a picture shrinks on a narrow page before it scrolls


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _part(part: str) -> str:
    if isinstance(part, Link):
        return f'<a href="#{part.address}">{html_text(part)}</a>'
    if not isinstance(part, Formula):
        return _CELL.sub(r'<span class="formula">\g<0></span>', html_text(part))
    pieces = enumerate(map(html_text, _LETTERS.split(part)))
    text = "".join(f"<i>{piece}</i>" if at % 2 else piece for at, piece in pieces)
    is_unbroken = " " in part and len(part) <= _LONGEST_UNBROKEN
    return f'<span class="formula">{text}</span>' if is_unbroken else text


def _words(phrase: Phrase) -> str:
    return "".join(map(_part, phrase))


def _picture(scene: Scene) -> str:
    least = round(scene.width * scene.scale * _LEAST_SHARE)
    return f'<div style="min-width:{least}px">{to_svg(scene)}</div>'


def _each(tag: str, contents: Iterable[str]) -> str:
    return "".join(f"<{tag}>{content}</{tag}>" for content in contents)


def _key_entry(entry: KeyEntry) -> str:
    if not entry.colours:
        return f'<li class="sentence">{html_text(entry.text)}</li>'
    symbol = f'<span aria-hidden="true">{to_svg(symbol_scene(entry, _SYMBOL_PIXELS))}</span>'
    return f"<li>{symbol}{html_text(entry.text)}</li>"


def _lookup(data: dict[str, Any]) -> str:
    """It stays hidden unless the script runs."""
    axes, holes = len(data["every"]), data["anywhere"]
    typed = 'autocomplete="off" autocapitalize="off" spellcheck="false"'
    fields = f'<label>Try a size <input id="size" {typed}></label>'
    if holes:
        example = " ".join(str(list(range(at + 1, at + 1 + axes))) for at in range(holes))
        name = "Holes" if holes > 1 else "Hole"
        fields += f'<label>{name} <input id="holes" placeholder="{example}" {typed}></label>'
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<div id="lookup" role="search" hidden><div class="controls">{fields}</div>'
        '<p id="answer" role="status"></p></div>\n'
        f'<script type="application/json" id="lookup-data">{text}</script>\n'
    )


def _all(blocks: Iterable[Block]) -> str:
    return "".join(map(_html, blocks))


def _html(block: Block) -> str:
    match block:
        case Heading(text, address, is_minor):
            tag, named = "h3" if is_minor else "h2", f' id="{address}"' * bool(address)
            return f"<{tag}{named}>{html_text(text)}</{tag}>\n"
        case Claim(name, paragraphs, back):
            heading = f"<h3>{_words([Link(name, block.address)])}</h3>"
            heading = _each("header", [heading + _words([back] if back else [])])
            return f'<div class="claim" id="{block.address}">{heading}{_all(paragraphs)}</div>\n'
        case Paragraph(lead, items):
            listed = f"<ul>{_each('li', map(_words, items))}</ul>" * bool(items)
            return f"<p>{_words(lead)}</p>" * bool(lead) + listed + "\n"
        case Table(head, rows):
            top = _each("thead", [_each("tr", [_each("th", map(_words, head))])])
            body = _each("tr", (_each("td", map(_words, row)) for row in rows))
            return f'<div class="wide"><table class="list">{top}{body}</table></div>\n'
        case Figure(scenes, caption, key):
            entries = f'<ul class="legend">{"".join(map(_key_entry, key))}</ul>' * bool(key)
            pictures = f'<div class="pictures">{"".join(map(_picture, scenes))}</div>'
            words = f"<figcaption>{_words(caption)}{entries}</figcaption>"
            return f"<figure>{pictures}{words}</figure>\n"
        case Folded(summary, blocks):
            return f"<details><summary>{_words(summary)}</summary>{_all(blocks)}</details>\n"
        case Lookup(data):
            return _lookup(data)


def proof_html(title: str, blocks: Iterable[Block]) -> Iterator[bytes]:
    style = f"<style>{_asset('proof.css')}</style>"
    return page(title, [style, *map(_html, blocks)], _asset("lookup.js"))
