"""A project's nights: what is the code's doing, what is the machine's, and whose commit it was."""
import shutil

from repository import BUILD, PARSE, PROJECT, RepositoryTest, by_name


class Nights(RepositoryTest):
    def night(self, *arguments, slowdown=0, env=None, **options):
        self.report = self.spar_json("nightly", *arguments, **options,
                                     env={"SLOWDOWN": str(slowdown), **(env or {})})
        return by_name(self.report).get(PARSE)

    def test_a_regression_is_named_once_stays_open_and_ends_when_mended(self):
        good = self.start_project()
        self.night()
        self.commit()
        slow = self.commit("Tidy <b>it</b>", Parse=112, Print=130)
        self.commit()
        row = self.night(status=1)
        self.assertEqual((row["confirmed"], row["commit"], row["last_good"]), (True, slow, good))
        self.assertEqual(by_name(self.report)["fake/BenchmarkPrint"]["commit"], slow)
        sentence = f"{PARSE} is 12% slower since {slow[:7]} (Tidy "
        self.assertIn(sentence + "<b>it</b>)", self.spar("report").stdout)
        self.assertIn(sentence + "&lt;b&gt;", self.spar("report", "--format", "markdown").stdout)
        self.commit()
        self.assertEqual(self.night()["commit"], slow)
        self.commit(Parse=100, Print=100)
        self.night(slowdown=12)
        self.assertEqual(self.report["status"], "clear")

    def test_a_slow_machine_raises_no_alarm_and_hides_no_regression(self):
        self.start_project()
        for slowdown in (0, 0, 0, 40, 40, 40):
            self.commit()
            self.night(slowdown=slowdown)
            self.assertEqual(self.report["status"], "clear")
        slow = self.commit(Parse=110, Print=100)
        row = self.night(slowdown=40, status=1)
        self.assertEqual((row["commit"], round(row["ratio"], 6)), (slow, 1.1))

    def test_a_slowdown_that_a_fast_night_hides_is_found(self):
        self.start_project(Parse=100)
        self.night(slowdown=25)
        slow = self.commit(Parse=110)
        self.assertEqual(self.night(status=1)["commit"], slow)

    def test_a_slowdown_whose_first_night_was_lucky_is_not_put_on_the_machine(self):
        self.start_project(Parse=100)
        for _ in range(3):
            self.commit()
            self.night()
        slow = self.commit(Parse=200)
        self.night(slowdown=-50)
        self.commit()
        row = self.night(status=1)
        self.assertEqual((row["commit"], round(row["ratio"], 6)), (slow, 2))

    def test_a_night_on_uncommitted_changes_does_not_stand_for_its_commit(self):
        start = self.start_project()
        head = self.commit()
        self.set_costs(Parse=120, Print=100)
        self.night()
        self.assertEqual(self.spar_json("backfill", f"{start}..HEAD")["measured"], [head])

    def test_small_steps_add_up(self):
        self.start_project(Parse=100)
        self.night()
        self.commit(Parse=103)
        self.night()
        self.commit(Parse=106)
        self.assertAlmostEqual(self.night(status=1)["ratio"], 1.06)

    def test_uncommitted_changes_are_blamed_until_they_have_a_commit(self):
        self.start_project()
        self.night()
        self.set_costs(Parse=120, Print=100)
        self.assertIn("not committed", self.night(status=1)["sentence"])
        self.assertAlmostEqual(self.night()["ratio"], 1.2)
        slow = self.commit()
        row = self.night()
        self.assertEqual((row["commit"], round(row["ratio"], 6)), (slow, 1.2))

    def test_uncommitted_changes_that_are_dropped(self):
        self.start_project()
        self.night()
        self.set_costs(Parse=120, Print=100)
        self.night(status=1)
        self.git("checkout", "costs")
        self.night()
        self.assertEqual(self.report["status"], "clear")

    def test_a_stale_build_is_no_regression_of_the_codes(self):
        self.start_project(Parse=100)
        self.night()
        self.commit()
        self.write("spar-out/costs", "Parse 900\n")  # which git ignores, and the build picks up
        self.night()
        self.assertEqual(self.report["status"], "clear")

    def test_the_next_night_goes_on_with_a_bisection(self):
        self.start_project(Parse=100)
        self.night()
        self.write("build.sh", f'[ -z "$MARK" ] || {{ touch "$MARK"; sleep 600; }}\n{BUILD}')
        self.commit()
        self.write("build.sh", BUILD)
        slow = self.commit(Parse=150)
        self.commit()
        self.commit()
        mark = self.root / "building"
        said = self.interrupt_at(mark, "nightly", env={"MARK": str(mark)})
        self.assertRegex(said, f"the next night goes on bisecting .......[.][.]{slow[:7]}")
        self.assertEqual(self.night(status=1)["commit"], slow)

    def test_an_accepted_regression_is_the_new_normal(self):
        self.start_project(Parse=100)
        self.night()
        self.commit(Parse=150)
        self.spar("-c", self.night(status=1)["accept"], program="sh")
        self.commit()
        self.night()
        self.assertEqual(self.report["status"], "clear")

    def test_without_a_good_build_or_git_the_history_judges(self):
        self.start_project(Parse=100)
        self.commit_broken()
        for _ in range(3):
            self.night()
        self.commit(Parse=300)
        self.assertNotIn("confirmed", self.night(status=1))
        self.assertIn("does not build", self.report["unchecked"][0]["why"])
        shutil.rmtree(self.folder / ".git")
        self.set_costs(Parse=900)
        self.assertNotIn("confirmed", self.night(status=1))

    def test_a_suite_that_is_broken_or_hangs_costs_only_itself(self):
        self.start_project(PROJECT.replace("  fake", "  hang: {command: sleep 600}\n"
                                                     "  gone: {google-benchmark: absent}\n  fake"))
        self.assertEqual(self.night("--time", "6s", status=3)["verdict"], "new")
        bench = self.report["stages"][0]
        self.assertIn("spar.yaml:4:28: there is no 'absent'", bench["summary"])
        self.assertEqual(self.report["left_out"], ["hang"])

    def test_a_failed_build_fails_the_stage(self):
        self.start_project()
        self.write("build.sh", "exit 2\n")
        self.night(status=3)
        self.assertEqual(self.report["stages"][0]["summary"], "the build failed with exit status 2")
        self.write("build.sh", BUILD)
        self.night()
        self.assertEqual(self.report["status"], "clear")
