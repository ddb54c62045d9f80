"""Makes the smallest program that behaves the same. docs/minify.md tells what each pass does."""

from a8kit.basic.transforms.minify.pipeline import Minified, minify

__all__ = ["Minified", "minify"]
