/* Penalty forces: the wall pushes back on particles that come too close. */
#include <weir/physics/half_space.h>

enum { LENNARD_JONES, SPRING };

struct settings {
    int force;
    float strength, stiffness, damping;
};

/* The sources are hidden, and carry no volume. Each stands for a piece of surface (dx / 2)^(d - 1). */
WEIR_FIELD(real, source_weight, WEIR_PERSISTENT);

WEIR_PASS(weigh_sources, WEIR_WALL, READS(volume), WRITES(volume, source_weight))
{
    put(source_weight, own(volume) / dimension_power(splat(0.5f * scene->spacing)));
    put(volume, zero);
}

WEIR_PASS(repel, WEIR_FLUID, READS(HALF_SPACE_FIELDS), WALL_NEIGHBOURS(source_weight), WRITES(wall_acceleration))
{
    vector sum = zero_vector;
    WEIR_WALL_NEIGHBOURS (n) {
        real ratio = square(min(scene->spacing * n.inverse_distance, 2.0f)); /* (r0 / r)^2, no more than at the wall */
        sum = add_scaled(sum, n.r, wall(source_weight, n) * max(zero, ratio * ratio - ratio) * ratio);
    }
    put(wall_acceleration,
        add_scaled(half_space_acceleration(), sum, settings->strength / (scene->spacing * scene->spacing)));
}

WEIR_PASS(spring_back, WEIR_FLUID, READS(HALF_SPACE_FIELDS), WRITES(wall_acceleration))
{
    vector sum = half_space_acceleration();
    for (int k = 0; k < 3; k++) {
        near_wall near = own_wall(k);
        real overlap = 0.5f * scene->spacing - near.distance;
        real leaving = dot(subtract(own(velocity), near.velocity), near.normal);
        real push = (settings->stiffness * overlap / scene->full_dt - settings->damping * leaving) / scene->full_dt;
        sum = add_scaled(sum, near.normal, select(overlap > 0.0f, max(zero, push), zero));
    }
    put(wall_acceleration, sum);
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    if (isnan(settings->strength))
        settings->strength = 0.5f * scene->reference_speed * scene->reference_speed; /* g H */
    host->declare_walls(host, WEIR_WALLS_NEAREST | WEIR_WALLS_PAIRED | WEIR_WALLS_HIDDEN);
    if (settings->force == LENNARD_JONES) {
        host->cover_walls(host, 0.5f * scene->spacing, 0.5f * scene->spacing);
        host->run(host, &weigh_sources);
    }
}

static void place(weir_host *host)
{
    host->run(host, &sum_half_spaces);
}

static void force(weir_host *host)
{
    host->run(host, SETTINGS(host)->force == SPRING ? &spring_back : &repel);
}

static float max_dt(weir_host *host)
{
    const struct settings *settings = SETTINGS(host);
    return settings->force == SPRING ? INFINITY : 0.25f * host->scene->spacing / sqrtf(settings->strength);
}

WEIR_PLUGIN(.name = "frozen-penalty", .version = "1.0", .summary = "A force that pushes particles off the wall",
            .citation = "Monaghan 1994, J. Comput. Phys. 110, 399; Harada, Koshizuka and Kawaguchi 2007, SCCG, 191",
            WEIR_BOUNDARY_HOOKS(.start = start, .place = place, .force = force, .max_dt = max_dt),
            WEIR_SETTINGS(WEIR_CHOICE(force, "lennard-jones", "lennard-jones|spring",
                                      "From sources behind the wall (Monaghan), or on the distance to it (Harada)"),
                          WEIR_NUMBER(strength, "m^2/s^2", "auto", 1e-18, 1e18, "Lennard-Jones D. Automatic: g H"),
                          WEIR_NUMBER(stiffness, "", "0.25", 0, 1, "The spring's constant, times the step squared"),
                          WEIR_NUMBER(damping, "", "0.5", 0, 1, "The spring's damping, times the step")))
