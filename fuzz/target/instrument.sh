#!/bin/sh
# instrument.sh ENGINE LANGUAGE COMPILER ARGUMENTS...
# A compiler and linker launcher that runs an instrumenting clang in COMPILER's place.
set -eu
engine=$1 language=$2
shift 3

# AFL_USE_UBSAN would trap without a word. With these flags one binary both finds and explains.
sanitize="-O2 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
case $engine in
afl) compiler=afl-clang-fast flags=$sanitize ;;
libfuzzer) compiler=clang flags=$sanitize ;;
coverage) compiler=clang flags="-O1 -fprofile-instr-generate -fcoverage-mapping" ;;
*) echo "SPAR_FUZZ_ENGINE must be afl, libfuzzer or coverage, not $engine" >&2 && exit 2 ;;
esac
[ "$language" = C ] || compiler=$compiler++
export AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 AFL_IGNORE_UNKNOWN_ENVS=1 AFL_USE_ASAN=1 AFL_LLVM_CMPLOG=1

# Assertions stay on. OpenMP goes, since threads would make an input's coverage vary.
output='' previous='' linking=true
for argument; do
    shift
    [ "$previous" != -o ] || output=$argument
    [ "$argument" != -c ] || linking=false
    previous=$argument
    case $argument in
    -O* | -DNDEBUG | -Werror* | -s | -static* | --coverage) continue ;;
    -fopenmp* | -flto* | -fsanitize* | -fprofile* | -fvisibility*) continue ;;
    -f*) $compiler "$argument" -E -x c /dev/null >/dev/null 2>&1 || continue ;; # gcc's alone
    esac
    set -- "$@" "$argument"
done

# The constants that each object compares with are kept beside it, then linked in as a dictionary.
case $output in /*) ;; *) output=$PWD/$output ;; esac
if $linking; then
    for argument; do
        case $argument in */spar_fuzz_runtime.dir/*) continue ;; esac
        [ ! -f "$argument.tokens" ] || cat "$argument.tokens"
    done | LC_ALL=C awk -f "$(dirname "$0")/tokens.awk" | $compiler -c -x c - -o "$output.tokens.o"
    trap 'rm -f "$output.tokens.o"' EXIT
    set -- "$@" "$output.tokens.o"
else
    export AFL_LLVM_DICT2FILE="$output.tokens"
    : >"$AFL_LLVM_DICT2FILE"
fi

# Unrolling would multiply edges, and give one faulty line many addresses.
# With 32 bits of address randomisation, clang 14's ASan can crash at the start of a PIE.
# shellcheck disable=SC2086 # $flags is a list
$compiler $flags -g -w -fno-unroll-loops -no-pie -fsanitize=fuzzer "$@"
