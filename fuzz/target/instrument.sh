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
# With CmpLog, AFL++ adds -fno-inline, which no later flag undoes and which makes small helpers cost
# more than the code around them. This has clang's driver drop it, and allows for the sanitizers'
# checks in judging what is small.
export CCC_OVERRIDE_OPTIONS='# x-fno-inline +-mllvm +-inline-threshold=2000 +-mllvm +-inlinehint-threshold=2000'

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

is_runtime() {
    case $1 in */spar_fuzz_runtime.dir/*.o) ;; *) false ;; esac
}

# For each name that two of the objects define: it, and a private one.
clashes() {
    for argument; do
        case $argument in *.o) printf '%s\0' "$argument" ;; esac
    done | xargs -0 -r nm -g -P | awk '$2 ~ /^[TDBR]$/ && ++seen[$1] == 2 { print $1, "spar_own_" $1 }'
}

# The constants that each object compares with are kept beside it, then linked in as a dictionary.
case $output in /*) ;; *) output=$PWD/$output ;; esac
if $linking; then
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for argument; do
        is_runtime "$argument" || [ ! -f "$argument.tokens" ] || cat "$argument.tokens"
    done | LC_ALL=C awk -f "$(dirname "$0")/tokens.awk" | $compiler -c -x c - -o "$scratch/tokens.o"

    # A program may have a file_read of its own. The runtime's then gives way.
    clashes "$@" >"$scratch/names"
    for argument; do
        shift
        if [ -s "$scratch/names" ] && is_runtime "$argument"; then
            objcopy --redefine-syms "$scratch/names" "$argument" "$scratch/${argument##*/}"
            argument=$scratch/${argument##*/}
        fi
        set -- "$@" "$argument"
    done
    set -- "$@" "$scratch/tokens.o"
else
    export AFL_LLVM_DICT2FILE="$output.tokens"
    : >"$AFL_LLVM_DICT2FILE"
fi

# Unrolling would multiply edges, and give one faulty line many addresses.
# With 32 bits of address randomisation, clang 14's ASan can crash at the start of a PIE.
# shellcheck disable=SC2086 # $flags is a list
$compiler $flags -g -w -fno-unroll-loops -no-pie -fsanitize=fuzzer "$@"
