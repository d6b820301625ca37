"""The library of OpenCL C helpers in templates/, from which a program takes only what it names.

A template starts with `{# provides: REGEX #}`, and is rendered only once a name matches. In its
output a line `//: name ...` starts the definition of those names. A definition follows the ones
that it names. `//::` marks macros that only hide a device's choice, which stand-alone source
expands.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from coclpy.compiler.intrinsics.formulas import formulas
from coclpy.support.cache import compiler_fingerprint, remembered
from coclpy.support.resources import TEMPLATE_DIR

_PROVIDES = re.compile(r"\{# provides: (.+?) #\}")
_HEADING = re.compile(r"^//:(:?) (.+)\n", re.MULTILINE)
_COMMENT_OR_NAME = re.compile(r'//[^\n]*|"[^"\n]*"|\w+')


@dataclass(frozen=True, eq=False)
class Helper:
    text: str
    hides_a_choice: bool


def names_in(text: str) -> tuple[str, ...]:
    words = dict.fromkeys(_COMMENT_OR_NAME.findall(text))
    return tuple(word for word in words if word.isidentifier())


@cache
def _catalogue() -> list[tuple[re.Pattern[str], str]]:
    catalogue = []
    for path in sorted(TEMPLATE_DIR.rglob("*.cl.j2")):
        with path.open(encoding="utf-8") as template:
            if header := _PROVIDES.match(template.readline()):
                catalogue.append((re.compile(header[1]), path.relative_to(TEMPLATE_DIR).as_posix()))
    return catalogue


def _render(template: str) -> bytes:
    import jinja2  # Slow to import, and needed only until the text is kept.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE_DIR),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["formulas"] = formulas
    return environment.get_template(template).render().encode()


@cache
def _definitions(template: str) -> dict[str, Helper]:
    rendered = remembered(template, compiler_fingerprint(), lambda: _render(template))
    pieces = _HEADING.split(rendered.decode())
    definitions = {}
    for mark, names, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        helper = Helper(text.strip("\n") + "\n\n", bool(mark))
        definitions.update(dict.fromkeys(names.split(), helper))
    return definitions


@cache
def find_helper(name: str) -> Helper | None:
    for pattern, template in _catalogue():
        if pattern.fullmatch(name) and name in _definitions(template):
            return _definitions(template)[name]
    return None


_names_in_helper = cache(names_in)


def helpers_for(code: str, edit: Callable[[str], str] = str) -> list[str]:
    """The definitions that `code` needs, each as `edit` leaves it, in an order that compiles."""
    seen: set[Helper] = set()
    ordered: list[str] = []

    def include(names: tuple[str, ...]) -> None:
        for helper in map(find_helper, names):
            if helper and helper not in seen:
                seen.add(helper)
                text = edit(helper.text)
                include(_names_in_helper(text))
                ordered.append(text)

    include(names_in(code))
    return ordered
