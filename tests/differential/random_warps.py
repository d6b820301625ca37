"""Random kernels that meet under divergent control flow, and a plain model of what they compute.

Each statement is made twice: as CUDA, and as a Python function from the threads that reach it to
those that carry on. Expressions are text that means the same in both languages. A kernel keeps its
masks right as CUDA asks, with a ballot before each branch that may divide a warp.
"""

import itertools
import operator
import random
from functools import cache, reduce
from typing import NamedTuple

from random_language import MAIN

BLOCKS = 2
SHAPES = ((32, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (40, 1, 1), (8, 4, 2), (5, 3, 5))
# How widely a value or a branch is the same, and the variables that are at least that uniform.
BLOCK, WARP, LANE = range(3)
VARIABLES = (("b0", "b1"), ("w0", "w1"), ("v0", "v1", "v2"))
INDICES = ("block", "warp", "lane")
REDUCTIONS = {"add": operator.add, "min": min, "max": max, "xor": operator.xor}

PRELUDE = """#include <cstdio>
#include <cstdlib>
typedef unsigned u32;
__device__ u32 mix(u32 a, u32 b) { u32 h = (a * 33 + b + 1) * 2654435761u; return h ^ h >> 15; }
#define FINISH { out[block * threads + rank] = mix(mix(mix(v0, v1), mix(v2, w0 ^ w1)), b0 ^ b1); return; }
void check(int seed, void (*kernel)(u32*), dim3 shape) {
  u32 results[2 * 128], *out;
  const u32 count = 2 * shape.x * shape.y * shape.z;
  cudaMalloc(&out, sizeof results);
  kernel<<<2, shape>>>(out);
  cudaMemcpy(results, out, 4 * count, cudaMemcpyDeviceToHost);
  cudaFree(out);
  printf("%d", seed);
  if (cudaError_t error = cudaGetLastError()) printf(" %s", cudaGetErrorName(error));
  else for (u32 i = 0; i < count; ++i) printf(" %x", results[i]);
  printf("\\n"), fflush(stdout);
}
"""  # noqa: E501


def program(seeds):
    cases = [_Case(seed) for seed in seeds]
    calls = "".join(
        f"  if ({each.seed} >= first) check({each.seed}, case{each.seed}, dim3{each.shape});\n"
        for each in cases
    )
    return PRELUDE + "".join(each.text() for each in cases) + f"{MAIN}{calls}}}\n"


def expected(seed):
    case = _Case(seed)
    return " ".join(f"{each:x}" for block in range(BLOCKS) for each in case.model(block))


def mix(a, b):
    product = (a * 33 + b + 1) * 2654435761 % 2**32
    return product ^ product >> 15


@cache
def compiled(expression):
    return compile(expression, "<expression>", "eval")


def evaluate(expression, thread):
    return int(eval(compiled(expression), {"mix": mix}, thread))


def by_warp(threads):
    """Each warp's threads, by lane."""
    groups = itertools.groupby(sorted(threads, key=lambda t: t["rank"]), lambda t: t["warp"])
    return [{thread["lane"]: thread for thread in group} for _, group in groups]


def lanes_where(values, test):
    return sum(1 << lane for lane, value in values.items() if test(value))


def source_lane(mode, lane, amount, width):
    first = lane - lane % width
    if mode == "":
        return first + amount % width
    source = {"_up": lane - amount, "_down": lane + amount, "_xor": lane ^ amount}[mode]
    return lane if source >= first + width or (mode == "_up" and source < first) else source


class Statement(NamedTuple):
    lines: list
    run: object


class Scope(NamedTuple):
    """`level` says how uniform the control flow is here, and `mask` names the lanes in it."""

    level: int = BLOCK
    mask: str = "0xffffffffu"
    depth: int = 0


def sequence(statements):
    def run(threads):
        for statement in statements:
            threads = statement.run(threads)
        return threads

    return Statement([f"  {line}" for each in statements for line in each.lines], run)


def collective(lines, target, operand, groups, result):
    """`result(thread, values)` is a thread's new `target`, from its group's `operand` values."""

    def run(threads):
        for group in groups(threads):
            values = {key: evaluate(operand, thread) for key, thread in group.items()}
            for thread in group.values():
                thread[target] = result(thread, values) % 2**32
        return threads

    return Statement(lines, run)


def whole_block(threads):
    return [{thread["rank"]: thread for thread in threads}]


class _Case:
    def __init__(self, seed):
        self.seed = seed
        rng = self.rng = random.Random(seed)
        self.shape = rng.choice(SHAPES)
        self.threads = reduce(operator.mul, self.shape)
        self.returns = rng.choice([None, None, WARP, LANE])
        self.has_barriers = rng.random() < 0.6
        self.has_gaps = self.returns == LANE or self.threads % 32 != 0
        self.names = itertools.count()
        self.budget = rng.randint(5, 16)
        statements = []
        while self.budget > 0:
            statements.append(self.statement(Scope()))
        self.body = sequence(statements)
        self.starts = {
            name: f"mix({('block', 'warp + 4 * block', 'rank + 128 * block')[level]}, {index})"
            for level, names in enumerate(VARIABLES)
            for index, name in enumerate(names)
        }

    def text(self):
        lines = [
            f"__global__ void case{self.seed}(u32* out) {{",
            "  __shared__ u32 board[128], slots[128], total;",
            "  const u32 threads = blockDim.x * blockDim.y * blockDim.z, block = blockIdx.x;",
            "  const u32 row = threadIdx.z * blockDim.y + threadIdx.y;",
            "  const u32 rank = row * blockDim.x + threadIdx.x;",
            "  const u32 warp = rank / 32, lane = rank % 32;",
            f"  u32 {', '.join(f'{name} = {start}' for name, start in self.starts.items())};",
            "  u32 history[4] = {};",
            "  board[rank] = rank; if (rank == 0) total = 0; __syncthreads();" * self.has_barriers,
            *self.body.lines,
            "  FINISH",
            "}\n",
        ]
        return "\n".join(lines)

    def model(self, block):
        self.board, self.total = list(range(self.threads)), 0
        threads = [
            {"block": block, "rank": rank, "warp": rank // 32, "lane": rank % 32}
            for rank in range(self.threads)
        ]
        for thread in threads:
            thread["history"] = [0] * 4
            thread.update({name: evaluate(start, thread) for name, start in self.starts.items()})
        self.body.run(threads)
        return [evaluate("mix(mix(mix(v0, v1), mix(v2, w0 ^ w1)), b0 ^ b1)", t) for t in threads]

    def value(self, level):
        rng = self.rng
        own = rng.choice([*VARIABLES[level], INDICES[level]])
        other = rng.choice([*VARIABLES[rng.randint(BLOCK, level)], rng.randrange(100)])
        return rng.choice([own, f"mix({own}, {other})", f"({own} ^ {other})"])

    def condition(self, level):
        rng = self.rng
        by_index = f"({INDICES[level]} < {rng.choice([1, 16, 5] if level == LANE else [1, 2])})"
        return rng.choice([by_index, *[f"({self.value(level)} % {rng.randint(2, 4)} != 0)"] * 2])

    def target(self, level):
        return self.rng.choice(VARIABLES[self.rng.randint(level, LANE)])

    def statement(self, scope):
        self.budget -= 1
        makers = [self.assignment, self.shuffle, self.shuffle, self.vote, self.warp_exchange]
        makers.append(self.rng.choice([self.remember, self.guarded_division]))
        if self.has_barriers:
            makers.append(self.add_to_total)
        if scope.level < LANE and not self.has_gaps and self.rng.random() < 0.3:
            makers.append(self.shuffle_between_arms)
        if scope.depth < 3 and self.budget > 0:
            makers += [self.branch, self.branch, self.loop, self.loop]
        if scope.level == BLOCK and self.has_barriers:
            makers += [self.block_exchange, self.block_vote, self.read_total]
        if self.returns is not None and (scope.level <= self.returns):
            makers.append(self.early_return)
        return self.rng.choice(makers)(scope)

    def block(self, scope):
        return [self.statement(scope) for _ in range(self.rng.randint(1, 3))]

    def assignment(self, scope):
        level = self.rng.randint(scope.level, LANE)
        target = self.rng.choice(VARIABLES[level])
        value = f"mix({target}, {self.value(level)})"
        line = f"{target} = {value};"
        return collective([line], target, value, whole_block, lambda t, values: values[t["rank"]])

    def remember(self, scope):
        target, written, read = self.target(LANE), self.value(LANE), self.value(scope.level)

        def result(thread, _):
            thread["history"][evaluate(written, thread) % 4] = thread[target]
            return thread["history"][evaluate(read, thread) % 4]

        line = f"history[{written} % 4] = {target}; {target} = history[{read} % 4];"
        return collective([line], target, "0", whole_block, result)

    def guarded_division(self, scope):
        target, test = self.target(LANE), self.condition(LANE)
        divisor = f"({self.value(BLOCK)} % 3)"
        remainder = f"{self.value(BLOCK)} % {divisor}"
        line = f"if ({test} && {divisor}) {target} += {remainder};"
        model = f"{target} + ({test} and {divisor} and {remainder})"
        return collective([line], target, model, whole_block, lambda t, values: values[t["rank"]])

    def add_to_total(self, scope):
        amount = self.value(LANE)

        def run(threads):
            self.total += sum(evaluate(amount, thread) for thread in threads)
            return threads

        return Statement([f"atomicAdd(&total, {amount});"], run)

    def read_total(self, scope):
        target = self.target(BLOCK)
        line = f"__syncthreads(); {target} = total; __syncthreads();"
        return collective([line], target, "0", whole_block, lambda *_: self.total)

    def shuffle_between_arms(self, scope):
        """Lanes in the two arms of a branch meet each other."""
        target, test, step = self.target(LANE), self.condition(LANE), self.rng.randrange(1, 32)
        sent = [self.value(LANE) for _ in range(2)]
        arms = [f"{target} = __shfl_xor_sync({scope.mask}, {each}, {step})" for each in sent]
        return collective(
            [f"if {test} {arms[0]}; else {arms[1]} + 1;"],
            target,
            f"{sent[0]} if {test} else {sent[1]}",
            by_warp,
            lambda t, values: values[t["lane"] ^ step] + 1 - evaluate(test, t),
        )

    def early_return(self, scope):
        test = f"({self.value(self.returns)} % 5 == 1)"
        return Statement([f"if {test} FINISH"], lambda ts: [t for t in ts if not evaluate(test, t)])

    def present(self, scope):
        return f"__ballot_sync({scope.mask}, 1)" if self.has_gaps else scope.mask

    def shuffle(self, scope):
        rng, target, operand = self.rng, self.target(LANE), self.value(LANE)
        mode, width = rng.choice(["", "_up", "_down", "_xor"]), rng.choice([32, 32, 16, 8, 2])
        amount = rng.choice([str(rng.randrange(width)), f"({self.value(LANE)} % 32)"])
        call = f"__shfl{mode}_sync({scope.mask}, {{}}, {amount}, {width})"
        if rng.random() < 0.2:
            call = f"u32({call.format('(unsigned long long)({}) << 20')} >> 20)"
        lines = [f"{target} = {call.format(operand)};"]
        if scope.level == LANE or self.has_gaps:
            # What an absent lane sends is undefined, so it is not used.
            first = f"lane / {width} * {width}"
            source = {
                "": f"{first} + {amount} % {width}",
                "_up": f"lane % {width} < {amount} ? lane : lane - {amount}",
                "_down": f"lane % {width} + {amount} >= {width} ? lane : lane + {amount}",
                "_xor": f"(lane ^ {amount}) >= {first} + {width} ? lane : lane ^ {amount}",
            }[mode]
            use = f"if ({self.present(scope)} >> ({source}) & 1) {target} = got;"
            lines = [f"{{ u32 got = {call.format(operand)}; {use} }}"]

        def result(thread, values):
            lane = source_lane(mode, thread["lane"], evaluate(amount, thread), width)
            return values.get(lane, thread[target])

        return collective(lines, target, operand, by_warp, result)

    def vote(self, scope):
        name = self.rng.choice(list(REDUCTIONS))
        test, number = self.condition(LANE), self.value(LANE)
        call, operand, result = self.rng.choice(
            [
                ("ballot", test, lambda t, values: lanes_where(values, bool)),
                ("any", test, lambda t, values: int(any(values.values()))),
                ("all", test, lambda t, values: int(all(values.values()))),
                (f"reduce_{name}", number, lambda t, vs: reduce(REDUCTIONS[name], vs.values())),
                ("match_any", f"{number} % 3", lambda t, vs: lanes_where(vs, vs[t["lane"]].__eq__)),
            ]
        )
        target = self.target(LANE if call == "match_any" else max(scope.level, WARP))
        truth = " != 0" if call in ("any", "all") else ""
        line = f"{target} = __{call}_sync({scope.mask}, {operand}){truth};"
        return collective([line], target, operand, by_warp, result)

    def warp_exchange(self, scope):
        target, operand, step = self.target(LANE), self.value(LANE), self.rng.randrange(1, 32)
        sync = f"__syncwarp({scope.mask});"
        read = f"if ({self.present(scope)} >> (lane ^ {step}) & 1) {target} = slots[rank ^ {step}];"
        line = f"slots[rank] = {operand}; {sync} {read} {sync}"
        return collective(
            [line], target, operand, by_warp, lambda t, vs: vs.get(t["lane"] ^ step, t[target])
        )

    def block_exchange(self, scope):
        level = self.rng.randint(BLOCK, LANE)
        target, operand = self.target(level), self.value(LANE)
        place = f"{self.value(level)} % {self.threads}"

        def result(thread, values):
            for rank, value in values.items():
                self.board[rank] = value
            return self.board[evaluate(place, thread)]

        line = f"board[rank] = {operand}; __syncthreads(); {target} = board[{place}];"
        return collective([f"{line} __syncthreads();"], target, operand, whole_block, result)

    def block_vote(self, scope):
        name, combine = self.rng.choice([("count", sum), ("and", all), ("or", any)])
        target, test = self.target(BLOCK), self.condition(LANE)
        line = f"{target} = __syncthreads_{name}({test}){'' if name == 'count' else ' != 0'};"
        return collective([line], target, test, whole_block, lambda t, vs: combine(vs.values()))

    def branch(self, scope):
        level = self.rng.randint(BLOCK, LANE)
        test, masks, lines = self.condition(level), [scope.mask] * 2, []
        if level == LANE:
            taken = f"m{next(self.names)}"
            masks = [taken, f"({scope.mask} & ~{taken})"]
            lines = [f"const u32 {taken} = __ballot_sync({scope.mask}, {test});"]
            if test.startswith("(lane <") and self.rng.random() < 0.7:
                lines = [f"const u32 {taken} = {scope.mask} & ((1u << {test[8:-1]}) - 1);"]
        scopes = [Scope(max(level, scope.level), mask, scope.depth + 1) for mask in masks]
        then = sequence(self.block(scopes[0]))
        otherwise = sequence(self.block(scopes[1]) if self.rng.random() < 0.5 else [])

        def run(threads):
            taking = [thread for thread in threads if evaluate(test, thread)]
            others = [thread for thread in threads if not evaluate(test, thread)]
            return then.run(taking) + otherwise.run(others)

        return Statement(
            [*lines, f"if {test} {{", *then.lines, "} else {", *otherwise.lines, "}"], run
        )

    def loop(self, scope):
        rng, level, number = self.rng, self.rng.randint(BLOCK, LANE), next(self.names)
        i, n, staying = (f"{letter}{number}" for letter in "inm")
        count, jump = f"{self.value(level)} % 4", rng.choice(["", "break", "continue"])
        test, leaves = f"{i} < {n}", f"(mix({self.value(level)}, {i}) % 3 == 0)"
        head, masks, before_jump = f"u32 {i} = 0, {n} = {count}", [scope.mask] * 2, ""
        if level == LANE:
            head += f", {staying} = {scope.mask}"
            test = f"{staying} = __ballot_sync({staying}, {test}), {test}"
            masks = [staying, f"rest{number}" if jump == "continue" else staying]
            declaration = "const u32 " * (jump == "continue")
            before_jump = f"{declaration}{masks[1]} = __ballot_sync({staying}, !{leaves}); "
        scopes = [Scope(max(level, scope.level), mask, scope.depth + 1) for mask in masks]
        first, second = (
            sequence(self.block(scopes[0])),
            sequence(self.block(scopes[1]) if jump else []),
        )

        def run(threads):
            finished = []
            for thread in threads:
                thread[n] = evaluate(count, thread)
            for turn in range(4):
                finished += [thread for thread in threads if thread[n] <= turn]
                threads = first.run([thread for thread in threads if thread[n] > turn])
                jumps = [jump and evaluate(leaves, {**thread, i: turn}) for thread in threads]
                jumped = list(itertools.compress(threads, jumps))
                threads = second.run([t for t, did in zip(threads, jumps, strict=True) if not did])
                (finished if jump == "break" else threads).extend(jumped)
            return finished

        middle = [f"  {before_jump}if {leaves} {jump};"] if jump else []
        return Statement(
            [f"for ({head}; {test}; ++{i}) {{", *first.lines, *middle, *second.lines, "}"], run
        )
