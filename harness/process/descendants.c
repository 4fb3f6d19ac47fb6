#include "process/descendants.h"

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

typedef void visitor(pid_t id, void *data);

/* Empty if the process has gone. */
static spar_text read_proc(char *path) {
    spar_text content = {0};
    failure ignored;
    file_read(path, &content, &ignored);
    free(path);
    return content;
}

static void visit_threads(pid_t process, visitor *visit, void *data) {
    char *path = heap_format("/proc/%d/task", process);
    DIR *threads = opendir(path);
    for (const struct dirent *thread; threads && (thread = readdir(threads));) {
        if (thread->d_name[0] != '.') {
            visit((pid_t)strtol(thread->d_name, NULL, 10), data);
        }
    }
    if (threads) {
        closedir(threads);
    }
    free(path);
}

typedef struct visit_plan {
    visitor *visit;
    void *data;
} visit_plan;

static void visit_children_of_thread(pid_t thread, void *data) {
    const visit_plan *plan = data;
    spar_text children = read_proc(heap_format("/proc/%d/task/%d/children", thread, thread));
    char *at = children.data;
    for (long child; at && (child = strtol(at, &at, 10)) > 0;) {
        plan->visit((pid_t)child, plan->data);
    }
    text_free(&children);
}

static void visit_children(pid_t parent, visitor *visit, void *data) {
    visit_threads(parent, visit_children_of_thread, &(visit_plan){visit, data});
}

/* Takes over `path`, which names a process's or a thread's stat file. */
static tree_usage read_stat(char *path) {
    tree_usage usage = {0};
    spar_text status = read_proc(path);
    const char *at = strrchr(text_string(&status), ')'); /* the name before it may hold anything */
    for (int field = FIELD_STATE; at && (at = strchr(at, ' ')); field++) {
        uint64_t value = strtoull(++at, NULL, 10);
        if (field == FIELD_STATE) {
            usage.runnable = *at == 'R';
        } else if (field >= FIELD_FIRST_TIME && field <= FIELD_LAST_TIME) {
            usage.seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
        } else if (field == FIELD_RESIDENT) {
            usage.resident = value * (uint64_t)sysconf(_SC_PAGESIZE);
        }
    }
    text_free(&status);
    return usage;
}

static void note_if_runnable(pid_t thread, void *data) {
    bool *runnable = data;
    *runnable =
        *runnable || read_stat(heap_format("/proc/%d/task/%d/stat", thread, thread)).runnable;
}

static void add_usage(pid_t process, void *data) {
    tree_usage *usage = data;
    tree_usage own = read_stat(heap_format("/proc/%d/stat", process));
    usage->seconds += own.seconds;
    usage->resident += own.resident;
    usage->runnable |= own.runnable;
    if (!usage->runnable) { /* a process's own state is only that of its first thread */
        visit_threads(process, note_if_runnable, &usage->runnable);
    }
    visit_children(process, add_usage, usage);
}

tree_usage tree_usage_of(pid_t root) {
    tree_usage usage = {0};
    add_usage(root, &usage);
    return usage;
}

tree_usage descendants_usage(void) {
    tree_usage usage = {0};
    visit_children(getpid(), add_usage, &usage);
    return usage;
}

/* A process is stopped first, so that it starts nothing while its children are listed. */
static void kill_with_children(pid_t process, void *data) {
    kill(process, SIGSTOP);
    visit_children(process, kill_with_children, data);
    kill(process, SIGKILL);
}

void tree_kill(pid_t root) {
    kill_with_children(root, NULL);
}

void descendants_kill(void) {
    visit_children(getpid(), kill_with_children, NULL);
}
