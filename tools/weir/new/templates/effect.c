/* my-plugin: an effect that makes its region porous, as a bed of reeds is, and notes how long water has been in it.
 * It is built when it is used:
 *
 *     weir run CASE.ini --plugins my-plugin.c --set effect.reeds.type=my-plugin
 *
 * With a shape's keys in [effect.reeds], such as min and max, it acts there alone.
 * weir/fields.h lists the fields, weir/pass.h says what a pass may do, and weir/abi.h has the host's calls. */
#define WEIR_ONE_LANE /* a `real` is a plain float, so `if` and libm work */
#include <weir/effect.h>

/* The keys of its section, which the end of the file describes. Each section has its own settings and fields. */
struct settings {
    float drag;
};

WEIR_FIELD(real, age, WEIR_PERSISTENT); /* s */

/* A pass runs once for each particle. It declares what it reads and writes, and changes only its own particle. */
WEIR_PASS(resist, WEIR_FLUID, READS(velocity), WRITES(effect_acceleration))
{
    put(effect_acceleration, scale(own(velocity), -settings->drag));
}

WEIR_PASS(grow_older, WEIR_FLUID, READS(age, in_region), WRITES(age))
{
    if (own(in_region))
        put(age, own(age) + scene->dt);
}

/* Hooks ask the host for work. The solver takes this acceleration into its step, inside the region. */
static void accelerate(weir_host *host)
{
    host->run(host, &resist);
}

static void after_step(weir_host *host)
{
    host->run(host, &grow_older);
}

/* A longer step would overshoot. */
static float max_dt(weir_host *host)
{
    return 0.5f / SETTINGS(host)->drag;
}

WEIR_PLUGIN(.name = "my-plugin", .version = "0.1", .summary = "Darcy's drag, and the water's age", .citation = "",
            /* `shown` goes into the frames under the section's name. */
            WEIR_EFFECT_HOOKS(.accelerate = accelerate, .after_step = after_step, .max_dt = max_dt,
                              .shown = FIELD(age)),
            /* The member, its unit, its default, its range, and its help. */
            WEIR_SETTINGS(WEIR_NUMBER(drag, "1/s", "5", 0, 1e6, "The deceleration over the speed")))
