#include "check/programs/language.h"

#include "base/text.h"
#include "base/words.h"

typedef struct spelling {
    const char *text;
    language meaning;
} spelling;

language language_of_source(const char *path) {
    static const spelling endings[] = {
        {".c", LANGUAGE_C},        {".cpp", LANGUAGE_CPP},       {".cc", LANGUAGE_CPP},
        {".cxx", LANGUAGE_CPP},    {".C", LANGUAGE_CPP},         {".rs", LANGUAGE_RUST},
        {".java", LANGUAGE_JAVA},  {".js", LANGUAGE_JAVASCRIPT}, {".py", LANGUAGE_PYTHON},
        {".py3", LANGUAGE_PYTHON}, {".c++", LANGUAGE_CPP},       {".go", LANGUAGE_GO},
        {".jar", LANGUAGE_JAR},
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (ends_with(path, endings[i].text)) {
            return endings[i].meaning;
        }
    }
    return LANGUAGE_UNKNOWN;
}

language language_of_command(const char *command) {
    static const spelling runtimes[] = {{"java", LANGUAGE_JAVA},
                                        {"node", LANGUAGE_JAVASCRIPT},
                                        {"python", LANGUAGE_PYTHON},
                                        {"pypy", LANGUAGE_PYTHON}};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        if (starts_with(path_name(command), runtimes[i].text)) {
            return runtimes[i].meaning;
        }
    }
    return LANGUAGE_UNKNOWN;
}

bool language_is_foreign(const char *path) {
    static const char *const endings[] = {".ctd",   ".viva", ".py2",  ".kt",    ".cs", ".hs", ".ml",
                                          ".scala", ".pas",  ".lisp", ".swift", ".ts", ".zig"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        found |= ends_with(path, endings[i]);
    }
    return found;
}

const char *language_tool(language written_in) {
    static const char *const tools[] = {[LANGUAGE_C] = "cc",
                                        [LANGUAGE_CPP] = "c++",
                                        [LANGUAGE_RUST] = "rustc",
                                        [LANGUAGE_GO] = "go",
                                        [LANGUAGE_JAVA] = "javac",
                                        [LANGUAGE_JAR] = "java",
                                        [LANGUAGE_JAVASCRIPT] = "node",
                                        [LANGUAGE_PYTHON] = "python3"};
    return tools[written_in];
}

allowance language_allowance(language written_in) {
    switch (written_in) {
    case LANGUAGE_JAVA:
    case LANGUAGE_JAR:
    case LANGUAGE_JAVASCRIPT:
        return (allowance){5, 96 << 20};
    case LANGUAGE_PYTHON:
        return (allowance){8, 16 << 20};
    default:
        return (allowance){2, 0};
    }
}
