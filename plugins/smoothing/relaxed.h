/* What the adaptive policies share: a support that moves towards its target gradually, and within limits. */
#ifndef WEIR_SMOOTHING_RELAXED_H
#define WEIR_SMOOTHING_RELAXED_H

#include <weir/plugin.h>

struct settings {
    float relaxation, smallest, largest;
    float lattice_count; /* for `count`: the neighbours of a particle on the starting lattice */
};

#define RELAXED_SETTINGS                                                                                               \
    WEIR_SETTINGS(WEIR_NUMBER(relaxation, "s", "auto", 0, 1e9,                                                         \
                              "The time to adapt; 0 jumps. Automatic: 2 spacings over the reference speed"),           \
                  WEIR_NUMBER(smallest, "", "1", 0.1, 1, "The smallest support over that of [kernel]"),                \
                  WEIR_NUMBER(largest, "", "1.5", 1, 4, "The largest support over that of [kernel]"))

/* The factor on a radius that multiplies the volume within it by `ratio`, from a half to two. */
WEIR_INLINE real radius_factor(real ratio)
{
    return dimension_root(clamp(ratio, dimension_power(splat(0.5f)), dimension_power(splat(2.0f))));
}

/* The rate is per unit of time, so that a shorter step gives the same flow. The host applies the limits. */
WEIR_INLINE real relax_support(const weir_scene *scene, const struct settings *settings, real support, real target)
{
    return support + (scene->dt < settings->relaxation ? scene->dt / settings->relaxation : 1.0f) * (target - support);
}

static void bounds(weir_host *host, float *smallest, float *largest)
{
    struct settings *settings = SETTINGS(host);
    if (isnan(settings->relaxation))
        settings->relaxation = 2 * host->scene->spacing / host->scene->reference_speed;
    *smallest *= settings->smallest;
    *largest *= settings->largest;
}

#endif
