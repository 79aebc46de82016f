/* Static wall particles, in layers, with three ways to their pressure. */
#include <weir/physics/extrapolate.h>

enum { AVERAGE, OWN_DENSITY, FLUID };

struct settings {
    int pressure, layers;
    float surplus, volume_scale;
};

WEIR_PASS(sum_wall_fill, WEIR_WALL, WALL_NEIGHBOURS(volume), WRITES(wall_fill))
{
    real fill = zero;
    WEIR_WALL_NEIGHBOURS (n)
        fill += wall(volume, n) * n.w;
    put(wall_fill, fill);
}

/* Akinci's volumes, 1 / sum W, for particles that may stand for unequal pieces of wall. */
WEIR_PASS(take_fluid_pressure, WEIR_WALL, READS(volume, wall_fill), WRITES(volume, share))
{
    put(volume, settings->volume_scale * own(volume) / own(wall_fill));
    put(share, splat(1.0f));
}

static float layer_fill(const weir_scene *scene, int layers_away)
{
    return first_lane(kernel_over_layer(scene, splat((float)layers_away * scene->spacing), splat(scene->support)).w);
}

/* Unscaled, these volumes over-fill the lattice and kick the water. This makes a flat wall just complete it. */
static float flat_wall_scale(const weir_scene *scene, int layers)
{
    float missing = (1 - layer_fill(scene, 0)) / 2, given = 0;
    for (int layer = 0; layer < layers; layer++) {
        float fill = 0;
        for (int beside = 0; beside < layers; beside++)
            fill += layer_fill(scene, beside - layer);
        given += layer_fill(scene, layer + 1) / fill;
    }
    return missing / given;
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    if (settings->layers < 0) /* a particle that sums its own density needs one more layer behind it */
        settings->layers =
            (int)ceilf(scene->largest_support / scene->spacing - 0.501f) + (settings->pressure == OWN_DENSITY);
    host->fill_walls(host, (float)settings->layers * scene->spacing);
    if (settings->pressure != AVERAGE)
        host->run(host, &sum_wall_fill);
    if (settings->pressure == OWN_DENSITY)
        host->declare_walls(host, WEIR_WALLS_SOLVED);
    if (settings->pressure == FLUID) {
        /* These volumes are smallest in a corner, and with no surplus the water sinks into it. */
        settings->volume_scale = (1 + settings->surplus) * flat_wall_scale(scene, settings->layers);
        host->run(host, &take_fluid_pressure);
    }
}

static void extend(weir_host *host, unsigned what)
{
    extrapolate(host, SETTINGS(host)->pressure == AVERAGE ? what : what & WEIR_SLIP_VELOCITY);
}

WEIR_PLUGIN(.name = "static", .version = "1.0", .summary = "Layers of fixed particles",
            .citation =
                "Adami, Hu and Adams 2012, J. Comput. Phys. 231, 7057; Solenthaler, Schlaefli and Pajarola 2007, "
                "Comput. Animat. Virtual Worlds 18, 69; Akinci et al. 2012, ACM Trans. Graph. 31(4), 62",
            WEIR_BOUNDARY_HOOKS(.start = start, .extend = extend),
            WEIR_SETTINGS(WEIR_CHOICE(pressure, "average", "average|density|fluid",
                                      "From a kernel average of the water (Adami), from the particle's own density "
                                      "(Solenthaler), or the fluid particle's (Akinci)"),
                          WEIR_INTEGER(layers, "auto", 1, 8, "Automatic: as deep as the support reaches"),
                          WEIR_NUMBER(surplus, "", "0.08", 0, 1,
                                      "With pressure = fluid: the volume beyond that which completes a flat wall")))
