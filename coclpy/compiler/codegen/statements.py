"""Prints the body of a structured function."""

from __future__ import annotations

from collections import Counter

from coclpy.compiler.analysis.aliasing import Hazard
from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.codegen import syntax
from coclpy.compiler.codegen.c_types import CTypes
from coclpy.compiler.codegen.expressions import Expressions
from coclpy.compiler.codegen.inlining import inlined_instructions
from coclpy.compiler.codegen.names import Namer, hint_for
from coclpy.compiler.codegen.scopes import Scopes
from coclpy.compiler.codegen.syntax import Expression
from coclpy.compiler.codegen.variables import shared_variables, steady_reads
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Undefined, Value
from coclpy.compiler.ir.types import I32, I64, VOID
from coclpy.compiler.passes.control.structure import (
    Arm,
    Choice,
    ClearFlag,
    Code,
    Edge,
    IfFlag,
    Label,
    Leave,
    Repeat,
    Statement,
    structure,
)

_THREAD_LOOPS = {
    Hazard.NONE: "EACH_THREAD_AT_ONCE",
    Hazard.IF_ARGUMENTS_OVERLAP: "EACH_THREAD_AT_ONCE_IF_DISTINCT",
    Hazard.ALWAYS: "EACH_THREAD",
}


class BodyPrinter:
    """`declared` names the values that were declared before the body: arguments, arrays, cells."""

    def __init__(
        self,
        function: Function,
        types: CTypes,
        namer: Namer,
        declared: dict[Value, Expression],
        function_names: dict[str, str],
        *,
        line_directives: bool,
    ) -> None:
        self.types = types
        self.namer = namer
        self.declared = declared
        self.line_directives = line_directives
        self.structure = structure(function)
        last = self.structure.body[-1]
        self._last_loop = last.body if isinstance(last, Repeat) else None
        self.scopes = Scopes()
        self.inlined = inlined_instructions(function, types.users)
        self.inlined |= steady_reads(function, types, self.inlined)
        self.values = Expressions(types, self.inlined, self._variable, function_names)
        self.leaders = shared_variables(function, types, self.inlined)
        self.names = {self.leaders[each]: each.name for each in self.leaders if each.name}
        self.return_type = function.return_type
        self.locals: dict[Value, Expression] = {}
        self.flags: dict[Block, str] = {}
        self.labels: dict[Block, str] = {}
        self.edges: dict[Instruction, dict[Block, Value]] = {}
        self.read: set[Value] = set()
        self.unrolled = _headers_to_unroll(function)

    def lines(self) -> list[str]:
        self._print(self.structure.body)
        return self.scopes.render()

    def _variable(self, value: Value) -> Expression:
        if value in self.declared:
            return self.declared[value]
        value = self.leaders.get(value, value)
        self.scopes.mention(value)
        self.read.add(value)
        return self.locals[value]

    def _assign(self, value: Instruction, type_: str, result: Expression | None) -> None:
        leader = self.leaders.get(value, value)
        if leader not in self.locals:
            hint = value.name or self.names.get(leader) or hint_for(value)
            self.locals[leader] = Expression(self.namer.take(hint), type_)
        self.scopes.assign(leader, type_, self.locals[leader].text, result)

    def _print(self, statements: list[Statement]) -> None:
        for statement in statements:
            match statement:
                case Code(block):
                    for instruction in block.instructions[len(block.phis) : -1]:
                        self._instruction(instruction)
                case Edge(source, target, is_forward):
                    self._assign_phis(source, target)
                    if is_forward and target in self.structure.flagged:
                        self.scopes.add(f"{self.flags[target]} = true;")
                case Choice():
                    self._choice(statement)
                case ClearFlag(target):
                    self.flags[target] = self.namer.take(f"reach_{target.name or 'next'}")
                    self.scopes.add(f"bool {self.flags[target]} = false;")
                case IfFlag(target, body):
                    self._block(f"if ({self.flags[target]})", body)
                case Repeat(header, body):
                    self._repeat(header, body)
                case Label(target):
                    self.scopes.add(f"{self._label(target)}:;")
                case Leave("goto", _, Block() as target):
                    self.scopes.add(f"goto {self._label(target)};")
                case Leave(keyword, result):
                    self._leave(keyword, result)

    def _label(self, target: Block) -> str:
        if target not in self.labels:
            self.labels[target] = self.namer.take(target.name or "next")
        return self.labels[target]

    def _leave(self, keyword: str, result: Instruction | None) -> None:
        if keyword == "return" and self.return_type != VOID:
            value = result.operands[0] if result else Undefined(self.return_type)
            keyword += f" {self.values.of(value).text}"
        self.scopes.add(f"{keyword};")

    def _block(self, opening: str, body: list[Statement]) -> None:
        with self.scopes.block(opening):
            self._print(body)

    def _locate(self, instruction: Instruction) -> None:
        if self.line_directives and instruction.location:
            file = syntax.string_literal(instruction.location.file.encode(errors="surrogateescape"))
            self.scopes.directive = f"#line {max(instruction.location.line, 1)} {file}"

    def _instruction(self, instruction: Instruction) -> None:
        if instruction in self.inlined or instruction.op in ("alloca", "each_thread"):
            return
        self._locate(instruction)
        if instruction.op in ("store", "set"):
            target, value = instruction.operands
            is_store = instruction.op == "store"
            place = self.values.place(instruction) if is_store else self.values.cell(target)
            self.scopes.add(syntax.assignment(place.text, self.values.assigned(value, place.type)))
            return
        result = self.values.compute(instruction)
        if instruction in self.types.users:
            # Assignment converts between signs, which saves a cast at each use.
            is_word = instruction.type in (I32, I64)
            type_ = self.types.of(instruction) if is_word else result.type
            self._assign(instruction, type_, result)
        else:
            self.scopes.add(f"{'(void)' * (instruction.op == 'load')}{result.text};")

    def _incoming(self, phi: Instruction, source: Block) -> Value:
        """From a table, because a phi after a large switch has thousands of edges."""
        if phi not in self.edges:
            self.edges[phi] = dict(zip(phi.targets, phi.operands, strict=True))
        return self.edges[phi][source]

    def _assign_phis(self, source: Block, target: Block) -> None:
        """Phis take their values at once, so one that a later one reads waits in a temporary."""
        copies: list[tuple[Instruction, Expression | None, set[Value]]] = []
        for phi in target.phis:
            value, self.read = self._incoming(phi, source), set()
            is_needed = not self._is_held_by(value, phi)
            result = self.values.assigned(value, self.types.of(phi)) if is_needed else None
            copies.append((phi, result, self.read))
        # Those that others read go last, which saves most temporaries.
        readers = Counter(it for phi, _, read in copies for it in read - {self.leaders.get(phi)})
        copies.sort(key=lambda copy: readers[self.leaders.get(copy[0], copy[0])])
        last_reader = {each: index for index, copy in enumerate(copies) for each in copy[2]}
        delayed = []
        for index, (phi, result, _) in enumerate(copies):
            leader, type_ = self.leaders.get(phi, phi), self.types.of(phi)
            if result and last_reader.get(leader, 0) > index:
                name = self.namer.take(f"next_{self.locals[leader].text}")
                self.scopes.add(f"{syntax.declare(type_, name)} = {result.text};")
                delayed.append((phi, Expression(name, type_)))
            else:
                self._assign(phi, type_, result)
        for phi, result in delayed:
            self._assign(phi, result.type, result)

    def _is_held_by(self, value: Value, phi: Instruction) -> bool:
        return self.leaders.get(value, value) is self.leaders.get(phi, phi)

    def _is_silent(self, statements: list[Statement]) -> bool:
        return all(map(self._prints_nothing, statements))

    def _prints_nothing(self, statement: Statement) -> bool:
        if isinstance(statement, Edge):
            source, target = statement.source, statement.target
            raises_flag = statement.is_forward and target in self.structure.flagged
            held = (self._is_held_by(self._incoming(phi, source), phi) for phi in target.phis)
            return not raises_flag and all(held)
        if not isinstance(statement, Code):
            return False
        return self.inlined.issuperset(statement.block.instructions[len(statement.block.phis) : -1])

    def _choice(self, choice: Choice) -> None:
        arms, otherwise = choice.arms, choice.otherwise
        if not arms[0].cases and self._is_silent(arms[0].body):
            if self._is_silent(otherwise):
                return
            arms, otherwise = [Arm(otherwise, not arms[0].sense)], []
        self._locate(choice.branch)
        tests = [self._test(choice.branch.operands[0], arm) for arm in arms]
        for index, (test, arm) in enumerate(zip(tests, arms, strict=True)):
            self._block(f"{'else ' * (index > 0)}if ({test.text})", arm.body)
        if not self._is_silent(otherwise):
            self._block("else", otherwise)

    def _test(self, value: Value, arm: Arm) -> Expression:
        if arm.cases:
            return self.values.cases(value, arm.cases)
        condition = self.values.of(value)
        return condition if arm.sense else syntax.negate(condition)

    def _repeat(self, header: Block, body: list[Statement]) -> None:
        first = header.instructions[0]
        if first.op == "each_thread":
            self._block(_THREAD_LOOPS[Hazard[first.detail]], body)
            return
        prefix = "UNROLL " * (header in self.unrolled)
        if not self._while(prefix, body):
            self._loop(prefix, body)

    def _while(self, prefix: str, body: list[Statement]) -> bool:
        """Prints a loop that starts with a test, if what follows that can follow the loop."""
        match body:
            case [top, Choice(branch, [Arm([*after, Leave() as leave], sense, [])], []), *rest]:
                is_last = leave.keyword == "break" and self._is_silent(after)
                is_only = leave.keyword in ("break", "return") and not _leaves([*after, *rest])
                if self._prints_nothing(top) and (is_last or is_only):
                    test = self._test(branch.operands[0], Arm([], not sense))
                    self._block(f"{prefix}while ({test.text})", rest)
                    returns = leave.keyword == "return" and body is not self._last_loop
                    self._print([*after, leave] if returns or leave.result else after)
                    return True
        return False

    def _loop(self, prefix: str, body: list[Statement]) -> None:
        """A loop whose only way out is a test at its end is a do-while."""
        end = len(body)
        while end and self._prints_nothing(body[end - 1]):
            end -= 1
        match body[end - 1 : end]:
            case [Choice(branch, [Arm([*after, Leave("break")], sense, [])], [])] if not _leaves(
                [*body[: end - 1], *after]
            ):
                self._block(f"{prefix}do", body[: end - 1])
                test = self._test(branch.operands[0], Arm([], not sense))
                self.scopes.add(f"while ({test.text});")
                self._print(after)
            case _:
                self._block(f"{prefix}for (;;)", body)


def _headers_to_unroll(function: Function) -> set[Block]:
    ends = [block for block in function.blocks if "unroll" in block.terminator.flags]
    loops = FlowGraph(function).innermost if ends else {}
    return {loops[block].header for block in ends if block in loops}


def _leaves(statements: list[Statement]) -> bool:
    """Whether they break from or continue the loop that holds them."""
    for statement in statements:
        match statement:
            case Leave("break" | "continue"):
                return True
            case IfFlag(_, body) if _leaves(body):
                return True
            case Choice(_, arms, rest) if _leaves(rest) or any(_leaves(arm.body) for arm in arms):
                return True
    return False
