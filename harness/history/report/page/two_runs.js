// What has changed between two runs. history/two_runs.h gives the reasons, and a test holds the
// results to those of `spar report --since`.

// Its place among the runs, or -1. Of several runs of a commit it is the last; or the first, if
// the `later` run is one of them.
function findRun({ runs, tags }, name, later) {
  const tag = tags.find((each) => each.name === name);
  const hash = tag ? runs[tag.run - 1].hash : name;
  const isHash = /^[0-9a-f]{4,}$/.test(hash);
  const fitting = [...runs.keys()].filter((i) => runs[i].commit === hash || runs[i].hash === hash ||
    (isHash && runs[i].hash && (runs[i].hash.startsWith(hash) || hash.startsWith(runs[i].hash))));
  const clean = fitting.filter((i) => !runs[i].dirty);
  if (fitting.length > 0) return (clean.length > 0 ? clean : fitting).at(fitting.includes(later) ? 0 : -1);
  const date = /^\d{4}-\d\d-\d\d/.test(name) && name.replace(" ", "T").replace(/Z| UTC/, "");
  return date ? runs.findLastIndex((run) => run.date.slice(0, date.length) <= date) : -1;
}

const shareCode = (a, b) => Boolean(a.hash) && a.hash === b.hash && a.dirty === b.dirty;

function runsUpTo(runs, place) {
  const chosen = runs[place];
  const ends = new Map();
  runs.forEach((run, i) => {
    if (shareCode(run, chosen) && run.kind !== chosen.kind && place + 1 < runs.length) ends.set(run.kind, i);
  });
  return runs.map((run, i) => i <= (ends.get(run.kind) ?? place));
}

const total = (values) => values.reduce((a, b) => a + b, 0);

function judgePoints({ runs, values, levels, gauge }, older, newer) {
  const sign = gauge.better === "higher" ? -1 : 1;
  const cost = (i) => sign * Math.log(values[i] || 1e-60);
  const steps = levels.filter(({ first }) => first > older && first <= newer);
  const [code, machine] = ["code", "machine"].map((share) => total(steps.map((step) => step[share])));
  const change = cost(newer) - cost(older) - machine;
  const size = Math.abs(change);
  const hasStepped = Math.abs(code) >= gauge.threshold;
  const isReal = size >= gauge.threshold && ((hasStepped && code * change > 0) || size >= (gauge.sure ?? Infinity));
  const isSame = !hasStepped && size < gauge.threshold && size + gauge.margin <= 2 * gauge.threshold;
  return {
    verdict: isReal && gauge.better ? (change > 0 ? "regression" : "improvement") : isSame ? "unchanged" : "inconclusive",
    runs: [runs[older], runs[newer]], before: values[older], now: values[newer],
    ratio: values[older] || !values[newer] ? Math.exp(sign * change) : null,
    change: gauge.better && !values[older] === !values[newer] ? change : null,
    note: isReal && !gauge.better ? "it changed, and no rule says whether lower or higher is better"
      : Math.abs(machine) >= 0.01 ? "corrected for a change in the machine's speed"
        : !isReal && size >= gauge.threshold && "it may be noise, going by the other runs",
  };
}

// Null if the entry belongs to neither run.
function judgeBetween(entry, runs, byOld, byNew) {
  const { places, values, gauge } = entry.history;
  const [older, newer] = [byOld, byNew].map((within) => places.findLastIndex((place) => within[place]));
  const last = places.at(-1);
  const isGone = (within) => entry.missing && runs.some((run, i) => i > last && within[i] && run.kind === runs[last].kind);
  if (newer < 0 || isGone(byOld) || (older < 0 && isGone(byNew))) return null;
  if (older < 0) {
    const sinceFirst = judgePoints(entry.history, 0, newer);
    return sinceFirst.verdict === "regression" ? sinceFirst : { verdict: "new", now: values[newer], note: gauge.restart };
  }
  if (isGone(byNew)) return { verdict: "missing", before: values[older] };
  if (newer <= older) return { verdict: "inconclusive", before: values[older], note: "it was not measured again" };
  return judgePoints(entry.history, older, newer);
}

// A row for the benchmark, and one for each regression in a metric that is watched.
function rowsBetween(benchmark, failures, judge) {
  const [first, ...others] = [benchmark, ...otherMetrics(benchmark).filter((each) => each.history)]
    .map((entry) => ({ entry, ...judge(entry) })).filter((row) => row.verdict);
  if (!first) return [];
  const failure = failures.find(({ solver, problem, machine }) =>
    solver === benchmark.name && problem === benchmark.suite && machine === benchmark.machine_label);
  const lead = failure ? { entry: first.entry, verdict: "failed", before: first.before, note: failure.detail } : first;
  const counts = ({ entry, verdict }) =>
    verdict === "regression" && entry.watched && !(entry.metric === "instructions" && lead.verdict === "regression");
  return [lead, ...others.filter(counts).map((row) => ({ ...row, change: null }))];
}

function withStandIns(row, asked) {
  const standIns = (row.runs ?? []).map((used, i) =>
    !(used.hash && asked[i].hash ? shareCode(used, asked[i]) : day(used.date) === day(asked[i].date)) &&
    `the ${i ? "new" : "old"} value is from ${used.commit ? `${revision(used.commit)} of ` : ""}${day(used.date)}`);
  return { ...row, note: [row.note, ...standIns].filter(Boolean).join("; ") };
}

function compareRuns({ runs, benchmarks, findings }, older, newer) {
  const [byOld, byNew] = [older, newer].map((place) => runsUpTo(runs, place));
  const isDuring = (run) => byNew[run - 1] && !byOld[run - 1];
  const failures = findings.filter((each) =>
    each.verdict === "failing benchmark" && byNew[each.since_run - 1] && !byNew[each.fixed_run - 1]);
  return {
    rows: benchmarks.flatMap((each) => rowsBetween(each, failures, (entry) => judgeBetween(entry, runs, byOld, byNew)))
      .map((row) => withStandIns(row, [runs[older], runs[newer]])),
    findings: findings.map((finding) => ({ finding, came: isDuring(finding.since_run), went: isDuring(finding.fixed_run) }))
      .filter(({ came, went }) => came || went),
  };
}

function geometricMean(rows) {
  const changes = rows.map((row) => row.change).filter((change) => change != null);
  return { ratio: changes.length > 0 ? Math.exp(total(changes) / changes.length) : null, compared: changes.length };
}
