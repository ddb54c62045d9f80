"""The manual's examples run, its links lead somewhere, and it mentions all that is public.

support/reader.py says how a page is followed. With `--atari-update`, the pictures that the guides'
commands make replace those in docs/images.
"""

import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from PIL import Image

from a8kit import Atari, build_disk
from a8kit.disk import Disk
from a8kit.files.settings import Options, Settings
from support.interface import PACKAGES, commands, flags, plugin_options
from support.reader import Reader, blocks, shows

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
README = ROOT / "README.md"
EXAMPLE = DOCS / "example"
REFERENCE = DOCS / "reference"
GUIDES = sorted(DOCS.glob("guides/*.md"))
LOOK_UP_PAGES = sorted([*REFERENCE.glob("*.md"), *DOCS.glob("maintainers/*.md")])
PAGES = [README, *GUIDES, *LOOK_UP_PAGES, EXAMPLE / "README.md"]

# The reference pages speak of these as files of the reader's own.
READERS_FILES = {
    "game.lst": '10 PRINT "PRESS START"\n20 IF PEEK(53279)<>6 THEN 20\n30 PRINT "GO"\n',
    "level2.bas": '10 PRINT "LEVEL 2"\n',
    "hello.lst": '10 PRINT "HELLO"\n',
    "demo.bas": "10 GRAPHICS 7:COLOR 1:DRAWTO 159,79\n20 GOTO 20\n",
    "high scores.txt": "ANNA 100\n",
}


def text(page):
    return page.read_text(encoding="utf-8")


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def has_examples(page):
    return any(block.language in ("sh", "console", "python") for block in blocks(text(page)))


def mentions(manual, word):
    """Whether the word is there whole, so that `--text` is not found in `--textconv`."""
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", manual) is not None


@pytest.fixture
def reader(tmp_path):
    """A reader in a copy of the samples, which is where the README's set-up ends."""
    return Reader(shutil.copytree(DOCS / "samples", tmp_path / "atari-samples"))


def disk_with_a_loop():
    disk = Disk.blank()
    disk.write("FIRST", bytes(200))
    disk.write("DATA", bytes(300))
    image = bytearray(disk.to_atr())
    image[16 + 7 * 128 - 2] = 6
    return image


def last_picture(path):
    with Image.open(path) as image:
        image.seek(image.n_frames - 1)
        return image.convert("RGB").tobytes()


def test_the_readme(tmp_path):
    (set_up,) = [block for block in blocks(text(README)) if block.language == "sh"]
    # The environment is active already, and need not be the checkout's own.
    lines = set_up.text.replace(". .venv/bin/activate\n", "")
    folder = Reader(ROOT).succeed(f"set -e; HOME='{tmp_path}'\n{lines}pwd").strip()
    Reader(Path(folder)).follow(block for block in blocks(text(README)) if block != set_up)


@each_of(GUIDES)
def test_a_guide_works_with_the_samples_alone(page, reader, pytestconfig):
    assert has_examples(page)
    reader.follow(blocks(text(page)))
    for name in re.findall(r"\]\(\.\./images/(.+?)\)", text(page)):
        if pytestconfig.getoption("--atari-update"):
            shutil.copy(reader.folder / name, DOCS / "images")
        is_current = last_picture(reader.folder / name) == last_picture(DOCS / "images" / name)
        assert is_current, f"{name} is not what the page's command makes: run make pictures"


def test_the_guides_take_twenty_minutes_to_read():
    assert sum(len(text(page).split()) for page in GUIDES) <= 20 * 200


@each_of([page for page in LOOK_UP_PAGES if has_examples(page)])
def test_a_reference_pages_examples(page, reader):
    folder = reader.folder
    for name, content in READERS_FILES.items():
        (folder / name).write_text(content, encoding="utf-8")
    (folder / "font.fnt").write_bytes(bytes(8) + bytes(range(8, 256)) + bytes(range(256)) * 3)
    (folder / "disk.atr").write_bytes(build_disk(f"MENU.BAS={folder / 'hello.lst'}"))
    (folder / "old.atr").write_bytes(disk_with_a_loop())
    (folder / "golden").mkdir()
    shutil.copy(DOCS / "images" / "web.png", folder / "golden" / "web.png")
    reader.succeed("git init -q")
    reader.follow(blocks(text(page)))


