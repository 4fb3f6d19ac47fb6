#include "build/source_set.h"

void source_set_free(source_set *sources) {
    string_list_free(&sources->files);
    string_list_free(&sources->flags);
}
