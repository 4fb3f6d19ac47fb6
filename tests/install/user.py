"""What someone who got spar from elsewhere than this checkout does with it."""
import json
import shutil
import subprocess

import spartest

BRIEFLY = ("--each", "1ms", "--repetitions", "2", "--inputs", "16")
UNSHARE = ("unshare", "--map-root-user", "--mount")


class UserTest(spartest.ProgramTest):
    def run_tool(self, tool, *arguments, **options):
        return self.spar(*arguments, program=tool, **options).stdout

    def commit_all(self, folder):
        """Makes the folder a repository, and returns its commit."""
        git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost",
               "-c", "commit.gpgsign=false")
        self.run_tool(*git, "init", "--initial-branch=main")
        self.run_tool(*git, "add", ".")
        self.run_tool(*git, "commit", "--message", "Start")
        return self.run_tool(*git, "rev-parse", "HEAD").strip()

    def build_project(self, source, *settings):
        build = self.folder / "my build"
        self.run_tool("cmake", "-S", source, "-B", build, *settings)
        self.run_tool("cmake", "--build", build, "--parallel", 2)
        return build

    def build_example(self, *settings):
        """Builds and tests the example as a project of its own, and returns its program."""
        project = shutil.copytree(spartest.SOURCE / "examples/own-kernel",
                                  self.folder / "my kernel",
                                  ignore=shutil.ignore_patterns("build*"))
        commit = self.commit_all(project)
        build = self.build_project(project, *settings)
        self.run_tool("ctest", "--test-dir", build, "--no-tests=error")
        context = self.spar_json("bench", *BRIEFLY, program=build / "edit-distance")["context"]
        self.assertEqual((context["spar_commit"], context["spar_dirty"]), (commit, False))
        return build / "edit-distance"

    def run_without_checkout(self, program, *arguments):
        """Runs in a mount namespace in which the checkout and the build folder are empty."""
        if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
            self.skipTest("this machine allows no mount namespace to hide the checkout in")
        script = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
        return self.run_tool(*UNSHARE, "sh", "-c", script, "hide", spartest.BUILD, spartest.SOURCE,
                             program, *arguments)

    def check_main_job(self, prefix):
        spar = prefix / "bin/spar"
        self.assertEqual(self.run_without_checkout("ls", "-A", spartest.SOURCE), "")
        run = json.loads(self.run_without_checkout(spar, "verify", "--cases", 16, "--json"))
        self.assertEqual([problem["cases"] for problem in run["problems"]], [16] * 4)
        self.run_without_checkout(spar, "verify", "--corpus", prefix / "share/spar/corpora")
        self.run_without_checkout(spar, "bench", "--filter", "hexant/best/all/10", *BRIEFLY)

    def check_stands_alone(self, prefix):
        """Nothing leads back to the checkout or the build folder, debugging information aside."""
        for path in prefix.rglob("*"):
            self.assertFalse(path.is_symlink(), path)
            if path.is_dir() or path.name == "spar-fuzz":  # its sanitizers name source files
                continue
            content = path.read_bytes()
            if path.parent.name == "bin" or path.suffix == ".a":
                content = self.run_tool("readelf", "-d", "-p", ".rodata", path).encode()
            for folder in (spartest.SOURCE, spartest.BUILD):
                self.assertFalse(bytes(folder) + b"/" in content, f"{path} names {folder}")
