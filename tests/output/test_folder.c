/* What --resume and --force do with what they find in a folder. */
#include "output/runs.h"

#include <stdio.h>

static int run_half(void **state)
{
    (void)state;
    write_scratch("surge.ini", SURGE);
    return run_command("weir run surge.ini -o whole && weir run surge.ini -o half --set simulation.duration=0.05")
        .status;
}

static void copy_half(void)
{
    assert_succeeds("rm -rf copy before && cp -r half copy");
}

/* A refusal names its cause and changes no file. */
static void assert_refused(const char *options, const char *cause)
{
    assert_succeeds("rm -rf before && cp -r copy before");
    assert_ends(2, cause, "weir run surge.ini -o copy %s", options);
    assert_succeeds("diff -r before copy");
}

static void a_finished_run_is_extended(void **state)
{
    (void)state;
    copy_half();
    assert_succeeds("weir run surge.ini -o copy --resume");
    assert_same_results("whole", "copy");
    assert_succeeds("cp -r copy before && weir run surge.ini -o copy --resume && diff -r before copy");
    assert_refused("--resume --set simulation.duration=0.07", "past the end");

    assert_succeeds("weir run surge.ini -o steps --set simulation.steps=17 && weir run surge.ini -o steps --resume");
    assert_same_results("whole", "steps");
}

static void the_resolved_config_repeats_the_run(void **state)
{
    (void)state;
    assert_succeeds("cp -r whole again && weir run again/config.ini -o again --force");
    assert_same_results("whole", "again");
}

static void another_case_is_refused(void **state)
{
    (void)state;
    copy_half();
    assert_refused("--resume --set fluid.viscosity=0.001", "fluid.viscosity was 1e-06 and is now 0.001");
    assert_refused("--resume --set pipeline.boundary=mirror", "pipeline.boundary was fixed-ghost and is now mirror");
    assert_refused("--resume --set probe.new.type=front --set probe.new.direction=+x", "another case");
}

/* Without a checkpoint it is config.ini that is compared, and that can be edited to look like an earlier release's. */
static void a_key_that_the_earlier_release_lacked_is_no_difference(void **state)
{
    (void)state;
    copy_half();
    assert_succeeds(
        "cd copy && rm checkpoint summary.json && sed -i '/^guard =/d; /^slip =/d; /^interpolation =/d' config.ini");
    assert_refused("--resume --set probe.level.on=tank", "probe.level.on was not set");
    assert_ends(0, "starts again", "weir run surge.ini -o copy --resume");
}

static void a_changed_input_file_is_refused(void **state)
{
    (void)state;
    write_scratch("path.csv", "time,x\n0,0\n0.5,0.01\n1,0.02\n");
    assert_succeeds("weir run surge.ini -o copy --force --set tank.motion=path.csv --set simulation.steps=5");
    write_scratch("path.csv", "time,x\n0,0\n0.5,0.01\n1,0.03\n");
    assert_refused("--resume --set tank.motion=path.csv", "path.csv has changed since the checkpoint");
}

static void damage(long offset)
{
    FILE *file = fopen(scratch_path("copy/checkpoint"), "r+b");
    assert_non_null(file);
    fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET);
    int byte = fgetc(file);
    fseek(file, -1, SEEK_CUR);
    fputc(byte ^ 4, file);
    fclose(file);
}

static void a_damaged_checkpoint_is_refused(void **state)
{
    (void)state;
    const struct {
        long offset;
        const char *cause;
    } flips[] = {{0, "not a checkpoint"}, {8, "format version"}, {16, "checksum"},
                 {-999, "checksum"},      {-16, "cut short"},    {-8, "checksum"}};
    for (size_t k = 0; k < sizeof flips / sizeof *flips; k++) {
        copy_half();
        damage(flips[k].offset);
        assert_refused("--resume", flips[k].cause);
    }
    FOR_EACH (size, LIST_OF("0", "20", "-8", "-1", "+8")) {
        copy_half();
        assert_succeeds("truncate -s %s copy/checkpoint", size);
        assert_refused("--resume", "cut short");
    }
    assert_succeeds("weir run surge.ini -o copy --force");
    assert_same_results("whole", "copy");
}

static void edited_and_missing_files(void **state)
{
    (void)state;
    copy_half();
    assert_succeeds("sed -i 3d copy/series.csv");
    assert_refused("--resume", "series.csv has been changed");
    assert_ends(0, "series.csv is missing",
                "rm copy/series.csv copy/frames/fluid_00001.vtu; weir run surge.ini -o copy --resume");
    assert_succeeds("cmp whole/frames/fluid_00003.vtu copy/frames/fluid_00003.vtu && ! grep 00001 copy/fluid.pvd");
    assert_succeeds("rm copy/checkpoint");
    assert_refused("--resume", "no checkpoint");
}

static void force_removes_only_what_weir_wrote(void **state)
{
    (void)state;
    assert_succeeds(
        "rm -r copy && cp -r whole copy && cd copy && touch notes.txt frames/mine.vtu frames/fluid_00003.png");
    assert_refused("", "--force");
    assert_succeeds("weir run surge.ini -o copy --force --set simulation.duration=0.05");
    assert_succeeds("cd copy && rm notes.txt frames/mine.vtu frames/fluid_00003.png");
    assert_same_results("half", "copy");

    assert_succeeds("rm -r copy && mkdir copy && echo mine >copy/series.csv");
    assert_refused("--force", "which weir did not write");
}

static void a_folder_in_use_is_refused(void **state)
{
    (void)state;
    assert_ends(2, "another run is writing", "mkdir busy && flock busy weir run surge.ini -o busy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_finished_run_is_extended),
                                       cmocka_unit_test(the_resolved_config_repeats_the_run),
                                       cmocka_unit_test(another_case_is_refused),
                                       cmocka_unit_test(a_key_that_the_earlier_release_lacked_is_no_difference),
                                       cmocka_unit_test(a_changed_input_file_is_refused),
                                       cmocka_unit_test(a_damaged_checkpoint_is_refused),
                                       cmocka_unit_test(edited_and_missing_files),
                                       cmocka_unit_test(force_removes_only_what_weir_wrote),
                                       cmocka_unit_test(a_folder_in_use_is_refused)};
    return cmocka_run_group_tests(tests, run_half, NULL);
}
