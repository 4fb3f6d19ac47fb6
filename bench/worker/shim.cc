#include "bench/worker/shim.h"

#include <benchmark/benchmark.h>

#include <sstream>

namespace {

/* Google Benchmark appends its settings to a name, as in /min_time:0.05/repeats:12. */
class plain_reporter : public benchmark::JSONReporter {
  public:
    plain_reporter() {
        SetOutputStream(&stream);
    }

    void ReportRuns(const std::vector<Run> &reported) override {
        std::vector<Run> runs = reported;
        for (Run &run : runs) {
            benchmark::BenchmarkName plain;
            plain.function_name = run.run_name.function_name;
            run.run_name = plain;
        }
        JSONReporter::ReportRuns(runs);
    }

    void deliver(shim_writer *write, spar_text *json) const {
        std::string text = stream.str();
        write(json, text.data(), text.size());
    }

  private:
    std::ostringstream stream;
};

void repetition(benchmark::State &state, const shim_benchmark &timed) {
    uint64_t passes = (static_cast<uint64_t>(state.max_iterations) + timed.cases - 1) / timed.cases;
    auto cases = static_cast<int64_t>(passes * timed.cases);
    if (timed.resume != nullptr) {
        timed.resume(timed.data);
    }
    while (state.KeepRunningBatch(cases)) {
        timed.run(timed.data, passes);
    }
    state.SetLabel(timed.label);
    state.SetItemsProcessed(cases);
    if (timed.bytes > 0) { /* a counter of 0 would give an aggregate of NaN, which is not JSON */
        state.SetBytesProcessed(static_cast<int64_t>(passes * timed.bytes));
    }
}

void start(const char *program, shim_writer *write, spar_text *json) {
    /* The last three undo BENCHMARK_* variables that were meant for some other program. */
    const char *arguments[] = {program, "--benchmark_enable_random_interleaving=true",
                               "--benchmark_filter=.", "--benchmark_list_tests=false",
                               "--benchmark_out="};
    auto count = static_cast<int>(std::size(arguments));
    benchmark::Initialize(&count, const_cast<char **>(arguments));

    plain_reporter reporter;
    reporter.ReportContext({});
    reporter.Finalize();
    reporter.deliver(write, json);
}

void run(const shim_benchmark *benchmarks, size_t count, shim_writer *write, spar_text *json) {
    for (size_t i = 0; i < count; i++) {
        const shim_benchmark &timed = benchmarks[i];
        /* MinTime and not the flag: 1.7 rejects "0.02s", and later versions ask for it. */
        benchmark::RegisterBenchmark(timed.name, repetition, timed)
            ->MinTime(timed.seconds)
            ->Repetitions(timed.repetitions)
            ->UseRealTime()
            ->Unit(benchmark::kNanosecond)
            ->ReportAggregatesOnly(false);
    }
    plain_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    reporter.deliver(write, json);
}

} // namespace

extern "C" const shim spar_shim = {start, run};