@pytest.mark.parametrize(
    ("shown", "printed", "verdict"),
    [
        ("A\n", "A\n", True),
        ("A\n", "A\nB\n", False),
        ("", "A\n", False),
        ("...\nB\n...\n", "A\nB\n", True),
        ("...\nB\n...\n", "A\nAB\n", False),
        ("1 passed in ...\n", "1 passed in 0.1s\n", True),
        ("1 passed in ...\n", "1 passed in 0.1s\nerror\n", False),
    ],
)
def test_dots_stand_only_for_what_is_left_out(shown, printed, verdict):
    assert shows(shown, printed) is verdict


@pytest.mark.parametrize(
    "wrong",
    [
        "```sh\nfalse\n```",
        "```sh\na8kit play missing.lst\n```",
        "```console\n$ false\n```",
        "```console\n$ cat web.lst\n10 END\n```",
        "```python\nassert False\n```",
        "```python\ndef test_it(): assert False\n```",
    ],
)
def test_a_wrong_example_is_noticed(wrong, reader):
    with pytest.raises(AssertionError):
        reader.follow(blocks(wrong))


def test_the_example_project_works_as_copied(tmp_path):
    reader = Reader(shutil.copytree(EXAMPLE, tmp_path / "mine"))
    reader.follow(blocks(text(EXAMPLE / "README.md")))
    workflow = text(EXAMPLE / ".github" / "workflows" / "test.yml")
    steps = re.findall(r"- run: ((?:a8kit|pytest) .*)", workflow)
    assert len(steps) == 3
    for step in steps:
        reader.succeed(step)

    guard = re.search(r"(?s)run: \|\n(.*? fi\n)", workflow)[1]
    status, printed = reader.run(f"A8KIT=\n{guard}")
    assert status == 1
    assert printed.startswith("::error::Set the repository variable A8KIT")
    assert reader.run(f"A8KIT=a8kit.whl\n{guard}") == (0, "")


@each_of(PAGES)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text(linked).lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


def test_the_readme_leads_to_every_page():
    paths = [page.relative_to(ROOT) for page in GUIDES + LOOK_UP_PAGES]
    assert [path for path in paths if f"({path})" not in text(README)] == []


@each_of(PAGES)
def test_a_command_is_shown_only_with_options_that_it_has(page):
    """This reaches the commands in sentences, and those that need a ROM or a DOS to run."""
    for name, command in commands():
        known = {"--help", *(flag for it in command.params for flag in flags(it))}
        for arguments in re.findall(rf"(?m)(?:^|`){name} ([^`|#\n]*)", text(page)):
            assert set(re.findall(r"(?<![\w-])--[\w-]+", arguments)) <= known, name


@pytest.mark.parametrize(("name", "command"), commands(), ids=[name for name, _ in commands()])
def test_each_command_and_option_is_described(name, command):
    index = dict(re.findall(r"(?m)^\| `(.+?)` \|.*\((.+)\) \|$", text(REFERENCE / "commands.md")))
    page = text(REFERENCE / index[" ".join(name.split()[:2])])
    assert mentions(page, name)
    options = [flags(it) for it in command.params if it.param_type_name == "option"]
    assert [it for it in options if not any(mentions(page, flag) for flag in it)] == []


def test_each_public_name_is_described():
    manual = text(REFERENCE / "api.md") + text(REFERENCE / "disks.md")
    names = [name for package in PACKAGES for name in import_module(package).__all__]
    assert [name for name in names if not mentions(manual, f"`{name}")] == []
    pages = ("testing", "action-games", "pictures", "coverage", "generated-tests")
    manual = "".join(text(REFERENCE / f"{page}.md") for page in pages)
    options = [it for it in Settings._fields if it in Options.__annotations__]
    names = [*(it for it in vars(Atari) if it[0] != "_"), *options, *plugin_options()]
    assert [
        name for name in names if not re.search(rf"(`|\.|pytest ){name}(?![\w-])", manual)
    ] == []
