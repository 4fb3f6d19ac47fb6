#include "check/format/respell.h"

#include "base/heap.h"
#include "base/text.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_RESPELLED = 160, /* bytes; a message has room for little more */
    MOST_REPLACEMENTS = 20,  /* by one pattern */
    GROUPS = 5,
};

#define NAME "[A-Za-z_][A-Za-z_0-9]*"

/* No pattern matches anything that a format may hold outside quotes. They apply in this order, and
 * \1 in a replacement is the first group. */
static const struct {
    const char *pattern, *replacement;
} respellings[] = {
    {"(“|”|'|‘|’)([^\"']*)(”|'|’)", "\"\\2\""},
    {"\\$|\\\\,", ""},
    {"\xC2\xA0", " "},
    {"≤|≦|⩽|\\\\leq?|=<", "<="},
    {"≥|≧|⩾|\\\\geq?|=>", ">="},
    {"≠|\\\\neq?|<>", "!="},
    {"×|·|⋅|\\\\times|\\\\cdot", "*"},
    {"([0-9]) ?x ?(10)", "\\1*\\2"},
    {"−|–", "-"},
    {"…|\\.\\.\\.", ".."},
    {"\\*\\*", "^"},
    {"\\^\\{([^{}]*)\\}", "^\\1"},
    {"¹⁸", "^18"},
    {"¹²", "^12"},
    {"³", "^3"},
    {"⁴", "^4"},
    {"⁵", "^5"},
    {"⁶", "^6"},
    {"⁷", "^7"},
    {"⁹", "^9"},
    {"((\\.\\.|<= *)[0-9.]+)(E\\+?|e\\+)([0-9])", "\\1e\\4"},
    {"((\\.\\.|<= *)[0-9_]+)[, ]([0-9]{3}(,[0-9]{3})*([^0-9:]|$))", "\\1_\\3"},
    {" *&& *", " and "},
    {" *\\|\\| *", " or "},
    {"(" NAME "|]) +in +([^ ])", "\\1:\\2"},
    {"(" NAME "|]) *= *([^ =]*\\.\\.)", "\\1:\\2"},
    {"(where.*[^<>!=])=([^=])", "\\1==\\2"},
    {" +(\\.\\.|:)", "\\1"},
    {"(\\.\\.|:) +", "\\1"},
    {" +([*/+^%]|- ) *", "\\1"},
    {"([-*/+^%]) +", "\\1"},
    {":(int)?[[(]([^],()]+), *([^],()]+)[])]", ":\\2..\\3"},
    {":([0-9]+)-([0-9e^]+)( |$)", ":\\1..\\2\\3"},
    {", *(" NAME "[:[])", " \\1"},
    {"sum of ", "sum "},
    {"(sum [^<]*)< *([^= ][^ ]*)", "\\1<= \\2-1"},
    {NAME ":((grid|tree|graph|parents)\\()", "\\1"},
    {"until ([-0-9]+( [-0-9]+)*)", "until \"\\1\""},
    {"until (EOF|end)", "until eof"},
    {"((graph|tree)\\([^ ]*\\))(.*) where u ?!= ?v", "\\1 loopless\\3"},
    {"((graph|tree)\\([^ ]*\\))(.*) where u ?< ?v", "\\1 ordered\\3"},
};

static bool is_in_quotes(const char *text, size_t offset) {
    bool inside = false;
    for (size_t i = 0; i < offset; i++) {
        inside ^= text[i] == '"';
    }
    return inside;
}

/* Replaces the first match that starts outside quotes. False if there is none. */
static bool replace_once(spar_text *line, const regex_t *pattern, const char *replacement) {
    const char *text = text_string(line);
    const char *from = text;
    regmatch_t groups[GROUPS];
    for (;; from += groups[0].rm_so + 1) {
        if (regexec(pattern, from, GROUPS, groups, 0) != 0) {
            return false;
        }
        if (!is_in_quotes(text, (size_t)(from - text + groups[0].rm_so))) {
            break;
        }
    }
    spar_text changed = {0};
    spar_write(&changed, text, (size_t)(from - text + groups[0].rm_so));
    for (const char *each = replacement; *each; each++) {
        if (*each != '\\') {
            spar_write(&changed, each, 1);
            continue;
        }
        regmatch_t group = groups[*++each - '0'];
        spar_write(&changed, from + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
    }
    text_add(&changed, from + groups[0].rm_eo);
    text_free(line);
    *line = changed;
    return true;
}

static void replace_all(spar_text *line, const char *pattern, const char *replacement) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) {
        out_of_memory("no memory for a regular expression");
    }
    for (int i = 0; i < MOST_REPLACEMENTS && replace_once(line, &compiled, replacement); i++) {
    }
    regfree(&compiled);
}

/* A bound, moved by `step` since the comparisons on its side are strict. */
static void add_bound(spar_text *text, const char *bound, int step) {
    bool is_short_number = strlen(bound) < 9 && !bound[strspn(bound, "0123456789")];
    if (is_short_number) {
        spar_printf(text, "%ld", strtol(bound, NULL, 10) + step);
    } else if (step != 0) {
        spar_printf(text, "%s%+d", bound, step);
    } else {
        text_add(text, bound);
    }
}

