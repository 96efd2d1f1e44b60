"""Writes a result to files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError
from grandfront.lab.reports.markdown import markdown_of
from grandfront.lab.reports.page import page_of
from grandfront.lab.reports.sheets import sheet_of
from grandfront.lab.reports.summary import figures_of
from grandfront.lab.results_file import path_of
from grandfront.lab.runs import File, check_folder
from grandfront.support.files import write_atomically


def check_file(file: File) -> Path:
    path = path_of(file, "a file")
    check_folder(path.parent)
    try:
        if not path.parent.is_dir():
            raise GrandfrontError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise GrandfrontError(f"cannot write {path}: it is not a regular file")
        if path.exists():
            path.open("ab").close()
    except (OSError, ValueError) as failure:
        raise GrandfrontError(f"cannot write {path}: {getattr(failure, 'strerror', failure)}") from None
    return path


def report(
    result: Mapping[str, Any],
    *,
    html: File | None = None,
    markdown: File | None = None,
    csv: File | None = None,
    charts: File | None = None,
) -> None:
    """Write a result as a page, as Markdown, as a table, and as SVG charts in a folder."""
    try:
        forms = (html, page_of), (markdown, markdown_of), (csv, sheet_of)
        texts = {check_file(file): make(result) for file, make in forms if file is not None}
        if charts is not None:
            check_folder(folder := path_of(charts, "the folder for charts"))
            texts |= {folder / f"{name}.svg": chart for name, chart in figures_of(result).items()}
            folder.mkdir(parents=True, exist_ok=True)
    except (KeyError, TypeError) as failure:
        raise GrandfrontError("this is not a result of the lab") from failure
    for path, text in texts.items():
        write_atomically(path, text.encode(errors="replace"), GrandfrontError)
