"""Where analysis templates are kept. The grammar reads their words, and the analyst the rest."""

import os
from pathlib import Path

from storelens.workspace.workspace import Workspace
from storelens_resources import ROOT

_FOLDER = "templates"


def templates_folder(workspace: Workspace) -> Path:
    return workspace.folder / _FOLDER


def template_files(workspace: Workspace) -> dict[str, Path]:
    """Return the templates by name. A user's file replaces the shipped one of the same name."""
    folders = (ROOT / "templates", templates_folder(workspace))
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def template_edits(workspace: Workspace) -> set[tuple[str, int]]:
    """Return a cheap fingerprint of the user's templates, which changes when one is added, edited or removed."""
    try:  # Several times a question, and far quicker than a Path.
        return {(entry.name, entry.stat().st_mtime_ns) for entry in os.scandir(f"{workspace.folder}/{_FOLDER}")}
    except OSError:
        return set()
