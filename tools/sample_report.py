#!/usr/bin/env python3
"""Photographs the report of examples/project, after four nights with a release before them."""
import os
import pathlib
import subprocess
import sys
import tempfile

from large_report import chromium
from project_history import SOURCE, Project


def make_history(project: Project) -> None:
    lines = project.folder / "src/lines.c"
    quick = lines.read_text()
    pause = "for (volatile int i = 0; i < 4; i++) {}"
    lines.write_text(quick.replace("if (!end)", f"{pause} if (!end)"))
    project.commit("Count lines with care")
    project.git("tag", "v1.0")
    for night in range(4):
        if night == 2:
            lines.write_text(quick)
            project.commit("Count lines faster")
        if night == 3:
            project.plant(0.5)
        project.spar("nightly", "codec", "cli", "read", "--time", "40s", "--machine", "example")


def main() -> None:
    picture = pathlib.Path(sys.argv[1]).resolve()
    # The page repeats the program's path in its commands.
    os.environ["PATH"] = f"{SOURCE / 'build'}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        project = Project(pathlib.Path(folder) / "codec", pathlib.Path("spar"))
        make_history(project)
        page = project.folder / "spar-out/report.html"
        subprocess.run([*chromium(folder, picture), "--hide-scrollbars", "--window-size=1200,1590",
                        page.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    main()
