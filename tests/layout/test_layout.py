"""Includes name their folder, and run only downwards."""
import graphlib
import re
import unittest

from spartest import SOURCE

PROGRAMS = ("fuzz/parsers/", "harness/verify/mpi/")


def libraries():
    """The harness's folders, from the lowest up."""
    build = (SOURCE / "CMakeLists.txt").read_text()
    listed = re.search(r"foreach\(folder (harness/base[^)]*)\)", build)
    return listed.group(1).split()


def includes():
    """For each source file of the harness, those that it includes."""
    found = {}
    for folder in libraries():
        for path in (SOURCE / folder).rglob("*.[ch]"):
            names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
            found[str(path.relative_to(SOURCE))] = [
                f"harness/{name}" if (SOURCE / "harness" / name).exists() else name
                for name in names]
    return found


def rank(path):
    """That of the innermost library that holds the file."""
    return max(i for i, folder in enumerate(libraries()) if path.startswith(folder + "/"))


class Layout(unittest.TestCase):
    def test_an_include_names_a_folder_at_or_below_its_own(self):
        for path, names in includes().items():
            for name in names:
                if path.startswith(PROGRAMS) or name.endswith("stamp.h"):
                    continue  # programs over the whole harness; a header that the build makes
                with self.subTest(path=path, name=name):
                    self.assertTrue((SOURCE / name).exists())
                    self.assertLessEqual(rank(name), rank(path))

    def test_no_two_files_include_each_other(self):
        modules = {}
        for path, names in includes().items():
            modules.setdefault(path[:-2], set()).update({name[:-2] for name in names} - {path[:-2]})
        self.assertGreater(len(list(graphlib.TopologicalSorter(modules).static_order())), 50)
