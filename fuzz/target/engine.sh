# shellcheck shell=sh disable=SC2034 # the scripts that source this use the variables
# choose_engine ENGINE LANGUAGE sets the `compiler`, the `flags` for every step, and the further
# `target_flags` for linking a fuzz target.
choose_engine() {
    # AFL_USE_UBSAN would trap without a word. With these flags one binary both finds and explains.
    flags="-O2 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
    # The runtime stands between the fuzzer and the user's code; see foreign.h.
    target_flags="-no-pie -fsanitize=fuzzer -lm"
    wrapped="main _exit LLVMFuzzerInitialize LLVMFuzzerTestOneInput"
    case $1 in
    afl)
        compiler=afl-clang-fast
        wrapped="$wrapped LLVMFuzzerMutate"
        # Code runs on as it would without the sanitizer after these, so they hide nothing.
        flags="$flags -fsanitize-recover=signed-integer-overflow,shift,alignment,bool,enum"
        flags="$flags,nonnull-attribute,pointer-overflow,float-cast-overflow"
        ;;
    libfuzzer) compiler=clang flags="$flags -fsanitize=fuzzer-no-link" ;;
    coverage)
        # The counts go straight to their file, so a crash loses none.
        compiler=clang
        flags="-O1 -fprofile-instr-generate -fcoverage-mapping -mllvm -runtime-counter-relocation"
        ;;
    *) echo "SPAR_FUZZ_ENGINE must be afl, libfuzzer or coverage, not $1" >&2 && exit 2 ;;
    esac
    [ "$2" = C ] || compiler=$compiler++
    for name in $wrapped; do
        target_flags="$target_flags -Wl,--wrap=$name"
    done

    # A fault is known by its address. So one line must not get many, as it does in an unrolled
    # loop, and two calls of abort must not share one. No leak may be optimised away.
    flags="$flags -g -w -fno-unroll-loops -fno-optimize-sibling-calls -mllvm -enable-tail-merge=0"
    flags="$flags -fno-builtin-malloc -fno-builtin-calloc"
    flags="$flags -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION=1"

    export AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 AFL_IGNORE_UNKNOWN_ENVS=1 AFL_USE_ASAN=1 AFL_LLVM_CMPLOG=1
    # With CmpLog, AFL++ adds -fno-inline, which no later flag undoes and which makes small helpers
    # cost more than the code around them. This has clang's driver drop it.
    export CCC_OVERRIDE_OPTIONS='# x-fno-inline'
}

# Prints the short string literals of the sources among its arguments, as dictionary lines. AFL++
# misses those in a table of keywords, and those that an uninstrumented library compares.
print_literals() {
    for argument; do
        case $argument in
        *.c | *.cc | *.cpp | *.cxx)
            grep -shv '^[[:space:]]*#[[:space:]]*include' -- "$argument" | LC_ALL=C grep -ao '"[^"]*"' |
                LC_ALL=C grep -ax '"[!#$&-[^-~]\{2,20\}"' || true
            ;;
        esac
    done
}
