#include "fuzz/driver/dictionary.h"

#include "base/files.h"
#include "base/locate.h"
#include "base/process.h"
#include "fuzz/target/protocol.h"

static const double PRINTING_SECONDS = 30;

static bool add_constants(const fuzz_target *target, spar_text *tokens, failure *error) {
    string_list settings = target_environment(target, FOR_REPLAY);
    string_list_add(&settings, TOKENS_VARIABLE "=1");
    spar_text errors = {0};
    process_spec spec = {.argv = (char *[]){target->binary, "/dev/null", NULL},
                         .environment = settings.items,
                         .output = tokens,
                         .errors = &errors};
    int code = 0;
    bool ok = process_run(&spec, PRINTING_SECONDS, &code, error) &&
              (code == 0 || FAIL(error, STATUS_ENVIRONMENT, "%s does not start:\n%s",
                                 target->binary, text_string(&errors)));
    text_free(&errors);
    string_list_free(&settings);
    return ok;
}

static bool add_file(const char *path, spar_text *tokens, failure *error) {
    text_add(tokens, "\n");
    return !path || file_read(path, tokens, error);
}

static bool add_shipped(const char *name, spar_text *tokens, failure *error) {
    char *relative = heap_format("dictionaries/%s.dict", name);
    char *path = locate_data(relative);
    bool ok = add_file(path, tokens, error);
    free(path);
    free(relative);
    return ok;
}

bool dictionary_write(const fuzz_target *target, const char *extra, const char *path,
                      failure *error) {
    spar_text tokens = {0};
    bool ok = add_constants(target, &tokens, error);
    if (ok && target->kind == TARGET_PARSER) {
        ok = add_shipped("any-text", &tokens, error) &&
             add_shipped(target->problem->name, &tokens, error);
    }
    ok = ok && add_file(extra, &tokens, error) &&
         file_replace(path, tokens.data, tokens.length, error);
    text_free(&tokens);
    return ok;
}
