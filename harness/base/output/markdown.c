#include "base/output/markdown.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_BLOCK = 2000,
    SHORTEST_HASH = 7,
};

/* Punctuation that Markdown, HTML or a forge's links and mentions could act on is escaped. */
void markdown_print_plain(const char *value) {
    spar_text shown = {0};
    text_add_printable(&shown, value, strlen(value));
    const char *text = text_string(&shown);
    for (const char *at = text; *at; at++) {
        bool in_word = at > text && isalnum((uint8_t)at[-1]) && isalnum((uint8_t)at[1]);
        if (strchr("<>&", *at)) {
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", stdout);
        } else if (*at == '@' || *at == '#') {
            printf("%c&#8203;", *at);
        } else if (strchr("\\`*[]|~$!", *at) || (*at == '_' && !in_word) ||
                   starts_with(at, "://")) {
            printf("\\%c", *at);
        } else {
            putchar(*at == '\n' || *at == '\t' ? ' ' : *at);
        }
    }
    text_free(&shown);
}

/* Indented, because no content can close such a block, as it could a fence. */
void markdown_print_block(const char *value) {
    spar_text shown = {0};
    text_add_printable(&shown, value, strnlen(value, LONGEST_BLOCK));
    for (const char *line = text_string(&shown); *line;) {
        size_t width = strcspn(line, "\n");
        printf("    %.*s\n", (int)width, line);
        line += width + (line[width] == '\n');
    }
    puts(strlen(value) > LONGEST_BLOCK ? "    ...\n" : "");
    text_free(&shown);
}

void markdown_print_cell(const char *value) {
    fputs(" ", stdout);
    markdown_print_plain(value);
    fputs(" |", stdout);
}

void markdown_print_list(const string_list *items, size_t most) {
    for (size_t i = 0; i < items->count && i < most; i++) {
        fputs("- ", stdout);
        markdown_print_plain(items->items[i]);
        putchar('\n');
    }
    fputs(items->count ? "\n" : "", stdout);
}

void markdown_print_commit(const char *address, const char *commit) {
    size_t digits = strspn(commit, "0123456789abcdef");
    if (address && digits >= SHORTEST_HASH && commit[digits] == '\0') {
        printf("[%.7s](%s%s)", commit, address, commit);
    } else {
        markdown_print_plain(commit);
    }
}

void markdown_print_day(const char *date) {
    printf("%.*s", (int)strspn(date, "0123456789-"), date);
}
