"""The licences of the crates and fonts that the program contains, as one text.

    python3 packaging/licences.py TARGET...

Each text is the crate's own file, since a standard one would lack its copyright lines.
"""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
NOTICE = re.compile(r"licen[sc]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100


@dataclass
class Crate:
    name: str
    version: str
    licence: str
    authors: list[str]
    texts: list[str]

    def __str__(self) -> str:
        authors = ", ".join(author.split(" <")[0] for author in self.authors)
        return f"{self.name} {self.version} ({self.licence})" + (f", by {authors}" if authors else "")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=REPOSITORY, encoding="utf-8")


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip("\n")


def notices_in(folder: Path) -> list[Path]:
    def is_notice(path: Path) -> bool:
        if path.suffix == ".txt" and any(path.parent.glob("*.[ot]tf")):
            return True
        return bool(NOTICE.search(str(path.relative_to(folder)))) and path.suffix != ".rs"

    return sorted(path for path in folder.rglob("*") if path.is_file() and is_notice(path))


def linked_crates(targets: list[str]) -> list[Crate]:
    tree = output_of(
        *"cargo tree --locked --edges normal,no-proc-macro --prefix none".split(),
        *(f"--target={target}" for target in targets),
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = output_of(
        *"cargo metadata --locked --format-version 1".split(),
        *(f"--filter-platform={target}" for target in targets),
    )
    return [
        Crate(
            package["name"],
            package["version"],
            package["license"] or "see its text",
            package["authors"],
            [read(path) for path in notices_in(Path(package["manifest_path"]).parent)],
        )
        for package in json.loads(metadata)["packages"]
        if package["source"] and (package["name"], "v" + package["version"]) in linked
    ]


def standard_text(crate: Crate, crates: list[Crate]) -> str:
    """The text for a crate that names its licence, but is published without a copy."""
    choices = re.split(r" OR | ?/ ?", crate.licence) if " AND " not in crate.licence else []
    if "Apache-2.0" in choices:
        return read(REPOSITORY / "LICENSE-APACHE")
    if "MIT" in choices:
        ours = read(REPOSITORY / "LICENSE-MIT")
        return re.sub(r"Copyright .*", "Copyright (c) the authors of each crate above", ours, count=1)
    # Boost's licence has no copyright line, so any crate's copy is the standard text.
    for other in crates:
        if other.licence == "BSL-1.0" and other.licence in choices and other.texts:
            return other.texts[0]
    sys.exit(f"error: there is no licence text for {crate}")


def of_crates(targets: list[str]) -> str:
    crates = linked_crates(targets)
    holders: dict[str, list[str]] = {}
    for crate in crates:
        for text in dict.fromkeys(crate.texts or [standard_text(crate, crates)]):
            holders.setdefault(text, []).append(str(crate))
    sections = ("\n".join([RULE, *names, RULE, "", text, ""]) for text, names in holders.items())
    return (
        "Millrace contains these crates, and the fonts in epaint_default_fonts. Each text follows the\n"
        "crates that it applies to. Their source is on crates.io, under these names and versions.\n\n"
    ) + "\n".join(sections)


if __name__ == "__main__":
    sys.stdout.buffer.write(of_crates(sys.argv[1:]).encode())
