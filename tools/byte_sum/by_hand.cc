#include "sum.h"

#include <benchmark/benchmark.h>

alignas(64) static uint8_t data[65536];

static void by_hand(benchmark::State &state) {
    auto length = static_cast<size_t>(state.range(0));
    for ([[maybe_unused]] auto each : state) { /* NOLINT(clang-analyzer-deadcode.DeadStores) */
        benchmark::DoNotOptimize(sum_words(data, length));
    }
}

BENCHMARK(by_hand)->RangeMultiplier(16)->Range(16, 65536); /* NOLINT(cert-err58-cpp) */
BENCHMARK_MAIN();
