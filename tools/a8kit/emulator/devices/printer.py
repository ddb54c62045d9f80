"""Keeps what a program sends to P:. No printer of the host's is ever used."""

from a8kit import atascii
from a8kit.diagnostics import A8Error
from a8kit.emulator.events import Event, PrinterClosed, SentToPrinter
from a8kit.emulator.machine import Machine

PAPER_LIMIT = 16 << 20


class Printer:
    def __init__(self, machine: Machine) -> None:
        self.paper = bytearray()
        machine.subscribe(self._on_event)

    @property
    def text(self) -> str:
        """All that has been printed, with ATASCII spelled in Unicode and each EOL as a newline."""
        return "\n".join(map(atascii.to_text, bytes(self.paper).split(bytes([atascii.EOL]))))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SentToPrinter):
            if len(self.paper) >= PAPER_LIMIT:
                raise A8Error(f"the printer is out of paper after {PAPER_LIMIT:,} characters")
            self.paper.append(event.character)
        elif isinstance(event, PrinterClosed) and self.paper and self.paper[-1] != atascii.EOL:
            # A real printer is sent whole lines, so closing it ends the one that has been begun.
            self.paper.append(atascii.EOL)
