"""Makes the smallest program that behaves the same. docs/reference/minify.md has each pass."""

from a8kit.basic.minifier.pipeline import Minified, minify

__all__ = ["Minified", "minify"]
