#!/bin/sh
# script_cc.sh ENGINE LANGUAGE ARGUMENTS...
# The compiler that a build script is given. It instruments whatever flags the script passes, and
# what it links with the fuzzing engine is a fuzz target. run_script.sh sets the variables.
set -eu
# shellcheck source=fuzz/target/engine.sh
. "$(dirname "$0")/engine.sh"
choose_engine "$1" "$2"
shift 2

has_engine=false linking=true
for argument; do
    shift
    case $argument in
    -c | -E | -S | -M | -MM | -r | -shared) linking=false ;;
    */libFuzzingEngine.a | -lFuzzingEngine | -fsanitize=fuzzer | -fsanitize=fuzzer,* | \
        -fsanitize=*,fuzzer | -fsanitize=*,fuzzer,*) has_engine=true && continue ;;
    -O* | -s | -static | -pie | -flto* | -fsanitize=* | -gline-tables-only) continue ;;
    esac
    set -- "$@" "$argument"
done
print_literals "$@" >>"$AFL_LLVM_DICT2FILE"
if $has_engine && $linking; then
    # shellcheck disable=SC2086 # a list of words
    set -- "$@" -x none "$SPAR_RUNTIME" -Wl,--undefined=LLVMFuzzerTestOneInput $target_flags
elif $linking; then
    # With 32 bits of address randomisation, clang 14's ASan can crash at the start of a PIE.
    flags="$flags -no-pie"
fi

# Reports name the user's own files, and not the copy that is gone by then.
# shellcheck disable=SC2086 # a list of words
exec $compiler $flags "-ffile-prefix-map=$SPAR_COPY=$SPAR_ORIGINAL" "$@"
