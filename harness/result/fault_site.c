#include "result/fault_site.h"

#include "base/files.h"
#include "result/sanitizer_report.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST_FRAME = 32, /* well past the frames of abort, printf and an inlined container */
    /* Without symbols, the program's first frame may be the sanitizer's own memcpy or malloc. */
    BLIND_ANCHOR_FRAMES = 2,
    PAGE_OFFSET_MASK = 0xFFF,
};

/* A fuzz target is linked at a fixed address, below this. A shared library moves with each run. */
static const uint64_t LIBRARIES_START = (uint64_t)1 << 32;

/* "#1 0x4d2 in parse /src/mine.c:12:5". It points into its line. */
typedef struct frame {
    uint64_t address;
    const char *function;
    const char *line; /* NULL unless it is in the user's source */
} frame;

static bool is_users_source(const char *function, const char *path) {
    return !is_system_file(path) && !starts_with(function, "__") &&
           !starts_with(function, RUNTIME_PREFIX);
}

/* The frames of the C library and of the sanitizer have relative paths, or none. */
static frame read_frame(char *text) {
    char *rest = text + strcspn(text, "#");
    frame read = {strtoull(rest + strcspn(rest, " "), &rest, 16)};
    char *path = starts_with(rest, " in ") ? strstr(rest + 3, " /") : NULL;
    if (path && path > rest + 3 && is_users_source(rest + 4, path + 1)) {
        char *end = path + strcspn(path, ":");
        end += *end ? 1 + strspn(end + 1, "0123456789") : 0;
        *end = *path = '\0';
        read.function = rest + 4;
        read.line = path + 1;
    }
    return read;
}

/* Reads the first stack in `text`, which it cuts up. */
static size_t read_stack(char *text, frame *frames) {
    char *rest = strstr(text, FRAME_START "0 ");
    size_t count = 0;
    for (char *line; count < DEEPEST_FRAME && (line = strsep(&rest, "\n"));) {
        if (!starts_with(line, FRAME_START)) {
            break;
        }
        frames[count++] = read_frame(line);
    }
    return count;
}

static uint64_t lasting_address(const frame *each) {
    return each->address < LIBRARIES_START ? each->address : each->address & PAGE_OFFSET_MASK;
}

/* Symbols add a frame for each inlined call, so an address that repeats is written once. */
static char *addresses_of(const frame *frames, size_t count) {
    spar_text text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || frames[i].address != frames[i - 1].address) {
            spar_printf(&text, "<%" PRIx64 ">", lasting_address(&frames[i]));
        }
    }
    return text_release(&text);
}

static size_t blind_anchor_length(const frame *frames, size_t count) {
    size_t length = 0;
    for (size_t own = 0; length < count && own < BLIND_ANCHOR_FRAMES; length++) {
        own += frames[length].address < LIBRARIES_START;
    }
    return length;
}

static bool only_wraps_malloc(const char *function) {
    return strcasestr(function, "alloc") || ends_with(function, "dup");
}

/* Memory is taken where xmalloc is called, and not inside it. */
static const frame *users_frame(const frame *frames, size_t count, bool is_allocation) {
    const frame *first = NULL;
    for (const frame *each = frames; each < frames + count; each++) {
        if (each->line && !(is_allocation && only_wraps_malloc(each->function))) {
            return each;
        }
        first = !first && each->line ? each : first;
    }
    return first;
}

static char *kind_of(const char *report, const char *function) {
    const char *named = strstr(report, "AddressSanitizer: ");
    const char *name = sanitizer_is_leak(report) ? "leak"
                       : named                   ? strchr(named, ' ') + 1
                                                 : "undefined-behavior";
    const char *access = strstr(report, "\nREAD of size")    ? " READ"
                         : strstr(report, "\nWRITE of size") ? " WRITE"
                                                             : "";
    return heap_format("%.*s%s%s%s", (int)strcspn(name, " \n"), name, access,
                       function ? " in " : "", function ? function : "");
}

/* The block that holds the fuzzer's input has no line. */
static char *block_of(const char *report) {
    const char *section = strstr(report, "\nallocated by thread");
    if (!section) {
        return NULL;
    }
    char *text = sanitizer_tidy(section);
    frame frames[DEEPEST_FRAME];
    const frame *taken = users_frame(frames, read_stack(text, frames), true);
    char *block = heap_copy(taken ? taken->line : "");
    free(text);
    return block;
}

fault_site site_of_report(const char *report) {
    /* The stack runs out in whichever function of the recursion happens to be next. */
    if (strstr(report, "Sanitizer: stack-overflow")) {
        return (fault_site){.kind = kind_of(report, NULL)};
    }
    char *text = sanitizer_tidy(report);
    frame frames[DEEPEST_FRAME];
    size_t count = read_stack(text, frames);
    const frame *own = users_frame(frames, count, sanitizer_is_leak(report));
    fault_site site = {.kind = kind_of(report, own ? own->function : NULL)};
    if (count > 0) {
        site.stack = addresses_of(frames, count);
        site.anchor =
            own ? addresses_of(own, 1) : addresses_of(frames, blind_anchor_length(frames, count));
        site.line = heap_copy(own ? own->line : site.anchor);
        site.block = own ? block_of(report) : NULL;
    }
    free(text);
    return site;
}

static bool are_equal(const char *first, const char *second) {
    return first && second && strcmp(first, second) == 0;
}

/* Without symbols a site has addresses in place of a line, or no line at all. */
static bool has_symbols(const fault_site *site) {
    return site->line && !are_equal(site->line, site->anchor);
}

bool site_is_reached(const fault_site *known, const fault_site *seen) {
    if (!known->anchor || !seen->stack) {
        return !known->anchor && !seen->stack;
    }
    return strstr(seen->stack, known->anchor) || are_equal(known->line, seen->line);
}

bool sites_are_one(const fault_site *known, const fault_site *seen) {
    if (seen->stack && !has_symbols(seen)) {
        return site_is_reached(known, seen);
    }
    if (!known->line && !seen->line) {
        return are_equal(known->kind, seen->kind);
    }
    return are_equal(known->line, seen->line) ||
           (are_equal(known->kind, seen->kind) && are_equal(known->block, seen->block));
}

void site_assign(fault_site *copy, const fault_site *original) {
    heap_replace(&copy->line, original->line);
    heap_replace(&copy->stack, original->stack);
    heap_replace(&copy->anchor, original->anchor);
    heap_replace(&copy->kind, original->kind);
    heap_replace(&copy->block, original->block);
}

void site_free(fault_site *owned) {
    site_assign(owned, &(fault_site){0});
}
