"""Random kernels with no undefined behaviour, each of which also runs as host C++.

Expressions have no side effects, so their order does not matter. Every variable is declared at the
top, so a `goto` may land anywhere; backward jumps and `while` loops spend a limited `fuel`.
"""

import random
from pathlib import Path

NARROW = ("u8", "i8", "u16", "i16")
PLAIN = (*NARROW, "u32", "i32", "u32", "i32", "u64", "i64")
OPERATIONS = (
    *("plus", "minus", "times", "plus", "minus", "times", "over", "modulo", "left", "right"),
    *("rotate", "least", "most", "distance", "floored", "capped", "order"),
)
EDGES = (0, 1, 2, 3, 7, 31, 32, 127, 128, 255, 256, 0x7FFF, 0xFFFF, 2**31, 2**32 - 1, 2**63, -1, -2)
WRITABLE = ("global", "shared", "(&local)", "(&parameter)")
WORDS = 6
MAIN = "int main(int argc, char** argv) {\n  const int first = argc > 1 ? atoi(argv[1]) : 0;\n"


def program(seeds):
    prelude = Path(__file__).with_name("language_prelude.h").read_text()
    calls = "".join(
        f"  if ({n} >= first) {{ using namespace case{n}; check({n}, kernel, body, table); }}\n"
        for n in seeds
    )
    cases = "".join(_Case(seed).text() for seed in seeds)
    return f"{prelude}{cases}{MAIN}{calls}}}\n"


def expected(seed):
    return "agrees"


def _indent(lines):
    return [f"  {line}" for line in lines]


