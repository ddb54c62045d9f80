import io
import json
import os
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from a8kit.cli import main
from a8kit.disk import Disk, bootable_disk
from support.containers import cas, dcm, zipped
from support.disk_bench import saved
from support.disks import Sectors, disk_with, noise
from support.hosts import posix

HELLO = '10 PRINT "HELLO"\n'
READER = '10 OPEN #1,4,0,"D:FONT":GET #1,A\n'
TYPO = "10 PRINT (\n20 END\n"
HOSTILE_NAME = '<img src=x onerror="a()">&amp;\x1b[2J\n.bas'


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def collect(files):
    for name, data in files.items():
        Path("c", name).parent.mkdir(parents=True, exist_ok=True)
        Path("c", name).write_bytes(data.encode() if isinstance(data, str) else data)


def survey(arguments, status=0):
    result = CliRunner(catch_exceptions=False).invoke(main, f"survey {arguments}")
    assert result.exit_code == status, result.output
    return result


def items(arguments=""):
    text = survey(f"c --json {arguments}").stdout
    report = json.loads(text if os.sep == "/" else text.replace("\\\\", "/"))
    return {item["name"].removeprefix("c/"): item for item in report["items"]}, report


def test_everything_is_found_by_content_and_nothing_stops_the_survey():
    disk = disk_with({"A.DAT": saved(HELLO), "FONT": noise(300)})
    broken = Sectors(disk)
    broken.link(6, 5)
    collect(
        {
            "a.atr": disk.to_atr(),
            "b.zip": zipped({"in.zip": zipped({"d.dcm": dcm(disk)}), "README": b"Hello\n"}),
            "broken.atr": bytes(broken.atr),
            "cut.zip": zipped({"x": noise(99)})[:-9],
            "sub/hello": '; A comment\n10 PR. "HELLO"\n'.encode("utf-16"),
            "t.cas": cas(saved("10 GOTO 20")),
            "typo.bas": TYPO,
            "turbo.lst": "10 REPEAT\n20 UNTIL 1\n",
            "pc.bas": "10 SCREEN 1\n20 PRINT 1\n30 END\n",
            "errors.txt": "1 Out of luck\n2 Out of time\n3 No such thing\n",
            "notes.bas": "This is no program.\n",
            "source.lst": "10 *=$600\n20 LOOP LDA #1\n30 RTS\n",
            ".git/hidden.bas": HELLO,
        }
    )
    if os.name == "posix":
        os.mkfifo("c/pipe")
        os.symlink("..", "c/sub/loop")
    found, report = items()
    assert {name: (it["type"], it["duplicate_of"]) for name, it in found.items()} == {
        "a.atr": ("disk", None),
        "a.atr:A.DAT": ("program", None),
        "b.zip": ("archive", None),
        "b.zip:in.zip": ("archive", None),
        "b.zip:in.zip:d.dcm": ("disk", "c/a.atr"),
        "b.zip:in.zip:d.dcm:A.DAT": ("program", "c/a.atr:A.DAT"),
        "broken.atr": ("disk", None),
        "broken.atr:A.DAT": ("program", "c/a.atr:A.DAT"),
        "cut.zip": ("unreadable", None),
        "pc.bas": ("program", None),
        "sub/hello": ("program", "c/a.atr:A.DAT"),
        "t.cas": ("tape", None),
        "t.cas:FILE1.BAS": ("program", None),
        "turbo.lst": ("program", None),
        "typo.bas": ("program", None),
    }
    assert found["broken.atr"]["damage"] == [
        "sector 6: FONT loops back to sector 5",
        "sector 7: the end of FONT starts here: 1 sector",
    ]
    assert found["cut.zip"]["damage"] == ["the ZIP archive is damaged or cut short"]
    assert "there is no line 20" in found["t.cas:FILE1.BAS"]["findings"][0]
    assert "syntax error" in found["typo.bas"]["damage"][0]
    assert report["totals"]["DOS 2.0S"] == {"found": 3, "distinct": 2, "damaged": 1, "findings": 0}
    assert report["other_files"] == 7
    assert found["pc.bas"]["format"] == "unknown BASIC"
    assert "looks like Microsoft BASIC" in found["pc.bas"]["damage"][0]
    assert found["turbo.lst"]["format"] == "Turbo-BASIC XL"
    listed = CliRunner().invoke(main, ["list", found["b.zip:in.zip:d.dcm:A.DAT"]["name"]])
    assert listed.stdout == HELLO


def test_archives_are_not_opened_without_end():
    data = HELLO.encode()
    for _ in range(5):
        data = zipped({"z": data})
    collect({"z": data})
    assert items()[0]["z:z:z:z"]["damage"] == ["it is inside 3 other archives"]


