build: make -j
benchmarks:
  codec: {google-benchmark: build/codec_bench}
  cli: {command: build/tool build/big.txt}
kernels:
  simd: {sources: [tests/kernels.c, src/*.c], flags: -Iinclude}
fuzz:
  read: {sources: [fuzz/read.c, src/*.c], flags: -Iinclude, seeds: tests/inputs}