class _Case:
    def __init__(self, seed):
        self.seed = seed
        rng = self.rng = random.Random(seed)
        self.types = PLAIN + (("u128", "i128") if rng.random() < 0.25 else ())
        self.variables = {f"v{n}": rng.choice((*self.types, "bool")) for n in range(6)}
        self.fields = {f"f{n}": rng.choice(self.types) for n in range(rng.randint(1, 4))}
        self.bit_fields = {
            f"b{n}": (type_, rng.randint(1, int(type_[1:])))
            for n, type_ in enumerate(rng.choices(PLAIN, k=rng.randint(0, 3)))
        }
        self.spaces = rng.sample(WRITABLE, rng.randint(1, 4))
        self.has_gotos = rng.random() < 0.5
        self.helpers = 0
        self.labels = []
        self.budget = 0

    def text(self):
        parts = [f"namespace case{self.seed} {{", *self.record()]
        for _ in range(self.rng.randint(0, 2)):
            parts += self.helper()
        return "\n".join([*parts, *self.body(), *self.kernel(), "}", ""])

    def record(self):
        rng = self.rng
        members = [
            *(f"{type_} {name};" for name, type_ in self.fields.items()),
            " ".join(f"{t} {name} : {bits};" for name, (t, bits) in self.bit_fields.items()),
            f"u32 words[{WORDS}];",
            f"struct alignas({rng.choice([4, 8, 16])}) Quad {{ {rng.choice(PLAIN[:6])} x, y; "
            f"{rng.choice(PLAIN[:6])} z, w; }} quad;",
            f"struct __attribute__((packed)) Tight {{ u8 tag; {rng.choice(PLAIN)} value; }} tight;",
        ]
        rng.shuffle(members)
        names = [*self.members(), *(f"words[{n}]" for n in range(WORDS))]
        steps = " ".join(f"h = mix(h, {name});" for name in names)
        hash_ = f"BOTH u64 hash() const {{ u64 h = 0; {steps} return h; }}"
        return ["struct Record {", *_indent([*members, hash_]), "};", "__constant__ Record table;"]

    def members(self):
        quad = (f"quad.{name}" for name in "xyzw")
        return [*self.fields, *self.bit_fields, *quad, "tight.tag", "tight.value"]

    def helper(self):
        inlining = self.rng.choice(["", "__noinline__ "])
        head = (
            f"BOTH {inlining}Record helper{self.helpers}(u32 id, Record* global, Record* shared, "
            "const Record* fixed, Record parameter) {"
        )
        lines = [head, *_indent(self.function_body(5)), "  local.words[0] ^= h;", "  return local;"]
        self.helpers += 1
        return [*lines, "}"]

    def body(self):
        return [
            "BOTH u64 body(u32 id, Record* global, Record* shared, const Record* fixed, "
            "Record parameter) {",
            "  *shared = *fixed;",
            *_indent(self.function_body(self.rng.randint(8, 30))),
            "  return mix(mix(mix(h, local.hash()), shared->hash()), parameter.hash());",
            "}",
        ]

    def kernel(self):
        shared = self.rng.choice(
            [
                "__shared__ Record slots[THREADS];",
                "__shared__ uint4 raw[THREADS * sizeof(Record) / 16 + 1]; "
                "Record* slots = (Record*)raw;",
            ]
        )
        return [
            "__global__ void kernel(u64* hashes, Record* records, Record parameter) {",
            f"  {shared}",
            "  const u32 id = blockIdx.x * blockDim.x + threadIdx.x;",
            "  hashes[id] = body(id, records + id, slots + threadIdx.x, &table, parameter);",
            "}",
        ]

    def function_body(self, budget):
        rng, self.budget = self.rng, budget
        self.labels = [f"label{n}" for n in range(rng.randint(1, 3) if self.has_gotos else 0)]
        statements = []
        while self.budget > 0:
            statements += self.statement(0, ())
        for label in self.labels:
            places = [n for n, line in enumerate(statements) if line.endswith(("{", ";"))]
            places = [n for n in places if "switch" not in statements[n]]
            statements.insert(rng.choice(places) + 1, f"{label}:;")
        return [
            "Record local = *global;",
            f"Record* r = {self.space()};",
            "const Record* view = fixed;",
            f"u32* p = {self.space()}->words;",
            f"u32* saved[2] = {{p, {self.space()}->words + 1}};",
            "int fuel = 12, i0 = 0, i1 = 0, i2 = 0;",
            *(
                f"{type_} {name} = {type_}(mix(id, global->words[{n}]) >> {rng.choice([0, 58])});"
                for n, (name, type_) in enumerate(self.variables.items())
            ),
            *statements,
            "done:",
            "u64 h = fuel;",
            *(f"h = mix(h, {name});" for name in self.variables),
        ]

    def space(self):
        return self.rng.choice(self.spaces)

    def record_pointer(self):
        return self.rng.choice(["r", self.space()])

    def word(self, depth):
        index = self.rng.choice([f"u32({self.value(depth)}) % {WORDS}", self.rng.randrange(WORDS)])
        return f"words[{index}]"

    def place(self, depth=1):
        rng = self.rng
        match rng.randrange(8):
            case 0:
                return f"{self.record_pointer()}->{self.word(depth)}"
            case 1 | 2:
                return f"{self.record_pointer()}->{rng.choice(self.members())}"
            case 3:
                return "(*p)"
        return rng.choice(list(self.variables))

    def leaf(self):
        rng = self.rng
        match rng.randrange(10):
            case 0 | 1:
                return f"{rng.choice([*EDGES, rng.getrandbits(64)]) % 2**64:#x}ull"
            case 2:
                return rng.choice(["id", "i0", "i1", "i2"])
            case 3:
                return f"view->{rng.choice([*self.members(), f'words[id % {WORDS}]'])}"
        return self.place(0) if rng.random() < 0.4 else rng.choice(list(self.variables))

    def value(self, depth=3):
        rng = self.rng
        if depth <= 0 or rng.random() < 0.2:
            return self.leaf()
        a, b, type_ = self.value(depth - 1), self.value(depth - 1), rng.choice(self.types)
        match rng.randrange(16):
            case 0 | 1:
                return f"({type_}({a}) {rng.choice('&|^')} {type_}({b}))"
            case 2:
                return f"({self.condition(depth - 1)} ? {type_}({a}) : {type_}({b}))"
            case 3:
                return f"{type_}({rng.choice(['~', '!', ''])}{type_}({a}))"
            case 4:
                # Signed arithmetic that cannot overflow, which LLVM marks as such.
                wide, narrow = rng.choice([("i32", "i16"), ("i64", "i32"), ("i32", "u8")])
                return f"({wide}({narrow}({a})) {rng.choice('+-*')} {narrow}({b}))"
            case 5:
                return f"pun<{rng.choice(PLAIN)}>({self.record_pointer()}->words, u32({a}))"
            case 6:
                real, bits = rng.choice([("float", "u32"), ("double", "u64")])
                total = f"{real}({type_}({a}) >> 1) {rng.choice('+-/')} {real}(u16({b}) + 1)"
                return f"pun<{bits}>({total}, 0)"
            case 7:
                return f"i64({rng.choice(['float', 'double'])}(i32({a})) / 3)"
            case 8:
                return f"{type_}({self.condition(depth)})"
        return f"{rng.choice(OPERATIONS)}<{type_}>({a}, {b})"

    def condition(self, depth=2):
        rng, type_ = self.rng, self.rng.choice(self.types)
        match rng.randrange(8):
            case 0 if depth > 0:
                joint = rng.choice(["&&", "||", "!="])
                return f"({self.condition(depth - 1)} {joint} {self.condition(depth - 1)})"
            case 1:
                return rng.choice([f"(r == {self.space()})", f"(p != {self.space()}->words + 1)"])
            case 2 | 3 | 4:
                return f"(({self.value(depth - 1)} & {rng.choice([1, 2, 3, 4])}) != 0)"
        relation = rng.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"({type_}({self.value(depth - 1)}) {relation} {type_}({self.value(depth - 1)}))"

    def block(self, depth, exits):
        count = self.rng.randint(1, 3)
        return _indent([line for _ in range(count) for line in self.statement(depth + 1, exits)])

    def statement(self, depth, exits):
        """`exits` holds `break` and `continue` where they are allowed."""
        self.budget -= 1
        choice = self.rng.random()
        if choice < 0.35 and depth < 3 and self.budget > 0:
            return self.compound(depth, exits)
        jumps = [*exits, *exits, *(f"goto {each}" for each in self.labels)]
        if choice > 0.8 and (jumps or depth):
            jump = self.rng.choice([*jumps, "goto done"])
            return [f"if ({self.condition()}{' && fuel-- > 0' * ('label' in jump)}) {jump};"]
        if choice > 0.6:
            return [self.pointer_statement()]
        return [f"{self.place()} {self.rng.choice(['=', '=', '^='])} {self.value()};"]

    def compound(self, depth, exits):
        rng, in_loop, i = self.rng, ("break", "continue"), f"i{depth}"
        match rng.randrange(8):
            case 0 | 1:
                bound = rng.choice([rng.randint(1, 5), f"int({self.leaf()} & 3)"])
                return [f"for ({i} = 0; {i} < {bound}; ++{i}) {{", *self.block(depth, in_loop), "}"]
            case 2:
                test = f"while ({self.condition()} && fuel-- > 0)"
                body = self.block(depth, in_loop)
                return rng.choice([[f"{test} {{", *body, "}"], ["do {", *body, f"}} {test};"]])
            case 3:
                lines = [f"switch (u32({self.value(1)}) % 6) {{"]
                for label in rng.sample(["default", *(f"case {n}" for n in range(5))], 3):
                    lines += [f"{label}:", *self.block(depth, (*exits, "break"))]
                    lines += ["  break;"] * (rng.random() < 0.6)
                return [*lines, "}"]
            case 4:
                # LLVM replaces such a loop by a formula, in an integer of an odd width.
                total = rng.choice(list(self.variables))
                term = rng.choice([i, f"u64({i}) * {i}"])
                loop = f"for ({i} = 0; {i} < int(id % 9); ++{i})"
                return [f"{loop} {total} = plus<u64>({total}, {term});"]
        lines = [f"if ({self.condition()}) {{", *self.block(depth, exits)]
        return [*lines, *(["} else {", *self.block(depth, exits)] * rng.randint(0, 1)), "}"]

    def pointer_statement(self):
        rng, first, second = self.rng, self.record_pointer(), self.record_pointer()
        small = f"u32({self.leaf()})"
        choices = [
            f"r = {self.space()};",
            f"r = {self.condition(1)} ? {first} : {second};",
            f"view = {self.condition(1)} ? fixed : {first};",
            f"p = &{first}->{self.word(1)};",
            f"saved[{small} & 1] = p;",
            f"p = saved[{small} & 1];",
            f"p = (u32*)((uintptr_t){first}->words + 4 * ({small} % {WORDS}));",
            f"{{ Record copy = *{rng.choice([second, 'view'])}; *{first} = copy; }}",
            f"{first}->quad = {second}->quad;",
            f"{first}->tight = view->tight;",
            f"memset((char*){first}->words + {rng.randrange(8)}, {small}, {small} % 16);",
            f"for (u32* q = {first}->words; q < {first}->words + {small} % 4; ++q) *q += q[1];",
        ]
        for number in range(self.helpers):
            call = f"helper{number}(id, {first}, {second}, view, *{self.record_pointer()})"
            choices += [f"{{ Record result = {call}; *{self.space()} = result; }}"] * 2
        return rng.choice(choices)
