from a8kit.basic import CrossReference, cross_reference, read_program

SOURCE = """\
10 DIM A$(N),T(3):MENU=40
20 INPUT A$:FOR I=1 TO N:T(I)=I:NEXT I
30 GET #C,K:ON K GOSUB 40,40,99:IF K THEN 20
40 TRAP 40000:RESTORE 10:GOTO MENU:GOTO K*10
; a8kit variables: OLD
"""


def uses(dim=(), write=(), read=()):
    return {"dim": list(dim), "write": list(write), "read": list(read)}


def test_the_whole_index():
    assert cross_reference(read_program(SOURCE)) == CrossReference(
        labels={},
        variables={
            "A$": uses(dim=[10], write=[20]),
            "C": uses(read=[30]),
            "I": uses(write=[20], read=[20]),
            "K": uses(write=[30], read=[30, 40]),
            "MENU": uses(write=[10], read=[40]),
            "N": uses(read=[10, 20]),
            "OLD": uses(),
            "T(": uses(dim=[10], write=[20]),
        },
        lines={
            10: {"RESTORE": [40]},
            20: {"GOTO": [30]},
            40: {"GOSUB": [30], "GOTO": [40]},
            99: {"GOSUB": [30]},
        },
        missing=[99],
        computed=[40],
    )
