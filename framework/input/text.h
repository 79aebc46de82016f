/* What the readers share: files as lines, numbers in any locale, and memory that is released all at once. */
#ifndef WEIR_INPUT_TEXT_H
#define WEIR_INPUT_TEXT_H

#include "common/report.h"

#include <locale.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A NULL pointer is an empty pool. */
typedef struct memory_pool memory_pool;
void *pool_take(memory_pool **pool, size_t count, size_t size, weir_error *error); /* zeroed */
char *pool_format(memory_pool **pool, weir_error *error, const char *format, ...) __attribute__((format(printf, 3, 4)));
void pool_free(memory_pool *pool);

/* The whole file, to be released with free(). */
char *text_load(const char *path, size_t most_megabytes, weir_error *error);
/* Cuts off the line at *rest, whatever its ending, and returns it without a byte order mark; NULL at the end. */
char *text_next_line(char **rest);

size_t text_blank(const char *text); /* the bytes of the space, tab or no-break space that it starts with, or 0 */
char *text_trim(char *text);
bool text_same(const char *one, const char *other);                   /* whatever the letter case */
int text_choice(const char *word, const char *choices);               /* its position in "first|second", or -1 */
const char *text_nth(const char *choices, int position, int *length); /* NULL past the last */

/* Whether these bytes are one finite decimal number, with a point. */
bool text_number(const char *text, size_t length, double *value);
locale_t text_locale(void); /* "C", whatever the embedding program has chosen */

/* `path` as seen from the absolute `folder`. */
char *pool_path(memory_pool **pool, const char *folder, const char *path, weir_error *error);

#endif
