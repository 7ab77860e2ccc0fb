"""Output files: what one may replace, and how it comes to appear whole or not at all."""

from collections.abc import Callable

from smallboard.saving.drafts import writing
from smallboard.saving.outputs import Kind, OutputFile

__all__ = ["Kind", "OnProgress", "OutputFile", "writing"]

OnProgress = Callable[[str, int, int], None]
"""Hears the name of a stage, how much of it is done, and how much there is."""
