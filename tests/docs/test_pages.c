/* The docs and the shipped configs hold for the program as it is. */
#include "docs/pages.h"

/* Cuts every run to two coarse steps, and every picture to a small one. */
static const char *const SHORTENED =
    "weir() { case $1 in\n"
    "run | compare) PATH=$PWD/idle:$PATH command weir \"$@\" --force --threads 1 --set simulation.steps=2 "
    "--set simulation.spacing=0.04;;\n"
    "converge) PATH=$PWD/idle:$PATH command weir \"$@\" --force --threads 1 --set simulation.duration=0.001;;\n"
    "report) PATH=$PWD/idle:$PATH command weir \"$@\";;\n"
    "render) command weir \"$@\" --force --frames last --width 160 --height 160;;\n"
    "*) command weir \"$@\";;\n"
    "esac; }";

/* For cases that are smaller than that spacing. */
static const char *const TWO_STEPS =
    "weir() { PATH=$PWD/idle:$PATH command weir \"$@\" --force --threads 1 --set simulation.steps=2; }";

static void test_the_reference_is_current(void **state)
{
    (void)state;
    command_result result =
        run_command("env -u WEIR_PLUGIN_PATH weir plugins --reference | diff '%s/docs/reference.md' -", SOURCE_FOLDER);
    if (result.status != 0)
        fail_msg("%.700s\nUpdate it with: build/bin/weir plugins --reference > docs/reference.md", result.output);
}

static void test_every_shipped_config_passes_the_check(void **state)
{
    (void)state;
    const char *checked = assert_succeeds("for case in $(find configs/ -name '*.ini'); do "
                                          "weir check $case --threads 1 >/dev/null || exit; echo $case; done");
    assert_contains(checked, "configs/papers/zhu-dam-break.ini");
    assert_contains(checked, "configs/lessons/1-kernel.ini");
}

static void test_the_commands_of_comparing(void **state)
{
    (void)state;
    assert_true(run_page("compare.md", SHORTENED) >= 3);
    assert_true(run_page("readings.md", SHORTENED) >= 2);
    assert_true(run_page("inlets.md", SHORTENED) >= 2);
    assert_true(run_page("waves.md", SHORTENED) >= 2);
    assert_true(run_page("effects.md", TWO_STEPS) >= 5);
    assert_true(run_page("converge.md", SHORTENED) >= 2);
}

static void test_the_commands_of_pictures(void **state)
{
    (void)state;
    if (!installed("gnuplot") || !installed("povray"))
        skip();
    assert_true(run_page("render.md", SHORTENED) >= 4);
}

/* The reader's own meshes are the shipped ones here. */
static void test_the_commands_of_the_papers(void **state)
{
    (void)state;
    assert_succeeds("ln -s configs/meshes/hare.obj dragon.obj && ln -s configs/meshes/sphere.obj bunny.obj");
    assert_true(run_page("papers.md", SHORTENED) >= 6);
}

static void test_the_papers_own_meshes_take_one_setting(void **state)
{
    (void)state;
    const char *dragon = shared_path("meshes/Dragon_50k.obj"), *bunny = shared_path("meshes/stanford-bunny.obj");
    if (!dragon || !bunny)
        skip();
    const char *run = "weir run --force --threads 1 --set simulation.steps=2 configs/papers/zeng-mesh";
    assert_contains(assert_succeeds("%s-obstacle.ini --set 'solid.obstacle.file=%s'", run, dragon), "Finished");
    assert_contains(assert_succeeds("%s-water.ini --set 'water.figure.file=%s'", run, bunny), "Finished");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_reference_is_current),
                                       cmocka_unit_test(test_every_shipped_config_passes_the_check),
                                       cmocka_unit_test(test_the_commands_of_comparing),
                                       cmocka_unit_test(test_the_commands_of_pictures),
                                       cmocka_unit_test(test_the_commands_of_the_papers),
                                       cmocka_unit_test(test_the_papers_own_meshes_take_one_setting)};
    return cmocka_run_group_tests(tests, prepare_checkout, NULL);
}
