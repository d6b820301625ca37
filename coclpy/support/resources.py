"""Finds the folders that sit beside the package in a checkout and inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

RUNTIME_DIR = _ROOT / "runtime"
INCLUDE_DIR = RUNTIME_DIR / "include"
TEMPLATE_DIR = _ROOT / "templates"
BENCHMARK_DIR = _ROOT / "benchmarks" / "kernels"
CONFORMANCE_DIR = _ROOT / "tests" / "conformance"
