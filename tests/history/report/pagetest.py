"""What the tests of the page have in common."""
import unittest

from browser import CHROMIUM, TROUBLE, Browser
from sweeps import SweepTest

HOSTILE = "</script><img src=x onerror=alert(1)><!-- /* SCRIPT */ \u2028"
NAMES = ".row td:first-child"


def times_on(night):
    times = {f"grid/{solver}/{family}/{size}": cost * size * size
             for solver, cost in (("reference", 40), ("best", 2))
             for family in ("maze", "open") for size in (10, 100, 1000)}
    times["grid/best/maze/100"] *= 1.3 if night >= 12 else 1
    return times


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class PageTest(SweepTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *arguments, **options):
        self.spar("report", *arguments)
        self.browser.open(self.folder / "spar-out/report.html", **options)

    def tearDown(self):
        self.assertFalse(self.browser.evaluate(
            r"/NaN|undefined|\bnull\b|Infinity/.test(document.querySelector('main').innerHTML)"))
        self.assertEqual(self.browser.seen(*TROUBLE), [])
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([each["request"]["url"].rsplit("/")[-1] for each in requests],
                         ["report.html"])

    def add_finding_and_coverage(self):
        self.sql("INSERT INTO searches SELECT id, 'fuzz', 'grid', '1', 9, 40 + id, 99, 5 FROM runs")
        self.sql("INSERT INTO findings (problem, solver, digest, stage, verdict, input, replay,"
                 " first_run, last_run) VALUES ('grid', ?, '', 'verify', 'crash', ?, ?, 1, 1)",
                 HOSTILE, "2 3\n0 1 0\n0 0 1\n1 1 1\n", "spar verify grid --input x.in")

    def press(self, key, code):
        text = {"text": "\r"} if key == "Enter" else {}
        for kind in "keyDown", "keyUp":
            self.browser.call("Input.dispatchKeyEvent", type=kind, key=key,
                              windowsVirtualKeyCode=code, **text)
