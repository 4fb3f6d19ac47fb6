#include "bench/profile/samples.h"

#include "base/elf_file.h"
#include "base/files.h"
#include "base/words.h"
#include "bench/preload/preload.h"
#include "bench/profile/callgrind.h"

#include <string.h>

/* A longer run meets a few rare branches that the counted one did not. */
#define LEAST_SHARE 0.1
#define LEAST_SAMPLES 4

/* Callgrind knows an object's code only within .text, and so not the stubs through which it calls a
 * library. */
static bool is_unreached(const char *sample, const json_t *reached) {
    char *object = NULL;
    uint64_t address = strtoull(sample, &object, 16);
    object += *object == ' ';
    char *key = code_key(object, address);
    bool is_candidate = !json_object_get(reached, key) && !is_system_file(object) &&
                        !ends_with(object, PRELOAD_NAME);
    free(key);
    address_range text = is_candidate ? elf_text_range(object) : (address_range){0};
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
