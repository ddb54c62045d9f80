import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import build_disk, open_image
from a8kit.cli import main
from a8kit.disk import Disk
from support.disk_bench import saved
from support.disks import Sectors, contents, disk_with, mydos_disk, noise

FILES = {"GAME.BAS": saved("10 END"), "NOTES.TXT": b"A\x9b\xc2\x9b", "DATA": noise(300)}


@pytest.fixture(autouse=True)
def _folder_with_disks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sectors = Sectors(disk_with(FILES))
    Path("d.atr").write_bytes(sectors.atr)
    sectors.link(7, 6)
    Path("loop.atr").write_bytes(sectors.atr)
    Path("mydos.atr").write_bytes(mydos_disk().atr)
    Path("text").write_bytes(b"10 END\n")


def disk(arguments, status=0):
    result = CliRunner(catch_exceptions=False).invoke(main, f"disk {arguments}")
    assert result.exit_code == status, result.output
    return result


def files():
    return contents(open_image("d.atr"))


def test_new():
    disk("new d.atr --force --density double --bootable")
    assert (open_image("d.atr").format, list(files())) == ("DOS 2.0D", ["A8KIT.SYS"])


def test_ls():
    disk("lock d.atr data")
    assert disk("ls d.atr").stdout.splitlines() == [
        f"  GAME.BAS          {len(FILES['GAME.BAS'])}     1  tokenized BASIC",
        "  NOTES.TXT          4     1  data",
        "* DATA             300     3  data",
        "d.atr: DOS 2.0S, single density, 3 files, 702 free sectors",
    ]
    assert "damaged: sector 7: DATA loops back to sector 6" in disk("ls loop.atr").stdout
    assert "  SUB/ " in disk("ls mydos.atr").stdout


def test_ls_as_json_with_a_pattern():
    assert json.loads(disk("ls d.atr 'd*' --json").stdout) == {
        "image": "d.atr",
        "format": "DOS 2.0S",
        "density": "single",
        "sector_count": 720,
        "sector_size": 128,
        "free_sectors": 702,
        "boot_program": None,
        "files": [
            {
                "name": "DATA",
                "size": 300,
                "sectors": 3,
                "locked": False,
                "is_directory": False,
                "kind": "data",
                "damage": None,
            }
        ],
    }


def test_get():
    disk("get d.atr data -o out")
    assert Path("out").read_bytes() == disk("get d.atr DATA").stdout_bytes == FILES["DATA"]
    assert disk("get d.atr notes.txt --text").stdout == "A\n⟦B⟧\n"


def test_put():
    disk("put d.atr text")
    disk("put d.atr --text A=text")
    disk("put d.atr --tokenize B=text")
    assert files() == FILES | {"TEXT": b"10 END\n", "A": b"10 END\x9b", "B": saved("10 END")}


def test_put_says_what_it_replaced():
    assert disk("put d.atr --raw DATA=text").stderr == "d.atr: replaced DATA\n"
    assert "use --tokenize" in disk("put d.atr --raw GAME.BAS=text", status=1).stderr


def test_put_converts_a_file_as_build_does():
    Path("text").write_text('; a comment\n10 ? "A|B"\n')
    names = ["P.BAS", "P.LST", "P.TXT"]
    disk("put d.atr " + " ".join(f"{name}=text" for name in names))
    built = Disk(build_disk(None, [f"{name}=text" for name in names]))
    assert [files()[name] for name in names] == [built.read(name) for name in names]
    assert files()["P.LST"] == b'10 ? "A|B"\x9b'


def test_put_warns_of_host_text_that_it_leaves_alone():
    assert "INPUT can't read its line ends" in disk("put d.atr SCORES=text").stderr


def test_mv_lock_unlock_and_rm():
    disk("mv d.atr data kept")
    disk("lock d.atr '*'")
    disk("unlock d.atr '*.?A?' notes.txt")
    assert "KEPT is locked" in disk("rm d.atr '*.*'", status=1).stderr
    disk("rm d.atr game.bas 'G*' notes.txt")
    assert files() == {"KEPT": FILES["DATA"]}


@pytest.mark.parametrize("format", ["mydos", "sparta"])
def test_directories(format):
    disk(f"new d.atr --force --format {format} --density double --sectors 65535")
    disk("put d.atr a/b/one=text GAMES/=text")
    disk("mkdir d.atr EMPTY")
    disk("mv d.atr A/B C")
    disk("mv d.atr C GAMES/")
    assert files() == dict.fromkeys(["GAMES/TEXT", "GAMES/C/ONE"], b"10 END\n")
    disk("rm d.atr '*' '*/*' '*/*/*'")
    assert (open_image("d.atr").files(), open_image("d.atr").check()) == ([], [])


