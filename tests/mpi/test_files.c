/* Each rank writes its own part of the frames and of the checkpoint. WEIR_TEST_KILLS sets how many runs are killed. */
#include "mpi/launch.h"

#define RUN "weir run surge.ini -q --set output.boundary_particles=on"
/* It spends most of its time on its files. */
#define BUSY                                                                                                           \
    RUN " --resume --set output.interval=0.002 --set output.checkpoint_interval=0.0005 --set simulation.duration=0.03"

static int run_once(void **state)
{
    (void)state;
    write_scratch("surge.ini", SURGE);
    assert_succeeds(MPIRUN " -n 3 " RUN " -o three");
    return 0;
}

static void each_rank_writes_its_share_of_a_frame(void **state)
{
    (void)state;
    int total = 0;
    for (int rank = 0; rank < 3; rank++) {
        const char *piece = formatted("rank_%d/fluid_00003.vtu", rank), *label = "NumberOfPoints=\"";
        assert_contains(read_whole(scratch_path("three/frames/fluid_00003.pvtu"), NULL), piece);
        const char *text = read_whole(scratch_path(formatted("three/frames/%s", piece)), NULL);
        int count = (int)strtol(strstr(text, label) + strlen(label), NULL, 10);
        assert_between(count, 35, 60);
        total += count;
    }
    assert_int_equal(total, 140);
    assert_contains(read_whole(scratch_path("three/boundary.pvd"), NULL), "frames/boundary_00003.pvtu");
    assert_contains(read_whole(scratch_path("three/summary.json"), NULL), "peak_memory_bytes_by_rank");
}

/* At the start, the particles are the same on any number of ranks. */
static void the_commands_read_the_pieces(void **state)
{
    (void)state;
    assert_succeeds(RUN " -o one && weir surface one && weir surface three");
    assert_succeeds("set -- one/surface/*00000* three/surface/*00000*; test $(wc -c <$1) = $(wc -c <$2)");
    assert_succeeds("cp -r three holed && rm holed/frames/rank_1/fluid_00002.vtu");
    assert_ends(2, "rank_1/fluid_00002.vtu", "weir surface holed --force");
    assert_succeeds("truncate -s -40 holed/frames/fluid_00000.pvtu");
    assert_ends(2, "fluid_00000.pvtu is damaged", "weir surface holed --force");
}

static void one_rank_replaces_or_extends_the_pieces(void **state)
{
    (void)state;
    assert_succeeds("cp -r three longer && " RUN " -o longer --resume --set simulation.duration=0.12");
    const char *list = read_whole(scratch_path("longer/fluid.pvd"), NULL);
    assert_contains(list, "fluid_00002.pvtu");
    assert_contains(list, "fluid_00003.vtu");
    assert_string_equal(assert_succeeds("find longer -name '*3.pvtu' -o -path '*/rank_*3.vtu'"), "");
    assert_succeeds(RUN " -o longer --force && " RUN " -o fresh && diff -r longer/frames fresh/frames");
}

static void a_rank_that_cannot_write_ends_all(void **state)
{
    (void)state;
    assert_succeeds("mkdir -p barred/frames/rank_1/.weir-partial");
    assert_ends(1, "on rank 1: cannot write barred/frames/rank_1/", MPIRUN " -n 2 " RUN " -o barred");
    assert_string_equal(assert_succeeds("find barred -name '*.pvtu' -o -name checkpoint"), "");
}

static void damage_to_the_last_ranks_part_is_found(void **state)
{
    (void)state;
    assert_succeeds("cp -r three spoilt && printf spoilt | "
                    "dd of=spoilt/checkpoint bs=1 conv=notrunc seek=$(($(wc -c <spoilt/checkpoint) - 40))");
    assert_ends(2, "its checksum is wrong", MPIRUN " -n 2 " RUN " -o spoilt --resume");
}

static void killed_ranks_resume_to_the_same_bytes(void **state)
{
    (void)state;
    assert_succeeds(MPIRUN " -n 2 " BUSY " -o straight");
    const char *wanted = getenv("WEIR_TEST_KILLS");
    for (long run = 0; run < (wanted ? strtol(wanted, NULL, 10) : 1); run++) {
        assert_succeeds("rm -rf killed pid?; " MPIRUN " -n 2 sh -c 'echo $$ >pid$OMPI_COMM_WORLD_RANK; exec " BUSY
                        " -o killed' & " AWAIT(
                            "test -e killed/frames/fluid_%05ld.pvtu") "kill -9 $(cat pid%ld); wait; flock killed true",
                        2 + run % 9, (run + 1) % 2);
        assert_succeeds(
            "set -e; cd killed/frames; for index in *.pvtu; do for piece in $(grep -o 'rank_[^\"]*' $index); "
            "do cmp $piece ../../straight/frames/$piece; done; done");
        /* A run that has finished leaves its folder alone. */
        assert_succeeds("grep -q 00015 killed/fluid.pvd || touch killed/.weir-partial.1f");
        assert_succeeds(MPIRUN " -n 2 " BUSY " -o killed");
        assert_string_equal(
            run_command("diff -r straight/frames killed/frames; diff straight/series.csv killed").output, "");
        assert_string_equal(assert_succeeds("find killed -name '.weir-partial*'"), "");
    }
}

int main(void)
{
    if (!can_launch())
        return SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_rank_writes_its_share_of_a_frame),
                                       cmocka_unit_test(the_commands_read_the_pieces),
                                       cmocka_unit_test(one_rank_replaces_or_extends_the_pieces),
                                       cmocka_unit_test(a_rank_that_cannot_write_ends_all),
                                       cmocka_unit_test(damage_to_the_last_ranks_part_is_found),
                                       cmocka_unit_test(killed_ranks_resume_to_the_same_bytes)};
    return cmocka_run_group_tests(tests, run_once, NULL);
}
