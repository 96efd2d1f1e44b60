"""Builds the Cython modules. Everything else is declared in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("core")
KERNELS = CORE / "grandfront/kernels"
# No -march=native or -ffast-math: a wheel must run anywhere and give the same results.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-plt"]
LAST_FLAGS = os.environ.get("KERNEL_FLAGS", "").split()  # unlike CFLAGS, they come last and so prevail
# These mostly call Python. -O3 only makes them larger, and slower to build.
GLUE = {"rules", "engine", "standard"}


def flags_for(source: Path) -> list[str]:
    return FLAGS + ["-O2"] * bool(FLAGS and source.parts[2] in GLUE) + LAST_FLAGS


extensions = [
    Extension(
        ".".join(source.relative_to(CORE).with_suffix("").parts),
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=[str(header) for header in KERNELS.rglob("*.h")],
        extra_compile_args=flags_for(source),
    )
    for source in sorted(CORE.rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        include_path=["core"],
        nthreads=os.cpu_count() or 1,
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
    ),
    options={"build_ext": {"parallel": os.cpu_count() or 1}},
)
