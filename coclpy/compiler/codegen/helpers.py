"""The library of OpenCL C helpers in templates/, from which a program takes only what it names.

A template starts with `{# provides: REGEX #}`, and is rendered only once a name matches. It sees
`portable`: true in bundles, false in stand-alone source. In its output a line `//: name ...` starts
the definition of those names. A definition follows the ones that it names.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from coclpy.compiler.codegen.formulas import formulas
from coclpy.support.cache import compiler_fingerprint, remembered
from coclpy.support.resources import TEMPLATE_DIR

_PROVIDES = re.compile(r"\{# provides: (.+?) #\}")
_HEADING = re.compile(r"^//: (.+)\n", re.MULTILINE)
_COMMENT_OR_NAME = re.compile(r'//[^\n]*|"[^"\n]*"|\b([A-Za-z_]\w*)')


@dataclass(frozen=True, eq=False)
class Helper:
    text: str
    names_used: tuple[str, ...]


def _names_in(text: str) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(_COMMENT_OR_NAME.findall(text)) if name)


@cache
def _catalogue() -> list[tuple[re.Pattern[str], str]]:
    catalogue = []
    for path in sorted(TEMPLATE_DIR.rglob("*.cl.j2")):
        with path.open(encoding="utf-8") as template:
            if header := _PROVIDES.match(template.readline()):
                catalogue.append((re.compile(header[1]), path.relative_to(TEMPLATE_DIR).as_posix()))
    return catalogue


def _render(template: str, portable: bool) -> bytes:
    import jinja2  # Slow to import, and needed only until the text is kept.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE_DIR),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["formulas"] = formulas
    return environment.get_template(template).render(portable=portable).encode()


@cache
def _definitions(template: str, portable: bool) -> dict[str, Helper]:
    name = f"{template} {portable}"
    rendered = remembered(name, compiler_fingerprint(), lambda: _render(template, portable))
    pieces = _HEADING.split(rendered.decode())
    definitions = {}
    for names, text in zip(pieces[1::2], pieces[2::2], strict=True):
        helper = Helper(text.strip("\n") + "\n\n", _names_in(text))
        definitions.update(dict.fromkeys(names.split(), helper))
    return definitions


@cache
def find_helper(name: str, portable: bool) -> Helper | None:
    for pattern, template in _catalogue():
        if pattern.fullmatch(name) and name in _definitions(template, portable):
            return _definitions(template, portable)[name]
    return None


def helpers_for(code: str, *, portable: bool) -> list[str]:
    """The definitions that `code` needs, in an order that compiles."""
    seen: set[Helper] = set()
    ordered: list[str] = []

    def include(names: tuple[str, ...]) -> None:
        for name in names:
            helper = find_helper(name, portable)
            if helper and helper not in seen:
                seen.add(helper)
                include(helper.names_used)
                ordered.append(helper.text)

    include(_names_in(code))
    return ordered
