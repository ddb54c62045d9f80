"""Users depend on every line of public_interface.txt.

It pins the commands, their options, and the Python names that the manual shows. A line may be
added, or gain optional arguments or choices. Any other change needs a step in upgrading.md.
"""

import inspect
import re
from enum import Enum
from importlib import import_module
from pathlib import Path

from a8kit.basic.source_map import Place
from a8kit.emulator.devices.sound import Note, Voice
from a8kit.emulator.devices.sprites import Sprite
from a8kit.emulator.stepping.conditions import Stop
from a8kit.emulator.stepping.debugger import Debugger
from a8kit.files.settings import Options, Settings
from a8kit.generate.comparing import Comparison
from a8kit.generate.explore.exploring import Exploration, Fault
from a8kit.referee.verifying import FailedGames, Verdict
from support.interface import PACKAGES, command_lines, plugin_options

PINNED = Path(__file__).with_name("public_interface.txt")
MANUAL = "".join(
    page.read_text(encoding="utf-8")
    for folder in ("guides", "reference")
    for page in (Path(__file__).parents[1] / "docs" / folder).glob("*.md")
)
CODE_SPANS = re.finditer(r"(?s)(`+).+?\1", MANUAL)
IN_THE_MANUAL = {word for span in CODE_SPANS for word in re.findall(r"\w+", span[0])}
# Users get these from public calls and never import them, so only their members are promised.
RESULTS = (
    FailedGames,
    Verdict,
    Comparison,
    Debugger,
    Exploration,
    Fault,
    Note,
    Place,
    Sprite,
    Stop,
    Voice,
)
MADE_BY_USERS = ("Atari", "Coverage", "Disk", "Game", "Table")
# The commands draw their progress bars through `progress`, which is given a private object.
NOT_FOR_USERS = ("self", "progress")


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    plain = [it.replace(annotation=it.empty) for it in parameters if it.name not in NOT_FOR_USERS]
    return re.sub(r"<built-in function (\w+)>", r"\1", str(inspect.Signature(plain)))


def describe_class(name, cls):
    if issubclass(cls, Enum):
        yield from (f"{name}.{member.name}" for member in cls)
        return
    if issubclass(cls, Exception):
        yield f"{name} is {', '.join(base.__name__ for base in cls.__bases__)}"
    elif cls.__name__ in MADE_BY_USERS:
        yield f"{name}{signature(cls)}"
    own = [base for base in cls.__mro__ if base.__module__.startswith(("a8kit", "dicegames"))]
    members = {it for base in own for it in (*vars(base), *inspect.get_annotations(base))}
    members.update(re.findall(r"self\.([a-z]\w*)(?::.+)? =", inspect.getsource(cls)))
    for member in sorted(it for it in members & IN_THE_MANUAL if not it.startswith("_")):
        value = getattr(cls, member, None)
        yield f"{name}.{member}{signature(value) if callable(value) else ''}"


def interface():
    for package in PACKAGES:
        module = import_module(package)
        for name in module.__all__:
            value, path = getattr(module, name), f"{package}.{name}"
            if inspect.isclass(value):
                yield from describe_class(path, value)
            else:
                yield path + (signature(value) if callable(value) else "")
    for result in RESULTS:
        yield from describe_class(f"result.{result.__name__}", result)
    for name, value in Settings()._asdict().items():
        if name in Options.__annotations__:
            yield f"a8kit.Atari option {name}={value!r}"
    yield from sorted(command_lines())
    yield from (f"pytest {option}" for option in plugin_options())


def test_the_public_interface_is_as_pinned():
    assert list(interface()) == PINNED.read_text().splitlines()
