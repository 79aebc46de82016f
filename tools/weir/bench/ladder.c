/* The time to a stated error: a case is run at ever finer spacings, until one run is near enough to its exact answer.
 */
#include "bench/bench.h"
#include "shared/command/memory.h"

#include <math.h>

/* By which the first spacing is divided. Each keeps the particles across a period whole, and costs about three times
 * the one before. */
static const double rungs[] = {1, 1.5, 2, 3, 4};
enum { QUICK_RUNGS = 2 };

timing time_to_error(const benchmark *which, const weir_config *config, const weir_catalog *catalog,
                     const command_line *line, bool quick)
{
    timing best = {.velocity_error = INFINITY};
    for (size_t k = 0; k < (quick ? QUICK_RUNGS : LENGTH(rungs)) && best.velocity_error > which->stated_error; k++) {
        timing taken = {0};
        weir_config *finer = config_refined(config, 1 / rungs[k], which->name, &taken.error);
        if (finer)
            taken = time_benchmark(which, finer, catalog, line);
        weir_config_free(finer);
        if (taken.error.status == WEIR_OK && !isfinite(taken.velocity_error))
            command_fail(&taken.error, WEIR_BAD_INPUT, "its error needs an [exact] velocity, and water that moves");
        if (taken.error.status != WEIR_OK)
            return taken;
        command_say(WEIR_NOTE, "      %lld particles err by %.3g%%", (long long)taken.after.particles,
                    100 * taken.velocity_error);
        if (taken.velocity_error < best.velocity_error)
            best = taken;
    }
    return best;
}
