"""The manual's links lead somewhere, and its options exist."""
import re
import unittest

from manual import PAGES, TEACHING, prose
from spartest import BUILD, SOURCE

COMMANDS = SOURCE / "docs/reference/commands.md"
# Those of git, CMake, mpirun, compilers and benchmark tools.
FOREIGN = {"--benchmark-json", "--benchmark_out", "--bind-to", "--command-name", "--edition",
           "--export-json", "--message-format", "--output-format", "--help",
           "--preset"}


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


class Manual(unittest.TestCase):
    def test_every_link_leads_somewhere_and_every_page_has_one(self):
        reached = {SOURCE / "README.md"}
        for page in PAGES:
            text = re.sub(r"`[^`]*`", "", prose(page))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
                target = (page.parent / path).resolve() if path else page
                reached.add(target)
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
        self.assertEqual(set(PAGES) - reached, set())

    def test_the_page_of_commands_is_todays(self):
        self.assertEqual(COMMANDS.read_text(), (BUILD / "packaging/commands.md").read_text(),
                         "copy build/packaging/commands.md to docs/reference")

    def test_every_option_that_is_named_exists(self):
        known = set(re.findall(r"^\| `(--[\w-]+)", COMMANDS.read_text(), re.MULTILINE))
        for page in PAGES:
            named = set(re.findall(r"`(--[\w-]+)", prose(page)))
            self.assertEqual(named - known - FOREIGN, set(), page.name)

    def test_a_teaching_page_has_no_command_outside_the_blocks_that_are_run(self):
        for page in TEACHING:
            self.assertNotRegex(prose(page), r"\n\n    ", page.name)
