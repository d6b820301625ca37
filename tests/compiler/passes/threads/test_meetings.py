from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("meetings.cu")
SETTINGS = {
    "default": {},
    "local": {"COCLPY_WARPS": "local"},
    "minimal": {"COCLPY_LIMITS": "minimal"},
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_threads_meet_as_in_cuda(run_cuda, setting):
    lines = run_cuda(PROGRAM, env=SETTINGS[setting]).stdout.splitlines()
    assert len(lines) == PROGRAM.read_text().count('  check("')
    assert [line for line in lines if not line.endswith(" ok")] == []
