/* Divergence-free SPH: one solve stops the water from being compressed further, and a second restores its density. */
#include <weir/physics/incompressible.h>

struct settings {
    incompressible iteration;
};

static void step(weir_host *host)
{
    begin_step(host);
    solve_divergence(host);
    host->run(host, &apply_explicit_forces);
    solve_density(host, &predict_linearly);
    host->run(host, &advect);
}

WEIR_PLUGIN(.name = "dfsph", .version = "1.0", .summary = "Divergence-free: solves for both the density and its rate",
            .citation = "Bender and Koschier 2017, IEEE Trans. Vis. Comput. Graph. 23, 1193",
            WEIR_SOLVER_HOOKS(.start = start_incompressible, .max_dt = advection_max_dt, .step = step, .skin = 0.1f),
            WEIR_OFFERS(WEIR_SCALED_SUMS),
            WEIR_SETTINGS(INCOMPRESSIBLE_SETTINGS("0.4"),
                          ITERATION_PARAMETER(divergence_tolerance, NUMBER, "3e-4", 1e-7, 0.1,
                                              "The mean compression in one step that the divergence may stand for")))
