#include "check/programs/build.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/words.h"
#include "build/cache.h"
#include "build/compiler.h"
#include "build/depfile.h"
#include "check/programs/java_source.h"
#include "process/process.h"

#include <string.h>
#include <unistd.h>

static const double CHECKING_SECONDS = 300;

/* The launcher that PATH names may be a slow wrapper, so this also asks for the real interpreter.
 */
static const char PYTHON_CHECK[] =
    "import sys, traceback\n"
    "try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')\n"
    "except (SyntaxError, ValueError): traceback.print_exc(0); sys.exit(1)\n"
    "sys.stdout.buffer.write(sys.executable.encode(errors='surrogateescape'))\n";

typedef struct compilation {
    const build_order *order;
    string_list compiler; /* with the flags that do not depend on the draft */
    const char *draft;
    build_inputs *read;
} compilation;

static bool run_in_draft(const compilation *job, unsigned kind, const string_list *words,
                         const char *folder, failure *error) {
    return tool_run(&(tool_call){job->order->name, kind, words, NULL, job->draft, folder},
                    job->read, error);
}

static string_list native_command(const compilation *job) {
    string_list words = {0};
    string_list_add(&words, job->compiler.items[0]);
    words_append(&words, &job->order->sources);
    for (size_t i = 1; i < job->compiler.count; i++) {
        string_list_add(&words, job->compiler.items[i]);
    }
    return words;
}

static bool compile_native(compilation *job, unsigned kind, const char *linking, failure *error) {
    string_list words = native_command(job);
    split_on_space(linking, &words);
    char *output = path_from(job->draft, "program");
    bool ok = tool_run(&(tool_call){job->order->name, kind, &words, output, job->draft}, job->read,
                       error);
    free(output);
    string_list_free(&words);
    return ok;
}

static bool compile_rust(compilation *job, failure *error) {
    char *path = path_from(job->draft, "program.d");
    spar_text rules = {0};
    string_list files = {0};
    bool ok = compile_native(job, TOOL_OTHER, "", error);
    job->read->is_partial |= !file_read(path, &rules, &(failure){0});
    depfile_parse(text_string(&rules), rules.length, &files);
    for (size_t i = 0; i < files.count; i++) {
        inputs_add(job->read, files.items[i]);
    }
    string_list_free(&files);
    text_free(&rules);
    free(path);
    return ok;
}

/* Linkers go by ld, ld.bfd, ld.gold, ld.lld and mold. */
static bool is_from_linker(const char *message) {
    return strstr(message, "ld: ") || strstr(message, "ld returned") ||
           strstr(message, "linker command failed");
}

/* A static program starts about three times as fast, but not every system has static libraries. */
static bool compile_c(compilation *job, failure *error) {
    const unsigned kind = TOOL_COMPILER | TOOL_LINKER;
    if (job->order->options->sanitize) {
        return compile_native(job, kind, "-lm", error);
    }
    return compile_native(job, kind, "-static -lm", error) ||
           (error->status == STATUS_USAGE && is_from_linker(error->message) &&
            compile_native(job, kind, "-lm", error));
}

/* Go takes its flags before the sources. */
static bool compile_go(compilation *job, failure *error) {
    string_list words = {0};
    words_append(&words, &job->compiler);
    string_list_add(&words, "-o");
    string_list_take(&words, heap_format("%s/program", job->draft));
    words_append(&words, &job->order->sources);
    bool ok = run_in_draft(job, TOOL_OTHER, &words, NULL, error);
    string_list_free(&words);
    return ok;
}

static bool is_utf8(const char *bytes, size_t length) {
    uint32_t character = 0;
    size_t at = 0;
    for (size_t size = 1; at < length && size > 0; at += size) {
        size = utf8_decode(bytes + at, length - at, &character);
    }
    return at == length;
}

/* Copies a source into the draft under the name that javac insists on, and without the byte order
 * mark that it chokes on. */
static bool stage_java(const compilation *job, const char *source, string_list *words,
                       spar_text *main_class, failure *error) {
    spar_text code = {0};
    bool ok = file_read(source, &code, error);
    size_t mark = starts_with(text_string(&code), "\xEF\xBB\xBF") ? 3 : 0;
    const char *bytes = text_string(&code) + mark;
    java_names names = java_names_scan(bytes, code.length - mark);
    char *name = names.public_type ? heap_format("%s.java", names.public_type)
                                   : heap_format("Source%zu.java", words->count);
    char *path = heap_format("%s/%s", job->draft, name);
    ok = ok && file_replace(path, bytes, code.length - mark, error);
    split_on_space(is_utf8(bytes, code.length - mark) ? "" : "-encoding ISO-8859-1", words);
    string_list_take(words, name);
    if (names.main_type && main_class->length == 0) {
        spar_printf(main_class, "%s%s%s", names.package ? names.package : "",
                    names.package ? "." : "", names.main_type);
    }
    free(path);
    java_names_free(&names);
    text_free(&code);
    return ok;
}

