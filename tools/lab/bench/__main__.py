"""`make bench`. `python -m lab.bench SECTION...` measures only those sections."""

import os
import sys
import tempfile

from lab.bench import commands, compiled, emulated_time, frame_rates, long_jobs, memory

_SECTIONS = {
    section.__name__: section
    for section in (
        commands.commands,
        commands.language_server,
        commands.debugger,
        frame_rates.frame_rates,
        frame_rates.slow_ways,
        frame_rates.coverage,
        commands.pictures,
        memory.memory,
        memory.worst_listing,
        long_jobs.exhaustive,
        long_jobs.searching,
        long_jobs.survey,
        compiled.compiling,
        compiled.compiled_programs,
        emulated_time.hooks,
        emulated_time.game_responses,
    )
}


def main(names: list[str]) -> bool:
    """Tell whether every target is met."""
    if unknown := set(names) - _SECTIONS.keys():
        sys.exit(f"there is no section {min(unknown)}: choose from {', '.join(_SECTIONS)}")
    print(f"{'':46}{'measured':>12}{'baseline':>12}{'ratio':>7}{'target':>9}")
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CONFIG_HOME"] = folder  # The user's own ROMs would change the figures.
        for name in names or _SECTIONS:
            for figure in _SECTIONS[name]():
                print(figure, flush=True)
                figures.append(figure)
    return all(figure.is_met for figure in figures)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
