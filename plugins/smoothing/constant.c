/* Every particle keeps the support radius of [kernel], so there is nothing to do. */
#define WEIR_ONE_LANE
#include <weir/plugin.h>

WEIR_PLUGIN(.name = "constant", .version = "1.0", .summary = "One support radius for all", .citation = "",
            WEIR_SMOOTHING_HOOKS(.update = NULL))
