#include "base/descendants.h"

#include "base/files.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    FIELD_STATE = 3,
    FIELD_FIRST_TIME = 14, /* user and system ticks, then those of the children it has reaped */
    FIELD_LAST_TIME = 17,
    FIELD_RESIDENT = 24,
};

typedef void visitor(pid_t child, void *data);

/* Empty if the process has gone. */
static spar_text read_proc(char *path) {
    spar_text content = {0};
    failure ignored;
    file_read(path, &content, &ignored);
    free(path);
    return content;
}

static void visit_children(pid_t parent, visitor *visit, void *data) {
    char *path = heap_format("/proc/%d/task", parent);
    DIR *threads = opendir(path);
    for (const struct dirent *thread; threads && (thread = readdir(threads));) {
        if (thread->d_name[0] == '.') {
            continue;
        }
        spar_text children = read_proc(heap_format("%s/%s/children", path, thread->d_name));
        char *at = children.data;
        for (long child; at && (child = strtol(at, &at, 10)) > 0;) {
            visit((pid_t)child, data);
        }
        text_free(&children);
    }
    if (threads) {
        closedir(threads);
    }
    free(path);
}

static void add_usage(pid_t child, void *data) {
    tree_usage *usage = data;
    spar_text status = read_proc(heap_format("/proc/%d/stat", child));
    const char *at = strrchr(text_string(&status), ')'); /* the name before it may hold anything */
    for (int field = FIELD_STATE; at && (at = strchr(at, ' ')); field++) {
        uint64_t value = strtoull(++at, NULL, 10);
        if (field == FIELD_STATE) {
            usage->runnable |= *at == 'R';
        } else if (field >= FIELD_FIRST_TIME && field <= FIELD_LAST_TIME) {
            usage->seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
        } else if (field == FIELD_RESIDENT) {
            usage->resident += value * (uint64_t)sysconf(_SC_PAGESIZE);
        }
    }
    text_free(&status);
    visit_children(child, add_usage, usage);
}

tree_usage descendants_usage(void) {
    tree_usage usage = {0};
    visit_children(getpid(), add_usage, &usage);
    return usage;
}

static void kill_child(pid_t child, void *data) {
    (void)data;
    kill(child, SIGKILL);
}

void descendants_kill_children(void) {
    visit_children(getpid(), kill_child, NULL);
}
