"""Compiles the Cython modules and the checker, and maps the source roots. See pyproject.toml."""

import hashlib
import os
import shlex
import subprocess
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

ENGINE = Path("solver/smallboard/engine")


def cpu_flags(compiler: list[str]) -> list[str]:
    """For the CPU that this command compiles for, which need not be the one that it runs on."""
    probe = b"#ifndef __x86_64__\n#error\n#endif\nint x86_64;\n"
    command = [*compiler, "-fsyntax-only", "-x", "c", "-"]
    if subprocess.run(command, input=probe, capture_output=True).returncode:
        return []
    # NumPy already needs x86-64-v2. Anything newer is chosen at run time, so a wheel runs anywhere.
    return ["-mpopcnt", "-msse4.2"]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [str(source)],
        include_dirs=[str(ENGINE)],
        depends=sorted(map(str, ENGINE.rglob("*.h"))),
        extra_compile_args=["-O3", "-g0"],
    )


CHECKER_SOURCES = sorted(Path("solver/checker").glob("*.[ch]"))
CHECKER_HASH = hashlib.sha256(b"".join(map(Path.read_bytes, CHECKER_SOURCES))).hexdigest()
CHECKER = Extension(
    "smallboard_check.smallboard-check",
    ["solver/checker/check.c"],
    depends=[str(source) for source in CHECKER_SOURCES if source.suffix == ".h"],
    extra_compile_args=["-O3", "-g0", f'-DSOURCE_HASH="{CHECKER_HASH}"'],
)


class BuildWithChecker(build_ext):
    """Builds the checker with the modules, and links it as a program that needs no Python."""

    def get_ext_filename(self, fullname: str) -> str:
        if self.ext_map.get(fullname) is CHECKER:
            return fullname.replace(".", os.sep)
        return super().get_ext_filename(fullname)

    def build_extensions(self) -> None:
        flags = cpu_flags(self.compiler.compiler_so)
        for ext in self.extensions:
            ext.extra_compile_args += flags
        super().build_extensions()

    def build_extension(self, ext: Extension) -> None:
        if ext is not CHECKER:
            super().build_extension(ext)
            return
        objects = self.compiler.compile(
            ext.sources, self.build_temp, extra_postargs=ext.extra_compile_args
        )
        self.compiler.link_executable(
            objects,
            self.get_ext_fullpath(ext.name),
            extra_postargs=shlex.split(os.environ.get("LDFLAGS", "")),
        )


modules = cythonize(
    [extension(source) for source in sorted(Path("solver").rglob("*.pyx"))],
    build_dir="build/cython",
    include_path=["solver"],
    compiler_directives={
        "auto_pickle": False,
        "boundscheck": False,
        "cdivision": True,
        "language_level": 3,
        "wraparound": False,
    },
)

setup(
    package_dir={
        "smallboard": "solver/smallboard",
        "smallboard_check": "solver/smallboard_check",
        "smallboard_service": "service/smallboard_service",
        "smallboard_tables": "results/tables",
    },
    packages=[*find_packages("solver"), *find_packages("service"), "smallboard_tables"],
    package_data={
        "": ["py.typed", "*.pyi", "weights/**/*.bin"],
        # The workers of a cluster compare these sources: see engine/identity.py.
        "smallboard.engine": ["**/*.pyx", "**/*.pxd", "**/*.h"],
        "smallboard_service.v1": ["solver.proto"],
        "smallboard_service.web": ["static/*"],
        "smallboard_service.web.publishing": ["static/*", "static/board/*"],
        "smallboard_tables": ["*.npz", "checked.jsonl"],
    },
    include_package_data=False,
    ext_modules=[*modules, CHECKER],
    cmdclass={"build_ext": BuildWithChecker},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
