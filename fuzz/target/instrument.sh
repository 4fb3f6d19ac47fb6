#!/bin/sh
# instrument.sh ENGINE LANGUAGE COMPILER ARGUMENTS...
# A compiler and linker launcher that runs an instrumenting clang in COMPILER's place. What it links
# is a fuzz target.
set -eu
here=$(dirname "$0") engine=$1
# shellcheck source=fuzz/target/engine.sh
. "$here/engine.sh"
choose_engine "$engine" "$2"
shift 3

# Assertions stay on. OpenMP goes, since threads would make an input's coverage vary.
output='' previous='' linking=true watching=false
for argument; do
    shift
    [ "$previous" != -o ] || output=$argument
    [ "$argument" != -c ] || linking=false
    previous=$argument
    case $argument in
    */fuzz/target/*.c) watching=true ;;
    # A library that is linked as it is may need the sanitizers, which a twin for coverage lacks.
    -fsanitize=*) target_flags="$target_flags -fsanitize=address,undefined" && continue ;;
    -O* | -DNDEBUG | -Werror* | -s | -static* | -pie | --coverage) continue ;;
    -fopenmp* | -flto* | -fsanitize* | -fprofile* | -fvisibility*) continue ;;
    -f*) $compiler "$argument" -E -x c /dev/null >/dev/null 2>&1 || continue ;; # gcc's alone
    esac
    set -- "$@" "$argument"
done
case $output in /*) ;; *) output=$PWD/$output ;; esac

is_runtime() {
    case $1 in */spar_fuzz_runtime.dir/*.o | */spar_coverage_runtime.dir/*.o) ;; *) false ;; esac
}

# The code that watches an execution must not show in its edges, and no part of the runtime is the
# user's to cover.
if is_runtime "$output" && { $watching || [ "$engine" = coverage ]; }; then
    exec clang -O2 -w -fno-omit-frame-pointer "$@"
fi

# The constants that each object compares with are kept beside it, then linked in as a dictionary.
if ! $linking; then
    export AFL_LLVM_DICT2FILE="$output.tokens"
    print_literals "$@" >"$AFL_LLVM_DICT2FILE"
    # shellcheck disable=SC2086 # a list of words
    exec $compiler $flags "$@"
fi

# What the objects define, as "FILE: NAME TYPE ..."
symbols() {
    for argument; do
        case $argument in *.o) printf '%s\0' "$argument" ;; esac
    done | xargs -0 -r nm -A -g -P --defined-only
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
symbols "$@" >"$scratch/symbols"

# The facts are those of protocol.h. A harness is named after its file.
{
    sed -n 's|^\(.*/\)\{0,1\}\([^/]*\)\.[^./]*\.o: LLVMFuzzerTestOneInput T .*|# harness \2|p' \
        "$scratch/symbols"
    [ "$engine" != afl ] || $compiler -h | sed -n '1s/^afl-cc++\([^ ]*\).*/# afl \1/p'
    for argument; do
        is_runtime "$argument" || [ ! -f "$argument.tokens" ] || cat "$argument.tokens"
    done
} | LC_ALL=C awk -f "$here/tokens.awk" | clang -c -x c - -o "$scratch/tokens.o"

compile_spare_function "$scratch/spare.o"

# A program may have a file_read of its own. The runtime's then gives way.
sed 's/.*\.o: //' "$scratch/symbols" |
    awk '$2 ~ /^[TDBR]$/ && ++seen[$1] == 2 { print $1, "spar_own_" $1 }' >"$scratch/names"
for argument; do
    shift
    if [ -s "$scratch/names" ] && is_runtime "$argument"; then
        objcopy --redefine-syms "$scratch/names" "$argument" "$scratch/${argument##*/}"
        argument=$scratch/${argument##*/}
    fi
    set -- "$@" "$argument"
done

# shellcheck disable=SC2086 # lists of words
$compiler $flags "$@" "$scratch/tokens.o" "$scratch/spare.o" $target_flags
