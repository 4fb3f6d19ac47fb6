// Puts the page together.

function setUpTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (root.dataset.theme = system.matches ? "dark" : "light");
  system.addEventListener("change", follow);
  follow();
  byId("theme").addEventListener("click", () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark"));
}

function showLinks() {
  const sections = [...document.querySelectorAll("section:not([hidden])")];
  byId("links").replaceChildren(...sections.map((section) => linkTo(section.id, section.dataset.link)));
}

function main() {
  history.scrollRestoration = "manual";
  const { summary, runs, charts } = JSON.parse(byId("data").textContent);
  summary.benchmarks.forEach((benchmark, i) => {
    benchmark.history = unpackHistory(charts[i], runs);
    for (const [metric, packed] of charts[i].others) benchmark.metrics[metric].history = unpackHistory(packed, runs);
  });
  summary.runs = runs;
  commitAddress = summary.commit_url;
  setUpTheme();
  for (const show of [showVerdict, showAttention, showFuzzing, showFindings]) show(summary);
  const views = [showChanges(summary), showBenchmarks(summary)];
  const followAddress = () => {
    for (const showView of views) showView();
    showLinks();
    paintCharts();
    const view = address.read();
    goTo(view.get("at") ?? (view.has("open") ? rowPlace(view.getAll("open").at(-1)) : location.hash.slice(1)));
  };
  followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("resize", paintCharts);
  addEventListener("scroll", hideTooltip);
}

main();
