# From what engine.sh's list_symbols prints, to the BLIND_FACT of protocol.h: the files without
# instrumentation whose functions a fuzz target calls. A source that is compiled as the target is
# linked shows no symbols, so then every such file counts.

/^-l/ {
    blind[$0] = 1
    next
}

/^# compiled as well/ {
    calls_anything = 1
    next
}

match($0, /: [^ ]+ [A-Za-z]( |$)/) {
    file = substr($0, 1, RSTART - 1)
    split(substr($0, RSTART + 2), field, " ")
    if (field[1] == "__sanitizer_cov_8bit_counters_init" && field[2] == "U") {
        is_instrumented[file] = has_instrumented_part[whole(file)] = 1
    } else if (field[2] == "U") {
        wanted[file] = wanted[file] " " field[1]
    } else if (field[2] == "T" && file !~ /spar_[a-z]+_runtime\.dir|libspar-fuzz\.a/) {
        home[field[1]] = file
    }
}

# A member of an archive is ARCHIVE[MEMBER].
function whole(file) {
    sub(/\[.*/, "", file)
    return file
}

function blame(file) {
    if (!(file in is_instrumented)) {
        file = whole(file) in has_instrumented_part ? file : whole(file)
        sub(/.*\//, "", file)
        gsub(/ /, "_", file)
        blind[file] = 1
    }
}

END {
    for (file in is_instrumented) {
        for (i = split(wanted[file], names, " "); i > 0; i--) {
            if (names[i] in home) {
                blame(home[names[i]])
            } else if (names[i] ~ /^_ZN?K?S[tsaiod]/ && names[i] !~ /__throw_|terminate|4Init/) {
                blind["-lstdc++"] = 1
            }
        }
    }
    for (name in home) {
        if (calls_anything || name == "LLVMFuzzerTestOneInput") {
            blame(home[name])
        }
    }
    for (file in blind) {
        list = list " " file
    }
    if (list != "") {
        print "# blind" list
    }
}