/* `name` may also be a_i or a[i], which is an array, or |s|, which is a string's length. */
static void add_item(spar_text *items, const char *name, const char *range) {
    int length = (int)strlen(name);
    text_add(items, items->length > 0 ? " " : "");
    if (name[0] == '|' && length > 2) {
        spar_printf(items, "%.*s:string(%s,\"a-z\")", length - 2, name + 1, range);
    } else if (ends_with(name, "_i") || ends_with(name, "[i]")) {
        spar_printf(items, "%.*s[n]:%s", length - (name[length - 1] == ']' ? 3 : 2), name, range);
    } else {
        spar_printf(items, "%s:%s", name, range);
    }
}

/* A link of a chain starts with '=' unless the comparison before it is strict. */
static const char *link_text(const char *link) {
    return link + (link[0] == '=');
}

static string_list split_at(const char *text, const char *signs) {
    string_list parts = {0};
    for (const char *at = text;; at++) {
        size_t length = strcspn(at, signs);
        string_list_take(&parts, heap_format("%.*s", (int)length, at));
        if (!*(at += length)) {
            return parts;
        }
    }
}

/* Each name between the ends of `1<=l<r<=n` becomes an item. False if something there is no name.
 */
static bool add_chain(spar_text *items, const char *chain) {
    string_list links = split_at(chain, "<");
    bool ok = links.count > 2;
    for (size_t i = 1; ok && i + 1 < links.count; i++) {
        int strict_after = 0;
        for (size_t j = i + 1; j < links.count; j++) {
            strict_after += links.items[j][0] != '=';
        }
        spar_text range = {0};
        add_bound(&range, link_text(links.items[i - 1]), links.items[i][0] != '=');
        text_add(&range, "..");
        add_bound(&range, link_text(links.items[links.count - 1]), -strict_after);
        string_list names = split_at(link_text(links.items[i]), ",");
        for (size_t j = 0; ok && j < names.count; j++) {
            ok = isalpha((unsigned char)names.items[j][0]) || names.items[j][0] == '|';
            add_item(items, names.items[j], text_string(&range));
        }
        string_list_free(&names);
        text_free(&range);
    }
    string_list_free(&links);
    return ok;
}

/* The chains lie inside any braces, and a comma or `and` parts one from the next. */
static void respell_chains(spar_text *line) {
    const char *text = text_string(line);
    const char *brace = strrchr(text, '{');
    const char *start = brace ? brace + 1 : text;
    size_t length = strcspn(start, "}");
    spar_text chains = {0};
    spar_write(&chains, start, length);
    replace_all(&chains, "^ *(" NAME " *<=?[^<]*)$", "1<=\\1");
    replace_all(&chains, "(,| and) +(-?[0-9][^<,]*<)", ";\\2");
    bool ok = !strpbrk(text_string(&chains), ":\"") && !strstr(text_string(&chains), "where ") &&
              !strstr(text_string(&chains), "sum ");
    for (size_t i = chains.length; i-- > 0;) {
        if (is_space(chains.data[i])) {
            memmove(chains.data + i, chains.data + i + 1, chains.length-- - i);
        }
    }
    string_list each = split_at(text_string(&chains), ";");
    spar_text items = {0};
    for (size_t i = 0; ok && i < each.count; i++) {
        ok = add_chain(&items, each.items[i]);
    }
    if (ok) {
        spar_text changed = {0};
        spar_printf(&changed, "%.*s%s%s%s%s", (int)(start - text), text, brace ? " " : "",
                    text_string(&items), start[length] ? " " : "", start + length);
        text_free(line);
        *line = changed;
    }
    text_free(&items);
    string_list_free(&each);
    text_free(&chains);
}

static const char *start_of_line(const char *at, const char *end, uint64_t number) {
    at += end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (uint64_t line = 1; line < number && at < end; at++) {
        line += *at == '\n';
    }
    return at;
}

/* The first semicolon or comment that is not in quotes, or else the end of the line. */
static const char *end_of_statement(const char *at, const char *end) {
    for (char quote = '\0'; at < end && *at && *at != '\n'; at++) {
        if (quote) {
            quote = (char)(*at == quote ? '\0' : quote);
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (*at == ';' || *at == '#') {
            break;
        }
    }
    return at;
}

/* The part of the error's line that semicolons bound, without spaces at its ends. */
static spar_text statement_at(const char *bytes, size_t length, const parse_error *error) {
    const char *end = bytes + length;
    const char *line = start_of_line(bytes, end, error->line);
    const char *start = line;
    const char *stop = end_of_statement(start, end);
    while (stop < end && *stop == ';' && (uint64_t)(stop - line) + 1 < error->column) {
        start = stop + 1;
        stop = end_of_statement(start, end);
    }
    while (start < stop && is_space(*start)) {
        start++;
    }
    while (stop > start && is_space(stop[-1])) {
        stop--;
    }
    spar_text statement = {0};
    spar_write(&statement, start, (size_t)(stop - start));
    return statement;
}

void add_right_spelling(const char *bytes, size_t length, parse_error *error) {
    spar_text written = statement_at(bytes, length, error);
    spar_text line = {0};
    text_assign(&line, &written);
    if (written.length <= LONGEST_RESPELLED) {
        for (size_t i = 0; i < COUNT_OF(respellings); i++) {
            replace_all(&line, respellings[i].pattern, respellings[i].replacement);
        }
        respell_chains(&line);
    }
    spar_text hint = {0};
    text_add(&hint, "; write ");
    text_add_printable(&hint, text_string(&line), line.length);
    size_t used = strlen(error->message);
    if (!text_equal(&line, &written) && used + hint.length < sizeof error->message) {
        memcpy(error->message + used, hint.data, hint.length + 1);
    }
    text_free(&hint);
    text_free(&line);
    text_free(&written);
}
