/* A wall with a memory, for tests: its particles soak up the water beside them, and drag on it the more they hold. */
#define WEIR_ONE_LANE
#include <weir/physics/extrapolate.h>

struct settings {
    float total; /* of the wetness, at the last step */
};

WEIR_FIELD(real, wetness,
           WEIR_PERSISTENT); /* s: of a wall particle, and of the walls that a fluid particle has passed */

WEIR_PASS(soak, WEIR_WALL, READS(wetness), NEIGHBOURS(volume), WRITES(wetness))
{
    real fill = 0;
    WEIR_NEIGHBOURS (n)
        fill += other(volume, n) * n.w;
    put(wetness, own(wetness) + scene->dt * fill);
}

WEIR_PASS(drag_water, WEIR_FLUID, READS(velocity, wetness), WALL_NEIGHBOURS(volume, wetness),
          WRITES(wetness, wall_acceleration))
{
    real beside = 0;
    WEIR_WALL_NEIGHBOURS (n)
        beside += wall(volume, n) * wall(wetness, n) * n.w;
    put(wetness, own(wetness) + scene->dt * beside);
    put(wall_acceleration, scale(own(velocity), -2e4f * beside - 100 * own(wetness) - 1e-3f * settings->total));
}

static void start(weir_host *host)
{
    host->fill_walls(host, host->scene->largest_support);
}

static void force(weir_host *host)
{
    host->run(host, &soak);
    host->run(host, &drag_water);
    SETTINGS(host)->total = (float)host->totals(host, FIELD(wetness), WEIR_WALL).most;
}

WEIR_PLUGIN(.name = "soaking", .version = "1.0", .summary = "A wall that remembers the water", .citation = "",
            WEIR_BOUNDARY_HOOKS(.start = start, .extend = extrapolate, .force = force),
            .settings_size = sizeof(struct settings))
