"""Builds the Cython modules. Everything else is declared in pyproject.toml.

`python setup.py build_ext --inplace` compiles only what has changed. Generated files go to build/.
"""

import gc
import os
import re
import shutil
import sys
from pathlib import Path

import Cython
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("core")
KERNELS = CORE / "grandfront/kernels"
HEADERS = sorted(CORE.rglob("*.h"))
JOBS = os.cpu_count() or 1

# Cython's helper functions, compiled once instead of into every module.
SHARED = "grandfront._cython_shared"
CYTHON_OPTIONS = {
    "include_path": [str(CORE)],
    "compiler_directives": {"language_level": 3, "cdivision": True, "auto_pickle": False},
    "shared_utility_qualified_name": SHARED,
    "shared_utility_features_disabled": ["MemoryView"],  # no module uses a typed memoryview, and it is most of the code
}

# No -march=native or -ffast-math: a wheel must run anywhere and give the same results.
FLAGS = ["-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-plt", "-Wno-sign-compare", "-Wno-unused-function"]
LAST_FLAGS = os.environ.get("KERNEL_FLAGS", "").split()  # unlike CFLAGS, they come last and so prevail
GLUE = {"rules", "engine", "play", "standard", "learning"}


def optimization(source: Path) -> str:
    """-O3 for the loops in plain C. Glue spends its time in calls to Python, so it would only be slower to build."""
    has_plain_c = re.search(r"\b(nogil|noexcept)\b", source.read_text(encoding="utf-8"))
    return "-O3" if has_plain_c and source.parts[2] not in GLUE else "-O1"


def extension(name: str, sources: list[str], level: str) -> Extension:
    flags = [] if os.name == "nt" else [level, *FLAGS]
    return Extension(name, sources, include_dirs=[str(KERNELS)], extra_compile_args=flags + LAST_FLAGS)


def extensions() -> list[Extension]:
    found = [extension(SHARED, [], "-O2")]
    # The largest go first, so that no core is left waiting at the end.
    for source in sorted(CORE.rglob("*.pyx"), key=lambda path: (-path.stat().st_size, path)):
        name = ".".join(source.relative_to(CORE).with_suffix("").parts)
        found.append(extension(name, [source.as_posix()], optimization(source)))
    return found


def remove_orphans(root: Path) -> None:
    """Remove the modules whose source is gone. Python would import such a .so in place of a new .py."""
    for suffix, source_suffix in ((".so", ".pyx"), (".pyd", ".pyx"), (".py", ".py")):
        for path in (root / "grandfront").rglob(f"*{suffix}"):
            module = path.relative_to(root).with_name(path.name.partition(".")[0])
            if ".".join(module.parts) != SHARED and not (CORE / module).with_suffix(source_suffix).exists():
                path.unlink()


class BuildExt(build_ext):
    """Runs Cython only when modules are built, and not whenever pip asks for the package's metadata."""

    def run(self) -> None:
        remove_orphans(CORE)
        remove_orphans(Path(self.build_lib))
        self.parallel = JOBS
        self.generate_c(Path(self.build_temp, "cython"))
        super().run()

    def generate_c(self, folder: Path) -> None:
        from Cython.Build import cythonize

        # Cython and setuptools compare only the times of files, so other settings must start from nothing.
        flags = sorted({tuple(each.extra_compile_args) for each in self.extensions})
        environment = [os.environ.get(name) for name in ("CC", "CFLAGS", "LDFLAGS")]
        settings, record = repr([Cython.__version__, CYTHON_OPTIONS, flags, environment]), folder / "settings"
        if not record.exists() or record.read_text() != settings:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            record.write_text(settings)

        gc.set_threshold(1_000_000)  # by default, Cython spends half of its time in the garbage collector
        # Where workers are not forked, each would run this script again.
        workers = JOBS if sys.platform == "linux" else 0
        generated = cythonize(
            self.extensions, build_dir=str(folder), nthreads=workers, quiet=not self.verbose, **CYTHON_OPTIONS
        )
        sources = {each.name: each.sources for each in generated}
        includes_ours = re.compile("|".join(f'#include "(.*/)?{header.name}"' for header in HEADERS))
        for each in self.extensions:
            each.sources = sources[each.name]
            if includes_ours.search(Path(each.sources[0]).read_text(encoding="utf-8")):
                each.depends = [str(header) for header in HEADERS]


if __name__ == "__main__":
    # The Makefile compiles the modules itself, while pip installs the rest.
    setup(ext_modules=[] if os.environ.get("GRANDFRONT_SKIP_BUILD") else extensions(), cmdclass={"build_ext": BuildExt})
