"""Builds libgrandfront.so. It is bound to one installation of Python, so it is built where it is used."""

import io
import os
import shutil
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from cffi import FFI

from grandfront import GrandfrontError
from grandfront_c import probe, toolchain

HERE = Path(__file__).parent
LIBRARY, HEADER = "libgrandfront.so", "grandfront.h"
SOURCES = ("grandfront.c", "probe.c", "stack.c", "start.c")
EXPORTS = "{ global: grandfront_*; local: *; };"

# cffi_start_python is static, so its caller must be in the file that cffi writes.
GLUE = """
#include <string.h>
#include "internal.h"

int start_engine(char *reason)
{
    if (cffi_start_python() == 0)
        return engine_load(reason, LONGEST_REASON);
    snprintf(reason, LONGEST_REASON, "cffi did not start; the cause is on standard error");
    return 0;
}
"""


def _constant(name: str, text: str) -> str:
    """Every byte is escaped, so that no path needs quoting."""
    return f'const char {name}[] = "' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '";\n'


def _write_glue(path: Path) -> None:
    constants = {
        "BUILT_BY": sys.executable,
        "BUILT_FOR": probe.installation(),
        "PROBE_SCRIPT": (HERE / "probe.py").read_text(encoding="utf-8"),
    }
    ffi = FFI()
    ffi.cdef("char *strdup(const char *);")
    ffi.embedding_api("int engine_load(char *, size_t); char *engine_answer(const char *);")
    ffi.embedding_init_code((HERE / "engine.py").read_text(encoding="utf-8"))
    ffi.set_source("_libgrandfront", GLUE + "".join(_constant(*each) for each in constants.items()))
    with redirect_stdout(io.StringIO()):  # it announces the file
        ffi.emit_c_code(str(path))


def _compile(scratch: Path) -> Path:
    compiler, headers, libpython = toolchain.compiler(), toolchain.python_headers(), toolchain.libpython()
    glue, exports, library = scratch / "glue.c", scratch / "exports.map", scratch / LIBRARY
    _write_glue(glue)
    exports.write_text(EXPORTS, encoding="ascii")
    linking = [
        f"-soname={LIBRARY}",
        f"--version-script={exports}",
        f"-rpath={libpython.parent}",
        "--disable-new-dtags",  # or LD_LIBRARY_PATH could bring in another installation's libpython
        *("-z", "nodelete"),  # Python cannot be unloaded, and it points into this library
    ]
    toolchain.run(
        [
            *compiler,
            *("-shared", "-fPIC", "-pthread", "-O2", "-DNDEBUG", "-o", str(library)),
            *(f"-I{folder}" for folder in (HERE, *headers)),
            *(HERE / name for name in SOURCES),
            *(str(glue), str(libpython), "-ldl"),
            *(word for flag in linking for word in ("-Xlinker", flag)),
        ]
    )
    return library


def _deliver(files: list[Path], out: Path) -> None:
    """Each file is renamed into place, so a program that is running keeps the library that it has."""
    made = [folder for folder in (out, *out.parents) if not os.path.lexists(folder)]
    try:
        if blocked := [out / file.name for file in files if (out / file.name).is_dir()]:
            raise GrandfrontError(f"cannot write {blocked[0]}: it is a folder")
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".grandfront-", dir=out) as staging:
            for staged in [Path(shutil.copy(file, staging)) for file in files]:
                staged.replace(out / staged.name)
    except (OSError, ValueError) as failure:
        for folder in made:
            with suppress(OSError, ValueError):
                folder.rmdir()
        cause = "it is not a folder" if isinstance(failure, FileExistsError) else getattr(failure, "strerror", failure)
        raise GrandfrontError(f"cannot write in {out}: {cause}") from None


def build(out: Path) -> tuple[Path, Path]:
    """Put the library and its header in a folder, and return their paths. A failure leaves nothing behind."""
    if sys.platform in ("win32", "darwin"):
        raise GrandfrontError("the C library can be built only on Linux and its like; use `grandfront serve --stdio`")
    try:
        with TemporaryDirectory(prefix="grandfront-") as scratch:
            _deliver([_compile(Path(scratch)), HERE / HEADER], out)
    except OSError as failure:
        raise GrandfrontError(f"cannot build the C library: {failure}") from None
    return out / LIBRARY, out / HEADER
