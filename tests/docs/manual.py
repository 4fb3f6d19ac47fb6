"""The manual's pages, and the blocks of code in them."""
import re

from spartest import SOURCE

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]
BACKGROUND = {"accuracy", "architecture", "maintaining", "performance", "solvers", "words"}
TEACHING = [page for page in PAGES
            if page.parent.name != "reference" and page.stem not in BACKGROUND]
BLOCK = re.compile(r"^```(?P<kind>.*)\n(?P<code>(?:.*\n)*?)```\n", re.MULTILINE)


def prose(page):
    return BLOCK.sub("", page.read_text())
