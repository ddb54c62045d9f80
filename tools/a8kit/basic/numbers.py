"""The Atari's six-byte BCD floating-point numbers: a sign, a power of 100, and ten digits."""

import re
from functools import lru_cache

from a8kit.diagnostics import A8Error

SIZE = 6
ZERO = bytes(SIZE)

_NEGATIVE = 0x80
_BIAS = 0x40
_POWERS = range(_BIAS - 49, _BIAS + 49)
_TYPED_DIGITS = 9
_TYPED = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:E([-+]?[0-9][0-9]?))?")


@lru_cache(maxsize=4096)
def from_bcd(data: bytes) -> int | float:
    """The value of six bytes: an `int` if it is whole, else the nearest `float`."""
    digits = data[1:].hex()
    if len(data) != SIZE or not digits.isdigit():
        raise A8Error(f"the bytes {data.hex(' ')} are not an Atari number")
    mantissa = -int(digits) if data[0] & _NEGATIVE else int(digits)
    exponent = 2 * ((data[0] & ~_NEGATIVE) - _BIAS) - 8
    scale: int = 10 ** abs(exponent)
    if exponent >= 0:
        return mantissa * scale
    return mantissa / scale if mantissa % scale else mantissa // scale


def to_bcd(value: int | float) -> bytes:
    """The six bytes nearest to `value`. Below 1E-98 that is zero; from 1E+98 it is an error."""
    if not abs(value) < 1e98:
        raise A8Error(f"{value} is out of the Atari's range, which ends below 1E+98")
    # An even power of ten leaves room for nine digits, an odd one for ten.
    decimals = 8 + int(f"{value:.9e}".partition("e")[2]) % 2
    digits, _, exponent = f"{abs(value):.{decimals}e}".replace(".", "").partition("e")
    packed = _pack(value < 0, digits, int(exponent) - decimals)
    if packed is None:
        raise A8Error(f"{value} rounds to 1E+98, which is out of the Atari's range")
    return packed if any(packed[1:]) else ZERO


def scan_number(text: str, start: int = 0) -> tuple[bytes, int] | None:
    """Read a number as the operating system does, quirks included. Return it and where it ends."""
    if not start and len(text) <= _TYPED_DIGITS and text.isascii() and text.isdigit():
        return _pack(False, text, 0) or ZERO, len(text)
    match = _TYPED.match(text, start)
    number = match and _read(match[0], *match.groups(""))
    return (number[0], start + number[1]) if number else None


def scan_ten_digits(text: str, start: int = 0) -> tuple[bytes, int] | None:
    """Read a number as AltirraOS does. It keeps a tenth digit where there is room for one."""
    match = _TYPED.match(text, start)
    if not match:
        return None
    sign, whole, fraction, typed_exponent = match.groups("")
    exponent = int(typed_exponent or 0)
    packed = _pack(sign == "-", whole + fraction, exponent - len(fraction))
    # An exponent of zero is taken for no exponent, so 1E0 ends before its E.
    end = match.start(4) - 1 if typed_exponent and not exponent else match.end()
    return None if packed is None else (packed if any(packed[1:]) else ZERO, end)


@lru_cache(maxsize=1024)
def _read(
    typed: str, sign: str, whole: str, fraction: str, typed_exponent: str
) -> tuple[bytes, int] | None:
    end = len(typed)
    digits = (whole + fraction).lstrip("0")
    dropped = max(len(digits) - _TYPED_DIGITS, 0)
    exponent = max(dropped - len(fraction), 0)
    if typed_exponent:
        exponent += int(typed_exponent)
        if exponent == 0:
            # The ROM takes a sum of zero for "no exponent here", so 1E0 ends before its E.
            end = typed.index("E")
    exponent -= max(len(fraction) - dropped, 0)
    packed = _pack(sign == "-", digits[:_TYPED_DIGITS], exponent)
    return None if packed is None else (packed, end)


def format_number(data: bytes) -> str:
    """The number as LIST and PRINT show it."""
    sign = "-" if data[0] & _NEGATIVE else ""
    digits = data[1:].hex().upper()
    power = (data[0] & ~_NEGATIVE) - _BIAS
    if not data[0] or not any(data[1:]):
        return sign + "0"
    if -1 <= power <= 4:
        point = 2 * power + 2
        whole, fraction = digits[:point].lstrip("0") or "0", digits[point:].rstrip("0")
        return f"{sign}{whole}.{fraction}".rstrip(".")
    if digits[0] == "0":
        mantissa = f"{digits[1]}.{digits[2:].rstrip('0')}".rstrip(".")
        return f"{sign}{mantissa}E{2 * power:+03}"
    return f"{sign}{digits[0]}.{digits[1]}{digits[2:].rstrip('0')}E{2 * power + 1:+03}"


def _pack(negative: bool, digits: str, exponent: int) -> bytes | None:
    """Pack digits × 10^exponent, or return None if that is too large."""
    sign = _NEGATIVE if negative else 0
    digits = (digits + "0" * (exponent % 2)).lstrip("0")
    if len(digits) % 2:
        digits = "0" + digits
    power = _BIAS + exponent // 2 + len(digits) // 2 - 1
    if not digits or power < _POWERS.start:
        return bytes([sign]) + ZERO[1:]
    if power not in _POWERS:
        return None
    return bytes([sign | power]) + bytes.fromhex(digits.ljust(10, "0")[:10])
