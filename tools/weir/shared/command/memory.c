/* Memory for reports and pictures. */
#include "shared/command/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <weir/weir.h>

static void *present(void *memory)
{
    if (!memory) {
        fputs("weir: out of memory\n", stderr);
        exit(WEIR_FAILED);
    }
    return memory;
}

void *new_array(size_t count, size_t size)
{
    return present(calloc(count ? count : 1, size));
}

void *resize_array(void *array, size_t count, size_t size)
{
    return present(reallocarray(array, count ? count : 1, size));
}

void *grow_array(void *array, size_t count, size_t size)
{
    bool full = !array || (count & (count - 1)) == 0; /* the capacity is the next power of two */
    return full ? present(reallocarray(array, count ? 2 * count : 1, size)) : array;
}

const char *lasting(char *text)
{
    static GStringChunk *texts;
    if (!texts)
        texts = g_string_chunk_new(4096);
    const char *kept = g_string_chunk_insert_const(texts, text);
    free(text);
    return kept;
}

const char *phrase(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return lasting(text);
}
