/* A solver with no physics, for testing and timing searches. Its first step throws the particles into a seeded layout,
 * with radii from 1 to 4 times [kernel] support. Later steps only ask for neighbours, or take turns at that and at
 * moving them. */
#define WEIR_ONE_LANE
#include <weir/plugin.h>

enum { EVEN, GRADED, CLUSTERED, SPARSE, COINCIDENT, FLUNG };
enum { LAYERED, SHUFFLED, TWO_SIZES };

struct settings {
    int layout, radii, seed, tally;
    float top_speed;
    float side; /* m: of a cube that holds the particles at the starting density */
};

WEIR_FIELD(whole, id_sum, WEIR_PERSISTENT); /* of id + 1 over the neighbours, itself included */

/* From 0 to 1. */
WEIR_FUNCTION float draw(const struct settings *settings, int32_t number, int stream)
{
    uint32_t bits = (uint32_t)number * 16U + (uint32_t)stream + (uint32_t)settings->seed * 0x9e3779b9U;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return (float)(bits >> 8) / (1 << 24);
}

/* A point in the cube of side 1 about the origin. It uses three streams. */
WEIR_FUNCTION vector draw_point(const struct settings *settings, int32_t number, int stream)
{
    return make_vector(draw(settings, number, stream) - 0.5f, draw(settings, number, stream + 1) - 0.5f,
                       draw(settings, number, stream + 2) - 0.5f);
}

/* Each doubling of the radius gets the same volume, if the spacing follows it: so most particles are small. */
WEIR_FUNCTION float radius_at(float rank)
{
    return powf(1 - rank * (1 - dimension_power(0.25f)), -1.0f / WEIR_DIMENSION);
}

WEIR_PASS(throw_particles, WEIR_FLUID, READS(id), WRITES(position, next_support))
{
    int32_t id = own(id), cluster = id % 23;
    vector at = draw_point(settings, id, 0);
    float radius = radius_at(settings->radii == LAYERED ? at.y + 0.5f : draw(settings, id, 3));
    float bulk = 1 / (1 + dimension_power(0.25f)), above = at.y + 0.5f - bulk;
    if (settings->radii == TWO_SIZES)
        radius = above > 0 ? 4 : 1;
    if (settings->layout == GRADED && settings->radii == TWO_SIZES) {
        at.y += max(above, 0) * (dimension_power(4) - 1);
    } else if (settings->layout == GRADED) {
        at.y = logf(radius_at(at.y + 0.5f)) / logf(4) - 0.5f;
        at = scale(at, dimension_root(WEIR_DIMENSION * logf(4) / (1 - dimension_power(0.25f))));
    } else if (settings->layout == CLUSTERED) {
        at = add_scaled(scale(draw_point(settings, cluster, 4), 6), at, square(draw(settings, cluster, 7)));
    } else if (settings->layout == SPARSE) {
        at = scale(at, 5);
    } else if (settings->layout == COINCIDENT) {
        at = scale(draw_point(settings, id % 97, 4), 0.5f);
    } else if (settings->layout == FLUNG && id < 16) { /* in pairs, up to a million sides away */
        at = scale(draw_point(settings, id / 2, 4), powf(10, 6 * draw(settings, id / 2, 7)));
    }
    put(position, scale(at, settings->side));
    put(next_support, radius * scene->support);
}

/* A few particles are fast and most are slow, and now and then all change their velocity without warning. */
WEIR_PASS(dart, WEIR_FLUID, READS(id, position), WRITES(position, velocity))
{
    int32_t number = own(id) + 100000 * (int32_t)(scene->step / 14);
    vector velocity =
        scale(draw_point(settings, number, 8), settings->top_speed * powf(draw(settings, number, 11), 60));
    put(velocity, velocity);
    put(position, add_scaled(own(position), velocity, 2 * scene->dt));
}

WEIR_PASS(sum_ids, WEIR_FLUID, NEIGHBOURS(id), WRITES(id_sum))
{
    int32_t sum = 0;
    if (settings->tally)
        WEIR_NEIGHBOURS (n)
            sum += other(id, n) + 1;
    put(id_sum, sum);
}

static void start(weir_host *host)
{
    double count = host->totals(host, FIELD(id), WEIR_FLUID).count;
    SETTINGS(host)->side = host->scene->spacing * powf((float)count, 1.0f / WEIR_DIMENSION);
}

static void step(weir_host *host)
{
    bool moves = SETTINGS(host)->top_speed > 0 && host->scene->step % 2;
    host->run(host, host->scene->step == 1 ? &throw_particles : moves ? &dart : &sum_ids);
}

WEIR_PLUGIN(.name = "scatter", .version = "1.0", .summary = "Throws particles about, to try the searches",
            .citation = "", WEIR_SOLVER_HOOKS(.start = start, .step = step),
            WEIR_SETTINGS(WEIR_CHOICE(layout, "even", "even|graded|clustered|sparse|coincident|flung",
                                      "Where the particles go. If graded, the spacing follows the radius"),
                          WEIR_CHOICE(radii, "layered", "layered|shuffled|two-sizes",
                                      "Growing with height, at random, or 1 under 4"),
                          WEIR_NUMBER(top_speed, "m/s", "0", 0, 100, "The range of each component of the velocity"),
                          WEIR_INTEGER(seed, "1", 0, 1e9, "Of the layout"),
                          WEIR_SWITCH(tally, "on", "Whether to walk the lists, or only have them built")))