static bool compile_java(compilation *job, failure *error) {
    const build_order *order = job->order;
    string_list words = {0};
    spar_text main_class = {0};
    words_append(&words, &job->compiler);
    inputs_add_named(job->read, &order->sources);
    bool ok = true;
    for (size_t i = 0; ok && i < order->sources.count; i++) {
        ok = stage_java(job, order->sources.items[i], &words, &main_class, error);
    }
    char *note = heap_format("%s/main-class", job->draft);
    ok = ok && run_in_draft(job, TOOL_OTHER, &words, job->draft, error) &&
         (main_class.length || FAIL(error, STATUS_USAGE, "%s has no main method", order->name)) &&
         file_replace(note, main_class.data, main_class.length, error);
    free(note);
    text_free(&main_class);
    string_list_free(&words);
    return ok;
}

static bool run_build_script(compilation *job, failure *error) {
    static char script[] = "cp -RL -- \"$1/.\" \"$2\" && cd \"$2\" && chmod -R u+w . && "
                           "{ [ ! -f build ] || { chmod +x build && ./build; }; } && chmod +x run";
    char *words[] = {"sh", "-c", script, "sh", (char *)job->order->folder, (char *)job->draft};
    return run_in_draft(job, TOOL_OTHER, &(string_list){words, COUNT_OF(words)}, NULL, error);
}

static bool compile(void *data, const char *draft, build_inputs *read, failure *error) {
    compilation *job = data;
    job->draft = draft;
    job->read = read;
    switch (job->order->language) {
    case LANGUAGE_UNKNOWN:
        return run_build_script(job, error);
    case LANGUAGE_JAVA:
        return compile_java(job, error);
    case LANGUAGE_GO:
        return compile_go(job, error);
    case LANGUAGE_RUST:
        return compile_rust(job, error);
    default:
        return compile_c(job, error);
    }
}

static string_list compiler_for(const build_order *order) {
    static const char *const commands[] = {
        [LANGUAGE_UNKNOWN] = "sh",
        [LANGUAGE_C] = "cc -std=gnu17 -O2 -DONLINE_JUDGE -pthread",
        [LANGUAGE_CPP] = "c++ -std=gnu++20 -O2 -DONLINE_JUDGE -pthread",
        [LANGUAGE_RUST] = "rustc --edition=2021 -O --crate-name=program --emit=link,dep-info",
        [LANGUAGE_GO] = "go build",
        [LANGUAGE_JAVA] = "javac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d .",
    };
    string_list words = {0};
    split_on_space(commands[order->language], &words);
    if (order->options->sanitize) {
        split_on_space("-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all "
                       "-fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS",
                       &words);
    }
    words_append(&words, &order->options->flags);
    return words;
}

/* The sources' paths count too: equal sources in two folders may include different headers. */
static char *find_or_compile(const build_order *order, failure *error) {
    compilation job = {.order = order, .compiler = compiler_for(order)};
    string_list command = native_command(&job);
    uint64_t recipe = hash_command(&command, order->content);
    build_inputs read = {0};
    char *product =
        cache_get(order->language ? recipe : hash_environment(recipe), compile, &job, &read, error);
    inputs_release(&read);
    string_list_free(&command);
    string_list_free(&job.compiler);
    return product;
}

static bool add_java_command(const char *product, string_list *command, failure *error) {
    char *note = heap_format("%s/main-class", product);
    spar_text main_class = {0};
    bool ok = file_read(note, &main_class, error);
    split_on_space("java -cp", command);
    string_list_add(command, product);
    string_list_take(command, text_release(&main_class));
    free(note);
    return ok;
}

static bool check_script(const build_order *order, string_list *command, failure *error) {
    char *source = order->sources.items[0];
    char *python[] = {"python3", "-I", "-c", (char *)PYTHON_CHECK, source, NULL};
    char *node[] = {"node", "--check", source, NULL};
    bool is_python = order->language == LANGUAGE_PYTHON;
    process_spec spec = {is_python ? python : node, .output = &(spar_text){0},
                         .errors = &(spar_text){0}};
    int code = 0;
    bool ok = process_run(&spec, CHECKING_SECONDS, &code, error);
    text_truncate(spec.errors, spec.errors->length - ends_with(text_string(spec.errors), "\n"));
    ok = ok &&
         (code == 0 || FAIL(error, code == 1 ? STATUS_USAGE : STATUS_ENVIRONMENT,
                            "%s does not compile:\n%s", order->name, text_string(spec.errors)));
    text_free(spec.errors);
    string_list_add(command, spec.output->length ? spec.output->data : spec.argv[0]);
    split_on_space(is_python ? "-B" : "", command);
    string_list_add(command, source);
    text_free(spec.output);
    return ok;
}

bool build_program(const build_order *order, string_list *command, failure *error) {
    if (order->language == LANGUAGE_PYTHON || order->language == LANGUAGE_JAVASCRIPT) {
        return check_script(order, command, error);
    }
    if (order->language == LANGUAGE_JAR) {
        split_on_space("java -jar", command);
        string_list_add(command, order->sources.items[0]);
        return true;
    }
    char *product = find_or_compile(order, error);
    bool ok = product != NULL;
    if (ok && order->language == LANGUAGE_JAVA) {
        ok = add_java_command(product, command, error);
    } else if (ok) {
        string_list_take(command,
                         heap_format("%s/%s", product, order->language ? "program" : "run"));
    }
    free(product);
    return ok;
}
