"""Makes one device's choices in a bundle's text, which leaves them to the preprocessor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from coclpy.compiler.intrinsics.helpers import find_helper, names_in

_DIRECTIVE = re.compile(r"#\s*(ifdef|ifndef|if|elif|else|endif)\b\s*(.*)", re.DOTALL)
_DEFINITION = re.compile(r"^#define (\w+)(?:\(([^)]*)\))? *((?:.*\\\n)*.*)\n", re.MULTILINE)
_LINE = re.compile(r"(?:.*\\\n)*.*\n")
_NAME = re.compile(r'//.*|"(?:\\.|[^"\\])*"|\b[A-Za-z_]\w*')
_TEST = re.compile(r"defined\W*(\w+)\)?|(\w+)(?: (==|!=|>) (\d+))?")
_TERM = re.compile(r"[-*]?(\([\w *]+\))*[\w.]+(\[[^][]*\]|\([^()]*\))*")

# What a condition comes to: a truth, or the part of it that only the driver can decide.
Verdict = bool | str


class Choices:
    """`macros` are defined. Any other name that `is_decided` is undefined."""

    def __init__(self, macros: Mapping[str, str], is_decided: Callable[[str], object]) -> None:
        self._macros, self._is_decided = macros, is_decided
        self._definition = cache(self._find_definition)

    def apply(self, text: str) -> str:
        lines = map(self._expanded_line, _LINE.findall(self._resolved(text)))
        return "".join(lines)

    def _resolved(self, text: str) -> str:
        kept: list[str] = []
        # For each open `#if`: is this arm kept, was an arm certain, and has it been printed?
        arms: list[list[bool]] = []
        for line in _LINE.findall(text):
            is_outer_kept = all(arm[0] for arm in arms[:-1])
            if not (found := _DIRECTIVE.match(line)):
                kept += [line] * all(arm[0] for arm in arms)
            elif found[1] == "endif":
                kept += [line] * (arms.pop()[2] and is_outer_kept)
            else:
                if found[1].startswith("if"):
                    is_outer_kept = all(arm[0] for arm in arms)
                    arms.append([False, False, False])
                _, was_sure, is_printed = arms[-1]
                verdict = not was_sure and self._verdict(_condition(*found.groups()))
                if isinstance(verdict, str):
                    kept += [f"#{'elif' if is_printed else 'if'} {verdict}\n"] * is_outer_kept
                elif verdict and is_printed:
                    kept += ["#else\n"] * is_outer_kept
                is_printed = is_printed or isinstance(verdict, str)
                arms[-1] = [bool(verdict), was_sure or verdict is True, is_printed]
        return "".join(kept)

    def _verdict(self, condition: str) -> Verdict:
        for operator, deciding in ((" || ", True), (" && ", False)):
            if len(parts := list(_split(condition, operator))) > 1:
                verdicts = list(map(self._verdict, parts))
                unknown = [each for each in verdicts if isinstance(each, str)]
                return deciding if deciding in verdicts else operator.join(unknown) or not deciding
        if condition[0] in "!(":
            is_negated = condition[0] == "!"
            inner = self._verdict(condition[1:] if is_negated else condition[1:-1])
            if isinstance(inner, bool):
                return inner != is_negated
            return f"!{inner}" if is_negated else f"({inner})"
        if condition == "1":
            return True
        found = _TEST.fullmatch(condition)
        if not found or not self._is_decided(name := found[1] or found[2]):
            return condition
        value = self._macros.get(name, "0")
        if found[1] or not value.isdecimal():
            return name in self._macros if found[1] else condition
        left, right = int(value), int(found[4] or 0)
        return {"==": left == right, ">": left > right}.get(found[3], left != right)

    def _find_definition(self, name: str) -> tuple[list[str] | None, str] | None:
        """The parameters and the body of a macro that hid a choice, now that it is made."""
        helper = find_helper(name)
        text = self._resolved(helper.text) if helper and helper.hides_a_choice else ""
        found = [each for each in _DEFINITION.finditer(text) if each[1] == name]
        if len(found) != 1 or "#if" in text or re.search(r"(?m)^\w", text):
            return None
        parameters = None if found[0][2] is None else found[0][2].split(", ")
        return parameters, re.sub(r"\s*\\\n\s*", " ", found[0][3]).strip()

    def _expanded_line(self, line: str) -> str:
        if (definition := _DEFINITION.match(line)) and self._definition(definition[1]):
            return ""
        expanded = self._expanded(line)
        if expanded == line or line.lstrip().startswith("#"):
            return expanded
        return "" if expanded.strip() == ";" else _without_needless_brackets(expanded)

    def _expanded(self, text: str) -> str:
        position = 0
        while found := _NAME.search(text, position):
            position = end = found.end()
            parameters, body = self._definition(found[0]) or (None, found[0])
            if parameters is not None:
                if not (arguments := _arguments(text[end:])):
                    continue
                end += len(arguments) + 2
                values = (self._expanded(each.strip()) for each in _split(arguments, ","))
                body = _substituted(body, dict(zip(parameters, values, strict=True)))
            if body != found[0]:
                before, after = text[: found.start()], text[end:]
                before = before.removesuffix(" ") if body[:1] in ("", ",") else before
                text, position = before + body + after, len(before)
        return text


def without_unused_macros(helpers: str, code: str) -> str:
    definitions = list(_DEFINITION.finditer(helpers))
    used = set(names_in(_DEFINITION.sub("", helpers) + code))
    while more := {name for it in definitions if it[1] in used for name in names_in(it[3])} - used:
        used |= more
    return _DEFINITION.sub(lambda found: found[0] if found[1] in used else "", helpers)


def _condition(directive: str, rest: str) -> str:
    text = " ".join(rest.partition("//")[0].replace("\\\n", " ").split())
    spelled = {"ifdef": f"defined({text})", "ifndef": f"!defined({text})", "else": "1"}
    return spelled.get(directive, text)


def _split(text: str, separator: str) -> Iterator[str]:
    """At the separators outside brackets."""
    start = depth = 0
    for found in re.finditer(rf"[()]|{re.escape(separator)}", text):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == separator and not depth:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def _arguments(text: str) -> str:
    """What is inside the brackets that `text` starts with."""
    depth = 0
    for found in re.finditer(r"[()]", text if text.startswith("(") else ""):
        depth += 1 if found[0] == "(" else -1
        if not depth:
            return text[1 : found.start()]
    return ""


def _substituted(body: str, values: Mapping[str, str]) -> str:
    def value_of(found: re.Match[str]) -> str:
        value = values.get(found[1], found[1])
        return value and value + found[2]

    return re.sub(r"(\w+)( ?)", value_of, body).replace("##", "")


def _without_needless_brackets(line: str) -> str:
    """Macros bracket all that they touch."""
    for start in reversed([found.end() for found in re.finditer(r"[ ([](?=\()", line)]):
        before, inner = line[:start], _arguments(line[start:])
        after = line[start + len(inner) + 2 :]
        is_alone = before.endswith(("= ", "(", "[", ", ")) and after[:1] in ";)],"
        is_alone = is_alone and not before.endswith(("== ", "!= ", "<= ", ">= ", "__("))
        is_term = (
            _TERM.fullmatch(inner) and after[:1] in " ;)]," and not re.search(r"\w $|__\($", before)
        )
        if '"' not in line and (is_term or (is_alone and len([*_split(inner, ",")]) == 1)):
            line = before + inner + after
    return line
