"""Compiles the icon, name and version that Windows shows for the program.

    windows_resources.py FILE.res VERSION
"""

import re
import subprocess
import sys
from pathlib import Path

from PIL import Image

from assemble import ICON

SCRIPT = """1 ICON "{icon}"
1 VERSIONINFO FILEVERSION {numbers} PRODUCTVERSION {numbers} FILEOS 4 FILETYPE 1 {{
    BLOCK "StringFileInfo" {{
        BLOCK "040904B0" {{
            VALUE "FileDescription", "Millrace"
            VALUE "ProductName", "Millrace"
            VALUE "FileVersion", "{version}"
            VALUE "ProductVersion", "{version}"
        }}
    }}
    BLOCK "VarFileInfo" {{ VALUE "Translation", 0x409, 1200 }}
}}
"""


def main() -> None:
    output, version = Path(sys.argv[1]), sys.argv[2]
    icon, script = output.with_suffix(".ico"), output.with_suffix(".rc")
    Image.open(ICON).save(icon)
    numbers = ",".join(re.findall(r"\d+", version)[:3])
    script.write_text(SCRIPT.format(icon=icon.name, numbers=numbers, version=version))
    zig = [sys.executable, "-m", "ziglang"]
    subprocess.check_call([*zig, "rc", "/fo", output.name, script.name], cwd=output.parent)


if __name__ == "__main__":
    main()
