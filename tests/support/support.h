/* What every test needs: CMocka, a scratch folder, files, and commands. */
#ifndef WEIR_TEST_SUPPORT_H
#define WEIR_TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the host has a function of this name */
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), __builtin_abort())

enum { SKIPPED = 77 }; /* the exit status of a test program that could test nothing */

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, margin) assert_between(value, (expected) - (margin), (expected) + (margin))
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_between(double value, double low, double high, const char *name, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* The strings that these return last until the program ends. */
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *scratch_path(const char *name);                    /* in a folder that is removed when the program ends */
const char *write_scratch(const char *name, const char *text); /* returns its path */
const char *read_whole(const char *path, size_t *bytes);       /* NULL if it cannot be read; `bytes` may be NULL */
const char *shared_path(const char *name); /* of a file in ../shared, or NULL: then the test is to be skipped */

typedef struct command_result {
    int status;
    const char *output, *errors;
} command_result;
/* Runs a shell command in the scratch folder, with the built weir first on the PATH. */
command_result run_command(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
