"""Builds each conformance program once, runs it on every driver, and compiles it for every GPU.

tests/matrix/install_drivers.sh build/drivers
python tests/matrix/run_matrix.py                           everything
python tests/matrix/run_matrix.py warp lang/lambdas --on rusticl dg2
python tests/matrix/run_matrix.py --seed 7 --minutes 10     a share, in an order drawn from the seed
"""

import argparse
import json
import os
import random
import sys
import time
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from matrix_columns import all_columns

from coclpy.cli.conformance import CaseError, find_cases

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("cases", nargs="*", help="groups or cases (default: all)")
    add("--on", nargs="+", metavar="COLUMN", help="only these drivers and compilers")
    add("--drivers", type=Path, default=BUILD / "drivers", help="as given to install_drivers.sh")
    add("--bin", type=Path, default=BUILD / "matrix", help="where the programs are kept")
    add("--reuse", action="store_true", help="do not rebuild programs that are already there")
    add("--seed", help="shuffle the cases with this seed")
    add("--minutes", type=float, default=float("inf"), help="start nothing after this long")
    add("--record", type=Path, help="append each result to this file, as a line of JSON")
    add("-j", type=int, default=os.cpu_count(), help="cases at a time")
    arguments = parser.parse_args()
    columns = {column.name: column for column in all_columns(arguments.drivers.resolve())}
    if unknown := set(arguments.on or ()) - set(columns):
        parser.error(f"no column {unknown.pop()!r}; the columns are {' '.join(columns)}")
    arguments.columns = [columns[name] for name in arguments.on or columns]
    for column in arguments.columns:
        if column.needs and not column.needs.exists():
            parser.error(f"{column.name} needs {column.needs}; run install_drivers.sh")
    return arguments


def known_faults():
    """The reason for each (column, case) that is skipped."""
    faults = tomllib.loads((HERE / "known_faults.toml").read_text()).get("fault", [])
    return {
        (column, case): fault["reason"]
        for fault in faults
        for column in fault["columns"]
        for case in fault["cases"]
    }


class Matrix:
    def __init__(self, arguments):
        self.arguments = arguments
        self.deadline = time.monotonic() + 60 * arguments.minutes
        self.faults = known_faults()
        self.counts = {column.name: Counter() for column in arguments.columns}

    def check_case(self, case):
        group = case.source.parent.name
        columns = [column for column in self.arguments.columns if group not in column.left_out]
        program = self.arguments.bin.resolve() / case.name.replace("/", "-")
        is_built = self.arguments.reuse and program.exists()
        for column in columns:
            start = time.monotonic()
            if start > self.deadline:
                return
            if reason := self.faults.get((column.name, case.name)):
                self.note(column, case, "skipped", reason, start)
                continue
            try:
                if not is_built:
                    case.build(program)
                    is_built, start = True, time.monotonic()
                column.check(case, program)
            except CaseError as error:
                self.note(column, case, "failed", str(error), start)
                if not is_built:
                    return
            else:
                self.note(column, case, "passed", "", start)

    def note(self, column, case, outcome, detail, start):
        self.counts[column.name][outcome] += 1
        if detail:
            message = f"{outcome.upper()} {case.name} on {column.name}: {detail}"
            print(message.replace("\n", "\n    "), flush=True)
        if self.arguments.record:
            seconds = round(time.monotonic() - start, 1)
            line = {"case": case.name, "on": column.name, "outcome": outcome, "seconds": seconds}
            with self.arguments.record.open("a") as record:
                print(json.dumps(line), file=record)


def summary(counts):
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped"))


def main():
    arguments = parse_arguments()
    cases = find_cases(arguments.cases)
    if arguments.seed:
        random.Random(arguments.seed).shuffle(cases)
        print(f"seed {arguments.seed}")
    arguments.bin.mkdir(parents=True, exist_ok=True)
    matrix = Matrix(arguments)
    with ThreadPoolExecutor(arguments.j) as pool:
        list(pool.map(matrix.check_case, cases))
    for name, counts in matrix.counts.items():
        print(f"{name:14}{summary(counts)}")
    total = sum(matrix.counts.values(), Counter())
    print(f"matrix: {summary(total)}")
    return bool(total["failed"])


if __name__ == "__main__":
    sys.exit(main())
