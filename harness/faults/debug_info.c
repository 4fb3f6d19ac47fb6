#include "faults/debug_info.h"

#include "base/elf_file.h"
#include "base/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libdw.so.1"

/* The DWARF standard's numbers. */
enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_MEMBER = 0x0D,
    TAG_POINTER = 0x0F,
    TAG_REFERENCE = 0x10,
    TAG_STRUCTURE = 0x13,
    TAG_FUNCTION_TYPE = 0x15,
    TAG_UNION = 0x17,
    TAG_ELLIPSIS = 0x18,
    TAG_BASE = 0x24,
    TAG_RVALUE_REFERENCE = 0x42,
    TAG_TEMPLATE_PACK = 0x4108,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_ENCODING = 0x3E,
    AT_TYPE = 0x49,
    AT_VECTOR = 0x2107,
    ENCODING_COMPLEX = 0x03,
    ENCODING_FLOAT = 0x04,
};

enum {
    LARGEST_IN_REGISTERS = 16, /* bytes of a struct that is returned */
    DEEPEST_TABLE = 3,         /* structs and arrays within each other */
};

/* Dwarf_Die and Dwarf_Attribute, whose insides are libdw's own. */
typedef struct entry {
    void *inside[4];
} entry;

typedef struct attribute {
    void *inside[3];
} attribute;

static struct {
    void *(*begin)(int descriptor, int mode);
    int (*end)(void *dwarf);
    int (*get_units)(void *dwarf, void *unit, void **next, uint16_t *version, uint8_t *type,
                     entry *root, entry *sub);
    ptrdiff_t (*getfuncs)(entry *unit, int (*visit)(entry *, void *), void *data, ptrdiff_t offset);
    ptrdiff_t (*ranges)(entry *, ptrdiff_t offset, uint64_t *base, uint64_t *start, uint64_t *end);
    attribute *(*attr_integrate)(entry *, unsigned name, attribute *);
    entry *(*formref_die)(attribute *, entry *);
    int (*formudata)(attribute *, uint64_t *);
    int (*peel_type)(entry *, entry *);
    int (*child)(entry *, entry *);
    int (*siblingof)(entry *, entry *);
    int (*tag)(entry *);
    int (*bytesize)(entry *);
} dw;

#define LOAD(name) (dw.name = dlsym(module, "dwarf_" #name))

bool has_libdw(void) {
    void *module = dlopen(LIBRARY, RTLD_NOW);
    return module && LOAD(begin) && LOAD(end) && LOAD(get_units) && LOAD(getfuncs) &&
           LOAD(ranges) && LOAD(attr_integrate) && LOAD(formref_die) && LOAD(formudata) &&
           LOAD(peel_type) && LOAD(child) && LOAD(siblingof) && LOAD(tag) && LOAD(bytesize);
}

static bool follow(entry *from, unsigned name, entry *to) {
    attribute link;
    return dw.attr_integrate(from, name, &link) && dw.formref_die(&link, to);
}

/* Without typedefs and qualifiers; false for void. */
static bool type_of(entry *typed, entry *type) {
    return follow(typed, AT_TYPE, type) && dw.peel_type(type, type) == 0;
}

static bool is_aggregate(int tag) {
    return tag == TAG_STRUCTURE || tag == TAG_CLASS || tag == TAG_UNION;
}

static signature_letter number_letter(entry *type) {
    attribute given;
    uint64_t encoding = 0;
    int size = dw.bytesize(type);
    if (dw.attr_integrate(type, AT_ENCODING, &given)) {
        dw.formudata(&given, &encoding);
    }
    if (encoding == ENCODING_COMPLEX) {
        return size == 8 ? SIGNATURE_COMPLEX : size == 16 ? SIGNATURE_PAIR : SIGNATURE_OTHER;
    }
    return size <= 0 || size > 8        ? SIGNATURE_OTHER
           : encoding == ENCODING_FLOAT ? SIGNATURE_FLOAT
           : size <= 4                  ? SIGNATURE_NARROW
                                        : SIGNATURE_WORD;
}

static signature_letter parameter_letter(entry *parameter) {
    entry type;
    switch (type_of(parameter, &type) ? dw.tag(&type) : 0) {
    case TAG_POINTER:
    case TAG_REFERENCE:
    case TAG_RVALUE_REFERENCE:
        return SIGNATURE_WORD;
    case TAG_BASE:
    case TAG_ENUMERATION:
        return number_letter(&type);
    case TAG_ARRAY:
        return dw.attr_integrate(&type, AT_VECTOR, &(attribute){0}) ? SIGNATURE_VECTOR
                                                                    : SIGNATURE_OTHER;
    default:
        return SIGNATURE_OTHER;
    }
}

