"""Translates Turbo-BASIC XL's statements into Atari BASIC, with or without machine code.

Machine code is the default. Its DPOKE leaves an interrupt next to no time to see half an address,
and its PAUSE and GET take no timer or channel away from the program.

In the templates, A, B and C are the arguments. A name such as COPYUP is a variable that holds the
address of a machine-code routine: `setup` sets those that are used.
"""

from collections.abc import Iterable, Iterator, Sequence

from a8kit.basic.analysis.constants import evaluate, literal, rounded
from a8kit.basic.compiler import items
from a8kit.basic.compiler.builder import Builder
from a8kit.basic.compiler.clearing import Clearing
from a8kit.basic.compiler.expressions import Expressions
from a8kit.basic.compiler.items import Item, Mark, Marks, Unless
from a8kit.basic.compiler.ordering import OutOfOrderError, in_turn
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode
from a8kit.diagnostics import Diagnostic, diagnostic

# The operating system counts each of these words down to 0, by one in each frame.
_TIMERS = (540, 542, 544)
_KEYBOARD_CHANNEL = 7

_STATEMENTS = {
    "DPOKE": "RESULT=USR(WORDPOKE,A,B)",
    "MOVE": "RESULT=USR(COPYUP,A,B,C)",
    "-MOVE": "RESULT=USR(COPYDOWN,A,B,C)",
    "PAUSE": "RESULT=USR(WAITFRAMES,A)",
    "FCOLOR": "POKE 765,A",
    # The edge is drawn in the current COLOR, which BASIC keeps at 200.
    "FILLTO": 'POSITION A,B:POKE 763,PEEK(200):XIO 18,#6,12,0,"S:"',
    "RENAME": "CLOSE #7:XIO 32,#7,0,0,A$",
    "DELETE": "CLOSE #7:XIO 33,#7,0,0,A$",
    "LOCK": "CLOSE #7:XIO 35,#7,0,0,A$",
    "UNLOCK": "CLOSE #7:XIO 36,#7,0,0,A$",
}
_SILENCE = "SOUND 0,0,0,0:SOUND 1,0,0,0:SOUND 2,0,0,0:SOUND 3,0,0,0"
_WITHOUT_ARGUMENTS = {
    "SOUND": _SILENCE,
    "DSOUND": _SILENCE,
    "CLOSE": f"{_SILENCE}:FOR RESULT=1 TO 7:CLOSE #RESULT:NEXT RESULT",
}
_BLOCK_TRANSFERS = {"BGET": 7, "BPUT": 11}
"""The CIO command for each."""
_SWITCHES_THAT_CHANGE_NOTHING = {
    ("*F", False),
    ("*B", False),
    ("*L", False),
    ("*L", True),
    ("TRACE", False),
}
_NO_PROMPT_CHANNEL = 16
"""A channel number that acts as 0, which Atari BASIC refuses. INPUT shows no "?" on it."""


