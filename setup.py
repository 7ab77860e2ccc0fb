"""Compiles the Cython modules and maps the three source roots. The rest is in pyproject.toml."""

import os
import platform
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

KERNELS = Path("solver/smallboard/engine/kernels")

# NumPy already needs x86-64-v2. Anything newer is chosen at run time, so a wheel runs anywhere.
CPU_FLAGS = ["-mpopcnt", "-msse4.2"] if platform.machine() in ("x86_64", "AMD64") else []


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=sorted(map(str, KERNELS.glob("*.h"))),
        extra_compile_args=["-O3", "-g0", *CPU_FLAGS],
    )


setup(
    package_dir={
        "smallboard": "solver/smallboard",
        "smallboard_service": "service/smallboard_service",
        "smallboard_tables": "results/tables",
    },
    packages=[*find_packages("solver"), *find_packages("service"), "smallboard_tables"],
    package_data={
        "": ["py.typed", "*.pyi", "weights/*.json"],
        # The workers of a cluster compare these sources: see cluster/engine_id.py.
        "smallboard.engine": ["*.pyx", "*.pxd", "kernels/*.h"],
        "smallboard_service.web": ["static/*"],
        "smallboard_tables": ["*.npz"],
    },
    include_package_data=False,
    ext_modules=cythonize(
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
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
