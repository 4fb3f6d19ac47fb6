# From AFL++'s dictionary lines, such as "ab\x00\x01", to a C string that holds each of them once.
# A token of four or eight bytes may be a little-endian number, so it is given in decimal as well.
# A comment is passed on as it is.

function emit(line) {
    if (!seen[line]++) {
        gsub(/[\\"?]/, "\\\\&", line)
        print "\"" line "\\n\""
    }
}

BEGIN {
    for (i = 1; i < 128; i++) {
        value[sprintf("%c", i)] = i
    }
    for (i = 0; i < 256; i++) {
        value[sprintf("\\x%02x", i)] = i
    }
    print "const char spar_fuzz_tokens[] = \"\""
}

/^#/ {
    emit($0)
    next
}

{
    emit($0)
    number = bytes = 0
    for (at = 2; at < length($0); at += width) {
        width = substr($0, at, 2) == "\\x" ? 4 : 1
        number += value[substr($0, at, width)] * 256 ^ bytes++
    }
    if ((bytes == 4 || bytes == 8) && number < 2 ^ 53) {
        emit(sprintf("\"%.0f\"", number))
    }
}

END {
    print ";"
}
