/* The shipped walls in the score's coarse trials. */
#include "score/scorecard.h"

#define DEFAULTS "fixed-ghost mirror static penalty clamp"
#define VARIANTS "fixed-ghost:interpolation=linear static:pressure=density static:pressure=fluid penalty:force=spring"

/* The rows' names, in that order. */
static const char *const walls[] = {"fixed-ghost",
                                    "mirror",
                                    "static",
                                    "penalty",
                                    "clamp",
                                    "fixed-ghost_interpolation_linear",
                                    "static_pressure_density",
                                    "static_pressure_fluid",
                                    "penalty_force_spring"};
enum { DEFAULT_COUNT = 5, WALL_COUNT = sizeof walls / sizeof *walls };

static void score(const char *folder, const char *arguments)
{
    command_result result = run_command("weir score -q -o %s %s", folder, arguments);
    if (result.status)
        fail_msg("%s%s", result.output, result.errors);
}

static void water_rests_slides_and_falls(void **state)
{
    (void)state;
    score("plain", "--quick --only flat --only slide --only ceiling " DEFAULTS " " VARIANTS);
    for (size_t k = 0; k < WALL_COUNT; k++) {
        assert_mark("plain", walls[k], "flat_error", 0, 0.02);
        assert_mark("plain", walls[k], "floor_gap", 0.25, 0.75);
        assert_mark("plain", walls[k], "friction", -0.01, 0.01);
        if (k < DEFAULT_COUNT)
            assert_mark("plain", walls[k], "sticking", -0.02, 0.02);
    }
}

static void no_slip_flow_converges(void **state)
{
    (void)state;
    score("shear", "--quick --only channel --only couette " DEFAULTS " fixed-ghost:interpolation=linear");
    for (size_t k = 0; k <= DEFAULT_COUNT; k++) {
        assert_mark("shear", walls[k], "channel_error_fine", 0, 0.03);
        assert_mark("shear", walls[k], "couette_error", 0, 0.03);
        if (k > 0) /* the normalised sum is of first order, and that shows only at finer spacings */
            assert_mark("shear", walls[k], "channel_order", 1.8, 2.2);
    }
}

/* Its blunt feet try the half spaces. */
static void water_rests_on_a_wedge(void **state)
{
    (void)state;
    score("wedge", "--quick --only wedge fixed-ghost static penalty clamp");
    for (size_t k = 0; k < DEFAULT_COUNT; k++)
        if (strcmp(walls[k], "mirror") != 0) { /* it needs a finer spacing at the tip, and has that in test_deep.c */
            assert_mark("wedge", walls[k], "wedge_error", 0, 0.03);
            assert_mark("wedge", walls[k], "slope_gap", 0.25, 0.75);
        }
}

static void the_contract_holds_at_any_scale(void **state)
{
    (void)state;
    score("contract", "--only contract " DEFAULTS);
    for (size_t k = 0; k < DEFAULT_COUNT; k++)
        assert_mark("contract", walls[k], "units_difference", 0, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_rests_slides_and_falls), cmocka_unit_test(no_slip_flow_converges),
        cmocka_unit_test(water_rests_on_a_wedge), cmocka_unit_test(the_contract_holds_at_any_scale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
