#pragma once

#include "runtime/kernel/test.h"

/* Edit number `move` towards a smaller record, boldest first. False after the last. */
bool record_move(const kernel_record *record, uint64_t move, record_edit *edit);
