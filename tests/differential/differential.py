"""Builds and runs random kernels, many to a program, and names the seeds that go wrong.

python tests/differential/differential.py language --count 5000
python tests/differential/differential.py warps --first 17 --count 1 --print
"""

import argparse
import os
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


def failures(kind, seeds, settings):
    """A line for each seed and setting whose result is wrong, or missing."""
    generator = KINDS[kind]
    wanted = {seed: generator.expected(seed) for seed in seeds}
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "random.cu"), Path(folder, "random")
        source.write_text(generator.program(seeds))
        # Kernels that are never seen again would only crowd the cache.
        quiet = {"COCLPY_VERIFY": "1", "POCL_KERNEL_CACHE": "0"}
        build = [sys.executable, "-m", "coclpy", "build", source, "-o", program, "-w"]
        _, messages = _run(build, quiet, len(seeds))
        if not program.exists():
            return [f"{kind} {seeds[0]} to {seeds[-1]}: no program\n{messages}"]
        found = []
        for setting in settings:
            output, messages = _run([program], quiet | SETTINGS[setting], len(seeds))
            results = dict(line.partition(" ")[::2] for line in output.splitlines())
            for seed in seeds:
                if (result := results.get(str(seed), "no result")) != wanted[seed]:
                    found.append(f"{kind} {seed} ({setting}): {result[:40]}")
            if found and messages:
                found.append(messages[-1500:])
        return found


def _run(command, environment, kernels):
    try:
        finished = subprocess.run(
            command,
            capture_output=True,
            env=os.environ | environment,
            timeout=SECONDS_PER_KERNEL * (kernels + 2),
        )
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").decode(), "timed out"
    return finished.stdout.decode(), finished.stderr.decode(errors="replace")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels")
    parser.add_argument("--setting", action="append", choices=SETTINGS, help="may be repeated")
    parser.add_argument("--print", action="store_true", help="print the program and stop")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(KINDS[options.kind].program(seeds))
        return 0
    status = 0
    for start in range(0, len(seeds), KERNELS_PER_PROGRAM):
        batch = seeds[start : start + KERNELS_PER_PROGRAM]
        found = failures(options.kind, batch, options.setting or DEFAULT_SETTINGS[options.kind])
        print("\n".join(found) or f"{batch[0]} to {batch[-1]} agree", flush=True)
        status |= bool(found)
    return status


if __name__ == "__main__":
    sys.exit(main())
