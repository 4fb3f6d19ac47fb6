#include "bench/readers/log_text.h"

#include "base/json/lenient_json.h"

#include <string.h>

/* How long the stamp is with which the line starts, as in "2026-03-01T02:30:00.123Z "; or 0. It may
 * be in brackets, and `gh run view --log` puts a job and a step before it, each with a tab. */
static size_t stamp_length(const char *line) {
    static const char shape[] = "0000-00-00T00:00:00";
    const char *job_end = line + strcspn(line, "\t\n");
    const char *step_end = *job_end == '\t' ? job_end + 1 + strcspn(job_end + 1, "\t\n") : job_end;
    const char *starts[] = {line, *step_end == '\t' ? step_end + 1 : line};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *at = starts[i] + (*starts[i] == '[');
        const char *wanted = shape;
        for (; *wanted && (*wanted == '0' ? *at >= '0' && *at <= '9' : *at == *wanted); wanted++) {
            at++;
        }
        at += strspn(at, "0123456789.:+-Z]");
        if (!*wanted && (is_space(*at) || !*at)) {
            return (size_t)(at - line) + (*at == ' ');
        }
    }
    return 0;
}

static size_t line_length(const char *line) {
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

/* A few stamped lines are the program's own, and are better left as they are. */
static bool is_stamped(const char *text) {
    size_t stamped = 0;
    size_t others = 0;
    for (; *text; text += line_length(text)) {
        bool has_stamp = stamp_length(text) > 0;
        stamped += has_stamp;
        others += !has_stamp && *text != '\n' && *text != '\r';
    }
    return stamped > others;
}

static void remove_stamps(spar_text *text) {
    size_t kept = 0;
    for (const char *line = text->data; *line;) {
        line += stamp_length(line);
        size_t length = line_length(line);
        memmove(text->data + kept, line, length);
        kept += length;
        line += length;
    }
    text_truncate(text, kept);
}

void log_decode(spar_text *text, const char *bytes, size_t length) {
    text_add_decoded(text, bytes, length);
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] == '\0') { /* one in a log must not hide the results after it */
            text->data[i] = ' ';
        }
    }
    if (is_stamped(text_string(text))) {
        remove_stamps(text);
    }
}

string_list log_lines(const char *text) {
    string_list lines = {0};
    while (*text) {
        spar_text line = {0};
        while (*text && *text != '\n' && *text != '\r') {
            size_t width = strcspn(text + 1, "\n\r\x1B") + 1;
            if (starts_with(text, "\x1B[")) {
                text += 2 + strspn(text + 2, "0123456789;");
                text += *text > ' ';
            } else {
                spar_write(&line, text, width);
                text += width;
            }
        }
        while (line.length > 0 && line.data[line.length - 1] == ' ') {
            text_truncate(&line, line.length - 1);
        }
        string_list_add(&lines, text_string(&line));
        text_free(&line);
        text += *text == '\r';
        text += *text == '\n';
    }
    return lines;
}
