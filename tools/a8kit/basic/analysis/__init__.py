"""What can be known of a program without running it. Every tool asks the one `Analysis`."""

from functools import cached_property

from a8kit.basic.analysis.addresses import Addresses
from a8kit.basic.analysis.flow import Flow
from a8kit.basic.analysis.hazards import Hazards
from a8kit.basic.analysis.nesting import Nesting
from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.analysis.values import Values


class Analysis(Symbols):
    """A program's symbols, values, flow and hazards. Each is worked out when first asked for."""

    @cached_property
    def values(self) -> Values:
        return Values(self)

    @cached_property
    def hazards(self) -> Hazards:
        return Hazards(self, self.values, self.addresses)

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.flow, self.values)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self, self.values)

    @cached_property
    def nesting(self) -> Nesting:
        return Nesting(self.flow, self.values)

    @property
    def knows_every_path(self) -> bool:
        """Whether `flow` is complete: no line is added or mistyped, and no target is computed."""
        if self.hazards.added_lines or self.has_mistakes:
            return False
        return self.flow.anywhere not in self.flow.reachable
