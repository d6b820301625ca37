"""Small random kernels that mix floats, unset variables, overlapping arguments and meetings.

Each seed takes a few of the features, since a kernel with all of them would be denied most
optimisations. A thread keeps to its own elements of `p` and `q`, even where those overlap.
"""

import itertools
import math
import random
import re
from pathlib import Path
from typing import NamedTuple

import lockstep_model as model
import numpy as np
from lockstep_model import assign, declare, repeat, sequence, when
from random_language import MAIN
from random_warps import BLOCK, LANE, WARP

SHAPES = ((32, 1, 1), (64, 1, 1), (64, 1, 1), (96, 1, 1), (40, 1, 1), (16, 4, 1), (8, 2, 3))
FEATURES = ("rows", "unset", "barriers", "warps", "lockstep", "atomics", "returns", "private")
VARIABLES = {"u32": ("v0", "v1"), "float": ("f0", "f1"), "double": ("d0", "d1")}
CONSTANTS = {
    "float": [f"__uint_as_float({word:#x})" for word in (*model.SPECIAL, 0x3DCCCCCD)],
    "double": [f"__longlong_as_double({word << 32:#x})" for word in (*model.SPECIAL, 0x3FB99999)],
}
ATOMICS = {"Add": np.add, "Max": np.maximum, "Min": np.minimum, "Xor": np.bitwise_xor}
FIRST_BUFFERS = model.first_buffers()


def program(seeds):
    cases = [_Case(seed) for seed in seeds]
    prelude = Path(__file__).with_name("mixed_prelude.h").read_text()
    calls = "".join(f"  if ({each.seed} >= first) {each.call()};\n" for each in cases)
    return prelude + "".join(each.text() for each in cases) + f"{MAIN}{calls}}}\n"


def expected(seed):
    case, buffers = _Case(seed), FIRST_BUFFERS.copy()
    with np.errstate(all="ignore"):
        for launch, block in itertools.product(case.launches, range(2)):
            case.run(buffers, launch, block)
    return " ".join(map(model.digest, buffers))


class Launch(NamedTuple):
    p: int
    q: int
    overlaps: int
    n: int


class Scope(NamedTuple):
    """How uniform control flow is here, the lanes in it, and the counters of the loops around."""

    level: int = BLOCK
    mask: str = "0xffffffff"
    depth: int = 0
    counters: tuple[str, ...] = ()

    def inner(self, level, mask, *counters):
        return Scope(max(level, self.level), mask, self.depth + 1, self.counters + counters)