static bool holds_functions(entry *type, int depth) { /* NOLINT(misc-no-recursion) */
    entry inner;
    int tag = dw.tag(type);
    if (tag == TAG_POINTER || tag == TAG_ARRAY) {
        return type_of(type, &inner) &&
               (dw.tag(&inner) == TAG_FUNCTION_TYPE ||
                ((tag == TAG_ARRAY || depth == 0) && holds_functions(&inner, depth + 1)));
    }
    bool any = false;
    entry member;
    for (bool has_one = is_aggregate(tag) && depth <= DEEPEST_TABLE && dw.child(type, &member) == 0;
         has_one && !any; has_one = dw.siblingof(&member, &member) == 0) {
        any = dw.tag(&member) == TAG_MEMBER && type_of(&member, &inner) &&
              holds_functions(&inner, depth + 1);
    }
    return any;
}

/* A small struct comes back in registers, unless C++ has given it a constructor or a destructor.
 * Only one that has nothing but data is sure to have none. */
static signature_letter aggregate_result_letter(entry *type) {
    entry member;
    entry inner;
    bool is_plain = dw.bytesize(type) > 0;
    for (bool has_one = dw.child(type, &member) == 0; has_one;
         has_one = dw.siblingof(&member, &member) == 0) {
        is_plain &= dw.tag(&member) == TAG_MEMBER && type_of(&member, &inner) &&
                    !is_aggregate(dw.tag(&inner));
    }
    return dw.bytesize(type) > LARGEST_IN_REGISTERS ? SIGNATURE_LARGE
           : is_plain                               ? SIGNATURE_PLAIN
                                                    : SIGNATURE_OTHER;
}

static signature_letter result_letter(entry *function) {
    entry type;
    if (!type_of(function, &type)) {
        return SIGNATURE_PLAIN;
    }
    if (is_aggregate(dw.tag(&type))) {
        return aggregate_result_letter(&type);
    }
    return holds_functions(&type, 0) ? SIGNATURE_TABLE : SIGNATURE_PLAIN;
}

/* The copy that a compiler has made of an inline function may list its parameters in any order. */
static void describe(entry *function, char signature[LONGEST_SIGNATURE]) {
    entry origin = *function;
    for (entry earlier; follow(&origin, AT_ABSTRACT_ORIGIN, &earlier);) {
        origin = earlier;
    }
    size_t length = 0;
    signature[length++] = (char)result_letter(&origin);
    entry each;
    for (bool has_one = dw.child(&origin, &each) == 0; has_one && length < LONGEST_SIGNATURE - 1;
         has_one = dw.siblingof(&each, &each) == 0) {
        int tag = dw.tag(&each);
        if (tag == TAG_PARAMETER || tag == TAG_ELLIPSIS || tag == TAG_TEMPLATE_PACK) {
            signature[length] = (char)(tag == TAG_PARAMETER && length < LONGEST_SIGNATURE - 2
                                           ? parameter_letter(&each)
                                           : SIGNATURE_OTHER);
            length++;
        }
    }
}

typedef struct function_reader {
    signature_list *list;
    uint64_t bias;
} function_reader;

/* A function's first range is where it is entered, and any others hold its rare paths. */
static int add_function(entry *function, void *data) {
    function_reader *reader = data;
    signature_list *list = reader->list;
    uint64_t start = 0;
    if (dw.ranges(function, 0, &(uint64_t){0}, &start, &(uint64_t){0}) > 0 && start > 0) {
        list->items = heap_grow(list->items, list->count, sizeof *list->items);
        list->items[list->count] = (signed_function){start + reader->bias};
        describe(function, list->items[list->count++].signature);
    }
    return 0;
}

/* Assemblers and -g1 list functions without their parameters, as if they had none. */
static bool has_types(entry *unit) {
    entry each;
    bool any = false;
    for (bool has_one = dw.child(unit, &each) == 0; has_one && !any;
         has_one = dw.siblingof(&each, &each) == 0) {
        any = dw.tag(&each) == TAG_BASE || dw.tag(&each) == TAG_POINTER;
    }
    return any;
}

void signatures_read(signature_list *list, const char *path, uint64_t bias) {
    int descriptor = has_libdw() ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return;
    }
    void *dwarf = dw.begin(descriptor, 0);
    entry root;
    for (void *unit = NULL;
         dwarf && dw.get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;) {
        if (has_types(&root)) {
            dw.getfuncs(&root, add_function, &(function_reader){list, bias}, 0);
        }
    }
    dw.end(dwarf);
    close(descriptor);
}

void signatures_learn_own(void) {
    static bool has_learnt;
    if (has_learnt) {
        return;
    }
    has_learnt = true;
    signature_list list = {0};
    size_t count = 0;
    loaded_object *objects = loaded_objects(&count);
    for (size_t i = 0; i < count; i++) {
        if (!is_system_file(objects[i].path)) {
            signatures_read(&list, objects[i].path, objects[i].bias);
        }
    }
    free(objects);
    signatures_set(list.items, list.count);
}
