"""Builds the Cython kernels. Everything else is declared in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("core/grandfront/kernels")
# No -march=native or -ffast-math: a wheel must run anywhere and give the same results.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", "-ffp-contract=off"]

extensions = [
    Extension(
        f"grandfront.kernels.{source.stem}",
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=[str(header) for header in KERNELS.glob("*.h")],
        extra_compile_args=FLAGS,
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        include_path=["core"],
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
    ),
    options={"build_ext": {"parallel": os.cpu_count() or 1}},
)
