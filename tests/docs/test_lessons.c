/* Each lesson's commands run as they are printed, and show what its answers say. */
#include "docs/pages.h"

#include <stdlib.h>

static void run_lesson(const char *name)
{
    assert_true(run_page(formatted("lessons/%s.md", name), "PATH=$PWD/idle:$PATH") >= 2);
}

/* The mean of an awk expression in `v`, a column of a table in results/, over the rows that meet a condition. */
static double mean_of(const char *table, const char *column, const char *condition, const char *expression)
{
    const char *text = assert_succeeds(
        "LC_ALL=C awk -F, 'NR == 1 { for (c = NF; c && $c != \"%s\"; c--); next } c && (%s) { v = $c; sum += %s; n++ } "
        "END { if (!n) exit 1; print sum / n }' results/%s",
        column, condition, expression, table);
    return strtod(text, NULL);
}

static double result(const char *folder, const char *variant, const char *column)
{
    return mean_of(formatted("%s/comparison.csv", folder), column, formatted("$1 == \"%s\"", variant), "v");
}

static double late(const char *run, const char *column)
{
    return mean_of(formatted("%s/series.csv", run), column, "$1 > 0.5", "v");
}

/* The mean of |value - exact| / exact. */
static double late_error(const char *run, const char *column, int exact)
{
    return mean_of(formatted("%s/series.csv", run), column, "$1 > 0.5", formatted("sqrt((v / %d - 1) ^ 2)", exact));
}

static void test_kernel(void **state)
{
    (void)state;
    run_lesson("1-kernel");
    /* How far out the narrow one is depends on how its lattice happens to break up: from 3 to 20%. */
    assert_between(late_error("1-kernel/narrow", "deep", 2943), late_error("1-kernel/usual", "deep", 2943), 0.3);
    assert_near(late("1-kernel/usual", "deep") / 2943, 1, 0.02);
    assert_near(late("1-kernel/wide", "deep") / 2943, 1, 0.02);
    assert_true(late("1-kernel/wide", "max_speed") < late("1-kernel/usual", "max_speed") / 5);
    assert_true(late("1-kernel/usual", "max_speed") < late("1-kernel/narrow", "max_speed"));
    assert_true(result("1-cubic", "wide", "wall_unevenness") > 1.5 * result("1-kernel", "wide", "wall_unevenness"));
}

static void test_stiffness(void **state)
{
    (void)state;
    run_lesson("2-stiffness");
    assert_near(result("2-stiffness", "usual", "mean_compression") / result("2-stiffness", "stiff", "mean_compression"),
                16, 4);
    assert_between(result("2-stiffness", "stiff", "steps") / result("2-stiffness", "usual", "steps"), 3, 4);
    assert_contains(scratch_text("results/2-fixed/comparison.csv"), "usual,finished");
    assert_contains(scratch_text("results/2-fixed/comparison.csv"), "stiff,failed");
}

static void test_solvers(void **state)
{
    (void)state;
    run_lesson("3-solvers");
    static const char *const solvers[] = {"pcisph", "iisph", "dfsph"};
    for (size_t k = 0; k < sizeof solvers / sizeof *solvers; k++) {
        double steps = result("3-solvers", solvers[k], "steps") / result("3-solvers", "wcsph", "steps");
        assert_between(1 / steps, 2, 5);
        assert_between(steps * result("3-solvers", solvers[k], "iterations"), 0.7, 1.7);
    }
    assert_near(result("3-tight", "iisph", "iterations") / result("3-solvers", "iisph", "iterations"), 2, 0.6);
    assert_between(result("3-tight", "iisph", "mean_compression"), 1e-4, 3e-4);
}

static void test_walls(void **state)
{
    (void)state;
    run_lesson("4-walls");
    assert_near(late("4-walls/no-treatment", "level"), 0.374, 0.005);
    assert_near(late("4-walls/fixed-ghost", "level"), 0.394, 0.005);
    assert_near(result("4-walls", "one-layer", "removed"), 0, 0);
    assert_true(result("4-soft", "one-layer", "removed") > 100);
    assert_near(result("4-soft", "fixed-ghost", "penetrated"), 0, 0);
}

static void test_support(void **state)
{
    (void)state;
    run_lesson("5-support");
    double constant = result("5-support", "constant", "neighbours_variance");
    assert_between(result("5-support", "count", "neighbours_variance") / constant, 0.75, 0.95);
    assert_between(result("5-support", "aslsph", "neighbours_variance"),
                   result("5-support", "count", "neighbours_variance"), 1.03 * constant);
    assert_contains(scratch_text("results/5-printed/comparison.csv"), "aslsph,failed");
}

static void test_your_wall(void **state)
{
    (void)state;
    run_lesson("6-your-wall");
    assert_between(late_error("6-your-wall/hydrostatic_weight_1", "floor", 1864), 0, 0.05);
    assert_between(late_error("6-your-wall/hydrostatic_weight_0", "floor", 1864), 0.2, 0.45);
    assert_near(mean_of("6-whole/scorecard.csv", "floor_gap", "1", "v"), 0.5, 0.05);
    assert_near(mean_of("6-broken/scorecard.csv", "floor_gap", "1", "v"), 0.1, 0.1); /* the sunken row is restless */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_kernel),  cmocka_unit_test(test_stiffness),
                                       cmocka_unit_test(test_solvers), cmocka_unit_test(test_walls),
                                       cmocka_unit_test(test_support), cmocka_unit_test(test_your_wall)};
    return cmocka_run_group_tests(tests, prepare_checkout, NULL);
}
