"""What pyproject.toml cannot describe: moving data into the package, and building the runtime."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
DATA_FOLDERS = ("runtime", "templates", "tests/conformance", "benchmarks/kernels")
HAS_COMPILER = shutil.which("g++") is not None


class BuildPackage(build_py):
    """Copies the data folders into the package, and builds the runtime if there is a compiler."""

    def run(self) -> None:
        if self.editable_mode:
            super().run()
            return
        package = Path(self.build_lib, "coclpy").resolve()
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        skipped = shutil.ignore_patterns("*.py", "__pycache__")
        for folder in DATA_FOLDERS:
            shutil.copytree(ROOT / folder, package / folder, ignore=skipped)
        if HAS_COMPILER:
            script = "import sys, coclpy.native.shared as it; it.prebuild(sys.argv[1])"
            subprocess.run([sys.executable, "-c", script, package], cwd=ROOT, check=True)


class PlatformWheel(bdist_wheel):
    """The runtime ties a wheel to a platform, but not to a version of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        if not HAS_COMPILER:
            return super().get_tag()
        # The runtime links only the C and C++ libraries, in this machine's versions.
        glibc = platform.libc_ver()[1].replace(".", "_")
        return "py3", "none", f"manylinux_{glibc}_{platform.machine()}"


setup(cmdclass={"build_py": BuildPackage, "bdist_wheel": PlatformWheel})
