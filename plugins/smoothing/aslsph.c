/* ASLSPH: the support grows where a particle is less dense than its neighbours. As printed it has no relaxation and no
 * limits, and runs away: a smaller support raises a particle's own density, which shrinks the support again. */
#include "relaxed.h"

WEIR_PASS(follow_density, WEIR_FLUID, READS(density, support), NEIGHBOURS(density), WRITES(next_support))
{
    real weights = zero, sum = zero;
    WEIR_NEIGHBOURS (n) {
        real weight = select(n.apart, n.inverse_distance, zero);
        weights += weight;
        sum += weight * other(density, n);
    }
    real ratio = select(weights > 0.0f, sum / max(weights * own(density), tiny), 1.0f);
    put(next_support, relax_support(scene, settings, own(support), scene->support * radius_factor(ratio)));
}

static void update(weir_host *host)
{
    host->run(host, &follow_density);
}

WEIR_PLUGIN(.name = "aslsph", .version = "1.0", .summary = "Follows the weighted mean density of the neighbours",
            .citation = "Zeng, Wu, Deng, Zhu and Chi 2021, Virtual Reality & Intelligent Hardware 3(2), 129",
            WEIR_SMOOTHING_HOOKS(.bounds = bounds, .update = update), RELAXED_SETTINGS)
