"""Builds dist/somviewer-windows.zip on Linux: conda-forge's Python, wheels and two starters."""

import json
import shutil
import subprocess
import sys
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

_QT = "PySide6-Essentials<6.10"  # the last that Wine loads, so that what is shipped is tested
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_LEFT_OUT_BY_WHEELS = {"qt": ["LGPL-3", "GPL-3"], "resiliparse and fastwarc": ["Apache-2.0"]}
_UNUSED = (
    *("Lib/test", "Lib/idlelib", "Lib/tkinter", "Lib/turtledemo", "Lib/ensurepip"),
    *("DLLs/_tkinter.pyd", "DLLs/*test*.pyd", "tcl*.dll", "tk*.dll", "**/__pycache__"),
)
_UNUSED_OF_WHEELS = (
    *("bin", "somviewer-*/direct_url.json", "numba/**/tests", "scipy/**/tests"),
    *("onnxruntime/tools", "onnxruntime/transformers", "cv2/opencv_videoio_ffmpeg*.dll"),
    *("PySide6/*.exe", "PySide6/qml", "PySide6/translations", "PySide6/opengl32sw.dll"),
    *("PySide6/Qt*Quick*", "PySide6/Qt*Qml*", "PySide6/Qt*Designer*", "PySide6/metatypes"),
)
_README = """\
Unpack the whole zip. Then double-click "Open somviewer", or drop a map or documents on it.
In a terminal, somviewer.exe is the command line: try .\\somviewer --help in this folder.
Licences are in licences, and each library's in python\\Lib\\site-packages\\*.dist-info.
"""


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def add_python(folder: Path, conda: Path) -> None:
    run(
        *("micromamba", "create", "-qy", "--prefix", conda, "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge", "python=3.11"),
    )
    python = folder / "python"
    for name in "Lib", "DLLs":
        shutil.copytree(conda / name, python / name)
    for file in *conda.glob("*.exe"), *conda.glob("*.dll"), *conda.glob("Library/bin/*.dll"):
        shutil.copy(file, python)
    remove(python, _UNUSED)
    # With this file, Python ignores the environment, the registry and the user's packages.
    (python / "python311._pth").write_text("DLLs\nLib\nLib\\site-packages\n")
    for record in conda.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        licences = Path(package["extracted_package_dir"], "info", "licenses")
        if licences.exists() and package["subdir"] == "win-64":
            shutil.copytree(licences, folder / "licences" / package["name"])


def add_somviewer(folder: Path, work: Path) -> None:
    uv = sys.executable, "-m", "uv", "--quiet"
    run(*uv, "build", ROOT, "--out-dir", work)  # by way of an sdist, so with no stale files
    [wheel], packages = work.glob("*.whl"), folder / "python/Lib/site-packages"
    run(
        *(*uv, "pip", "install", f"{wheel}[ocr,semantic]", _QT, "--only-binary", ":all:"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"),
        *("--target", packages),
    )
    remove(packages, _UNUSED_OF_WHEELS)
    shutil.copy(ROOT / "LICENSE", folder / "licences/somviewer.txt")
    for name, licences in _LEFT_OUT_BY_WHEELS.items():
        (folder / "licences" / name).mkdir()
        for licence in licences:
            shutil.copy(_COMMON_LICENCES / licence, folder / "licences" / name)


def add_starter(path: Path, launcher: str, python: str) -> None:
    """As pip makes a script: distlib's launcher, the line that it runs, and a zipped program."""
    line = f"#!<launcher_dir>\\python\\{python}\r\n"
    program = BytesIO()
    with ZipFile(program, "w") as archive:
        archive.write(HERE / "start.py", "__main__.py")
    head = files("distlib").joinpath(launcher).read_bytes()
    path.write_bytes(head + line.encode() + program.getvalue())


def main() -> None:
    if not shutil.which("micromamba"):
        sys.exit(
            "make windows needs the program micromamba, to fetch Python for Windows, and it is not "
            "installed. See https://mamba.readthedocs.io. Users of the zip do not need it."
        )
    if not _COMMON_LICENCES.exists():
        sys.exit("make windows needs Debian or Ubuntu, for the texts of the libraries' licences.")
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        folder = work / "somviewer"
        add_python(folder, work / "conda")
        add_somviewer(folder, work)
        add_starter(folder / "Open somviewer.exe", "w64.exe", "pythonw.exe")
        add_starter(folder / "somviewer.exe", "t64.exe", "python.exe")
        (folder / "README.txt").write_text(_README, newline="\r\n")
        print(shutil.make_archive(str(ROOT / "dist/somviewer-windows"), "zip", work, folder.name))


if __name__ == "__main__":
    main()
