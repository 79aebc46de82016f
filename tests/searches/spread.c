/* Lets the solver `scatter` choose each support, up to 4 times that of [kernel]. */
#define WEIR_ONE_LANE
#include <weir/plugin.h>

WEIR_PASS(keep_support, WEIR_FLUID, READS(support), WRITES(next_support))
{
    put(next_support, own(support));
}

static void bounds(weir_host *host, float *smallest, float *largest)
{
    *smallest = host->scene->support;
    *largest = 4 * host->scene->support;
}

static void update(weir_host *host)
{
    host->run(host, &keep_support);
}

WEIR_PLUGIN(.name = "spread", .version = "1.0", .summary = "Supports from 1 to 4, for `scatter`", .citation = "",
            WEIR_SMOOTHING_HOOKS(.bounds = bounds, .update = update))
