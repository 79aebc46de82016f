/* The command under mpirun: one voice, one set of results, and no hang whatever goes wrong. */
#include "mpi/launch.h"

#define TROUBLE "--set pipeline.boundary=troubled --set boundary.troubled.trouble="

/* weir, with an MPI that lets no process fork. With the spin count set, it does not start itself again. */
#define STRICT_WEIR                                                                                                    \
    "env GOMP_SPINCOUNT=2000 ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 LD_PRELOAD='" BUILD_FOLDER           \
    "/tests/mpi/mpi_strict.so' weir"

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_one_error(int status, const char *cause, const char *arguments)
{
    command_result result = ended_with(status, run_command(MPIRUN " %s", arguments));
    assert_contains(result.errors, cause);
    assert_int_equal(occurrences(result.errors, "weir: "), 1);
}

static const char *summary_of(const char *folder)
{
    return read_whole(scratch_path(formatted("%s/summary.json", folder)), NULL);
}

static void without_a_launcher_mpi_is_not_loaded(void **state)
{
    (void)state;
    const char *loaded = ended_with(0, run_command("LD_DEBUG=files weir run surge.ini -o alone")).errors;
    assert_contains(loaded, "wcsph.so");
    assert_null(strstr(loaded, "mpi.so"));
    assert_null(strstr(summary_of("alone"), "halo"));
}

static void a_run_speaks_once_and_counts_its_halos(void **state)
{
    (void)state;
    assert_int_equal(occurrences(assert_succeeds(MPIRUN " -n 2 weir run surge.ini -o two --threads 2"), "Finished"), 1);
    assert_near(summary_number("two", "ranks"), 2, 0);
    assert_near(summary_number("two", "threads"), 2, 0);
    assert_between(summary_number("two", "halo_messages_per_step"), 2, 20);
    assert_between(summary_number("two", "halo_bytes_per_step"), 140, 140 * 100);
    assert_one_error(2, "--force", "-n 2 weir run surge.ini -o two");
}

static void a_run_compiles_and_reports_without_forking_after_mpi_starts(void **state)
{
    (void)state;
    assert_succeeds("weir new neighbours mine && XDG_CACHE_HOME=$PWD/cache " MPIRUN " -n 2 " STRICT_WEIR
                    " run surge.ini -o strict --plugins mine.c --set pipeline.neighbours=mine");
    assert_contains(read_whole(scratch_path("strict/report.html"), NULL), "Finished at t =");
}

static void an_mpi_without_threads_is_refused(void **state)
{
    (void)state;
    FOR_EACH (command, LIST_OF("run", "compare"))
        assert_one_error(2, "MPI_THREAD_FUNNELED",
                         formatted("-n 2 env STRICT_NO_THREADS=1 " STRICT_WEIR " %s surge.ini", command));
}

static void long_messages_go_in_pieces(void **state)
{
    (void)state;
    assert_succeeds(MPIRUN " -n 3 '" BUILD_FOLDER "/tests/mpi/mpi_pieces'");
}

static void bad_input_is_refused_once(void **state)
{
    (void)state;
    assert_one_error(2, "did you mean --force", "-n 2 weir run surge.ini --froce");
    assert_one_error(2, "on rank 1: ", "-n 1 weir run surge.ini : -n 1 weir run absent.ini");
    assert_one_error(2, "different cases", "-n 1 weir run surge.ini : -n 1 weir run surge.ini --set fluid.density=900");
    assert_one_error(2, "on rank 1: troubled: this rank will not start", "-n 2 weir run surge.ini " TROUBLE "refusal");
    assert_succeeds("test ! -e results");
}

static void a_failure_on_one_rank_ends_all(void **state)
{
    (void)state;
    assert_one_error(1, "on rank 1: troubled: this rank gives up",
                     "-n 3 weir run surge.ini -o gone " TROUBLE "failure");
    assert_contains(summary_of("gone"), "\"status\": \"failed\"");
    assert_one_error(1, "particle 139", "-n 3 weir run surge.ini -o spoilt " TROUBLE "not-finite");
    assert_succeeds("test -e gone/frames/fluid_00001.pvtu && grep 00001.pvtu spoilt/fluid.pvd");
    assert_one_error(1, "rank 1", "-n 2 weir run surge.ini -o left " TROUBLE "exit");
    ended_with(128 + 9, run_command(MPIRUN " -n 2 weir run surge.ini -o crashed " TROUBLE "crash"));
}

static void a_failure_to_write_ends_all(void **state)
{
    (void)state;
    assert_succeeds("mkdir blocked && ln -s absent blocked/frames");
    assert_one_error(1, "blocked/frames/", "-n 2 weir run surge.ini -o blocked --set tank.velocity=0.1,0");
}

