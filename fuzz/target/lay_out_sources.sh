# shellcheck shell=bash disable=SC2034,SC2154 # run_script.sh sources this, and shares its variables
# lay_out_sources fills $SRC as an OSS-Fuzz project's Dockerfile would. It sets SPAR_COPY, the
# `script` to run, and the folder in which to `start` it.

# copy_listed LIST FROM TO
copy_listed() {
    mkdir -p "$3"
    tar --create --directory "$2" --null --no-recursion --verbatim-files-from --files-from "$1" |
        tar --extract --no-same-owner --skip-old-files --directory "$3"
}

# A script may ask git for a version, have it apply a patch, or update the submodules.
copy_repositories() {
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    mkdir -p "$SPAR_COPY"
    local folder
    while IFS= read -r -d '' folder; do
        if [[ -e $folder/.git ]] &&
            git clone --quiet --shared --no-checkout "$folder" "$SPAR_COPY/$folder" 2>/dev/null; then
            git -C "$SPAR_COPY/$folder" read-tree HEAD 2>/dev/null || true
        fi
    done < <(printf '.\0' && cat "$files")
}

# Prints what follows each such instruction in the Dockerfile, with $SRC in full.
docker_lines() {
    [[ ! -f $SPAR_BESIDE/Dockerfile ]] ||
        sed -e ':join' -e '/\\$/{N;s/\\\n/ /;bjoin}' "$SPAR_BESIDE/Dockerfile" | grep '' |
        sed -n -E "s/^$1[[:space:]]+//p" | tr -d '"\r' |
        sed -E "s#(^|[[:space:]])(\\\$SRC|\\\$\{SRC\}|/src)(/|[[:space:]]*\$)#\1$SRC/#g"
}

# It prints the folder, which is $SRC unless the Dockerfile says otherwise.
docker_folder() {
    local folder=$SRC word
    while read -r word; do
        [[ $word == /* ]] && folder=$word || folder=$folder/$word
    done < <(docker_lines WORKDIR)
    realpath --canonicalize-missing --no-symlinks "$folder"
}

# Most go to $SRC itself, where they are already.
follow_docker_copies() {
    local words pattern file
    while read -r -a words; do
        local place=${words[-1]}
        [[ $place == /* ]] || place=$start/$place
        place=$(realpath --canonicalize-missing "$place")
        [[ $place == "$SRC"/?* ]] || continue
        [[ ${words[-1]} != */ ]] || mkdir -p "$place"
        for pattern in "${words[@]:0:${#words[@]}-1}"; do
            for file in "$SRC"/$pattern; do
                [[ ! -e $file || $file -ef $place ]] || cp -r "$file$([[ ! -d $file ]] || echo /.)" "$place"
            done
        done
    done < <(docker_lines COPY)
}

# Whether the script names the project's folder, or a file beside itself, as one that is right here.
seems_to_start_in_src() {
    local path name
    for path in "$SRC"/*; do
        name=${path##*/}
        [[ ! -e $SPAR_COPY/$name ]] || continue
        if grep -v '^[[:space:]]*#' "$script" | tr -s ' \t;&|()"'\' '\n' | sed -E 's#^(-I)?(\./)?##' |
            awk -v name="$name" 'index($0, name "/") == 1 || ($0 == name && (name ~ /\./ || last ~ /^(cd|pushd|-C|-S)$/)) {
                found = 1 } { last = $0 } END { exit !found }'; then
            return
        fi
    done
    false
}

lay_out_sources() {
    local has_dockerfile=false checkout=${SPAR_ORIGINAL##*/}
    start=$SRC
    if [[ $(docker_lines FROM) == *oss-fuzz-base* ]]; then
        has_dockerfile=true start=$(docker_folder)
        [[ $start == "$SRC"/?* ]] || start=$SRC
    fi
    SPAR_COPY=$SRC/$checkout
    if [[ $SPAR_BESIDE -ef . ]] && $has_dockerfile && [[ ! -e .git ]]; then
        SPAR_COPY=$SRC # this is the folder of an OSS-Fuzz project, with the checkout in it
    fi
    copy_repositories
    copy_listed "$files" . "$SPAR_COPY"
    copy_listed "$neighbours" "$SPAR_BESIDE" "$SRC"
    # An object that git does not ignore is made so old that make builds it again.
    find "$SRC" -type f \( -name '*.[oa]' -o -name '*.l[oa]' -o -name '*.so' \) \
        -exec touch --date=@1 {} +

    if [[ $SPAR_BESIDE -ef . && $SPAR_COPY != "$SRC" ]]; then # copies would be found twice
        for path in "$SPAR_COPY"/*; do
            [[ -e $SRC/${path##*/} ]] || ln -s "$path" "$SRC"
        done
    fi
    if $has_dockerfile; then
        local first=${start#"$SRC"/} # the Dockerfile may have cloned it under another name
        [[ $start == "$SRC" || -e $SRC/${first%%/*} ]] || ln -s "$SPAR_COPY" "$SRC/${first%%/*}"
        follow_docker_copies
        mkdir -p "$start"
    elif ! seems_to_start_in_src; then
        start=$SPAR_COPY
    fi
    for path in "$SRC/${script##*/}" "$SPAR_COPY/${script#"$SPAR_ORIGINAL"/}"; do
        [[ ! -f $path ]] || copied=$path
    done
    script=${copied:-$script}
}
