/* Memory for reports and pictures. The runs' results are on disk by then, so running out of it ends the command. */
#ifndef WEIR_MEMORY_H
#define WEIR_MEMORY_H

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

#define LENGTH(array) G_N_ELEMENTS(array)

void *new_array(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *resize_array(void *array, size_t count, size_t size);
/* Makes room for element `count` of an array that started as NULL and grows by one element at a time. Unlike a GArray,
 * such an array keeps its type. */
void *grow_array(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
#define APPEND(array, count, ...)                                                                                      \
    ((array) = grow_array(array, count, sizeof *(array)), (array)[count] = (__VA_ARGS__), (count)++)

/* Strings that last until the program ends: labels, paths and cells. `lasting` takes one from malloc. */
const char *lasting(char *text) __attribute__((returns_nonnull));
const char *phrase(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif
