#include "target/compilers.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/pattern.h"
#include "base/words.h"
#include "process/process.h"

#include <string.h>
#include <unistd.h>

#define VERSION_SECONDS 30.0
#define COMPILER_NAME "(^|[-/=])(gcc|g\\+\\+|clang|clang\\+\\+|rustc|cargo|go)(-[0-9.]+)?$"

enum {
    LONGEST_MARK = 100,
    LARGEST_PROGRAM = 256 << 20,
};

static char *joined(string_list *list, const char *separator) {
    spar_text text = {0};
    string_list_sort(list);
    for (size_t i = 0; i < list->count; i++) {
        spar_printf(&text, "%s%s", i ? separator : "", list->items[i]);
    }
    string_list_free(list);
    return text_release(&text);
}

/* One that is not installed adds nothing. */
static void add_version(string_list *found, const project *plan, const char *compiler) {
    string_list words = {0};
    split_on_space(compiler, &words);
    string_list_add(&words, strcmp(path_name(compiler), "go") == 0 ? "version" : "--version");
    spar_text printed = {0};
    process_spec spec = {words.items, (char *[]){"LC_ALL=C", NULL}, plan->folder, &printed,
                         &printed};
    int code = 0;
    if (process_run(&spec, VERSION_SECONDS, &code, &(failure){0}) && code == 0 &&
        printed.length > 0) {
        printed.data[strcspn(printed.data, "\n")] = '\0';
        string_list_add_once(found, printed.data);
    }
    text_free(&printed);
    string_list_free(&words);
}

static void add_named_in_build(string_list *found, const project *plan) {
    string_list words = {0};
    split_on_space(plan->build ? plan->build : "", &words);
    for (char **word = words.items; word && *word; word++) {
        if (pattern_matches(COMPILER_NAME, *word)) {
            add_version(found, plan, strchr(*word, '=') ? strrchr(*word, '=') + 1 : *word);
        }
    }
    string_list_free(&words);
}

/* Each compiler leaves its version in a program's .comment section, which shows even one that only
 * a Makefile names. */
static void add_marks(string_list *found, const spar_text *program) {
    static const char *const marks[] = {"GCC: (", "clang version ", "rustc version "};
    for (size_t i = 0; starts_with(text_string(program), "\177ELF") && i < COUNT_OF(marks); i++) {
        const char *at = memmem(program->data, program->length, marks[i], strlen(marks[i]));
        if (at) {
            char *mark = heap_format("%.*s", LONGEST_MARK, at);
            string_list_add_once(found, mark);
            free(mark);
        }
    }
}

static void add_marks_of_suite(string_list *found, const target *suite) {
    string_list words = {0};
    split_command(suite->command.text, strlen(suite->command.text), &words);
    for (char **word = words.items; word && *word; word++) {
        char *path = path_from(suite->folder, *word);
        spar_text program = {0};
        if (is_file(path) && access(path, X_OK) == 0 &&
            file_read_up_to(path, LARGEST_PROGRAM, &program, &(failure){0})) {
            add_marks(found, &program);
        }
        text_free(&program);
        free(path);
    }
    string_list_free(&words);
}

char *project_compilers(const project *plan) {
    string_list found = {0};
    const char *c = getenv("CC");
    const char *cxx = getenv("CXX");
    add_version(&found, plan, c && c[0] ? c : "cc");
    add_version(&found, plan, cxx && cxx[0] ? cxx : "c++");
    add_named_in_build(&found, plan);
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->targets[i].command.text) {
            add_marks_of_suite(&found, &plan->targets[i]);
        }
    }
    return joined(&found, "; ");
}

/* They go into reports, so no variable is taken that may hold a secret. make's own flags say only
 * how many jobs it runs. */
char *environment_flags(void) {
    string_list found = {0};
    for (char **setting = environ; *setting; setting++) {
        if (pattern_matches("^((C|CXX|CPP|OBJC|AS|LD|RUST|GO|CGO_C|OPT|EXTRA_C|MORE)FLAGS|CC|CXX|"
                            "OPT|CMAKE_BUILD_TYPE)=.",
                            *setting)) {
            string_list_add(&found, *setting);
        }
    }
    return joined(&found, " ");
}
