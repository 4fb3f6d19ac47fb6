#include "codec.h"

#include <benchmark/benchmark.h>

#include <string>

namespace {

std::string numbers(const benchmark::State &state) {
    auto length = static_cast<size_t>(state.range(0));
    std::string text;
    for (unsigned i = 0; text.size() < length; i++) {
        text += std::to_string(1000 + i * 37 % 9000) + (i % 8 == 7 ? "\n" : " ");
    }
    return text.substr(0, length);
}

void BM_parse(benchmark::State &state) {
    std::string text = numbers(state);
    for ([[maybe_unused]] auto each : state) {
        benchmark::DoNotOptimize(codec_parse(text.data(), text.size()));
    }
}

void BM_lines(benchmark::State &state) {
    std::string text = numbers(state);
    const auto *bytes = reinterpret_cast<const uint8_t *>(text.data());
    for ([[maybe_unused]] auto each : state) {
        benchmark::DoNotOptimize(count_lines(bytes, text.size()));
    }
}

} // namespace

BENCHMARK(BM_parse)->Arg(1024);
BENCHMARK(BM_lines)->Arg(1024);
BENCHMARK_MAIN();
