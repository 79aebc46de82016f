/* weir render. gnuplot also reads the pictures back. */
#include "report/scenes.h"

#include <stdio.h>
#include <string.h>

#define ODD_NAME "'a \"b\" `touch ran` #include +Ox'"

typedef struct patch {
    double share, x, y; /* of the picture, from its lower left corner */
} patch;

/* The pixels above `bottom` whose red, green and blue ($3, $4, $5) meet a condition. */
static patch find_pixels(const char *picture, int width, int height, int bottom, const char *condition)
{
    const char *output =
        assert_succeeds("gnuplot -e \"set table '/dev/stdout'; plot '%s' binary filetype=png with rgbimage\" | awk "
                        "'NF >= 5 && $1 != \"#\" { all++; if ($2 >= %d && %s) { n++; x += $1; y += $2 } } "
                        "END { print all, n + 0, x + 0, y + 0 }'",
                        picture, bottom, condition);
    double all, count, x, y;
    assert_int_equal(sscanf(output, "%lf %lf %lf %lf", &all, &count, &x, &y), 4);
    assert_near(all, width * height, 0);
    return (patch){count / all, x / count / width, y / count / height};
}

static int make_runs(void **state)
{
    (void)state;
    write_scratch("flat.ini", DAM_2D);
    write_scratch("solid.ini", DAM_3D);
    return run_command("weir run flat.ini -o flat && weir run solid.ini -o " ODD_NAME).status;
}

static void test_frames_and_animation(void **state)
{
    (void)state;
    assert_succeeds("weir render flat --frames ::2 --width 300 --height 260");
    assert_string_equal(assert_succeeds("cd flat/render && ls *.png *.gif"),
                        "animation.gif\nframe_00000.png\nframe_00002.png\nframe_00004.png\n");
    assert_memory_equal(scratch_text("flat/render/animation.gif"), "GIF89a", 6);
    /* At first the water is still, so it has the scale's lowest colour, and stands in the lower left. */
    patch still = find_pixels("flat/render/frame_00000.png", 300, 260, 62, "$3 < 60 && $4 < 70 && $5 > 90");
    assert_between(still.share, 0.11, 0.17);
    assert_between(still.x, 0.2, 0.28);
    assert_between(still.y, 0.45, 0.55);
    patch fast = find_pixels("flat/render/frame_00004.png", 300, 260, 62, "$3 > 150 && $5 < 110");
    assert_true(fast.share > 0.002 && fast.x > still.x && fast.y < still.y);
}

static void test_gravity_points_down_in_the_picture(void **state)
{
    (void)state;
    assert_succeeds("weir run flat.ini --set 'simulation.gravity=0 9.81' -o upturned && "
                    "weir render upturned --frames 0 --width 300 --height 260");
    patch still = find_pixels("upturned/render/frame_00000.png", 300, 260, 62, "$3 < 60 && $4 < 70 && $5 > 90");
    assert_between(still.x, 0.72, 0.8);
    assert_between(still.y, 0.62, 0.75);
}

static void test_refusals(void **state)
{
    (void)state;
    assert_refused(run_command("weir render flat --field presure -o none"), "pressure");
    assert_refused(run_command("weir render flat --range 2:1 -o none"), "LOW:HIGH");
    assert_refused(run_command("weir render flat --raytrace -o none"), "3D");
    assert_succeeds("test ! -e none");
    command_result result = run_command("PATH=/nonexistent '%s' render flat -o bare", WEIR_COMMAND);
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "apt install gnuplot");
}

static void test_solids_are_drawn_among_the_particles(void **state)
{
    (void)state;
    assert_succeeds("weir render " ODD_NAME " --frames last --field pressure --width 300 --height 260 -o dots");
    patch solid = find_pixels("dots/frame_00002.png", 300, 260, 62, "$3 > $4 + 4 && $4 > $5 + 8 && $5 > 100");
    assert_true(solid.share > 0.015 && solid.x > 0.55);
}

static void test_ray_tracing(void **state)
{
    (void)state;
    if (!installed("povray"))
        skip();
    assert_succeeds("weir render " ODD_NAME " --raytrace --frames 0 --width 200 --height 160 --threads 1 && "
                    "cp " ODD_NAME "/raytrace/frame_00000.png traced.png");
    patch water = find_pixels("traced.png", 200, 160, 0, "$5 > $3 + 50");
    patch solid = find_pixels("traced.png", 200, 160, 0, "$3 > $5 + 40");
    assert_true(water.share > 0.05 && water.x < 0.45);
    assert_true(solid.share > 0.01 && solid.x > 0.55 && solid.y < water.y);
    assert_string_equal(assert_succeeds("find . -name ran"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_frames_and_animation), cmocka_unit_test(test_gravity_points_down_in_the_picture),
        cmocka_unit_test(test_refusals), cmocka_unit_test(test_solids_are_drawn_among_the_particles),
        cmocka_unit_test(test_ray_tracing)};
    return installed("gnuplot") ? cmocka_run_group_tests(tests, make_runs, NULL) : SKIPPED;
}
