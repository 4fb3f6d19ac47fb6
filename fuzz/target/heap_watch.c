#include "fuzz/target/heap_watch.h"

#include "base/units.h"
#include "fuzz/target/foreign.h"
#include "fuzz/target/forks.h"
#include "fuzz/target/settings.h"
#include "runtime/status.h"

#include <stdio.h>
#include <string.h>

enum {
    BYTES_BETWEEN_LOOKS = 1 << 23, /* adding up the heap takes a lock, so it is done seldom */
    BLOATED_SHARE = 4,             /* a quarter of the limit, so that no sound input meets that */
    SCRUBBED_STACK = 1 << 16,      /* more than LeakSanitizer's own calls take */
};
/* Stopping every thread and reading the whole heap is no part of an input's time. */
static const double CHECKING_SECONDS = 30;

static _Atomic int64_t blocks;
static _Thread_local size_t taken_since_look;
static size_t held_at_start;
static atomic_bool has_limit, looked_bloated;

static uint64_t growth(void) {
    size_t held = __sanitizer_get_current_allocated_bytes();
    return held > held_at_start ? held - held_at_start : 0;
}

static void look_at_heap(void) {
    uint64_t grown = growth();
    looked_bloated = grown > settings()->memory / BLOATED_SHARE;
    if (grown > settings()->memory && atomic_exchange(&has_limit, false)) {
        char message[SHORTAGE_BYTES];
        snprintf(message, sizeof message, "it holds more than the %s that --memory allows",
                 format_size(settings()->memory).text);
        status_note_shortage(message);
        death_note_leave();
        status_give_up(message);
    }
}

static void on_malloc(const volatile void *block, size_t size) {
    (void)block;
    atomic_fetch_add_explicit(&blocks, 1, memory_order_relaxed);
    taken_since_look += size;
    if (taken_since_look > BYTES_BETWEEN_LOOKS) {
        taken_since_look = 0;
        look_at_heap();
    }
}

static void on_free(const volatile void *block) {
    (void)block;
    atomic_fetch_sub_explicit(&blocks, 1, memory_order_relaxed);
}

void heap_watch_start(bool is_limited) {
    if (__sanitizer_get_current_allocated_bytes) {
        held_at_start = __sanitizer_get_current_allocated_bytes();
        has_limit = is_limited;
        __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    }
}

int64_t heap_blocks(void) {
    return atomic_load_explicit(&blocks, memory_order_relaxed);
}

bool heap_is_bloated(void) {
    if (looked_bloated) { /* that was in the middle of an execution, which may have freed it all */
        looked_bloated = growth() > settings()->memory / BLOATED_SHARE;
    }
    return looked_bloated;
}

static bool can_find_leaks(void) {
    return __lsan_do_recoverable_leak_check && settings()->looks_for_leaks;
}

void leaks_open(void) {
    if (can_find_leaks()) {
        __lsan_enable();
    }
}

/* It also runs before the program's own constructors. */
__attribute__((constructor(101))) void leaks_close(void) {
    if (can_find_leaks()) {
        __lsan_disable();
    }
}

/* A pointer that the last call left on the stack would pass for a live one. */
__attribute__((noinline)) static void scrub_stack(void) {
    char stack[SCRUBBED_STACK];
    explicit_bzero(stack, sizeof stack);
}

bool leaks_report(void) {
    if (!can_find_leaks()) {
        return false;
    }
    status_allow_extra(CHECKING_SECONDS);
    scrub_stack();
    bool leaks = __lsan_do_recoverable_leak_check() != 0;
    status_allow_extra(0);
    return leaks;
}
