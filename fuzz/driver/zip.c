#include "fuzz/driver/zip.h"

#include "base/heap.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

#define LIBRARY "libarchive.so.13"

/* What archive.h gives them, which the library's version number promises to keep. */
enum {
    ARCHIVE_EOF = 1,
    ARCHIVE_WARN = -20,
};

enum {
    BLOCK_BYTES = 1 << 16,
    /* A corpus packs to a third or a tenth. A member takes at least a block of the disk. */
    UNPACKED_ALLOWANCE = 64 << 20,
    MOST_EXPANSION = 50,
    DISK_BLOCK_BYTES = 4096,
};

typedef struct libarchive {
    void *(*read_new)(void);
    int (*read_support_format_zip)(void *archive);
    int (*read_open_filename)(void *archive, const char *path, size_t block_bytes);
    int (*read_next_header)(void *archive, void **header);
    ssize_t (*read_data)(void *archive, void *into, size_t room);
    const char *(*error_string)(void *archive);
    int (*read_free)(void *archive);
} libarchive;

#define LOAD(library, module, name) ((library)->name = dlsym(module, "archive_" #name))

static bool load(libarchive *library, const char *path, failure *error) {
    void *module = dlopen(LIBRARY, RTLD_NOW);
    return (module && LOAD(library, module, read_new) &&
            LOAD(library, module, read_support_format_zip) &&
            LOAD(library, module, read_open_filename) && LOAD(library, module, read_next_header) &&
            LOAD(library, module, read_data) && LOAD(library, module, error_string) &&
            LOAD(library, module, read_free)) ||
           FAIL(error, STATUS_ENVIRONMENT,
                "reading %s needs libarchive (on Debian: apt install libarchive13)",
                basename(path));
}

/* Stops once the member is longer than `longest`. False if it is damaged. */
static bool read_member(const libarchive *library, void *archive, size_t longest,
                        spar_text *member) {
    text_truncate(member, 0);
    ssize_t got = 1;
    while (got > 0 && member->length <= longest) {
        size_t before = member->length;
        got = library->read_data(archive, text_extend(member, BLOCK_BYTES), BLOCK_BYTES);
        text_truncate(member, before + (got > 0 ? (size_t)got : 0));
    }
    return got >= 0;
}

static bool visit_members(const char *path, size_t longest, zip_visitor *visit, void *data,
                          failure *error) {
    libarchive library;
    if (!load(&library, path, error)) {
        return false;
    }
    void *archive = heap_checked(library.read_new());
    library.read_support_format_zip(archive);
    spar_text member = {0};
    void *header = NULL;
    int status = library.read_open_filename(archive, path, BLOCK_BYTES);
    bool ok = true;
    while (ok && status >= ARCHIVE_WARN &&
           (status = library.read_next_header(archive, &header)) >= ARCHIVE_WARN &&
           status != ARCHIVE_EOF && read_member(&library, archive, longest, &member)) {
        ok = visit(data, &member, error);
    }
    const char *cause = library.error_string(archive);
    ok = ok && (status == ARCHIVE_EOF || FAIL(error, STATUS_USAGE, "cannot read %s: %s",
                                              basename(path), cause ? cause : "it is damaged"));
    text_free(&member);
    library.read_free(archive);
    return ok;
}

typedef struct unpacking {
    const char *path;
    uint64_t room;
} unpacking;

static bool take_room(void *data, const spar_text *member, failure *error) {
    unpacking *so_far = data;
    uint64_t size = member->length > DISK_BLOCK_BYTES ? member->length : DISK_BLOCK_BYTES;
    if (size > so_far->room) {
        return FAIL(error, STATUS_USAGE,
                    "%s: too large: a zip file may unpack to %d MiB and %d times its own size",
                    basename(so_far->path), UNPACKED_ALLOWANCE >> 20, MOST_EXPANSION);
    }
    so_far->room -= size;
    return true;
}

/* Its headers may lie about the sizes, so it is unpacked once for nothing. */
bool zip_read(const char *path, size_t longest, zip_visitor *visit, void *data, failure *error) {
    struct stat status = {0};
    stat(path, &status);
    unpacking trial = {path, UNPACKED_ALLOWANCE + MOST_EXPANSION * (uint64_t)status.st_size};
    return visit_members(path, longest, take_room, &trial, error) &&
           visit_members(path, longest, visit, data, error);
}
