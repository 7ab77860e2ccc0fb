"""Sphinx's settings, for .ci/docs.

The source folder is the top of the repository, so that the links of the plain files work unchanged.
"""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from smallboard import __version__

project = "smallboard"
release = __version__
root_doc = "docs/index"
include_patterns = [
    "docs/index.md",
    "docs/*/*.md",
    "results/README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
]
exclude_patterns = [".*", "build", "**/node_modules"]  # only to save walking them
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

html_theme = "furo"
html_title = f"smallboard {release}"
html_copy_source = False
html_show_copyright = False
highlight_language = "none"
smartquotes = False  # or --flag would lose a hyphen
myst_heading_anchors = 4

default_role = "py:obj"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_inherit_docstrings = False
autodoc_default_options = {"members": True, "undoc-members": True, "show-inheritance": True}
python_maximum_signature_line_length = 80
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

# The other members of a game serve only the rest of smallboard, as do the methods below.
_PUBLIC_OF_A_GAME = {"position", "name", "title", "options", "drops", "slide"}
_INTERNAL = {("Opponent", "choose_from"), ("TableKind", "of")}


def _add_the_menu(app: Sphinx, page: str, source: list[str]) -> None:
    """Each table of the index is a part of the menu."""
    if page == root_doc:
        for part in source[0].split("\n## ")[1:]:
            pages = "\n".join(re.findall(r"(?m)^\| \[.+?\]\((.+?)\.md\)", part))
            caption = part.partition("\n")[0]
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{pages}\n```\n"


def _is_internal(app: Sphinx, kind: str, name: str, *_: Any) -> bool | None:
    owner = app.env.current_document.autodoc_class
    if owner in ("Game", "Wong", "Ganymede") and name not in _PUBLIC_OF_A_GAME:
        return True
    return (owner, name) in _INTERNAL or None


def _tidy_a_field(app: Sphinx, kind: str, name: str, _: Any, __: Any, lines: list[str]) -> None:
    if kind in ("attribute", "property") and lines:
        if lines[0].startswith("Alias for field number"):
            lines.clear()
        else:
            lines.insert(0, "\\")  # or Napoleon would take the words before a colon for a type


def _add_a_front_door(app: Sphinx, _: Exception | None) -> None:
    page = f'<!doctype html><meta http-equiv="refresh" content="0; url={root_doc}.html">\n'
    Path(app.outdir, "index.html").write_text(page, "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_the_menu)
    app.connect("autodoc-skip-member", _is_internal)
    app.connect("autodoc-process-docstring", _tidy_a_field, priority=0)
    app.connect("build-finished", _add_a_front_door)
