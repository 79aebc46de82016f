/* Errors and messages inside the library. */
#ifndef WEIR_REPORT_H
#define WEIR_REPORT_H

#include <weir/weir.h>

/* Records a failure, unless one is recorded already: the first is the cause. Returns false, for `return fail(...)`. */
bool fail(weir_error *error, weir_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));
void say(weir_log log, weir_level level, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Zeroed memory, or NULL and a failure that names the size. */
void *allocate(size_t count, size_t size, weir_error *error);

/* The candidate that is the fewest edits from `word`, or NULL if there are no candidates. */
const char *nearest_name(const char *word, const char *const *candidates, size_t count);

double clock_seconds(void);

/* The folder that holds libweir's plugins/ and modules/, found from where the library itself lies. */
const char *library_folder(void);
/* Loads modules/NAME.so and returns one of its symbols. `needs` says what the build lacked if the module is absent. */
void *module_symbol(const char *name, const char *symbol, const char *needs, weir_error *error);

#endif
