"""A real DOS boots, reads and extends disks that we wrote, and we read the result.

No DOS may be shipped, so name your own images: make test-roms DOS=mydos.atr:sparta.atr ...
"""

import os

import pytest

from a8kit import open_image
from a8kit.disk import Disk
from support.disk_bench import saved
from support.disks import contents, noise

IMAGES = [path for path in os.environ.get("A8KIT_TEST_DOS", "").split(os.pathsep) if path]
LARGER_SIZES = [("enhanced", None), ("single", 944), ("double", 1440), ("double", 65_535)]

PROGRAM = """
10 DIM N$(30):OPEN #1,4,0,"D:{folder}DATA":FOR I=1 TO 700:GET #1,A:SUM=SUM+A:NEXT I:CLOSE #1
20 OPEN #1,9,0,"D:{folder}DATA":? #1;"MORE":CLOSE #1:OPEN #1,9,0,"D:EMPTY":? #1;"MORE":CLOSE #1
30 FOR F=1 TO 12:N$="D:{folder}N":N$(LEN(N$)+1)=STR$(F):OPEN #1,8,0,N$
40 FOR I=1 TO 30:? #1;"0123456789":NEXT I:CLOSE #1:NEXT F
50 XIO 33,#1,0,0,"D:GONE":? "SUM ";SUM
"""


@pytest.mark.parametrize("image", IMAGES, ids=os.path.basename)
def test_it_works_with_our_disks(atari, tmp_path, image):
    dos = open_image(image)
    has_directories = Disk.formatted(dos=dos).format in ("MyDOS", "SpartaDOS")
    folder = "SUB/DEEP/" * has_directories
    for density, sectors in [(None, None), *LARGER_SIZES * has_directories]:
        disk = Disk.formatted(None, density, sectors=sectors, dos=dos, run="MAIN")
        disk.write("MAIN", saved(PROGRAM.format(folder=folder.replace("/", ">"))))
        # This pushes the other files to the far end of the disk.
        disk.write("PAD", bytes((disk.free_sectors - 200) * (disk.sector_size - 12)))
        for name, data in {f"{folder}DATA": noise(700), "EMPTY": b"", "GONE": noise(300)}.items():
            disk.write(name, data)
        expected = contents(disk) | {f"{folder}N{n}": b"0123456789\x9b" * 30 for n in range(1, 13)}
        expected |= {f"{folder}DATA": noise(700) + b"MORE\x9b", "EMPTY": b"MORE\x9b"}

        (tmp_path / "d.atr").write_bytes(disk.to_atr())
        atari.run(tmp_path / "d.atr")
        atari.expect(f"SUM {sum(noise(700))}")
        result = Disk(atari.disk_image())
        assert result.check() == []
        result.undelete("GONE")
        assert contents(result) == expected
