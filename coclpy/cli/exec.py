"""`coclpy exec`: starts a program that looks for CUDA, where it finds ours."""

from __future__ import annotations

import os
import signal

from coclpy.nvcc.toolkit import hide_later_versions, toolkit_dir

_HELP = """\
usage: coclpy exec PROGRAM [ARGUMENTS]

Runs PROGRAM with coclpy's toolkit in the place of CUDA's: its nvcc, headers and libraries.

  coclpy exec cmake -B build        a build that finds CUDA by itself
  coclpy exec python train.py       a script that uses CuPy, PyCUDA, Numba or cuda.core"""


def main(arguments: list[str]) -> int:
    """Becomes the program."""
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_HELP)
        return 0 if arguments else 2
    root = toolkit_dir()
    settings = dict.fromkeys(("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"), str(root))
    settings["CUDACXX"] = str(root / "bin" / "nvcc")
    for name, folders in {
        "PATH": [root / "bin"],
        "LIBRARY_PATH": [root / "lib64"],
        "LD_LIBRARY_PATH": [root / "lib64", hide_later_versions(root)],
    }.items():
        settings[name] = os.pathsep.join(filter(None, (*map(str, folders), os.environ.get(name))))
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that is inherited.
        signal.signal(number, signal.SIG_DFL)
    os.execvpe(arguments[0], arguments, os.environ | settings)
