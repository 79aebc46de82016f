/* A sponge layer: a drag that grows smoothly along the way into its region, so that waves enter it unreflected and die
 * out there (Israeli and Orszag 1981). A stronger drag reflects at its front, and a weaker one lets the far wall's echo
 * out. By linear theory the power 1.5 and the automatic rate reflect under 3% of any wave that is no longer than the
 * layer. */
#include <weir/effect.h>

struct settings {
    float rate;
    float velocity[3];
    float thickness; /* m */
};

/* The drag is implicit in time, so that no rate limits the step. */
WEIR_PASS(drag, WEIR_FLUID, READS(velocity, region_depth), WRITES(effect_acceleration))
{
    real way = settings->thickness > 0 ? min(own(region_depth) / settings->thickness, 1.0f) : splat(1.0f);
    real rate = settings->rate * way * root(way);
    put(effect_acceleration,
        scale(subtract(uniform(settings->velocity), own(velocity)), rate / (1.0f + rate * scene->full_dt)));
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    settings->thickness = host->region_thickness;
    if (!isnan(settings->rate))
        return;
    if (settings->thickness > 0)
        settings->rate = 6 * host->scene->reference_speed / settings->thickness;
    else
        host->fail(host, "a sponge needs a shape, such as min and max; to damp everywhere, give it a rate");
}

static void accelerate(weir_host *host)
{
    host->run(host, &drag);
}

WEIR_PLUGIN(.name = "sponge", .version = "1.0", .summary = "Absorbs the waves that run into its region",
            .citation = "Israeli and Orszag 1981, J. Comput. Phys. 41, 115",
            WEIR_EFFECT_HOOKS(.start = start, .accelerate = accelerate),
            WEIR_SETTINGS(WEIR_NUMBER(rate, "1/s", "auto", 0, 1e9,
                                      "Of damping, at the far end. Automatic: 6 reference speeds over the thickness"),
                          WEIR_VECTOR(velocity, "m/s", "0 0 0", "That to which the water is drawn")))
