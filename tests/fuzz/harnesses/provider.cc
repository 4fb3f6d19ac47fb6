/* A harness in C++, whose fault is an exception that nothing catches. */
#include <fuzzer/FuzzedDataProvider.h>

#include <string>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FuzzedDataProvider provider(data, size);
    const auto position = provider.ConsumeIntegral<uint8_t>();
    const std::string text = provider.ConsumeRemainingBytesAsString();
    return text.compare(0, 4, "item") == 0 && text.at(position) == 'x' ? -1 : 0;
}
