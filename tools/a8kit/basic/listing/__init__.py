"""Reads listings in every supported encoding, and writes them as ATASCII or Unicode text."""
