<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="pack_bench" rng-seed="1">
  <TestCase name="packing">
    <BenchmarkResults name="pack &lt;int>" samples="100" resamples="100000" iterations="6">
      <!-- All values in nano seconds -->
      <mean value="3.5e+03" lowerBound="3400" upperBound="3700" ci="0.95"/>
      <standardDeviation value="100" lowerBound="50" upperBound="200" ci="0.95"/>
    </BenchmarkResults>
    <BenchmarkResults name="gpu">
      <failed message="no device"/>
    </BenchmarkResults>
  </TestCase>
</Catch2TestRun>
