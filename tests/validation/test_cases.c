/* The validation cases, mostly coarser than shipped, against the limits in docs/validation.md. */
#include "support/support.h"
#include "validation/cases.h"

#include <math.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define SCORE(name, ...) score(NULL, name, (const char *const[]){__VA_ARGS__, NULL})

static const char *const WALLS[] = {"fixed-ghost", "mirror", "static", "penalty", "clamp"};
static const char *const SOLVERS[] = {"consistent", "wcsph", "pcisph", "iisph", "dfsph"};

static trial score(const char *measured, const char *name, const char *const *settings)
{
    trial run = {.measured = measured};
    if (!score_case(&run, name, settings))
        fail_msg("%s: %s", name, run.error.message);
    print_message("%s, %s:", name, settings[0]);
    for (size_t k = 0; k < run.figure_count; k++)
        print_message(" %s %.3g", run.figures[k].name, run.figures[k].value);
    print_message("\n");
    return run;
}

static const char *wall(size_t k)
{
    return formatted("pipeline.boundary=%s", WALLS[k]);
}

static void still_water_is_hydrostatic(void **state)
{
    (void)state;
    for (size_t k = 0; k < LENGTH(WALLS); k++) {
        trial run = SCORE("still-tank", wall(k), "tank.min=0.05 0", "water.pool.min=0.05 0", "simulation.duration=1.5");
        assert_between(trial_figure(&run, "pressure"), 0, 0.1);
    }
}

static void a_wedge_leaves_it_so(void **state)
{
    (void)state;
    trial run = SCORE("still-wedge", "simulation.spacing=0.0125", "simulation.duration=1.5", "tank.min=-0.4 0",
                      "tank.max=0.4 0.7", "water.pool.min=-0.4 0", "water.pool.max=0.4 0.5");
    assert_between(trial_figure(&run, "pressure"), 0, 1); /* sites lie on the slopes, and leave gaps */
    run = SCORE("still-wedge", "simulation.duration=1.5", "tank.min=-0.395 0", "tank.max=0.395 0.7",
                "water.pool.min=-0.395 0", "water.pool.max=0.395 0.5");
    assert_between(trial_figure(&run, "pressure"), 0, 0.1);
    assert_between(trial_figure(&run, "penetrated"), 0, 0);
}

/* Half as fine as shipped, it may lose three times as much, and be twice as far off its period. */
static void a_standing_wave_keeps_its_energy(void **state)
{
    (void)state;
    trial open = SCORE("standing-wave", "simulation.spacing=0.02");
    trial walled = SCORE("standing-wave", "simulation.spacing=0.02", "simulation.periodic=none", "tank.max=0.5 0.7",
                         "water.pool.max=0.5 0.5");
    assert_between(trial_figure(&open, "energy"), 85, 100);
    assert_between(trial_figure(&walled, "energy"), 70, 100);
    assert_between(trial_figure(&walled, "most"), 90, 101);
    assert_near(trial_figure(&open, "period"), 0, 2);
}

static void a_pistons_wave_keeps_its_height(void **state)
{
    (void)state;
    trial run = SCORE("travelling-wave", "simulation.spacing=0.025", "simulation.duration=8");
    assert_near(trial_figure(&run, "three"), 0, 15); /* wcsph loses half */
}

static void vortices_converge_at_second_order(void **state)
{
    (void)state;
    trial coarse = SCORE("taylor-green", "simulation.spacing=0.03125"),
          fine = SCORE("taylor-green", "simulation.spacing=0.015625");
    assert_between(trial_figure(&fine, "speed"), 0, 0.3);
    assert_between(log2(trial_figure(&coarse, "speed") / trial_figure(&fine, "speed")), 1.8, 3);
}

static void check_channel(const char *name)
{
    trial coarse = SCORE(name, "simulation.spacing=0.01"), fine = SCORE(name, wall(0));
    assert_between(trial_figure(&fine, "speed"), 0, fmin(0.5, trial_figure(&coarse, "speed")));
    for (size_t k = 1; k < LENGTH(WALLS); k++) {
        trial run = SCORE(name, wall(k), "simulation.spacing=0.005");
        assert_between(trial_figure(&run, "speed"), 0, 1);
    }
}

static void poiseuille_flow_converges(void **state)
{
    (void)state;
    check_channel("poiseuille");
}

static void couette_flow_converges(void **state)
{
    (void)state;
    check_channel("couette");
}

static void check_lift(const char *name)
{
    trial run = SCORE(name, "simulation.spacing=0.033333", "simulation.duration=0.6");
    assert_near(trial_figure(&run, "lift"), 0, 5);
    assert_near(trial_figure(&run, "balance"), 0, 1);
}