class Substitutes:
    def __init__(self, program: Sequence[Item], builder: Builder) -> None:
        self.builder = builder
        numbers = {node.value for node in items.nodes(program) if isinstance(node, tree.Number)}
        self.free_timer = next((it for it in _TIMERS if numbers.isdisjoint((it, it + 1))), None)
        self.is_channel_free = all(
            literal(item.arguments[0].value) not in (None, _KEYBOARD_CHANNEL)
            for item in program
            if isinstance(item, StatementNode) and item.keyword == "OPEN"
        )

    def of(self, statement: StatementNode) -> list[StatementNode]:
        """Plain BASIC for a statement that would otherwise call machine code, or an empty list."""
        arguments = [value for _role, value in statement.arguments]
        if statement.keyword == "DPOKE":
            return self.word_poke(self.builder.settled(arguments[0]), arguments[1])
        if statement.keyword == "PAUSE" and self.free_timer:
            return self.pause(arguments[0], self.free_timer)
        if statement.keyword == "GET" and not statement.has("#") and self.is_channel_free:
            return self.keys(arguments)
        return []

    def number(self, value: int) -> Expression:
        return items.number(self.builder.span, value)

    def word_poke(self, address: Expression, word: Expression) -> list[StatementNode]:
        """Write DPOKE as two POKEs, the low byte first."""
        if (fixed := evaluate(word, {})) is not None:
            high, low = map(self.number, divmod(rounded(fixed), 256))
            return self.builder.code("POKE A,B:POKE A+1,C", A=address, B=low, C=high)
        text = "RESULT=INT(B+0.5):C=INT(RESULT/256):POKE A,RESULT-256*C:POKE A+1,C"
        return self.builder.code(text, A=address, B=word, C=self.builder.temporary())

    def pause(self, frames: Expression, timer: int) -> list[StatementNode]:
        """Write PAUSE as a loop that waits for the system timer at address `timer` to reach 0.

        As in Turbo-BASIC XL, the current frame is waited out first, and so one is added.
        """
        low, high = self.number(timer), self.number(timer + 1)
        fixed = evaluate(frames, {})
        if fixed is not None and 0 <= fixed < 254:
            start = self.builder.code("POKE A,B", A=low, B=self.number(rounded(fixed) + 1))
            left = "-PEEK(A)"
        else:
            start = self.word_poke(low, self.builder.formula("A+1", A=frames))
            # The other way round, a tick between the two PEEKs could make 256 look like 0.
            left = "-PEEK(B)-PEEK(A)"
        # Unlike a GOTO, this loop needs no line of its own. It ends when its counter stays at 0.
        wait = f"FOR RESULT=0 TO 0:RESULT={left}:NEXT RESULT"
        return start + self.builder.code(wait, A=low, B=high)

    def keys(self, variables: list[Expression]) -> list[StatementNode]:
        code, channel = self.builder.code, self.number(_KEYBOARD_CHANNEL)
        gets = (each for it in variables for each in code("GET #A,B", A=channel, B=it))
        return [*code('OPEN #A,4,0,"K:"', A=channel), *gets, *code("CLOSE #A", A=channel)]