static void a_signal_to_one_rank_stops_all_with_a_checkpoint(void **state)
{
    (void)state;
    const char *run = "-n 2 weir run surge.ini -o stopped --resume " TROUBLE "signal";
    assert_one_error(130, "interrupted at", run);
    assert_near(summary_number("stopped", "steps"), 10, 0);
    assert_succeeds(MPIRUN " %s", run);
    assert_near(summary_number("stopped", "simulated_time"), 0.1, 0);
}

/* The launcher gives its ranks no time to save, so it is a checkpoint by the clock that stands. */
static void an_interrupted_launcher_loses_little(void **state)
{
    (void)state;
    const char *run = "weir run surge.ini -o cut --set output.interval=0 --set output.series_interval=0";
    assert_succeeds(
        MPIRUN
        " -n 2 %s --set simulation.duration=1e4 & " AWAIT("test -e cut/checkpoint") "cp cut/checkpoint first; " AWAIT(
            "! cmp -s first cut/checkpoint") "kill $!; wait; flock cut true",
        run);
    assert_ends(2, "already", MPIRUN " -n 2 %s --resume --set simulation.steps=1", run);
}

static void a_comparison_is_shared_out(void **state)
{
    (void)state;
    const char *compare = "compare surge.ini --threads 1 --set pipeline.boundary=troubled "
                          "--vary boundary.troubled.trouble=none,failure --vary fluid.density=900,1000";
    assert_succeeds("weir %s -o by-one --jobs 2", compare);
    assert_contains(read_whole(scratch_path("by-one/report.html"), NULL), "2 runs shared");

    /* The second job falls to rank 1, which fails those that ask for it, and the first to rank 0. */
    command_result result =
        run_command(MPIRUN " -n 2 weir compare surge.ini -o by-two --set pipeline.boundary=troubled "
                           "--set boundary.troubled.trouble=failure --vary fluid.density=900,1000");
    assert_contains(ended_with(1, result).errors, "1 of 2 runs failed");
    assert_contains(read_whole(scratch_path("by-two/comparison.csv"), NULL), "this rank gives up");

    result = ended_with(
        0, run_command(MPIRUN " -n 3 " STRICT_WEIR " %s -o by-three --set boundary.troubled.rank=9", compare));
    assert_int_equal(occurrences(result.errors, "[4/4]"), 1);
    assert_int_equal(occurrences(result.errors, "report.html"), 1);
    assert_succeeds("set -e; cd by-one; test $(ls */series.csv | wc -l) = 4; "
                    "for file in */series.csv; do cmp $file ../by-three/$file; done");
}

static void an_interrupted_comparison_goes_on(void **state)
{
    (void)state;
    const char *compare =
        "weir compare surge.ini -o paused --resume --vary fluid.density=900,1000,1100 " TROUBLE "signal";
    assert_ends(130, "--resume", MPIRUN " -n 2 %s", compare);
    assert_contains(assert_succeeds("cat paused/*/summary.json"), "\"interrupted\"");
    assert_succeeds("%s", compare);
    assert_int_equal(occurrences(assert_succeeds("cat paused/*/summary.json"), "\"finished\""), 3);
}

static void other_commands_run_once(void **state)
{
    (void)state;
    assert_int_equal(occurrences(assert_succeeds(MPIRUN " -n 2 weir plugins"), "brute-force"), 1);
    assert_int_equal(occurrences(assert_succeeds("WEIR_MPI=off " MPIRUN " -n 2 weir plugins"), "brute-force"), 2);
}

int main(void)
{
    if (!can_launch())
        return SKIPPED;
    setenv("WEIR_PLUGIN_PATH", BUILD_FOLDER "/tests/mpi/plugins", 1);
    write_scratch("surge.ini", SURGE);
    const struct CMUnitTest tests[] = {cmocka_unit_test(without_a_launcher_mpi_is_not_loaded),
                                       cmocka_unit_test(a_run_speaks_once_and_counts_its_halos),
                                       cmocka_unit_test(a_run_compiles_and_reports_without_forking_after_mpi_starts),
                                       cmocka_unit_test(an_mpi_without_threads_is_refused),
                                       cmocka_unit_test(long_messages_go_in_pieces),
                                       cmocka_unit_test(bad_input_is_refused_once),
                                       cmocka_unit_test(a_failure_on_one_rank_ends_all),
                                       cmocka_unit_test(a_failure_to_write_ends_all),
                                       cmocka_unit_test(a_signal_to_one_rank_stops_all_with_a_checkpoint),
                                       cmocka_unit_test(an_interrupted_launcher_loses_little),
                                       cmocka_unit_test(a_comparison_is_shared_out),
                                       cmocka_unit_test(an_interrupted_comparison_goes_on),
                                       cmocka_unit_test(other_commands_run_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