def test_deleted_files_are_listed_and_brought_back():
    disk("rm d.atr '*'")
    disk("put d.atr text")
    disk("rm d.atr text")
    disk("put d.atr A=text")
    assert disk("ls d.atr --deleted").stdout.splitlines()[:2] == [
        "  NOTES.TXT          4     1  data",
        "  DATA             300     3  data",
    ]
    disk("undelete d.atr data --as OLD")
    assert disk("undelete d.atr '*'").stdout == "d.atr: undeleted NOTES.TXT\n"
    assert files() == {"A": b"10 END\n", "NOTES.TXT": FILES["NOTES.TXT"], "OLD": FILES["DATA"]}


def test_repair_writes_a_copy_and_says_what_it_did():
    before = Path("loop.atr").read_bytes()
    assert disk("repair loop.atr -o new.atr").stdout.splitlines()[-2:] == [
        "new.atr: DATA has 300 bytes: its end was found and joined on, and no sector is missing",
        "new.atr: 2 faults mended",
    ]
    disk("check new.atr")
    report = json.loads(disk("repair loop.atr -o new.atr --force --json").stdout)
    assert (len(report["mended"]), report["remaining"]) == (2, [])
    assert Path("loop.atr").read_bytes() == before


def test_an_image_that_is_cut_short_says_so():
    Path("d.atr").write_bytes(Path("d.atr").read_bytes()[:50_000])
    for arguments in ("ls d.atr", "get d.atr DATA", "extract d.atr out"):
        assert "d.atr: warning: sector 390: the image ends here" in disk(arguments).stderr


def test_extract():
    disk("put d.atr --text text")
    paths = disk("extract d.atr out --text").stdout.split()
    assert paths == [str(Path("out", name)) for name in files()]
    assert Path("out/TEXT").read_text() == "10 END\n"
    assert Path("out/GAME.BAS").read_bytes() == FILES["GAME.BAS"]


def test_extract_from_a_damaged_disk():
    result = disk("extract loop.atr out --json", status=1)
    problem = (
        "sector 7: DATA loops back to sector 6; its end was found and joined on, "
        f"and no sector is missing; saved 300 bytes as {Path('out/DATA.partial')}"
    )
    assert result.stderr == f"loop.atr: {problem}\n"
    assert json.loads(result.stdout)[1:] == [
        {"name": "NOTES.TXT", "path": str(Path("out/NOTES.TXT")), "problem": None},
        {"name": "DATA", "path": str(Path("out/DATA.partial")), "problem": problem},
    ]