class Statements:
    def __init__(
        self,
        marks: Marks,
        errors: list[Diagnostic],
        is_from_turbo: bool,
        program: Sequence[Item] = (),
        avoids_machine_code: bool = False,
    ) -> None:
        """Some statements are spelt out in a way that depends on the rest of the `program`."""
        self.marks = marks
        self.is_from_turbo = is_from_turbo
        self.builder = Builder(errors)
        self.has_trap = any(isinstance(it, StatementNode) and it.action == "trap" for it in program)
        self.expressions = Expressions(self.builder, marks, is_from_turbo)
        self.clearing = Clearing(program, self.builder, avoids_machine_code)
        self.substitutes = Substitutes(program, self.builder) if avoids_machine_code else None

    def lowered(self, program: Iterable[Item]) -> Iterator[Item]:
        for item in program:
            if isinstance(item, Unless):
                yield from self.lowered_test(item)
            elif isinstance(item, StatementNode):
                try:
                    for statement in in_turn(item, self.goes_ahead, self.has_trap):
                        yield from self.lowered_statement(statement)
                except OutOfOrderError as error:
                    message = "this would be worked out too soon: give it a statement of its own"
                    self.builder.errors.append(diagnostic(error.span, message, "target"))
            else:
                yield item

    def goes_ahead(self, part: tree.Part) -> bool:
        """Whether some of an expression has to be worked out before its statement."""
        trial = Expressions(Builder([]), Marks(), self.is_from_turbo)
        tree.rewrite(items.remark(part.span)._replace(parts=(part,)), trial.lowered)
        return bool(trial.builder.before)

    def with_plain_expressions(self, statement: StatementNode) -> StatementNode:
        """Translate a statement's expressions. If some go ahead, so do the calls before them."""
        calls = [it.function for it in statement.nodes if isinstance(it, tree.Call)]
        has_effects = "USR" in calls or sum(it.startswith(("RND", "RAND")) for it in calls) > 1
        self.expressions.keeps_order = has_effects and any(map(self.goes_ahead, statement.parts))
        return tree.rewrite(statement, self.expressions.lowered)

    def lowered_test(self, test: Unless) -> Iterator[Item]:
        builder = self.builder
        builder.begin(test.span)
        [as_if] = builder.code("IF A THEN 0", A=test.condition)
        plain = self.with_plain_expressions(as_if)
        condition = builder.shortened(builder.rejoined(plain)).arguments[0].value
        yield from builder.take_before()
        yield test._replace(condition=condition)

    def lowered_statement(self, statement: StatementNode) -> Iterator[Item]:
        builder = self.builder
        builder.begin(statement.span)
        pieces = list(self.statement(self.with_plain_expressions(statement)))
        if len(pieces) == 1 and isinstance(pieces[0], StatementNode):
            pieces = [builder.rejoined(pieces[0])]
        for piece in pieces:
            result = builder.shortened(piece) if isinstance(piece, StatementNode) else piece
            yield from builder.take_before()
            yield result

    def statement(self, statement: StatementNode) -> Iterator[Item]:
        if self.substitutes and (plain := self.substitutes.of(statement)):
            yield from plain
            return
        keyword = statement.keyword
        arguments = [value for _role, value in statement.arguments]
        if keyword in _STATEMENTS or keyword in _BLOCK_TRANSFERS:
            arguments = list(map(self.builder.without_usr, arguments))
        values = dict(zip("ABC", arguments, strict=False))
        if statement.action == "remark":
            yield statement if keyword == "REM" else items.remark(statement.span)
        elif keyword in _WITHOUT_ARGUMENTS and not arguments:
            yield from self.builder.code(_WITHOUT_ARGUMENTS[keyword])
        elif keyword in _STATEMENTS:
            yield from self.builder.code(_STATEMENTS[keyword], **values)
        elif keyword in _BLOCK_TRANSFERS:
            values["A"], done = self.builder.settled(values["A"]), self.marks.new()
            call = f"RESULT=USR(BLOCKIO,BLOCKIO,{_BLOCK_TRANSFERS[keyword]},A,B,C)"
            yield from self.builder.code(call, **values)
            yield Unless(self.builder.own_span, self.builder.formula("RESULT>127"), done)
            # USR can't raise an error, so the routine has arranged for a PUT to meet this one.
            yield from self.builder.code("PUT #A,0", **values)
            yield Mark(done)
        elif keyword == "CLS":
            channel = (
                arguments[0] if arguments else items.number(statement.span, _NO_PROMPT_CHANNEL)
            )
            yield from self.builder.code(
                "RESULT=PEEK(766):POKE 766,0:PUT #A,125:POKE 766,RESULT", A=channel
            )
        elif statement.code in DEFAULT.statements:
            yield from self.shared_statement(statement, arguments)
        elif (keyword, not statement.has("-")) not in _SWITCHES_THAT_CHANGE_NOTHING:
            self.builder.refuse(statement.span, keyword)

    def shared_statement(
        self, statement: StatementNode, arguments: list[Expression]
    ) -> Iterator[Item]:
        """Compile a statement that Atari BASIC has too, though perhaps not in this form."""
        keyword = statement.keyword
        if keyword in ("GET", "PUT", "INPUT"):
            yield from self.transfer(statement, arguments)
        elif statement.action == "dim" and self.is_from_turbo:
            yield from self.clearing.cleared(statement)
        elif keyword == "STATUS":
            yield from self.builder.code("STATUS #A,B", A=arguments[0], B=arguments[1])
        elif keyword == "POINT":
            sector, byte = (self.builder.in_variable(each) for each in arguments[1:])
            yield from self.builder.code("POINT #A,B,C", A=arguments[0], B=sector, C=byte)
        elif keyword == "LIST" and arguments and statement.parts[-1] is not arguments[-1]:
            # LIST 100, with nothing after the comma, goes on to the end.
            yield statement._replace(parts=(*statement.parts, items.number(statement.span, 32767)))
        else:
            yield statement

    def transfer(self, statement: StatementNode, arguments: list[Expression]) -> Iterator[Item]:
        """Compile GET, PUT or INPUT, which may have a list, a prompt or no channel."""
        keyword = statement.keyword
        if keyword == "INPUT":
            if not isinstance(arguments[0], tree.String):
                yield statement
                return
            yield from self.builder.code("? A$;", A=arguments[0])
            asks = statement.has(";")
            start = self.builder.code("INPUT A" if asks else f"INPUT #{_NO_PROMPT_CHANNEL},A")[0]
            yield start._replace(parts=start.parts[:-1] + statement.parts[2:])
        elif statement.has("#"):
            channel = self.builder.settled(arguments[0]) if len(arguments) > 2 else arguments[0]
            for each in arguments[1:]:
                yield from self.builder.code(f"{keyword} #A,B", A=channel, B=each)
        else:
            text = "A=USR(READKEY)" if keyword == "GET" else f"PUT #{_NO_PROMPT_CHANNEL},A"
            for each in arguments:
                yield from self.builder.code(text, A=each)
