#include "cli/shard_option.h"

#include "base/units.h"

#include <string.h>

bool option_shard(const invocation *call, shard_label *shard, failure *error) {
    const char *text = option_text(call, "shard", NULL);
    if (!text) {
        return true;
    }
    const char *slash = strchr(text, '/');
    char *index = heap_format("%.*s", (int)strcspn(text, "/"), text);
    bool ok = slash && parse_unsigned(index, &shard->index) &&
              parse_unsigned(slash + 1, &shard->count) && shard->index >= 1 &&
              shard->index <= shard->count && shard->count <= UINT32_MAX;
    free(index);
    return ok ||
           FAIL(error, STATUS_USAGE, "--shard: expected I/N with I from 1 to N, found '%s'", text);
}