def test_check():
    assert disk("check d.atr").stdout == "d.atr: DOS 2.0S, nothing wrong\n"
    assert disk("check loop.atr", status=1).stdout.splitlines() == [
        "loop.atr: sector 7: DATA loops back to sector 6",
        "loop.atr: sector 8: the end of DATA starts here: 1 sector",
    ]
    sectors = Sectors(open_image("d.atr"))
    sectors.patch(361, 1, [9])
    Path("count.atr").write_bytes(sectors.atr)
    assert disk("check count.atr", status=1).stdout.endswith("but has 1 (harmless)\n")
    first = json.loads(disk("check loop.atr --json", status=1).stdout)["findings"][0]
    assert first == {"sector": 7, "message": "DATA loops back to sector 6", "harmless": False}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("new d.atr", 1, "d.atr: it exists already; --force replaces it"),
        ("ls text", 1, "text: not a disk image"),
        ("get d.atr GAME -o out", 1, "d.atr: there is no file GAME; did you mean GAME.BAS?"),
        ("get d.atr GAME.BAS --text", 1, "use: a8kit list d.atr:GAME.BAS"),
        ("get d.atr DATA -o d.atr", 1, "d.atr: -o writes a host file"),
        ("get loop.atr DATA -o out", 1, "loop.atr: sector 7: DATA loops back"),
        ("put d.atr text loop.atr", 1, "d.atr: LOOP.ATR does not fit: 37 sectors are lacking"),
        ("put d.atr LONG_NAME=text", 1, "as in LONGNAME=text"),
        ("put d.atr text TEXT=d.atr", 1, "text and d.atr would both be TEXT"),
        ("put d.atr text --text --tokenize", 2, "exclude each other"),
        ("put d.atr DIR/A=text", 1, "d.atr: DOS 2.0S has no directories"),
        ("rm mydos.atr SUB", 1, "mydos.atr: the directory SUB is not empty"),
        ("new n.atr --sectors 2000", 1, "DOS 2 has 720 sectors in single density"),
        ("new n.atr --format sparta --sectors 70000", 1, "from 16 to 65,535 sectors"),
        ("new n.xfd --format sparta --sectors 2000", 1, "an XFD must have one of the three"),
        ("new n.atr --format mydos --bootable", 1, "the D: handler can't read MyDOS"),
        ("new n.atr --dos d.atr", 1, "d.atr: there is no DOS on it that boots"),
        ("new n.atr --dos d.atr --bootable", 2, "exclude each other"),
        ("repair loop.atr -o loop.atr --force", 1, "loop.atr: it is an input too"),
        ("repair loop.atr -o d.atr", 1, "d.atr: it exists already; --force replaces it"),
        ("convert d.atr -o text --force", 1, "text: it exists and is not a disk image"),
        ("undelete d.atr DATA", 1, "d.atr: there is no deleted file DATA"),
        ("put none.atr text", 1, "none.atr: cannot read it"),
        ("rm loop.atr GAME.BAS", 1, "loop.atr: the disk is damaged, so it is left alone"),
        ("rm d.atr DATA NONE", 1, "d.atr: there is no file NONE"),
        ("extract d.atr text", 1, "text: cannot make the folder"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(arguments, status, message):
    def folder():
        return {path.name: path.read_bytes() for path in Path().iterdir()}

    before = folder()
    result = disk(arguments, status)
    assert message in result.stderr
    assert (result.stdout, folder()) == ("", before)


@pytest.mark.parametrize(
    ("sector", "saved", "data"),
    [
        (7, "DATA.partial", FILES["DATA"][:125] + bytes(125) + FILES["DATA"][250:]),
        (361, "LOST006", FILES["DATA"]),
    ],
    ids=["in a file", "in the directory"],
)
def test_a_wiped_sector_never_passes_for_success(sector, saved, data):
    sectors = Sectors(open_image("d.atr"))
    sectors.patch(sector, 0, bytes(128))
    Path("wiped.atr").write_bytes(sectors.atr)
    assert "harmless" not in disk("check wiped.atr", 1).stdout
    assert "blank" in disk("ls wiped.atr").output
    disk("extract wiped.atr saved", 1)
    assert Path("saved", saved).read_bytes() == data
    assert "lost for good; keep wiped.atr" in disk("repair wiped.atr -o copy.atr", 1).stdout


def test_get_takes_a_colon():
    assert disk("get d.atr:DATA").stdout_bytes == FILES["DATA"]


def test_a_program_tokenized_under_a_listing_s_name_gets_a_warning():
    Path("game.lst").write_text("10 END\n")
    warning = disk("put d.atr game.lst --tokenize").stderr
    assert "GAME.BAS is unchanged; to replace that, write GAME.BAS=game.lst" in warning
    assert "warning" not in disk("put d.atr GAME.BAS=game.lst --tokenize").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        ("disk ls d.atr loop.atr", 2, "loop.atr is a second image, not a pattern. a8kit survey"),
        ("disk check d.atr loop.atr", 2, "a8kit survey"),
        ("disk ls .", 1, "it is a folder; a8kit survey ."),
        ("ls d.atr", 2, "'a8kit disk ls'"),
        ("disk dir d.atr", 2, "'a8kit disk ls'"),
        ("disk get d.atr", 2, "Missing argument 'NAME'"),
        ("list d.atr GAME.BAS", 2, "with a colon: d.atr:GAME.BAS"),
        ("list d.atr", 1, "as in d.atr:MINE.BAS"),
        ("disk get d.atr DATA", 1, "it is deleted; a8kit disk undelete"),
        ("build d.atr:MINE.BAS -o loop.atr", 1, "--force"),
    ],
)
def test_a_likely_mistake_is_answered_with_the_right_command(arguments, status, advice):
    disk("mv d.atr GAME.BAS MINE.BAS")
    disk("rm d.atr DATA")
    result = CliRunner(catch_exceptions=False).invoke(main, arguments)
    assert result.exit_code == status
    assert advice in result.stderr
