#include "bench/profile/samples.h"

#include "base/files.h"
#include "base/words.h"
#include "bench/preload/preload.h"
#include "bench/profile/callgrind.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* A longer run meets a few rare branches that the counted one did not. */
#define LEAST_SHARE 0.1
#define LEAST_SAMPLES 4

typedef struct address_range {
    uint64_t start, size;
} address_range;

static bool read_at(int file, void *into, size_t size, uint64_t offset) {
    return pread(file, into, size, (off_t)offset) == (ssize_t)size;
}

static bool read_section(int file, const ElfW(Ehdr) * header, size_t index, ElfW(Shdr) * section) {
    return read_at(file, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

/* Callgrind knows an object's code only within .text, and so not the stubs through which it calls
 * a library. Empty if the file cannot be read. */
static address_range text_of(const char *object) {
    static const char wanted[] = ".text";
    address_range text = {0};
    ElfW(Ehdr) header;
    ElfW(Shdr) names;
    ElfW(Shdr) section;
    char name[sizeof wanted];
    int file = open(object, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return text;
    }
    bool ok = read_at(file, &header, sizeof header, 0) &&
              read_section(file, &header, header.e_shstrndx, &names);
    for (size_t i = 0; ok && i < header.e_shnum && read_section(file, &header, i, &section); i++) {
        if (read_at(file, name, sizeof name, names.sh_offset + section.sh_name) &&
            memcmp(name, wanted, sizeof wanted) == 0) {
            text = (address_range){section.sh_addr, section.sh_size};
        }
    }
    close(file);
    return text;
}

static bool is_unreached(const char *sample, const json_t *reached) {
    char *object = NULL;
    uint64_t address = strtoull(sample, &object, 16);
    object += *object == ' ';
    char *key = code_key(object, address);
    bool is_candidate = !json_object_get(reached, key) && !is_system_file(object) &&
                        !ends_with(object, PRELOAD_NAME);
    free(key);
    address_range text = is_candidate ? text_of(object) : (address_range){0};
    return address - text.start < text.size;
}

bool takes_another_path(const char *samples, const json_t *reached) {
    string_list lines = {0};
    split_into_lines(samples, &lines);
    size_t unreached = 0;
    for (size_t i = 0; i < lines.count; i++) {
        unreached += is_unreached(lines.items[i], reached);
    }
    bool differs =
        unreached >= LEAST_SAMPLES && (double)unreached >= LEAST_SHARE * (double)lines.count;
    string_list_free(&lines);
    return differs;
}
