/* Rain falls from a line, and soaks away where it lies in the effect's region: the least that adds and removes water.
 */
#include <weir/effect.h>
#include <weir/population.h>

struct settings {
    float from[3], to[3], rate;
    int drops; /* so far */
};

WEIR_FIELD(real, soaked, WEIR_SCRATCH);

WEIR_PASS(find_soaked, WEIR_FLUID, READS(in_region), WRITES(soaked))
{
    put(soaked, own(in_region));
}

/* The height of the source sets the speeds that the solver must expect. */
static void opening(weir_host *host, weir_opening *opening)
{
    for (int axis = 0; axis < 3; axis++)
        opening->source[axis] = SETTINGS(host)->from[axis];
    opening->flags = WEIR_DRAINS;
}

static bool drop_is_due(weir_host *host)
{
    return SETTINGS(host)->drops + 1 <= SETTINGS(host)->rate * host->scene->time;
}

static void lead(weir_host *host)
{
    if (drop_is_due(host))
        host->call_populate(host);
}

static void populate(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    host->run(host, &find_soaked);
    host->remove(host, FIELD(soaked));
    for (; drop_is_due(host); settings->drops++) {
        float along = (float)fmod(0.618034 * settings->drops, 1); /* no two drops in a row are near each other */
        weir_position place;
        for (int axis = 0; axis < 3; axis++)
            place.at[axis] = (float)(settings->from[axis] - host->scene->origin[axis]) +
                             along * (settings->to[axis] - settings->from[axis]);
        host->give_birth(host, &place, 1);
    }
}

WEIR_PLUGIN(.name = "rain", .version = "1.0", .summary = "Drops that fall from a line and soak away in a region",
            WEIR_EFFECT_HOOKS(.opening = opening, .lead = lead, .populate = populate),
            WEIR_SETTINGS(WEIR_VECTOR(from, "m", "0 0 0", "One end of the cloud"),
                          WEIR_VECTOR(to, "m", "0 0 0", "The other"), WEIR_NUMBER(rate, "1/s", "100", 0, 1e6, "Drops")))
