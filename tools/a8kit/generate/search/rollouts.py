"""Runs one task of a search: tries moves from a known position, and reports what was new."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from random import Random
from typing import Self

from a8kit.basic.analysis import Analysis
from a8kit.basic.source_map import StatementId, syntax_tree
from a8kit.coverage.coverage import Coverage
from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.emulator.errors import EmulatorError
from a8kit.files.launch import Launch
from a8kit.generate.search.changes import new_statements
from a8kit.generate.search.experience import Experience, Guess, Record, Wait, wait_of
from a8kit.generate.search.goals import Goals, may_read_collisions
from a8kit.generate.search.guesses import Guesser, number_text
from a8kit.generate.search.tasks import ENDLESS, Failure, Find, Position, Side, Task, TaskResult
from a8kit.generate.search.values import MachineValues
from a8kit.generate.sessions.judging import confirm
from a8kit.generate.sessions.pairs import STATE, Pair, Stretch
from a8kit.generate.sessions.session import PATIENCE, Halt, Session, State
from a8kit.generate.sessions.stretches import WatchedSession
from a8kit.memory_map import RUNSTK, STARP, STMTAB, VVTP
from a8kit.script.steps import START, Step

_MOST_DICTATED, _SOLVING_STEPS = 12, 10
# What the host's own work costs, in frames of the budget.
_FRAMES_PER_MOVE, _FRAMES_PER_KEY = 15, 4


class Player:
    """Plays the first program, and gives a second one, if there is one, the same moves."""

    def __init__(self, subjects: tuple[Launch, ...]) -> None:
        self.goals = Goals(subjects[0].program.program)
        others = [Analysis(syntax_tree(it.program.program)) for it in subjects[1:]]
        for other in others:
            for statement, place in new_statements(self.goals.symbols, other):
                self.goals.borrow(statement, place)
        coverage = Coverage(timed=False)
        self._counts = coverage.of(subjects[0].program)
        self._outcome_hits = self._counts.outcome_hits
        is_drawn = any(map(may_read_collisions, (self.goals.symbols, *others)))
        self.subjects = tuple(
            it if "collisions" in it.options else it.with_options(collisions=is_drawn)
            for it in subjects
        )
        self._exits = ExitStack()
        self.pair: Pair | None = None
        self.sessions: list[Session] = [Session(self.subjects[0], coverage)]
        if others:
            # The second program has coverage only so that it is slowed as much as the first.
            counters = coverage, Coverage(timed=False)
            self.pair = Pair(*map(WatchedSession, self.subjects, counters))
            self.sessions = list(self.pair)
        for session in self.sessions:
            self._exits.enter_context(session)

    def take_hits(self) -> tuple[dict[StatementId, int], list[tuple[int, int, int]]]:
        """Return each statement's run count and the branch outcomes seen, and reset both."""
        # Asking for either counter reads the probe's table into both, so it is done only once.
        statement_hits = self._counts.statement_hits
        taken = dict(statement_hits), list(self._outcome_hits)
        statement_hits.clear()
        self._outcome_hits.clear()
        return taken

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()


def roll_out(player: Player, task: Task) -> TaskResult:
    rollout = _Rollout(player, task)
    try:
        rollout.run()
    except EmulatorError:
        # Runaway machine code can crash the emulator. Only a failure to start it is a real fault.
        if not rollout.task_result.runs:
            raise
        for session in player.sessions:
            session.atari.close()
    return rollout.task_result


