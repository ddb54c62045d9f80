"""A few statements for each kind of output."""

_INTERRUPT = "".join(
    f"POKE {1536 + n},{byte}:"
    for n, byte in enumerate([72, 169, "{}", 141, 24, 208, 104, 64])  # It sets COLPF2.
)

OUTPUTS = [
    ("GR.7:COLOR 1:PLOT {},1", "bitmap"),
    ("POKE 710,{}", "colour 710"),
    (f"{_INTERRUPT}POKE 512,0:POKE 513,6:POKE 39976,130:POKE 54286,192", "scanline colours"),
    ("POKE 756,128:POKE 32768,{}", "font"),
    ("POKE 704,55:POKE 53261,255:POKE 53248,{}", "player 0"),
    ("POKE 705,55:POKE 53265,12:POKE 53253,{}", "missile 1"),
    ("SOUND 2,{},10,8:SOUND 2,0,0,0", "voice 2"),
    ('OPEN #1,8,0,"D:S":? #1;{}:CLOSE #1', "file D1:S"),
    ("LPRINT {}", "printer"),
]
"""Each has a place for a number, and the channel in which that number shows."""
