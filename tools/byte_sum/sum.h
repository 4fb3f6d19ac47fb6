#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
uint32_t sum_c(const uint8_t *data, size_t length);
uint32_t sum_words(const uint8_t *data, size_t length);
#ifdef __cplusplus
}
#endif
