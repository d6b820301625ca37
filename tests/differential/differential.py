"""Builds and runs random kernels, many to a program, and names the seeds that go wrong.

python tests/differential/differential.py language --count 5000
python tests/differential/differential.py warps --first 17 --count 1 --print
"""

import argparse
import os
import select
import subprocess
import sys
import tempfile
from pathlib import Path

import random_language
import random_warps

KINDS = {"language": random_language, "warps": random_warps}
SETTINGS = {
    "default": {},
    "minimal": {"COCLPY_LIMITS": "minimal"},
    **{form: {"COCLPY_WARPS": form} for form in ("loops", "local", "native")},
}
DEFAULT_SETTINGS = {"language": ["default"], "warps": ["loops", "local"]}
KERNELS_PER_PROGRAM = 25
SECONDS_PER_KERNEL = 60
SHOWN = 1000
# Oclgrind cannot run several intrinsics that its own optimiser makes.
OCLGRIND = ("oclgrind", "--data-races", "--build-options", "-cl-opt-disable")


def failures(kind, seeds, settings, referee=()):
    """A line for each seed and setting whose result is wrong, or missing.

    A `referee` is a command that runs the program, and any message from it is a failure.
    """
    generator = KINDS[kind]
    wanted = {seed: generator.expected(seed) for seed in seeds}
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "random.cu"), Path(folder, "random")
        source.write_text(generator.program(seeds))
        # Kernels that are never seen again would only crowd the caches.
        quiet = {"COCLPY_VERIFY": "1", "COCLPY_CACHE": "0", "POCL_CACHE_DIR": folder}
        build = [sys.executable, "-m", "coclpy", "build", source, "-o", program, "-w"]
        _, messages = _run(build, quiet, SECONDS_PER_KERNEL * (len(seeds) + 10))
        if not program.exists():
            return [f"{kind} {seeds[0]} to {seeds[-1]}: no program\n{messages[-SHOWN:]}"]
        found = []
        for setting in settings:
            for seed, result in _results(referee, program, seeds, quiet | SETTINGS[setting]):
                if result != wanted.get(seed):
                    summary = result[-SHOWN - 1 :] if "\n" in result else result[:40]
                    found.append(f"{kind} {seed} ({setting}): {summary}")
        return found


def _results(referee, program, seeds, environment):
    """A kernel that hangs or crashes gets its messages as a result, and the rest still run."""
    while seeds:
        lines, messages = _run([*referee, program, str(seeds[0])], environment, SECONDS_PER_KERNEL)
        if referee and any(not line.startswith("coclpy:") for line in messages.splitlines()):
            yield f"from {seeds[0]}", f"\n{messages[:SHOWN]}"
        results = [line.partition(" ")[2] for line in lines]
        if len(results) < len(seeds):
            results.append(f"no result\n{messages}")
        yield from zip(seeds, results, strict=False)
        seeds = seeds[len(results) :]


def _run(command, environment, patience):
    """Its lines of output and its messages. It is ended after `patience` seconds of silence."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        settings = {"stdout": subprocess.PIPE, "stderr": messages, "env": os.environ | environment}
        with subprocess.Popen(command, **settings) as process:
            output = b""
            while select.select([process.stdout], [], [], patience)[0]:
                if not (piece := process.stdout.read1()):
                    break
                output += piece
            else:
                process.kill()
        messages.seek(0)
        status = f"status {process.returncode}" if process.returncode else ""
        return output.decode().splitlines(), messages.read() + status


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels")
    parser.add_argument("--setting", action="append", choices=SETTINGS, help="may be repeated")
    parser.add_argument("--oclgrind", action="store_true", help="check bounds and races as well")
    parser.add_argument("--print", action="store_true", help="print the program and stop")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(KINDS[options.kind].program(seeds))
        return 0
    settings = options.setting or DEFAULT_SETTINGS[options.kind]
    status = 0
    for start in range(0, len(seeds), KERNELS_PER_PROGRAM):
        batch = seeds[start : start + KERNELS_PER_PROGRAM]
        found = failures(options.kind, batch, settings, OCLGRIND if options.oclgrind else ())
        print("\n".join(found) or f"{batch[0]} to {batch[-1]} agree", flush=True)
        status |= bool(found)
    return status


if __name__ == "__main__":
    sys.exit(main())