class _Values:
    """Expressions. Every variable's bits are defined, those of a NaN included."""

    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.features = rng.sample(FEATURES, rng.choice([1, 2, 2, 3, 4]))
        # Drivers vectorise little but a bare loop over rows, and only then can overlap do harm.
        self.is_bare = seed % 5 == 4
        self.features = ["rows"] if self.is_bare else self.features
        self.element = rng.choice(["u32", "u32", "float", "double"])
        self.types = ["u32", self.element, rng.choice([self.element, *VARIABLES])]
        self.has_rows = "rows" in self.features or rng.random() < 0.4
        # A thread has `reach` elements, side by side or a whole grid apart.
        self.reach, self.step = rng.choice([3, 3, 4, 5]), rng.choice(["1", "1", "1", "pitch"])

    def small(self, scope, level=LANE):
        """A number below `reach`."""
        counters = scope.counters * 3 if level == LANE else ()
        fixed, computed = self.rng.randrange(self.reach), f"({self.word(level)} % {self.reach})"
        return str(self.rng.choice([*counters, fixed, computed]))

    def place(self, scope):
        places = [f"{each}[at + {self.small(scope)} * {self.step}]" for each in "pq"]
        own = [f"own[{self.small(scope)}]"] * 2
        return self.rng.choice(places * self.has_rows + own * ("private" in self.features))

    def word(self, level):
        names = (["b0", "u32(n)"], ["(warp + b0)", "warp"], ["v0", "v1", "v0", "v1", "rank"])[level]
        name = self.rng.choice(names)
        return f"({name} >> 5)" if name[0] == "v" and self.rng.random() < 0.5 else name

    def operand(self, type_, scope):
        rng, source = self.rng, self.rng.choice([type_, type_, *self.types])
        if (self.has_rows or "private" in self.features) and rng.random() < 0.3:
            return self.converted(self.place(scope), self.element, type_)
        if source == "u32":
            counters = [f"u32({each})" for each in scope.counters]
            word = rng.choice([*counters, *map(self.word, (BLOCK, LANE, LANE, LANE))])
            return self.converted(word, source, type_)
        if source == type_ and rng.random() < 0.2:
            return rng.choice(CONSTANTS[type_])
        return self.converted(rng.choice(VARIABLES[source]), source, type_)

    def converted(self, value, source, type_):
        if source == type_:
            return value
        if type_ == "u32":
            is_rounded = source == "float" and self.rng.random() < 0.2
            return f"__float2uint_rz({value})" if is_rounded else f"bits({value})"
        if source != "u32":
            return f"number({type_}({value}))"
        is_moved = type_ == "float" and self.rng.random() < 0.5
        return f"__uint_as_float({value})" if is_moved else f"{type_}({value})"

    def changed(self, old, type_, scope, other=None):
        """A value that depends on `old`, so that no earlier error is lost."""
        rng, other = self.rng, other or self.operand(type_, scope)
        if type_ == "u32":
            forms = [f"{old} * 33 + {other}", f"({old} + 7) ^ {other}"]
            return f"{old} * 3 + 1" if other == old else rng.choice(forms)
        if rng.random() < 0.4:
            test = rng.choice([self.condition(LANE), f"{old} {rng.choice('<>')} {other}"])
            return f"pick({test}, {old}, {other})"
        third = self.operand(type_, scope)
        fused, product = ("fmaf", "__fmul_rn") if type_ == "float" else ("fma", "__dmul_rn")
        # A plain product is exact here, so that it is the same whether it is fused or not.
        exact = " * ".join(f"{type_}({self.word(LANE)} % 64)" for _ in range(2))
        forms = [f"{old} + {other}", f"{other} - {old}", f"-{old} / {other}"]
        forms += [f"{fused}({old}, {other}, {third})", f"{product}({old}, {other}) + {third}"]
        forms += [f"{exact} - {old}", f"{old} - {exact}", f"sqrt(fabs({old})) - {other}"]
        return f"number({rng.choice(forms)})"

    def condition(self, level):
        rng, type_ = self.rng, self.rng.choice(self.types)
        if level == LANE and type_ != "u32" and rng.random() < 0.4:
            return f" {rng.choice(['<', '>=', '==', '!='])} ".join(VARIABLES[type_])
        if level == LANE and rng.random() < 0.25:
            return f"{rng.choice(['lane', 'rank'])} < {rng.choice([1, 5, 16, 20])}"
        return f"{self.word(level)} % {rng.randint(2, 4)} != 0"

    def update(self, scope, value=None, type_=None):
        """Takes `value` into a variable."""
        type_ = type_ or self.rng.choice(self.types)
        if value and type_ != "u32" and self.rng.random() < 0.5:
            return self.update(scope, f"bits({value})", "u32")
        target = self.rng.choice(VARIABLES[type_])
        return assign(target, self.changed(target, type_, scope, value))


