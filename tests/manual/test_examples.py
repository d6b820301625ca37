"""The manual's examples and the samples do what they say."""

import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import coclpy

ROOT = Path(__file__).parents[2]
RECIPE = re.compile(r"// .*: coclpy (run .*)")
SAMPLES = {
    path.stem: found[1]
    for path in sorted(ROOT.glob("samples/*.cu"))
    if (found := RECIPE.match(path.read_text()))
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_passes_by_its_own_recipe(coclpy_command, name):
    assert "PASSED" in coclpy_command(*shlex.split(SAMPLES[name]), cwd=ROOT).stdout


def test_the_readme_shows_real_output(coclpy_command, tmp_path):
    (tmp_path / "saxpy.cu").write_text(blocks("README.md", "cuda")[0])
    assert blocks("README.md", "c")[0] in coclpy_command("compile", "saxpy.cu", cwd=tmp_path).stdout


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"`[^`]*`", "code", page.read_text())
        for target in re.findall(r"\]\((?!http)([^)# ]+)[)#]", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_python_examples_run(run_command):
    script = "".join(blocks("docs/python.md", "python")) + "print(*set(y), *set(z.get()))"
    assert run_command([sys.executable, "-c", script]).stdout == "3.0 1.0\n"


def test_the_readme_launches_its_kernel_from_python():
    x, y = np.ones((2, 1000), np.float32)
    names = {
        "coclpy": coclpy,
        "source": blocks("README.md", "cuda")[0],
        "blocks": 4,
        "x": x,
        "y": y,
    }
    exec(blocks("README.md", "python")[0], names)
    assert set(y) == {3}