class _Rollout:
    def __init__(self, player: Player, task: Task) -> None:
        self.task_result = TaskResult()
        self._player, self._task = player, task
        self._session, self._goals = player.sessions[0], player.goals
        self._known = task.knowledge
        self._random = Random(task.seed)
        self._guesser = Guesser(player.goals, self._random)
        self._start = self._here = task.start
        self._better_start: Position | None = None
        self._goes_on = True
        self._gaps: dict[int, float] = {}
        """How far apart the two sides were, in each comparison that the last guess led to."""
        self._draws = 0
        """How many random numbers were drawn after the last guess."""
        self._course = 0
        """The goals that the last guess passed through."""
        self._excused = frozenset[str]()
        """The channels in which speed has been found to make the two programs differ."""

    def run(self) -> None:
        while self._has_budget():
            self._start = self._better_start or self._start
            self._go_to_start()
            wait = self._wait()
            if wait and wait.takes_line and self._random.random() < 0.2:
                self._solve(wait)
                continue
            for _ in range(self._task.depth):
                self._take_turn()
                if not (self._goes_on and self._has_budget()):
                    break
        if self._goes_on and (self._task.depth == ENDLESS or self._here.busy_frames):
            self.task_result.last = self._checkpointed()

    def _has_budget(self) -> bool:
        return self.task_result.spent < self._task.frames and not self.task_result.difference

    def _go_to_start(self) -> None:
        self._here, self._goes_on = self._start, True
        for index, session in enumerate(self._player.sessions):
            if self._here.checkpoints:
                session.go_back(self._here.checkpoints[index])
            else:
                session.switch_on()
                self.task_result.spent += PATIENCE // 2
        self._excused = frozenset()
        self._take_counts()
        self.task_result.runs += 1
        self.task_result.spent += _FRAMES_PER_MOVE

    def _wait(self) -> Wait | None:
        machine = self._session.machine
        return wait_of(machine, self._goals) if machine.loop else None

    def _take_turn(self) -> None:
        wait = self._wait()
        if wait is None and self._here.path:
            self._play(START)
            return
        known = self._known.waits[wait]
        habitual = self._random.random() < self._task.habit and self._guesser.habitual(known)
        guess: Guess = (START,)
        if wait:
            machine, reached = self._session.machine, self._known.reached
            guess = habitual or self._guesser.guess(machine, wait, known, reached)
        # Dictating RND's results is the only way to get another game from the same position.
        draws = known.records[guess].draws if guess in known.records else known.most_draws
        luck = 1 if wait is None else 0.8 if habitual else 0.4
        is_lucky = draws and self._random.random() < luck
        self._try(wait, guess, self._guesser.with_luck(guess, draws) if is_lucky else guess)

    def _try(self, wait: Wait | None, guess: Guess, moves: Guess) -> None:
        lesson, reached = Experience(), self._known.reached
        self._gaps, self._course, self._draws = {}, 0, 0
        is_idle = False
        for count, move in enumerate(moves, 1):
            before = self._visible_state()
            lesson.comparisons.update(self._play(move))
            if self._goes_on and self._here.busy_frames:
                # A second stretch tells a program that is slow from one that stands still.
                lesson.comparisons.update(self._play(START))
            is_ignored = self._goes_on and before == self._visible_state() and wait == self._wait()
            is_idle = is_ignored and count == 1
            if is_idle or not self._goes_on or self._here.busy_frames:
                break
        lesson.courses.add(course := hash(self._course))
        is_new = self._known.waits[wait].is_new_course(course) and not is_idle
        record = Record(
            tries=1,
            rewards=is_new or self._known.reached != reached,
            endings=not self._goes_on,
            idle=is_idle,
            draws=min(self._draws, _MOST_DICTATED),
        )
        lesson.note(guess, record)
        self._known.waits[wait].add(lesson)
        self.task_result.learnt.waits[wait].add(lesson)

    def _solve(self, wait: Wait) -> None:
        """Look for the number that makes a comparison come out equal, by the secant method."""
        number = float(self._random.choice((1, 2, 5, 10, 50, 100)))
        self._enter(wait, number)
        reader = wait.place if wait.place in self._goals.statements else None
        unmet = [
            index
            for index, gap in self._gaps.items()
            if gap and self._goals.operands(index, reader)
        ]
        if not unmet:
            return
        target = self._random.choice(unmet)
        tried, following = {number: self._gaps[target]}, number + 1
        while following not in tried and len(tried) < _SOLVING_STEPS and abs(following) < 1e9:
            self._go_to_start()
            self._enter(wait, following)
            gap = self._gaps.get(target)
            if not gap or gap == tried[number] or self.task_result.difference:
                return
            tried[following] = gap
            root = following - gap * (following - number) / (gap - tried[number])
            number, following = following, round(root, 6) if round(root) in tried else round(root)

    def _enter(self, wait: Wait, number: float) -> None:
        guess = (Step("enter", number_text(number)),)
        self._try(wait, guess, guess)

    def _play(self, move: Step) -> list[int]:
        """Make one move and record its results. Return the indexes of the comparisons that ran."""
        session, here = self._session, self._here
        before = self._visible_state() if here.busy_frames else None
        pair, starts = self._player.pair, [it.frames for it in self._player.sessions]
        stretches = list(pair.play(move)) if pair else []
        halt = stretches[-1].old.halt if pair else session.make(move, PATIENCE)
        frames, *others = (
            it.frames - start for it, start in zip(self._player.sessions, starts, strict=True)
        )
        places, reached = self._take_counts()
        self._course |= reached
        path = here.path if here.busy_frames else (*here.path, move)
        busy_frames = here.busy_frames + max(frames, 1) if halt.state is State.BUSY else 0
        stretches_run = here.busy_stretches + 1 if here.busy_frames else 0
        self._here = Position(path, here.reached | reached, (), busy_frames, stretches_run)
        self._goes_on = halt.state.goes_on
        self.task_result.moves += 1
        self.task_result.frames += frames + sum(others)
        self.task_result.spent += frames + sum(others)
        self.task_result.spent += _FRAMES_PER_MOVE + _FRAMES_PER_KEY * len(move.text)
        if stretches:
            self._compare(stretches)
        self.task_result.has_finished |= not halt.state.goes_on
        if halt.state in (State.ERROR, State.JAMMED):
            self.task_result.failures.append(Failure(halt, path))
        elif busy_frames and before:
            self._check_for_hang(halt, reached, is_still=before == self._visible_state())
        comparisons = [it for place in places for it in self._goals.comparisons_at.get(place, ())]
        if halt.state is not State.REFUSED:
            values = MachineValues(session.machine)
            self._keep_if_new(reached, dict(self._nearer(comparisons, values)))
        return comparisons

    def _take_counts(self) -> tuple[list[StatementId], int]:
        """Return the statements run and the goals reached since the last call."""
        statements, outcomes = self._player.take_hits()
        draws = self._goals.draws
        self._draws += sum(draws.get(place, 0) * hits for place, hits in statements.items())
        return sorted(statements), self._goals.reached(statements, outcomes)

    def _nearer(
        self, comparisons: list[int], values: MachineValues
    ) -> Iterator[tuple[Side, float]]:
        """Yield each comparison whose sides are closer in value than ever before, with the gap.

        The variables are read after the move, so this is a hint and no more.
        """
        for index in comparisons:
            left, right, outcomes = self._goals.comparisons[index]
            if outcomes & ~self._known.reached and (gap := values.gap(left, right)) is not None:
                self._gaps[index] = gap
                side = index, (gap > 0) - (gap < 0)
                if abs(gap) < self._known.nearest.get(side, float("inf")):
                    yield side, abs(gap)

    def _keep_if_new(self, reached: int, nearer: dict[Side, float]) -> None:
        known = self._known
        if not self._goes_on:
            if reached & ~known.reached:
                self.task_result.finds.append(Find(self._here, {}, None))
                known.reached |= reached
            return
        wait = self._wait()
        is_new = reached & ~known.reached or (wait is not None and wait not in known.waits)
        if not (is_new or nearer):
            return
        position = self._checkpointed()
        self.task_result.finds.append(Find(position, nearer, wait))
        known.reached |= reached
        known.nearest |= nearer
        known.waits.setdefault(wait, Experience())
        # Going on from here at once saves waiting a whole round for the scheduler to pick it.
        is_chased = any(index == self._task.chased for index, _ in nearer)
        if wait and (is_chased or (is_new and self._random.random() < 0.5)):
            self._better_start = position

    def _checkpointed(self) -> Position:
        self.task_result.spent += 2 * _FRAMES_PER_MOVE
        return self._here._replace(
            checkpoints=tuple(it.checkpoint() for it in self._player.sessions)
        )

    def _visible_state(self) -> tuple[object, ...]:
        """The variables, the strings and arrays, and the screen."""
        machine = self._session.machine
        arrays = machine.interpreter.arrays_cell if machine.interpreter else STARP
        spans = (VVTP, STMTAB), (arrays, RUNSTK)
        tables = (machine.memory[machine.word(start) : machine.word(end)] for start, end in spans)
        return *tables, machine.screen

    def _check_for_hang(self, halt: Halt, loop: int, *, is_still: bool) -> None:
        if loop in self._known.endless:
            self._goes_on = False
        elif is_still or self._here.busy_frames >= DEFAULT_TIMEOUT:
            self._goes_on = False
            self._known.endless.add(loop)
            self.task_result.learnt.endless.add(loop)
            self.task_result.has_finished |= is_still
            if not self._goals.is_jump_to_itself(loop):
                lines = (goal.line for goal in self._goals.among(loop))
                first_line = halt._replace(line=min(lines, default=halt.line))
                self.task_result.failures.append(Failure(first_line, self._here.path))

    def _compare(self, stretches: Sequence[Stretch]) -> None:
        """Count what two programs did after a move, and follow up any difference."""
        result, last = self.task_result, stretches[-1]
        result.waits_compared += any(it.is_telling for it in stretches)
        self._goes_on = self._goes_on and last.is_in_step
        if all(self._excused.issuperset(it.differing) for it in stretches):
            return
        verdict = confirm(self._player.subjects, self._here.path, self._here.busy_stretches)
        result.difference, self._excused = verdict.difference, verdict.unsteady
        result.frames += verdict.frames
        result.spent += verdict.frames + PATIENCE
        result.timing_differences += verdict.difference is None
        if STATE in verdict.unsteady or not verdict.timing_differences:
            self._goes_on = False