static void a_cube_feels_its_lift(void **state)
{
    (void)state;
    check_lift("buoyancy-cube");
}

static void a_mesh_sphere_feels_its_lift(void **state)
{
    (void)state;
#ifndef READS_MESHES
    skip();
#endif
    check_lift("buoyancy-sphere");
}

static void the_cavity_meets_ghias_landmarks(void **state)
{
    (void)state;
    trial run = SCORE("cavity", "simulation.spacing=0.03125", "simulation.duration=12");
    assert_between(trial_figure(&run, "speed"), 0, 1.5);
}

/* Koshizuka and Oka's repeat of the experiment differs from it by up to 9%. */
static void the_column_collapses_as_martin_and_moyces(void **state)
{
    (void)state;
    trial run = SCORE("martin-moyce", "simulation.spacing=0.0028575");
    assert_near(trial_figure(&run, "aligned_largest"), 0, 9);
}

/* Shallow water leaves out terms of the order of the surface's slope squared, which is 1% here. */
static void a_dam_site_has_ritters_discharge(void **state)
{
    (void)state;
    trial run = SCORE("ritter", "simulation.spacing=0.01");
    assert_near(trial_figure(&run, "rate"), 0, 3);
    assert_near(trial_figure(&run, "total"), 0, 3);
}

static void every_solver_meets_lobovskys_front(void **state)
{
    (void)state;
    for (size_t k = 0; k < LENGTH(SOLVERS); k++) {
        trial run = SCORE("lobovsky", formatted("pipeline.solver=%s", SOLVERS[k]), "simulation.spacing=0.01",
                          "simulation.duration=0.47");
        assert_near(trial_figure(&run, "largest"), 0, 12);
        assert_near(trial_figure(&run, "arrival"), 0, 0.15);
    }
}

static void kleefsmans_wave_strikes_as_measured(void **state)
{
    (void)state;
    trial run = SCORE("kleefsman", "simulation.spacing=0.05", "simulation.duration=0.46");
    assert_near(trial_figure(&run, "arrival"), 0, 0.05);
    run = SCORE("kleefsman-slice", "simulation.spacing=0.02");
    assert_near(trial_figure(&run, "peak"), 0, 30);
}

static void sloshing_strikes_on_time(void **state)
{
    (void)state;
    trial run = SCORE("sloshing", "simulation.spacing=0.00775", "simulation.duration=5.8");
    for (int impact = 1; impact <= 3; impact++)
        assert_near(trial_figure(&run, formatted("impact%d", impact)), 0, 0.1);
}

static void whole_records_agree_too(void **state)
{
    (void)state;
    const char *folder = shared_path("reference");
    if (!folder)
        skip();
    trial run =
        score(folder, "cavity", (const char *const[]){"simulation.spacing=0.03125", "simulation.duration=12", NULL});
    assert_between(trial_figure(&run, "speed"), 0, 3);
    run = score(folder, "lobovsky", (const char *const[]){"simulation.spacing=0.01", "simulation.duration=0.4", NULL});
    assert_near(trial_figure(&run, "largest"), 0, 12);
}

/* The slot's edges lie between particles, so its width is known to a spacing. */
static void a_tank_drains_at_torricellis_rate(void **state)
{
    (void)state;
    trial run = SCORE("slot", "simulation.spacing=0.005", "simulation.duration=0.3");
    assert_between(trial_figure(&run, "rate"), -100.0 / 12, 100.0 / 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_tank_drains_at_torricellis_rate),
                                       cmocka_unit_test(still_water_is_hydrostatic),
                                       cmocka_unit_test(a_wedge_leaves_it_so),
                                       cmocka_unit_test(a_standing_wave_keeps_its_energy),
                                       cmocka_unit_test(a_pistons_wave_keeps_its_height),
                                       cmocka_unit_test(vortices_converge_at_second_order),
                                       cmocka_unit_test(poiseuille_flow_converges),
                                       cmocka_unit_test(couette_flow_converges),
                                       cmocka_unit_test(a_cube_feels_its_lift),
                                       cmocka_unit_test(a_mesh_sphere_feels_its_lift),
                                       cmocka_unit_test(the_cavity_meets_ghias_landmarks),
                                       cmocka_unit_test(the_column_collapses_as_martin_and_moyces),
                                       cmocka_unit_test(a_dam_site_has_ritters_discharge),
                                       cmocka_unit_test(every_solver_meets_lobovskys_front),
                                       cmocka_unit_test(kleefsmans_wave_strikes_as_measured),
                                       cmocka_unit_test(sloshing_strikes_on_time),
                                       cmocka_unit_test(whole_records_agree_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
