// Puts the page together.

function setUpTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (root.dataset.theme = system.matches ? "dark" : "light");
  system.addEventListener("change", follow);
  follow();
  byId("theme").addEventListener("click", () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark"));
}

function main() {
  const { summary, runs, charts } = JSON.parse(byId("data").textContent);
  summary.benchmarks.forEach((benchmark, i) => (benchmark.history = unpackHistory(charts[i], runs)));
  setUpTheme();
  for (const show of [showVerdict, showAttention, showScaling, showBenchmarks, showFuzzing, showFindings]) show(summary);
  for (const section of document.querySelectorAll("section:not([hidden])")) {
    byId("links").append(html("a", { href: `#${section.id}` }, section.dataset.link));
  }
  paintCharts();
  addEventListener("resize", paintCharts);
  addEventListener("scroll", hideTooltip);
}

main();
