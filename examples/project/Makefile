CFLAGS = -O2 -Iinclude
CXXFLAGS = -O2 -Iinclude
OBJECTS = $(patsubst src/%.c,build/%.o,$(wildcard src/*.c))

all: build/codec_bench build/tool build/big.txt

build/codec_bench: build/codec_bench.o $(OBJECTS)
	$(CXX) $^ -lbenchmark -pthread -o $@

build/tool: tool/main.c $(OBJECTS)
	$(CC) $(CFLAGS) $^ -o $@

build/%.o: src/%.c include/codec.h | build
	$(CC) $(CFLAGS) -c $< -o $@

build/%.o: bench/%.cc include/codec.h | build
	$(CXX) $(CXXFLAGS) -c $< -o $@

build/big.txt: | build
	seq 200000 > $@

build:
	mkdir build
