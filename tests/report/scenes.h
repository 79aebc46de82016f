/* Small cases for the tests of reports and pictures. Each runs in a fraction of a second. */
#ifndef WEIR_TEST_SCENES_H
#define WEIR_TEST_SCENES_H

#include "support/support.h"

#define DAM_2D                                                                                                         \
    "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 0.12\n[tank]\nmin = 0 0\nmax = 0.5 0.3\n"                 \
    "[water.column]\nshape = box\nmin = 0 0\nmax = 0.2 0.2\n[output]\ninterval = 0.03\nseries_interval = 0.01\n"

#define DAM_3D                                                                                                         \
    "[simulation]\ndimension = 3\nspacing = 0.025\nduration = 0.06\n[tank]\nmin = 0 0 0\nmax = 0.5 0.3 0.2\n"          \
    "[water.column]\nshape = box\nmin = 0 0 0\nmax = 0.2 0.2 0.2\n"                                                    \
    "[solid.block]\nshape = box\nmin = 0.35 0 0.05\nmax = 0.45 0.1 0.15\n[output]\ninterval = 0.03\n"

/* Returns what the command printed. */
#define assert_succeeds(...) succeeded(run_command(__VA_ARGS__))
static inline const char *succeeded(command_result result)
{
    if (result.status != 0)
        fail_msg("exit status %d:\n%.900s", result.status, result.errors);
    return result.output;
}

static inline void assert_refused(command_result result, const char *cause)
{
    assert_contains(result.errors, cause);
    assert_int_equal(result.status, 2);
}

static inline const char *scratch_text(const char *name)
{
    return read_whole(scratch_path(name), NULL);
}

static inline bool installed(const char *program)
{
    return run_command("command -v %s", program).status == 0;
}

#endif
