#!/bin/bash
# run_script.sh ENGINE RUNTIME SCRIPT FILES -o PRODUCT
# Runs a build script by OSS-Fuzz's convention, in a copy of the current folder. FILES lists what to
# copy, with a NUL after each name. What the script leaves in $OUT is moved to PRODUCT.
set -euo pipefail
here=$(dirname "$0") engine=$1 script=$3 files=$4 product=$6

# Such scripts seldom quote a path, so none may have a space.
[[ $TMPDIR != *[[:space:]]* ]] || TMPDIR=/tmp
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

export SRC=$scratch/src WORK=$scratch/work OUT=$scratch/out
export SPAR_RUNTIME=$2 SPAR_ORIGINAL SPAR_COPY
SPAR_ORIGINAL=$(pwd -P)
SPAR_COPY=$SRC/${SPAR_ORIGINAL##*/}
mkdir -p "$SPAR_COPY" "$WORK" "$OUT" "$scratch/bin"

# A script may ask git for a version, or have it apply a patch.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
if [[ -e .git ]] && git clone --quiet --shared --no-checkout . "$SPAR_COPY" 2>/dev/null; then
    git -C "$SPAR_COPY" read-tree HEAD 2>/dev/null || true
fi
tar --create --null --no-recursion --verbatim-files-from --files-from "$files" |
    tar --extract --no-same-owner --directory "$SPAR_COPY"
# An object that git does not ignore is made so old that make builds it again.
find "$SPAR_COPY" -type f \( -name '*.[oa]' -o -name '*.l[oa]' -o -name '*.so' \) \
    -exec touch --date=@1 {} +

write_compiler() {
    printf '#!/bin/bash\nexec sh %q %q %s "$@"\n' "$here/script_cc.sh" "$engine" "$2" >"$1"
    chmod +x "$1"
}
export CC=$scratch/bin/clang CXX=$scratch/bin/clang++
write_compiler "$CC" C
write_compiler "$CXX" CXX
export LIB_FUZZING_ENGINE=$scratch/bin/libFuzzingEngine.a
cp "$SPAR_RUNTIME" "$LIB_FUZZING_ENGINE"
export CFLAGS="-O1 -fno-omit-frame-pointer -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -fsanitize=address"
export CXXFLAGS=$CFLAGS SANITIZER=address FUZZING_ENGINE=afl ARCHITECTURE=$HOSTTYPE
export AFL_LLVM_DICT2FILE=$scratch/tokens
# The programs that a build makes and runs for itself are instrumented too.
export ASAN_OPTIONS=detect_leaks=0 LLVM_PROFILE_FILE=$scratch/unused-%p.profraw
: >"$AFL_LLVM_DICT2FILE"

script=$(realpath --no-symlinks "$script")
copied=$SPAR_COPY/${script#"$SPAR_ORIGINAL"/}
[[ ! -f $copied ]] || script=$copied
(cd "$SPAR_COPY" && bash -eu "$script")

sort -u "$AFL_LLVM_DICT2FILE" >"$OUT/.tokens"
mv "$OUT" "$product"
