/* A solver that knows nothing of walls, and so never calls find_wall_forces. */
#include <weir/plugin.h>

WEIR_PASS(fly, WEIR_FLUID, READS(position, velocity), WRITES(position))
{
    put(position, add_scaled(own(position), own(velocity), scene->dt));
}

static void step(weir_host *host)
{
    host->run(host, &fly);
}

WEIR_PLUGIN(.name = "ballistic", WEIR_SOLVER_HOOKS(.step = step))
