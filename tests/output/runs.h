/* Small cases and checks for the tests of output folders, on one rank and on several. */
#ifndef WEIR_TEST_RUNS_H
#define WEIR_TEST_RUNS_H

#include "support/flow.h"

#include <stdlib.h>
#include <string.h>

#define FIXTURE_PLUGINS BUILD_FOLDER "/tests/output/plugins"

/* 140 particles that are thrown at a step, with every kind of probe. */
#define SURGE                                                                                                          \
    "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 0.1\n[tank]\nmin = 0 0\nmax = 0.6 0.4\n"                  \
    "[water.column]\nmin = 0 0\nmax = 0.28 0.2\nvelocity = 0.5 0\n[solid.step]\nmin = 0.32 0\nmax = 0.44 0.08\n"       \
    "[probe.force]\ntype = force\non = step\n[probe.torque]\ntype = torque\non = tank\n"                               \
    "[probe.floor]\ntype = pressure\nat = 0.1 0\n[probe.level]\ntype = height\nat = 0.1 0\n"                           \
    "[probe.over]\ntype = flow\nat = 0.28 0\nmin = 0 0.08\n"                                                           \
    "[output]\ninterval = 0.04\nseries_interval = 0.01\n"

/* Shell text that waits for a condition, and gives up after minutes. */
#define AWAIT(condition) "for try in $(seq 6000); do " condition " && break; sleep 0.02; done; "

static inline command_result ended_with(int status, command_result result)
{
    if (result.status != status)
        fail_msg("exit status %d, not %d:\n%.900s", result.status, status, result.errors);
    return result;
}

/* Returns what the command printed. */
#define assert_succeeds(...) succeeded(run_command(__VA_ARGS__))
static inline const char *succeeded(command_result result)
{
    return ended_with(0, result).output;
}

#define assert_ends(status, cause, ...) assert_contains(ended_with(status, run_command(__VA_ARGS__)).errors, cause)

/* The names of the files that differ, but for those that hold timings or are hidden. */
static inline const char *differences(const char *first, const char *second)
{
    return run_command("diff -rq -x summary.json -x checkpoint -x '.*' '%s' '%s' 2>&1", first, second).output;
}

static inline double summary_number(const char *folder, const char *key)
{
    const char *text = read_whole(scratch_path(formatted("%s/summary.json", folder)), NULL);
    const char *label = formatted("\"%s\": ", key);
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

static inline void assert_same_results(const char *first, const char *second)
{
    assert_string_equal(differences(first, second), "");
    FOR_EACH (key, LIST_OF("steps", "rebuilds", "iterations", "penetrated", "corrected", "removed"))
        assert_near(summary_number(second, key), summary_number(first, key), 0);
}

#endif
