"""For each pass, a kernel that it changes, and what that kernel becomes.

`REFRESH_SNAPSHOTS=1 pytest tests/compiler` rewrites the snapshots.
"""

import os
import re
from pathlib import Path

import pytest

from coclpy.cli import compile as compile_command
from coclpy.compiler import lowering
from coclpy.support.errors import UnsupportedError

PASSES = {
    each.__name__
    for each in vars(lowering).values()
    if ".passes." in str(getattr(each, "__module__", ""))
}
PASSES -= {"scratch_bytes_per_thread"}


@pytest.mark.parametrize("name", sorted(PASSES))
def test_the_output_is_as_reviewed(name, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("snapshots"))
    source, snapshot, output = Path(f"{name}.cu"), Path(f"{name}.cl"), tmp_path / "out.cl"
    flags = " ".join(re.findall("// flags: (.*)", source.read_text())).split()
    try:
        compile_command.main([str(source), "-o", str(output), f"--dump-ir={tmp_path}", *flags])
    except UnsupportedError as error:
        text = f"// {error}\n"
    else:
        text = output.read_text()
        text = text[text.index("// __global__") :]
        dumps = [(each.stem, each.read_text()) for each in sorted(tmp_path.glob("*.ir"))]
        steps = zip([("", ""), *dumps], dumps, strict=False)
        assert any(new[0].endswith(name) and old[1] != new[1] for old, new in steps)
    if os.environ.get("REFRESH_SNAPSHOTS"):
        snapshot.write_text(text)
    assert text == snapshot.read_text()
