"""Lines of BASIC that bring 6502 code with them."""


def poked(code, address=1536, line=1):
    """Two lines that put the code, which is in hex, into memory."""
    numbers = bytes.fromhex(code)
    last = address + len(numbers) - 1
    return (
        f"{line} RESTORE {line + 1}:FOR I={address} TO {last}:READ B:POKE I,B:NEXT I",
        f"{line + 1} DATA {','.join(map(str, numbers))}",
    )


def machine_code(code):
    """Lines 1 to 3, which run the code from page 6."""
    return (*poked(code), "3 X=USR(1536)")


def vertical_blank(code):
    """Lines 1 to 3, which make the code the second stage of the vertical blank."""
    # PLA, then SETVBV with the routine at $060B. It ends by jumping to XITVBV.
    return machine_code(f"68 a00b a206 a907 205ce4 60 {code} 4c62e4")


# Takes about 100 frames, and returns.
SLOW_ROUTINE = "68 a906 85cb a200 a000 88 d0fd ca d0fa c6cb d0f6 60"
