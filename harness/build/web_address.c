#include "build/web_address.h"

#include "base/heap.h"
#include "base/text.h"

#include <string.h>

#define HOST_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"

/* Past any "user:token@". */
static const char *skip_user(const char *start) {
    const char *sign = memrchr(start, '@', strcspn(start, "/"));
    return sign ? sign + 1 : start;
}

static size_t length_of_path(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/') {
        length--;
    }
    return length > 4 && starts_with(path + length - 4, ".git") ? length - 4 : length;
}

/* A remote reads SCHEME://[USER@]HOST[:PORT]/PATH, or [USER@]HOST:PATH. Only a web server's port is
 * kept. A host without a dot, when ssh is to reach it, is an alias in someone's configuration. */
char *commit_address(const char *remote) {
    const char *slashes = strstr(remote, "://");
    bool is_web = starts_with(remote, "https://") || starts_with(remote, "http://");
    const char *host = skip_user(slashes ? slashes + 3 : remote);
    size_t name = strspn(host, HOST_LETTERS);
    size_t port = slashes && host[name] == ':' ? 1 + strspn(host + name + 1, "0123456789") : 0;
    if (name == 0 || host[name + port] != (slashes ? '/' : ':') ||
        !(is_web || memchr(host, '.', name))) {
        return NULL;
    }
    const char *path = host + name + port + 1;
    path += strspn(path, "/");
    size_t length = length_of_path(path);
    if (length == 0 || strspn(path, HOST_LETTERS "_/~%") < length) {
        return NULL;
    }
    return heap_format("%s://%.*s/%.*s/%s/", starts_with(remote, "http://") ? "http" : "https",
                       (int)(is_web ? name + port : name), host, (int)length, path,
                       starts_with(host, "bitbucket.org") ? "commits" : "commit");
}
