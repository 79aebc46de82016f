/* A body force, which the tests compare with gravity. */
#include <weir/effect.h>

struct settings {
    weir_formula force;
    float radius; /* to take the place of a shape's key */
};

static void accelerate(weir_host *host)
{
    if (SETTINGS(host)->force.given)
        host->fill_field(host, FIELD(effect_acceleration), SETTINGS(host)->force, host->scene->time);
}

WEIR_PLUGIN(.name = "push", WEIR_EFFECT_HOOKS(.accelerate = accelerate, .body_force = 1),
            WEIR_SETTINGS(WEIR_FORMULAS(force, "m/s2", "none", "The acceleration"),
                          WEIR_NUMBER(radius, "", "1", 0, 2, "Does nothing")))
