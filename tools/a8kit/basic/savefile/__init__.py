"""Tokenized files, as SAVE writes them and as they are found."""

from a8kit.basic.savefile.reader import DIRECT_LINE_NUMBER, read_tokenized

__all__ = ["DIRECT_LINE_NUMBER", "read_tokenized"]