@pytest.mark.posix
def test_each_way_in_which_a_run_can_go(monkeypatch):
    monkeypatch.delenv("A8KIT_TURBO", raising=False)
    large = Disk.formatted("sparta", "double", sectors=2000)
    for name, data in {"BIG": bytes(400_000), "PAD": bytes(99_000), "FONT": b"f"}.items():
        large.write(f"DIR/{name}", data)
    large.write("DIR/READER", saved(READER))
    collect(
        {
            "alone/reader.bas": READER,
            "beside/reader.bas": READER,
            "beside/font": "f",
            "boots.atr": bootable_disk({"A": saved("10 INPUT A")}, "A"),
            "busy.bas": "10 A=A+1:GOTO 10\n",
            "jams.bas": "10 POKE 1536,2:X=USR(1536)\n",
            "turbo.lst": "10 REPEAT\n20 UNTIL 1\n",
            "large.atr": large.to_atr(),
            "typo.bas": TYPO,
        }
    )
    runs = {name: item["run"] for name, item in items("--run --frames 120")[0].items()}
    assert {name: run["result"] for name, run in runs.items()} == {
        "alone/reader.bas": "error",
        "beside/reader.bas": "ended",
        "boots.atr": "waiting",
        "boots.atr:A": "waiting",
        "busy.bas": "running",
        "jams.bas": "crashed",
        "large.atr": "not started",
        "large.atr:DIR/READER": "ended",
        "turbo.lst": "ended",
        "typo.bas": "not started",
    }
    failed = runs["alone/reader.bas"]
    assert (failed["error"], failed["line"]) == (170, 10)
    assert "file not found" in failed["reason"]


@pytest.mark.posix
def test_a_disk_whose_loader_gives_up_has_not_started():
    sectors = Sectors.zeroed()
    sectors.patch(1, 0, b"\0\1\0\7\7\7\x38\x60")  # SEC, RTS
    collect({"d.atr": bytes(sectors.atr)})
    run = items("--run --frames 120")[0]["d.atr"]["run"]
    assert (run["result"], "does not boot" in run["reason"]) == ("not started", True)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.pictures, self.text = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.pictures += [dict(attrs)["src"]] if tag == "img" else []

    def handle_data(self, data):
        self.text.append(data)


@pytest.mark.posix
def test_the_gallery_has_screenshots_and_names_stay_text():
    collect({HOSTILE_NAME: "10 SETCOLOR 2,3,6\n", os.fsdecode(b"caf\xe9.bas"): TYPO})
    table = survey("c --run --html g.html").stdout
    page, spelt = Page("g.html"), '<img src=x onerror="a()">&amp;\\x1b[2J\\n.bas'
    assert spelt in page.text
    assert table.splitlines()[0].endswith(f"c/{spelt}")
    (source,) = page.pictures
    picture = Image.open(io.BytesIO(b64decode(source.partition(",")[2]))).convert("RGB")
    red, green, blue = picture.getpixel((200, 150))
    assert red > max(green, blue)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("none", "none: there is no such folder or file"),
        (
            "c --html c/d.atr",
            "c/d.atr: it exists and is not a web page that a8kit wrote but a disk",
        ),
        posix("c --run --os-rom c/d.atr", "c/d.atr"),
    ],
)
def test_refusals(arguments, message):
    collect({"d.atr": Disk.blank().to_atr()})
    result = survey(arguments, status=1)
    assert (result.stdout, message in result.stderr) == ("", True)


@pytest.mark.posix
def test_a_source_is_a_program_and_other_text_is_not():
    collect(
        {
            "main.txt": '$include "part.txt"\nget_ready=1/0\n',
            "part.txt": "print 1\n",
            "broken.txt": "$options mode=extended\nprint (\n",
            "loop.txt": "do\r\nloop\r\n".encode("utf-16"),
            "manual.md": "# How to begin\n$options mode=extended\n",
            "settings.ini": "width=40\nheight=24\n",
            "notes.txt": "Remember the milk.\nPrint it out and go home.\n",
        }
    )
    found, _report = items("--run --frames 100")
    assert {name: (it["form"], it["format"]) for name, it in found.items()} == {
        "main.txt": ("source", "Atari BASIC"),
        "part.txt": ("source", "Atari BASIC"),
        "loop.txt": ("source", "Turbo-BASIC XL"),
        "broken.txt": ("source", "unknown BASIC"),
    }
    assert found["main.txt"]["run"]["error"] == 11
    assert found["broken.txt"]["damage"] == ["2:8: expected an expression [syntax]"]


@pytest.mark.posix
def test_a_turbo_program_is_compiled_or_says_why_not(monkeypatch):
    monkeypatch.delenv("A8KIT_TURBO", raising=False)
    collect({"turbo.lst": "10 REPEAT\n20 UNTIL 1\n", "lists.lst": "10 DO:LIST:LOOP\n"})
    found = items("--run")[0]
    assert found["turbo.lst"]["run"]["reason"] == "compiled to machine code"
    assert "LIST shows the program" in found["lists.lst"]["run"]["reason"]


def test_failures_are_counted_by_cause_and_a_listing_gets_the_dialect_that_takes_it():
    foreign = {f"ms{n}.bas": f'10 PRINT TAB({n});"HI"\n' for n in (1, 2)}
    collect(foreign | {"typo.lst": TYPO, "turbo.lst": '10 INPUT "AGE";A\n'})
    found, report = items()
    assert [found[name]["format"] for name in ("ms1.bas", "turbo.lst")] == [
        "unknown BASIC",
        "Turbo-BASIC XL",
    ]
    assert report["causes"] == {"it looks like Microsoft BASIC": 2, "it can't be read [syntax]": 1}
