/* Looks into the uncompressed GPU code of a plugin. */
#ifndef WEIR_TEST_FATBIN_H
#define WEIR_TEST_FATBIN_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <weir/abi.h>

/* 0 if it is no fatbin. */
static inline size_t fatbin_bytes(const void *code)
{
    struct {
        uint32_t magic;
        uint16_t version, header_bytes;
        uint64_t bytes;
    } header;
    memcpy(&header, code, sizeof header);
    return header.magic == 0xBA55ED50 ? header.header_bytes + header.bytes : 0;
}

/* Whether it has that kernel, with a parameter as large as the C compiler's weir_launch. */
static inline bool fatbin_has_kernel(const void *code, const char *name)
{
    char text[512];
    size_t bytes = fatbin_bytes(code);
    if (!memmem(code, bytes, ".entry", 6)) /* machine code alone: the name is in a table of strings */
        return memmem(code, bytes, name, strlen(name) + 1);
    int length = snprintf(text, sizeof text, " %s_param_0[%zu]", name, sizeof(weir_launch));
    return memmem(code, bytes, text, (size_t)length);
}

#endif
