"""Lays out one system's package around a built program, for scripts/package.

    assemble.py linux|windows|macos FOLDER PROGRAM VERSION TARGET...
"""

import plistlib
import shutil
import sys
from pathlib import Path

import ziglang
from PIL import Image

import licences
import manual
from licences import REPOSITORY

ICON = REPOSITORY / "assets/icon.png"
ZIG = Path(ziglang.__file__).parent
# What Zig links into the program. The C library itself is the system's.
RUNTIME = {"zig.txt": ZIG / "LICENSE", "libunwind.txt": ZIG / "lib/libunwind/LICENSE.TXT"}


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def documents(folder: Path, targets: list[str], runtime: dict[str, Path]) -> None:
    manual.write(folder / "manual")
    sysroot = Path(licences.output_of("rustc", "--print", "sysroot").strip())
    for name, source in {
        "LICENSE-MIT.txt": REPOSITORY / "LICENSE-MIT",
        "LICENSE-APACHE.txt": REPOSITORY / "LICENSE-APACHE",
        "rust-standard-library.html": sysroot / "share/doc/rust/COPYRIGHT-library.html",
        **runtime,
    }.items():
        copy(source, folder / "licences" / name)
    (folder / "licences/crates-and-fonts.txt").write_bytes(licences.of_crates(targets).encode())


def linux(folder: Path, program: Path, targets: list[str]) -> None:
    icons = folder / "share/icons/hicolor"
    copy(program, folder / "bin/millrace")
    copy(REPOSITORY / "packaging/millrace.desktop", folder / "share/applications/millrace.desktop")
    copy(ICON, icons / "512x512/apps/millrace.png")
    copy(ICON.with_suffix(".svg"), icons / "scalable/apps/millrace.svg")
    documents(folder / "share/doc/millrace", targets, RUNTIME)
    (folder / "manual").symlink_to("share/doc/millrace/manual")


def windows(folder: Path, program: Path, targets: list[str]) -> None:
    copy(program, folder / "millrace.exe")
    documents(folder, targets, {**RUNTIME, "mingw-w64.txt": ZIG / "lib/libc/mingw/COPYING"})


def macos(folder: Path, program: Path, version: str, targets: list[str]) -> None:
    contents = folder / "Millrace.app/Contents"
    copy(program, contents / "MacOS/millrace")
    documents(contents / "Resources", targets, {})
    Image.open(ICON).save(contents / "Resources/millrace.icns")
    (folder / "manual").symlink_to("Millrace.app/Contents/Resources/manual")
    info = {
        "CFBundleExecutable": "millrace",
        "CFBundleIconFile": "millrace.icns",
        "CFBundleIdentifier": "app.millrace.Millrace",
        "CFBundleInfoDictionaryVersion": "6.0",
        "CFBundleName": "Millrace",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        "CFBundleVersion": version,
        "LSMinimumSystemVersion": "11.0",
        # The Finder's PATH lacks the folders where Homebrew and MacPorts put ffmpeg.
        "LSEnvironment": {"PATH": "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:/usr/bin:/bin"},
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(info))


def main() -> None:
    system, folder, program, version, *targets = sys.argv[1:]
    if system == "macos":
        macos(Path(folder), Path(program), version, targets)
    else:
        {"linux": linux, "windows": windows}[system](Path(folder), Path(program), targets)


if __name__ == "__main__":
    main()