class _Case(_Values):
    def __init__(self, seed):
        super().__init__(seed)
        rng, self.seed, self.numbers = self.rng, seed, itertools.count()
        self.shape = rng.choice(SHAPES)
        self.threads = math.prod(self.shape)
        self.returns = "returns" in self.features
        self.has_gaps = self.returns or self.threads % 32 != 0
        self.index = rng.choice(["int", "u32", "size_t", "size_t"])
        # Only arguments of four bytes become constants.
        self.count = rng.choice(["int", "int", "int", "u32", "size_t"])
        self.pitch = self.reach + 1 if self.step == "1" else model.SLOTS
        self.launches = self.choose_launches()
        is_distinct = not any(each.overlaps for each in self.launches)
        self.qualifier = " __restrict__" * (is_distinct and rng.random() < 0.3)
        self.spaces = {
            name: rng.choice(["shared", "shared", "global"]) for name in ("board", "steps", "flags")
        }
        self.has_dynamic_board = rng.random() < 0.3
        # Loops whose turns all threads take together are cut up most.
        self.loop_levels = rng.choice([[BLOCK], [BLOCK, BLOCK, WARP, LANE, LANE]])
        self.budget = rng.randint(1, 5)
        statements = []
        while self.budget > 0 and not self.is_bare:
            statements.append(self.statement(Scope()))
        statements = statements or [self.recurrence(Scope())]
        self.body = self.framed(sequence(*statements))

    def choose_launches(self):
        """A launch that breaks a fact costs another build, so only some seeds have one."""
        rng, step = self.rng, 1 if self.step == "1" else self.pitch

        def launch(overlaps, n):
            p, q = rng.choice([(0, 1), (0, 1), (0, 1), (1, 0), (0, 0)])
            return Launch(p * step, q * step, overlaps, n)

        overlaps = int(rng.random() < (0.8 if "rows" in self.features else 0.4))
        n = rng.randint(2, self.reach)
        if rng.random() < 0.2:
            return [launch(0, n), launch(0, n), launch(1, rng.choice([n, rng.randrange(n)]))]
        return [launch(overlaps, n), launch(overlaps and rng.randrange(2), n)]

    def framed(self, body):
        """Adds the start and the end of each variable and array that `body` uses."""
        text = "\n".join(body.lines)
        start, end = [declare("u32", "b0", "block * 5 + u32(n)")], []
        for type_, names in VARIABLES.items():
            for name in filter(body.mentions, names):
                load = declare(type_, name, f"saved_{name}[id]")
                start.append(load.written(f"{type_} {name} = state->{name}[id];"))
        for name in sorted(set(re.findall(r"\b([vfdb][01]) = ", text))):
            end.append(assign(f"saved_{name}[id]", name).written(f"state->{name}[id] = {name};"))
        if body.mentions("own["):
            start.append(f"{self.element} own[{self.reach + 1}] = {{}};")
            end.append(
                self.mark(self.converted(f"own[u32(n) % {self.reach}]", self.element, "u32"))
            )
        arrays = {"board": self.element, "steps": "volatile u32", "flags": "u32"}
        start += [self.array(name, arrays[name]) for name in filter(body.mentions, arrays)]
        if body.mentions("board") and self.returns:
            start += [assign("board[rank]", f"{self.element}(rank)"), "__syncthreads();"]
        if body.mentions("tally"):
            start += ["__shared__ u32 tally[1];", "if (rank == 0) *tally = 0;", "__syncthreads();"]
        return sequence(*start, body, *end)

    def array(self, name, type_):
        if self.spaces[name] == "global":
            size = 1 if name == "flags" else self.threads
            return f"{type_}* {name} = ({type_}*)state->{name} + block * {size};"
        if name == "board" and self.has_dynamic_board:
            return f"extern __shared__ {type_} dynamic_{type_}[]; {type_}* board = dynamic_{type_};"
        return f"__shared__ {type_} {name}[{self.threads}];"

    def text(self):
        pointers = ", ".join(f"{self.element}*{self.qualifier} {each}" for each in "pq")
        counts = f"{self.count} n, {self.count} pitch"
        rank = "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + " * (self.shape[1] > 1)
        lines = [
            f"__global__ void case{self.seed}({pointers}, State* state, {counts}) {{",
            f"  const u32 rank = {rank}threadIdx.x, lane = rank % 32, warp = rank / 32;",
            f"  const u32 block = blockIdx.x, id = block * {self.threads} + rank;",
            f"  const {self.index} at = {self.index}(id){' * pitch' * (self.step == '1')};",
            *model.indented(self.body),
            "}\n",
        ]
        return "\n".join(lines)

    def call(self):
        launches = ", ".join("{{{}, {}, {}, {}}}".format(*each) for each in self.launches)
        return (
            f"check({self.seed}, case{self.seed}, dim3{self.shape}, {self.pitch}, {{{launches}}})"
        )

    def run(self, buffers, launch, block):
        element, size = model.TYPES[self.element], self.threads
        state = buffers[2, : model.STATE.itemsize // 4].view(model.STATE)[0]
        ids = np.arange(block * size, (block + 1) * size, dtype=np.uint32)
        names = {f"saved_{name}": state[name] for name in model.STATE.names}
        in_state = {
            "board": state["board"].view(element)[block * size :],
            "steps": state["steps"][block * size :],
            "flags": state["flags"][block:],
        }
        for name, array in in_state.items():
            names[name] = (
                array if self.spaces[name] == "global" else np.zeros(2 * size, array.dtype)
            )
        for name, value in {"block": block, "n": launch.n, "pitch": self.pitch}.items():
            names[name] = np.full(size, value, np.uint32)
        names |= {
            "p": buffers[0].view(element)[launch.p :],
            "q": buffers[1 - launch.overlaps].view(element)[launch.q :],
            "own": model.Private(size, self.reach + 1, element),
            "tally": np.zeros(1, np.uint32),
            "id": ids,
            "at": ids * self.pitch if self.step == "1" else ids,
        }
        self.body.run(model.Block(size, names))

    def name(self, stem):
        return f"{stem}{next(self.numbers)}_"

    def statement(self, scope):
        self.budget -= 1
        is_block, may_nest = scope.level == BLOCK, scope.depth < 3 and self.budget > 0
        # What a thread wrote just before it returned is not ordered by a later barrier.
        shares = not self.returns
        offered = {
            "rows": [self.store, self.walk, self.walk],
            "private": [self.store],
            "unset": [self.best_so_far, self.previous_turn, self.set_if] * (scope.depth < 2),
            "barriers": [self.block_exchange, self.block_exchange, self.block_count] * is_block,
            "warps": [self.shuffle, self.shuffle, self.vote, *[self.warp_exchange] * shares],
            "lockstep": [self.ladder] * (scope.level < LANE and not self.has_gaps),
            "atomics": [self.atomic] * 2 + [self.tally] * (is_block and shares),
            "returns": [self.early_return],
        }
        if is_block and shares and self.threads > 32:
            offered["atomics"].append(self.hand_over)
        kinds = [[self.update, self.update, *[self.uniform_update] * is_block]]
        kinds += [offered[each] for each in self.features if offered[each]] * 2
        kinds += [[self.branch, self.loop]] * (len(kinds) // 2 + 1) * may_nest
        return self.rng.choice(self.rng.choice(kinds))(scope)

    def block(self, scope):
        count = self.rng.randint(1, 2) if self.budget > 1 else 1
        return sequence(*(self.statement(scope) for _ in range(count)))

    def uniform_update(self, scope):
        return assign("b0", "b0 * 5 + u32(n)")

    def mark(self, value):
        change = assign("saved_marks[id]", f"saved_marks[id] + {value}")
        return change.written(f"state->marks[id] += {value};")

    def early_return(self, scope):
        test = f"{self.word(self.rng.choice([WARP, LANE, LANE]))} % 5 == 1"
        return when(test, sequence(self.mark("v0 + v1"), model.RETURN))

    def branch(self, scope):
        level = self.rng.choice([BLOCK, WARP, LANE, LANE])
        test, taken = self.condition(level), self.name("mask")
        masks = (taken, f"({scope.mask} & ~{taken})") if level == LANE else (scope.mask,) * 2
        arms = [self.block(scope.inner(level, mask)) for mask in masks[: self.rng.randint(1, 2)]]
        whole = when(test, *arms)
        ballot = declare("u32", taken, f"__ballot_sync({scope.mask}, {test})")
        return sequence(ballot, whole) if whole.mentions(taken) else whole

    def loop(self, scope, make_body=None):
        rng, level = self.rng, self.rng.choice(self.loop_levels)
        i, end, staying = map(self.name, ("i", "end", "mask"))
        count = f"{self.word(level)} % {self.reach + 1}"
        if level == BLOCK:
            count = rng.choice(["n", "n", "n", count])
        inner = scope.inner(level, staying if level == LANE else scope.mask, i)
        body = (make_body or self.block)(inner)
        if not make_body and rng.random() < 0.3:
            body = sequence(body, self.jump(inner, level))
        type_ = rng.choice(["int", "u32"])
        start, test = [declare(type_, i, "0"), declare(type_, end, count)], f"{i} < {end}"
        ballot = None
        if body.mentions(staying):
            start.append(declare("u32", staying, scope.mask))
            ballot = assign(staying, f"__ballot_sync({staying}, {test})")
        return sequence(*start, repeat(test, assign(i, f"{i} + 1"), body, ballot))

    def jump(self, scope, level):
        """A break or a continue, and the rest of the loop's body."""
        test = f"({self.word(level)} + {scope.counters[-1]}) % 3 == 0"
        ballot = f"__ballot_sync({scope.mask}, {test.replace('==', '!=')})"
        if self.rng.random() < 0.5:
            has_mask = level == LANE and "warps" in self.features
            rest = sequence(model.break_if(test), self.statement(scope))
            return sequence(assign(scope.mask, ballot), rest) if has_mask else rest
        mask = self.name("mask")
        rest = self.statement(scope._replace(mask=mask) if level == LANE else scope)
        whole = model.continue_if(test, rest)
        return sequence(declare("u32", mask, ballot), whole) if rest.mentions(mask) else whole

    def store(self, scope):
        return assign(self.place(scope), self.changed(self.place(scope), self.element, scope))

    def walk(self, scope):
        """Between barriers, nothing else stands in the way of vectorising the loop."""
        fences = ["__syncthreads();"] * (scope.level == BLOCK and self.rng.random() < 0.5)
        return sequence(*fences, self.recurrence(scope), *fences)

    def recurrence(self, scope):
        """A loop in which a turn may read what an earlier one wrote."""
        rng, i, step = self.rng, self.name("i"), self.step
        source, target = rng.choice(["pq", "pq", "pq", "qp", "pp"])
        ahead = int(source == target)
        count = "(n - (n > 0))" if ahead else "n"
        other = rng.choice([None, f"{self.element}(rank)", f"{self.element}(n)"])
        value = rng.choice(["@", *[self.changed("@", self.element, scope, other)] * 3])
        read, written = f"{source}[{i}]", f"{target}[{i} + {ahead} * {step}]"
        copy = assign(written, value.replace("@", read))
        end = f"at + {count} * {step}"
        counted = sequence(
            declare(self.index, i, "at"), repeat(f"{i} < {end}", assign(i, f"{i} + {step}"), copy)
        )
        # Whether a driver unrolls and then vectorises depends on the spelling.
        style, turn = rng.choice(["index", "for", "while", "while"]), value.replace("@", "x")
        start = f"{self.element} *from = {source} + at, *to = {target} + at + {ahead} * {step}, x"
        test, steps = f"from != {source} + {end}", f"from += {step}, to += {step}"
        if style == "for":
            return counted.written(f"for ({start}; {test}; {steps})", f"  x = *from, *to = {turn};")
        if style == "while":
            body = f"  x = *from, {steps}, *(to - {step}) = {turn};"
            return counted.written(f"for ({start}; {test};)", body)
        return counted

    def total(self, scope, name):
        """Declares a sum over a loop, whose terms may need an earlier sum that then dies."""
        earlier = self.name("s") if self.rng.random() < 0.5 else None
        first = self.total(scope, earlier) if earlier else sequence()
        start = self.changed(f"u32({scope.counters[-1]})", "u32", scope, self.word(LANE))
        other = earlier and f"({earlier} >> 3)"
        loop = self.loop(scope, lambda inner: assign(name, self.changed(name, "u32", inner, other)))
        return sequence(first, declare("u32", name, start), loop)

    def best_so_far(self, scope):
        """An arg-min whose winner is unset until some turn has one."""
        type_, (winner, best, score) = self.rng.choice(self.types), map(self.name, "ubs")

        def turn(inner):
            keep = sequence(assign(best, score), assign(winner, self.operand(type_, inner)))
            work = self.block(inner) if self.rng.random() < 0.3 else sequence()
            return sequence(work, self.total(inner, score), when(f"{score} < {best}", keep))

        start = sequence(declare(type_, winner), declare("u32", best, "0xffffffff"))
        use = when(f"{best} != 0xffffffff", self.update(scope, winner, type_))
        return sequence(start, self.loop(scope, turn), use)

    def previous_turn(self, scope):
        """A variable that each turn but the first reads, and each sets for the next."""
        type_, previous = self.rng.choice(self.types), self.name("u")

        def turn(inner):
            use = when(f"{inner.counters[-1]} > 0", self.update(inner, previous, type_))
            steps = [use, assign(previous, self.operand(type_, inner))]
            work, total = self.block(inner), self.name("s")
            if self.rng.random() < 0.4:
                work = sequence(self.total(inner, total), self.update(inner, total, "u32"))
            steps.insert(self.rng.randint(0, 2), work)
            return sequence(*steps)

        return sequence(declare(type_, previous), self.loop(scope, turn))

    def set_if(self, scope):
        """A variable that is set and later read under the same condition."""
        type_, (value, is_set) = self.rng.choice(self.types), map(self.name, "uc")
        return sequence(
            declare(type_, value),
            declare("bool", is_set, self.condition(self.rng.choice([BLOCK, LANE, LANE]))),
            when(is_set, assign(value, self.operand(type_, scope))),
            self.block(scope._replace(depth=scope.depth + 1)),
            when(is_set, self.update(scope, value, type_)),
        )

    def block_exchange(self, scope):
        level = self.rng.choice([BLOCK, LANE, LANE])
        read = f"board[({self.word(level)} + {self.rng.randint(1, 40)}) % {self.threads}]"
        use = self.update(scope, read, self.element)
        if level == BLOCK:
            use = assign("b0", f"b0 + {self.converted(read, self.element, 'u32')}")
        send = assign("board[rank]", self.operand(self.element, scope))
        return sequence(send, "__syncthreads();", use, "__syncthreads();")

    def block_count(self, scope):
        return assign("b0", f"b0 + __syncthreads_count({self.condition(LANE)})")

    def if_present(self, scope, lane, use):
        """What an absent lane holds is not defined."""
        if scope.level < LANE and not self.has_gaps:
            return use
        present = f"__ballot_sync({scope.mask}, 1)" if self.has_gaps else scope.mask
        return when(f"({present} >> ({lane})) & 1", use)

    def shuffle(self, scope):
        type_, step, got = self.rng.choice(self.types), self.rng.randint(1, 17), self.name("got")
        chosen = f"{self.word(LANE)} % 32"
        mode, amount, source = self.rng.choice(
            [
                ("", chosen, chosen),
                ("_xor", step, f"lane ^ {step}"),
                ("_up", step, f"pick(lane < {step}, lane, lane - {step})"),
                ("_down", step, f"pick(lane + {step} > 31, lane, lane + {step})"),
            ]
        )
        call = f"__shfl{mode}_sync({scope.mask}, {self.operand(type_, scope)}, {amount})"
        use = self.if_present(scope, source, self.update(scope, got, type_))
        return sequence(declare(type_, got, call), use)

    def vote(self, scope):
        operands = f"({scope.mask}, {self.condition(LANE)})"
        result = self.rng.choice([f"__ballot_sync{operands}", f"u32(__any_sync{operands} != 0)"])
        return self.update(scope, result, "u32")

    def warp_exchange(self, scope):
        step, meet = self.rng.randrange(1, 32), f"__syncwarp({scope.mask});"
        use = self.update(scope, f"board[(rank ^ {step}) % {self.threads}]", self.element)
        send = assign("board[rank]", self.operand(self.element, scope))
        return sequence(send, meet, self.if_present(scope, f"lane ^ {step}", use), meet)

    def ladder(self, scope):
        """The classic last steps of a sum, through volatile memory with no barrier."""
        rng, gap = self.rng, self.name("gap")
        is_block = scope.level == BLOCK and rng.random() < 0.7
        meet = "__syncthreads();" if is_block else "__syncwarp();"

        def rung(distance):
            return assign("steps[rank]", f"steps[rank] * 3 + steps[rank + {distance}]")

        gaps, style = [16, 8, 4][-rng.randint(2, 3) :], rng.choice(["nested", "flat", "loop"])
        rungs = sequence()
        for each in reversed(gaps):
            rungs = sequence(rung(each), rungs)
            rungs = when(f"lane < {each}", rungs) if style == "nested" else rungs
        if style == "loop":
            halving = repeat(f"{gap} > 0", assign(gap, f"{gap} >> 1"), rung(gap))
            rungs = sequence(declare("u32", gap, "u32(n) * 2"), halving)
        if style != "nested":
            rungs = when(rng.choice(["lane < 16", "rank < 16"]), rungs)
        start = assign("steps[rank]", self.operand("u32", scope))
        use = self.update(scope, "steps[warp * 32 + lane % 4]", "u32")
        return sequence(start, meet, rungs, meet, use, meet)

    def atomic(self, scope):
        rng, amount = self.rng, self.operand("u32", scope)
        if self.has_rows and self.element == "u32" and rng.random() < 0.4:
            place, old = f"p[at + {self.small(scope)} * {self.step}]", self.name("old")
            name, new = rng.choice([("Add", f"{old} + {amount}"), ("Exch", amount)])
            both = sequence(declare("u32", old, place), assign(place, new))
            call = both.written(f"u32 {old} = atomic{name}(&{place}, {amount});")
            return sequence(call, self.update(scope, old, "u32"))
        number, (name, operation) = rng.choice(list(enumerate(ATOMICS.items())))
        index = f"{2 * number} + {self.word(LANE)} % 2"
        function = "add_by_swapping" if name == "Add" and rng.random() < 0.5 else f"atomic{name}"
        line = f"{function}(state->totals + {index}, {amount});"
        return model.combine(line, "saved_totals", index, operation, amount)

    def tally(self, scope):
        amount = self.operand("u32", scope)
        add = model.combine(f"atomicAdd(tally, {amount});", "tally", "0", np.add, amount)
        use = assign("b0", "b0 + tally[0]")
        return sequence(
            when(self.condition(LANE), add), "__syncthreads();", use, "__syncthreads();"
        )

    def hand_over(self, scope):
        """A thread waits for a value from another warp, whose code comes later."""
        rng, got = self.rng, self.name("got")
        waiter, poster = rng.sample([rng.randrange(32), rng.randrange(32, self.threads)], 2)
        value, way = f"{self.word(LANE)} | 1", rng.choice(["reading", "adding", "swapping"])
        send = assign("flags[0]", value).written(f"atomicExch(flags, {value});")
        take = declare("u32", got, "flags[0]").written(f"u32 {got} = wait_by_{way}(flags);")
        post = when(f"rank == {poster}", send)
        wait = when(f"rank == {waiter}", sequence(take, self.update(scope, got, "u32")))
        clear = when("rank == 0", assign("flags[0]", "0"))
        both = sequence(post, wait).written(*wait.lines, *post.lines)
        return sequence(clear, "__syncthreads();", both, "__syncthreads();")
