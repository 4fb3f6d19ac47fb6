/* A harness with a fault of each kind, each behind a word. */
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerInitialize(const int *argc, char **const *argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *enabled;
static volatile int sink;
static void *volatile cache;
static sem_t asked, answered;

/* NOLINTBEGIN(clang-analyzer-*): the faults are what it is for */

static void *answer(void *unused) {
    for (;;) {
        if (sem_wait(&asked) == 0) {
            sem_post(&answered);
        }
    }
    return unused;
}

/* What is lost before any input is no input's fault. */
int LLVMFuzzerInitialize(const int *argc, char **const *argv) {
    if (*argc < 1 || !(*argv)[0]) {
        abort();
    }
    enabled = strdup(getenv("FAULTS") ? getenv("FAULTS") : "");
    sink = malloc(100) != NULL;
    usleep(strstr(enabled, "late-start") ? 300000 : 0);
    if (strstr(enabled, "thread")) {
        sem_init(&asked, 0, 0);
        sem_init(&answered, 0, 0);
        pthread_create(&(pthread_t){0}, NULL, answer, NULL);
    }
    return 0;
}

static bool has(const uint8_t *data, size_t size, const char *word) {
    return strstr(enabled, word) && size >= strlen(word) && memcmp(data, word, strlen(word)) == 0;
}

static void *xmalloc(size_t size) {
    return memset(malloc(size), 1, size);
}

static void read_a_pair(const uint8_t *data, size_t size) {
    if (size % 2) {
        sink = data[size];
    } else {
        sink = 2 * data[size];
    }
}

static void misuse_memory(const uint8_t *data, size_t size) {
    if (has(data, size, "over")) {
        read_a_pair(data, size);
    }
    if (has(data, size, "under")) {
        sink = data[-1];
    }
    if (strstr(enabled, "first-byte")) {
        sink = data[0];
    }
    if (has(data, size, "leak1")) {
        sink = xmalloc(5) != NULL;
    }
    if (has(data, size, "leak2") || strstr(enabled, "always-leak")) {
        sink = xmalloc(7) != NULL;
    }
    if (has(data, size, "cache") && !cache) {
        cache = malloc(9);
    }
    if (has(data, size, "huge")) {
        cache = malloc((size_t)3 << 30);
    }
    while (has(data, size, "grow")) {
        cache = malloc(1 << 22);
    }
}

static void end_badly(const uint8_t *data, size_t size) {
    if (has(data, size, "abort1")) {
        abort();
    }
    if (has(data, size, "abort2")) {
        abort();
    }
    if (has(data, size, "exit")) {
        exit(0);
    }
    if (has(data, size, "quit")) {
        _exit(0);
    }
    while (has(data, size, "spin")) {
        sink = 0;
    }
}

static void keep_state(const uint8_t *data, size_t size) {
    if (strstr(enabled, "stateful") && size > 0 && data[0] == 'M') {
        cache = malloc(1);
    } else if (strstr(enabled, "stateful") && size > 0 && data[0] == 'F') {
        free(cache);
    }
    if (strstr(enabled, "thread")) {
        sem_post(&asked);
        sem_wait(&answered);
    }
    if (has(data, size, "slow")) {
        usleep(300000);
    }
}

/* Only a record that follows another can run past the end. */
static void read_records(const uint8_t *data, size_t size) {
    size_t first = strlen("rec");
    size_t second = has(data, size, "rec") && size > first ? first + 1 + data[first] : size;
    if (second < size && data[second] > 0) {
        sink = data[second + 1];
    }
}

/* Most inputs meet one of these, and the search must still get past it. */
static void stand_in_the_way(const uint8_t *data, size_t size) {
    if (strstr(enabled, "always-wrap")) {
        sink = INT_MAX;
        sink = sink + 1;
    }
    if (strstr(enabled, "often-crash") && size > 0 && data[size - 1] >= 0x80) {
        abort();
    }
    while (strstr(enabled, "often-hang") && size > 0 && data[size - 1] >= 0xC0) {
        sink = 0;
    }
    assert(!strstr(enabled, "always-crash"));
}

/* NOLINTEND(clang-analyzer-*) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    stand_in_the_way(data, size);
    misuse_memory(data, size);
    end_badly(data, size);
    keep_state(data, size);
    read_records(data, size);
    if (strstr(enabled, "deep") && size >= 4 && memcmp(data, "d33P", 4) == 0) {
        __builtin_trap();
    }
    return strstr(enabled, "picky") && (size < 2 || data[0] != 'd') ? -1 : 0;
}

/* Many harnesses come with a main for running files, which spar must leave uncalled. */
int main(void) {
    return puts("not fuzzing") == EOF;
}
