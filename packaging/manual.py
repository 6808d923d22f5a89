"""The README and docs/ as web pages, which open on any system and need no network."""

import html
import re
import shutil
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from licences import REPOSITORY

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ max-width: 60em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif }}
img {{ max-width: 100% }}
pre {{ overflow: auto; padding: 1em; background: #8882 }}
table {{ border-collapse: collapse }}
td, th {{ border: 1px solid #8886; padding: 0.3em 0.6em; text-align: left }}
</style>
{body}"""
LOCAL_LINK = re.compile(r'\b(href|src)="([^":#]+)(?=["#])')


def page_name(name: str) -> str:
    return re.sub(r"\.md$", ".html", name.replace("README.md", "index.md"))


def write(folder: Path) -> None:
    """Writes the README as index.html, and every file that its links lead to."""
    markdown = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=6)
    waiting, done = [REPOSITORY / "README.md"], set()
    while waiting:
        source = waiting.pop()
        if source in done:
            continue
        done.add(source)
        copy = folder / page_name(source.relative_to(REPOSITORY).as_posix())
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            waiting += source.iterdir()
        elif source.suffix == ".md":
            text = source.read_text(encoding="utf-8")
            body = markdown.render(text)
            waiting += [(source.parent / link).resolve() for _, link in LOCAL_LINK.findall(body)]
            body = LOCAL_LINK.sub(lambda link: page_name(link[0]), body)
            title = html.escape(text.partition("\n")[0].lstrip("# "))
            copy.write_text(PAGE.format(title=title, body=body), encoding="utf-8")
        else:
            shutil.copyfile(source, copy)
