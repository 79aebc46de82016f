/* The simplest wall: a particle that has come too close is put back, and loses its speed into the wall. */
#include <weir/physics/half_space.h>

struct settings {
    int wall_density;
    float gap;
};

WEIR_PASS(carry_water, WEIR_FLUID, READS(HALF_SPACE_FIELDS), WRITES(wall_acceleration))
{
    put(wall_acceleration, settings->wall_density ? half_space_acceleration() : zero_vector);
}

WEIR_PASS(put_back, WEIR_FLUID, READS(position, velocity, nearest_walls), WRITES(position, velocity))
{
    vector shift = zero_vector, velocity = own(velocity);
    for (int k = 0; k < 3; k++) {
        near_wall near = own_wall(k);
        real overlap = max(zero, settings->gap * scene->spacing - near.distance - dot(shift, near.normal));
        real entering = min(zero, dot(subtract(velocity, near.velocity), near.normal));
        shift = add_scaled(shift, near.normal, overlap);
        velocity = add_scaled(velocity, near.normal, select(overlap > 0.0f, -entering, zero));
    }
    put(position, add(own(position), shift));
    put(velocity, velocity);
}

static void start(weir_host *host)
{
    host->declare_walls(host, WEIR_WALLS_NEAREST | (SETTINGS(host)->wall_density ? WEIR_WALLS_PAIRED : 0));
}

static void place(weir_host *host)
{
    if (SETTINGS(host)->wall_density)
        host->run(host, &sum_half_spaces);
}

static void force(weir_host *host)
{
    host->run(host, &carry_water);
}

static void correct(weir_host *host)
{
    host->run(host, &put_back);
}

WEIR_PLUGIN(
        .name = "clamp", .version = "1.0", .summary = "Puts particles back",
        .citation = "Without wall density, the untreated wall of Zhu, Yin and Wang 2018, Journal of Graphics, no. 2",
        WEIR_BOUNDARY_HOOKS(.start = start, .place = place, .force = force, .correct = correct),
        WEIR_SETTINGS(WEIR_SWITCH(wall_density, "on", "Whether the wall counts in the density of the water beside it"),
                      WEIR_NUMBER(gap, "spacings", "0.25", 0.01, 0.5, "How close a particle may come")))
