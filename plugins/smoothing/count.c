/* Aims each particle's number of neighbours, walls included, at that of the starting lattice. */
#include "relaxed.h"

WEIR_FIELD(real, soft_count, WEIR_SCRATCH);

/* A neighbour fades out over the last fifth of the support, so that the count has no jumps. */
WEIR_INLINE real presence(real distance, real support)
{
    return clamp(5.0f * (1.0f - distance / support), zero, 1.0f);
}

/* The count of a half space that is filled with the starting lattice, from `height` above its first layer. */
WEIR_FUNCTION real count_layers(const weir_scene *scene, real height, real support)
{
    real count = zero;
    int reach = (int)(scene->largest_support / scene->spacing);
    for (int layer = 0; layer <= reach && any(height < support); layer++, height += scene->spacing)
        for (int i = 0; i <= reach; i++)
            for (int j = 0; j <= (WEIR_DIMENSION == 3 ? reach : 0); j++) {
                real distance = root(height * height + (float)(i * i + j * j) * scene->spacing * scene->spacing);
                count += (i ? 2.0f : 1.0f) * (j ? 2.0f : 1.0f) * presence(distance, support);
            }
    return count;
}

WEIR_PASS(count_particles, WEIR_FLUID, NEIGHBOURS(position), WALL_NEIGHBOURS(volume), WRITES(soft_count))
{
    real fluid = zero, walls = zero;
    WEIR_NEIGHBOURS (n)
        fluid += presence(n.distance, n.support);
    WEIR_WALL_NEIGHBOURS (n)
        walls += wall(volume, n) * presence(n.distance, n.support);
    put(soft_count, fluid + walls / scene->volume);
}

/* Walls without particles. Where they meet, their parts Z of the support combine as 1 - prod(1 - Z). */
WEIR_PASS(count_half_spaces, WEIR_FLUID, READS(soft_count, support, nearest_walls), WRITES(soft_count))
{
    real full = settings->lattice_count * dimension_power(own(support) / scene->support), open = splat(1.0f);
    for (int k = 0; k < 3; k++) {
        real height = clamp(own_wall(k).distance, zero, own(support)) + 0.5f * scene->spacing;
        open *= max(zero, 1.0f - count_layers(scene, height, own(support)) / full);
    }
    put(soft_count, own(soft_count) + full * (1.0f - open));
}

WEIR_PASS(follow_count, WEIR_FLUID, READS(soft_count, support), WRITES(next_support))
{
    real target = own(support) * radius_factor(settings->lattice_count / own(soft_count));
    put(next_support, relax_support(scene, settings, own(support), target));
}

static void start(weir_host *host, float *smallest, float *largest)
{
    const weir_scene *scene = host->scene;
    real support = splat(scene->support), beside = count_layers(scene, splat(scene->spacing), support);
    SETTINGS(host)->lattice_count = first_lane(count_layers(scene, zero, support) + beside);
    bounds(host, smallest, largest);
}

static void update(weir_host *host)
{
    host->run(host, &count_particles);
    if (host->scene->walls & WEIR_WALLS_PAIRED && host->scene->walls & WEIR_WALLS_NEAREST)
        host->run(host, &count_half_spaces);
    host->run(host, &follow_count);
}

WEIR_PLUGIN(.name = "count", .version = "1.0", .summary = "Keeps the number of neighbours even", .citation = "",
            WEIR_SMOOTHING_HOOKS(.bounds = start, .update = update), RELAXED_SETTINGS)
