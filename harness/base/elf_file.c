#include "base/elf_file.h"

#include "base/words.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

typedef struct elf_file {
    char *bytes; /* NULL if it cannot be read */
    size_t size;
} elf_file;

static elf_file elf_open(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return (elf_file){0};
    }
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? (elf_file){0} : (elf_file){bytes, size};
}

static void elf_close(elf_file file) {
    if (file.bytes) {
        munmap(file.bytes, file.size);
    }
}

/* NULL unless all of it lies within the file. */
static const void *part_of(elf_file file, uint64_t offset, uint64_t size) {
    return file.bytes && offset <= file.size && size <= file.size - offset ? file.bytes + offset
                                                                           : NULL;
}

static const elf_section *section_at(elf_file file, size_t index) {
    const elf_header *header = part_of(file, 0, sizeof *header);
    bool is_there =
        header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && index < header->e_shnum;
    return is_there
               ? part_of(file, header->e_shoff + index * sizeof(elf_section), sizeof(elf_section))
               : NULL;
}

static const char *string_at(elf_file file, size_t table, uint64_t offset) {
    const elf_section *section = section_at(file, table);
    const char *strings = section ? part_of(file, section->sh_offset, section->sh_size) : NULL;
    return strings && offset < section->sh_size && !strings[section->sh_size - 1] ? strings + offset
                                                                                  : "";
}

static const elf_section *section_named(elf_file file, const char *name) {
    const elf_section *each = NULL;
    for (size_t i = 0; (each = section_at(file, i)); i++) {
        if (strcmp(string_at(file, ((const elf_header *)file.bytes)->e_shstrndx, each->sh_name),
                   name) == 0) {
            break;
        }
    }
    return each;
}

address_range elf_text_range(const char *path) {
    elf_file file = elf_open(path);
    const elf_section *text = section_named(file, ".text");
    address_range range = text ? (address_range){text->sh_addr, text->sh_size} : (address_range){0};
    elf_close(file);
    return range;
}

typedef struct object_list {
    loaded_object *items;
    size_t count;
} object_list;

static int add_object(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    object_list *list = data;
    list->items = heap_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] =
        (loaded_object){info->dlpi_name[0] ? info->dlpi_name : "/proc/self/exe", info->dlpi_addr};
    return 0;
}

loaded_object *loaded_objects(size_t *count) {
    object_list list = {0};
    dl_iterate_phdr(add_object, &list);
    *count = list.count;
    return list.items;
}

/* Assembly often gives its functions no type and no size. Its labels within them have a dot, and
 * Arm's marks for disassemblers a dollar. */
static bool starts_function(const elf_symbol *symbol, const char *name) {
    int type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < SHN_LORESERVE &&
           (type == STT_FUNC || (type == STT_NOTYPE && name[0] && !strpbrk(name, ".$")));
}

static void describe_in(elf_file file, uint64_t address, char *text, size_t size) {
    const elf_section *table = section_named(file, ".symtab");
    table = table ? table : section_named(file, ".dynsym");
    const elf_symbol *symbols = table ? part_of(file, table->sh_offset, table->sh_size) : NULL;
    uint64_t nearest = 0;
    for (size_t i = 0; symbols && i < table->sh_size / sizeof *symbols; i++) {
        const char *name = string_at(file, table->sh_link, symbols[i].st_name);
        uint64_t offset = address - symbols[i].st_value;
        if (symbols[i].st_value > nearest && symbols[i].st_value <= address &&
            (symbols[i].st_size == 0 || offset < symbols[i].st_size) &&
            starts_function(&symbols[i], name)) {
            nearest = symbols[i].st_value;
            snprintf(text, size, "%s+0x%" PRIx64, name, offset);
        }
    }
}

void describe_code(uintptr_t address, char *text, size_t size) {
    snprintf(text, size, "an address outside the program's code");
    size_t count = 0;
    loaded_object *objects = loaded_objects(&count);
    for (size_t i = 0; i < count; i++) {
        elf_file file = elf_open(objects[i].path);
        const elf_section *code = section_named(file, ".text");
        uint64_t own = address - objects[i].bias;
        if (code && own - code->sh_addr < code->sh_size) {
            snprintf(text, size, "%s+0x%" PRIx64, i ? path_name(objects[i].path) : "the program",
                     own);
            describe_in(file, own, text, size);
        }
        elf_close(file);
    }
    free(objects);
}
