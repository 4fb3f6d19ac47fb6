build: mkdir -p build && cp figures.txt build/ && cc -O1 -static loop.c -o build/loop
benchmarks:
  figures: {run: cat build/figures.txt}
  loop: {command: build/loop}
kernels:
  simd: {sources: kernel.c}
fuzz:
  read: {sources: harness.c, seeds: seeds}
