"""nvcc's flags and their spellings. Turns words into (long name, value) pairs."""

from __future__ import annotations

import shlex
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from coclpy.compiler.frontend.sources import STANDARD_INPUT
from coclpy.support.errors import CoclpyError

INPUT = "input"
UNKNOWN = "unknown"

MAX_OPTIONS_FILES = 100
MAX_OPTIONS_FILE_BYTES = 4 << 20


class Takes(Enum):
    """What follows a flag."""

    NOTHING = "nothing"
    VALUE = "value"
    LIST = "list"


class Flag(NamedTuple):
    """A flag's long name, which is also its name in our code, and what follows it."""

    name: str
    takes: Takes


# Each word is `long/short`, or one name that serves as both.
_SPELLINGS = {
    Takes.NOTHING: """
        compile/c device-c/dc device-w/dw device-link/dlink link lib run preprocess/E
        ptx cubin fatbin cuda optix-ir ltoir shared relocatable-link/r no-device-link/nodlink
        generate-dependencies/M generate-nonsystem-dependencies/MM
        generate-dependencies-with-compile/MD generate-nonsystem-dependencies-with-compile/MMD
        generate-dependency-targets/MP debug/g device-debug/G profile/pg use_fast_math
        disable-warnings/w verbose/v dryrun version/V help/h toolkit-dir
        list-gpu-arch/arch-ls list-gpu-code/code-ls no-exceptions/noeh
        forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts

        generate-line-info/lineinfo extended-lambda expt-extended-lambda expt-relaxed-constexpr
        keep save-temps clean-targets/clean m64 resource-usage/res-usage source-in-ptx/src-in-ptx
        restrict extra-device-vectorization allow-unsupported-compiler dlink-time-opt/dlto lto
        gen-opt-lto no-compress extensible-whole-program/ewp objdir-as-tempdir/objtemp
        dont-use-profile/noprof use-local-env no-align-double keep-device-functions
        no-host-device-initializer-list/nohdinitlist no-host-device-move-forward/nohdmoveforward
        Wno-deprecated-gpu-targets Wno-deprecated-declarations Wreorder Wdefault-stream-launch
        Wmissing-launch-bounds Wext-lambda-captures-this display-error-number/err-no
        no-display-error-number/no-err-no augment-host-linker-script/aug-hls
        device-syntax-only/fdevice-syntax-only relocatable-ptx/reloc-ptx
        """,
    Takes.VALUE: """
        output-file/o output-directory/odir x std optimize/O compiler-bindir/ccbin
        relocatable-device-code/rdc dependency-output/MF dependency-target-name/MT
        gpu-architecture/arch generate-code/gencode machine/m cudart default-stream fmad
        ftz prec-div prec-sqrt compiler-options/Xcompiler linker-options/Xlinker dump-ir
        ftemplate-depth ftemplate-backtrace-limit

        gpu-code/code threads/t split-compile split-compile-extended maxrregcount keep-dir
        cudadevrt ptxas-options/Xptxas nvlink-options/Xnvlink fatbin-options/Xfatbin
        archive-options/Xarchive cudafe-options/Xcudafe cicc-options/Xcicc archiver-binary/arbin
        Werror diag-suppress diag-warn diag-error dopt time optimization-info/opt-info entries/e
        target-directory/target-dir libdevice-directory/ldir compress-mode jump-table-density/jtd
        Ofast-compile/Ofc frandom-seed static-global-template-stub brief-diagnostics/brief-diag
        device-entity-has-hidden-visibility host-linker-script/hls default-load-cache/dlcm
        device-stack-protector fdevice-time-trace version-ident/dQ
        """,
    Takes.LIST: """
        include-path/I system-include/isystem define-macro/D undefine-macro/U pre-include/include
        library/l library-path/L options-file/optf run-args
        """,
}


def _flags_by_spelling() -> dict[str, Flag]:
    flags = {}
    for takes, words in _SPELLINGS.items():
        for word in words.split():
            name, _, short = word.partition("/")
            for spelling in (f"--{name}", f"-{name}", f"-{short or name}", f"--{short or name}"):
                flags[spelling] = Flag(name, takes)
    return flags


FLAGS = _flags_by_spelling()

# The flags whose value may follow with nothing between, as in `-O3`.
_JOINED = ("-isystem", "-I", "-D", "-U", "-L", "-l", "-O", "-o", "-x")


def read_flags(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each flag's long name and value, with lists split and options files read in place."""
    pending = deque(words)
    files_read = 0
    while pending:
        for name, value in _read_one(pending):
            if name == "options-file":
                files_read += 1
                if files_read > MAX_OPTIONS_FILES:
                    raise CoclpyError(f"more than {MAX_OPTIONS_FILES} options files, at {value}")
                pending.extendleft(reversed(_read_options_file(value)))
            yield name, value


def split_list(text: str) -> list[str]:
    """Splits at the commas that are not escaped, in quotes or in brackets."""
    items: list[list[str]] = [[]]
    depth, quoted = 0, False
    for character in text:
        item = items[-1]
        if character == "," and item[-1:] == ["\\"]:
            item[-1] = ","
        elif character == "," and depth <= 0 and not quoted:
            items.append([])
        else:
            quoted ^= character == '"'
            depth += 0 if quoted else (character in "([{") - (character in ")]}")
            item.append(character)
    return ["".join(item) for item in items if item]


def split_words(text: str, origin: str) -> list[str]:
    """Splits as a shell does, and expands nothing."""
    try:
        return shlex.split(text)
    except ValueError as error:
        raise CoclpyError(f"{origin}: {str(error).lower()}") from error


def _read_one(pending: deque[str]) -> list[tuple[str, str]]:
    word = pending.popleft()
    if "\0" in word:
        raise CoclpyError(f"an argument holds a NUL character: {word!r}")
    if word.startswith("@"):
        return [("options-file", word[1:])]
    if word == "-":
        return [(INPUT, STANDARD_INPUT)]
    if not word.startswith("-"):
        return [(INPUT, word)] if word else []
    flag, value = _match(word)
    if flag is None:
        return [(UNKNOWN, word)]
    if flag.takes is Takes.NOTHING:
        return [(flag.name, "")]
    if value is None:
        if not pending:
            raise CoclpyError(f"{word} needs a value")
        value = pending.popleft()
    return [
        (flag.name, item) for item in (split_list(value) if flag.takes is Takes.LIST else [value])
    ]


def _match(word: str) -> tuple[Flag | None, str | None]:
    if word in FLAGS:
        return FLAGS[word], None
    spelling, _, value = word.partition("=")
    if spelling in FLAGS and FLAGS[spelling].takes is not Takes.NOTHING:
        return FLAGS[spelling], value
    if word[:2] in ("-t", "-m") and word[2:].isdecimal():
        return FLAGS[word[:2]], word[2:]
    for prefix in _JOINED:
        if word.startswith(prefix):
            return FLAGS[prefix], word.removeprefix(prefix)
    return None, None


def _read_options_file(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(MAX_OPTIONS_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise CoclpyError(f"cannot read the options file {path}: {reason}") from error
    if len(text) > MAX_OPTIONS_FILE_BYTES or "\0" in text:
        limit = MAX_OPTIONS_FILE_BYTES >> 20
        raise CoclpyError(f"the options file {path} is not text of at most {limit} MB")
    return split_words(text.replace("\\\n", ""), path)
