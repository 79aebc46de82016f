/* A smoothing policy that does one piece of harm to one particle. */
#define WEIR_ONE_LANE
#include <weir/plugin.h>

enum { NOT_A_NUMBER, MERGE };

struct settings {
    int harm, step, particle;
};

WEIR_PASS(keep_support, WEIR_FLUID, READS(support), WRITES(next_support))
{
    put(next_support, own(support));
}

WEIR_PASS(spoil, WEIR_FLUID, READS(id, velocity), WRITES(velocity))
{
    put(velocity, scale(own(velocity), own(id) == settings->particle ? NAN : 1));
}

/* Onto its neighbour in the starting lattice: exactly, if the spacing is a power of two. */
WEIR_PASS(merge, WEIR_FLUID, READS(id, position), WRITES(position))
{
    put(position, add(own(position), make_vector(own(id) == settings->particle ? scene->spacing : 0, 0, 0)));
}

static void bounds(weir_host *host, float *smallest, float *largest)
{
    (void)host;
    *largest = 1.01f * *smallest; /* or `update` would not be called */
}

static void update(weir_host *host)
{
    host->run(host, &keep_support);
    if (host->scene->step == SETTINGS(host)->step)
        host->run(host, SETTINGS(host)->harm == MERGE ? &merge : &spoil);
}

WEIR_PLUGIN(.name = "saboteur", .version = "1", .summary = "For tests", .citation = "",
            WEIR_SMOOTHING_HOOKS(.bounds = bounds, .update = update),
            WEIR_SETTINGS(WEIR_CHOICE(harm, "nan", "nan|merge", "What it does"),
                          WEIR_INTEGER(step, "10", 1, 1000, "When"), WEIR_INTEGER(particle, "7", 0, 1000, "To which")))
