"""A plugin's folder, made loadable as it stands, whether or not it is installed."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grandfront import GrandfrontError
from grandfront.rules.loading.discovery import installed_source
from grandfront.support.files import TomlText

KINDS = ("game", "variant", "bot")


def _dig(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder, file = folder.resolve(), folder / "pyproject.toml"
        if not file.is_file():
            raise GrandfrontError(f"{folder} has no pyproject.toml; name a plugin's folder, or a TOML variant file")
        settings = TomlText.read(file).parse()
        self.name, self.version = _dig(settings, "project", "name"), _dig(settings, "project", "version") or "0"
        if not isinstance(self.name, str) or not re.fullmatch(r"[A-Za-z0-9._-]+", self.name):
            raise GrandfrontError(f"{file}: project.name: the package needs a name")
        self.points: dict[str, dict[str, str]] = {}
        for kind in KINDS:
            points = self.points[kind] = _dig(settings, "project", "entry-points", f"grandfront.{kind}s") or {}
            if not isinstance(points, dict) or not all(isinstance(target, str) for target in points.values()):
                raise GrandfrontError(f'{file}: grandfront.{kind}s: expected lines such as my-rules = "my_module"')
        if not any(self.points.values()):
            raise GrandfrontError(f'{file} registers no plugin; it needs [project.entry-points."grandfront.variants"]')
        stated = _dig(settings, "tool", "setuptools", "packages", "find", "where")
        places = [_dig(settings, "tool", "setuptools", "package-dir", ""), *(stated if type(stated) is list else ())]
        self._modules = {re.split(r"[.:]", target)[0] for each in self.points.values() for target in each.values()}
        candidates = [self.folder / place for place in (*places, "src", ".") if isinstance(place, str)]
        # A module that is not in the folder may be found another way, as a compiled one is: by being installed.
        self._roots = [
            str(root)
            for root in candidates
            if any((root / name).is_dir() or (root / f"{name}.py").is_file() for name in self._modules)
        ]

    def _write_record(self, site: Path) -> None:
        record = site / f"{re.sub(r'[-_.]+', '_', self.name)}-0.dist-info"
        record.mkdir()
        lines = [
            line
            for kind, points in self.points.items()
            for line in (f"[grandfront.{kind}s]", *(f"{name} = {target}" for name, target in points.items()))
        ]
        (record / "entry_points.txt").write_text("\n".join(lines), encoding="utf-8")
        about = f"Metadata-Version: 2.1\nName: {self.name}\nVersion: {self.version}\n"
        (record / "METADATA").write_text(about, encoding="utf-8")

    def _unload(self) -> dict[str, Any]:
        installed_source.cache_clear()
        invalidate_caches()
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] in self._modules}

    @contextmanager
    def on_path(self) -> Iterator[list[str]]:
        """It hides an installed copy of the same package. Yields what another process needs on its path."""
        with TemporaryDirectory() as site:
            self._write_record(Path(site))
            added, earlier = [site, *self._roots], self._unload()
            sys.path[:0] = added
            try:
                yield added
            finally:
                for each in added:
                    sys.path.remove(each)
                self._unload()
                sys.modules.update(earlier)
