"""Makes the repository on which the stored results were measured, with the very same hashes."""
import os
import pathlib
import shutil
import subprocess

SAME_EVERYWHERE = {
    "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_SYSTEM": "/dev/null",
    **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in (
        ("NAME", "test"), ("EMAIL", "test@example.org"), ("DATE", "2026-12-01T00:00:00Z"))}}


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True,
                   env={**os.environ, **SAME_EVERYWHERE})


def make_commits(folder):
    """Yields after each of four commits. The third doubles the time of BenchmarkParse."""
    shutil.copytree(pathlib.Path(__file__).parent / "project", folder, dirs_exist_ok=True)
    (folder / ".gitignore").write_text("/build\n/spar-out\n")
    git(folder, "init", "--initial-branch=main", "--object-format=sha1")
    figures = folder / "figures.txt"
    for subject in ("Start", "Change nothing", "Parse twice", "Change nothing again"):
        if subject == "Parse twice":
            figures.write_text(figures.read_text().replace("1000 ns", "2000 ns"))
        git(folder, "add", "--all")
        git(folder, "commit", "--allow-empty", "--message", subject)
        yield subject
