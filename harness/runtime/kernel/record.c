#include "runtime/kernel/record.h"

enum {
    FIRST_CAPACITY = 4 /* a power of two, like every later one */
};

static void *append(void *entries, size_t count, size_t size, spar_context *context) {
    if (count > 0 && (count < FIRST_CAPACITY || (count & (count - 1)) != 0)) {
        return entries;
    }
    void *larger = spar_alloc(context, (count ? 2 * count : FIRST_CAPACITY) * size);
    return count ? memcpy(larger, entries, count * size) : larger;
}

argument *record_add_argument(kernel_record *record, spar_context *context) {
    record->arguments = append(record->arguments, record->count, sizeof(argument), context);
    record->arguments[record->count] = (argument){0};
    return &record->arguments[record->count++];
}

call_result *record_add_result(kernel_record *record, spar_context *context) {
    record->results = append(record->results, record->result_count, sizeof(call_result), context);
    record->results[record->result_count] = (call_result){0};
    return &record->results[record->result_count++];
}

void record_add_function(kernel_record *record, void (*function)(void), spar_context *context) {
    record->functions = append(record->functions, record->function_count, sizeof function, context);
    record->functions[record->function_count++] = function;
}

const char *argument_kind_name(argument_kind kind) {
    static const char *const names[ARGUMENT_KINDS] = {"length", "int",    "real", "param",
                                                      "input",  "output", "inout"};
    return names[kind];
}

uint64_t record_measure(const kernel_record *record) {
    uint64_t sum = 0;
    for (size_t i = 0; i < record->count; i++) {
        sum += record->arguments[i].kind == ARGUMENT_LENGTH ? record->arguments[i].bits : 0;
    }
    return sum;
}

uint64_t record_bytes(const kernel_record *record, argument_kind kind) {
    uint64_t sum = 0;
    for (size_t i = 0; i < record->count; i++) {
        const argument *item = &record->arguments[i];
        sum += item->kind == kind ? item->count * item->type.size : 0;
    }
    return sum;
}
