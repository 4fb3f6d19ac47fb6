#!/bin/bash
# A build script as OSS-Fuzz knows it.
# shellcheck disable=SC2086 # the flags are lists of words
make
$CC $CFLAGS -c fuzz/read.c -o "$WORK/read.o"
$CXX $CXXFLAGS "$WORK/read.o" libjson.a $LIB_FUZZING_ENGINE -o "$OUT/read"
