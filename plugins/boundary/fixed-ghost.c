/* Fixed ghost particles. Ghosts stand still in the wall, and each takes its values from the water at its interpolation
 * point, its mirror image in the wall. */
#include <weir/physics/extrapolate.h>

enum { NORMALISED, LINEAR, PRINTED, AUTOMATIC };

struct settings {
    int interpolation;
};

/* A linear fit needs water all round it, so its point keeps half a spacing from the wall, however shallow the ghost. */
WEIR_PASS(find_interpolation_points, WEIR_WALL, READS(depth), WRITES(lookout))
{
    put(lookout, own(depth) + max(own(depth), settings->interpolation == LINEAR ? 0.5f * scene->spacing : 0.0f));
}

WEIR_EXTRAPOLATION(fit_pressure, WEIR_PRESSURE, true)
WEIR_EXTRAPOLATION(fit_velocity, WEIR_SLIP_VELOCITY, true)
WEIR_EXTRAPOLATION(fit_both, WEIR_PRESSURE | WEIR_SLIP_VELOCITY, true)

/* The paper's steps 3 to 5. The wall cuts the point's support, so these plain sums come out too low. */
WEIR_PASS(sum_as_printed, WEIR_WALL, READS(normal, no_slip, surface_velocity), NEIGHBOURS(volume, velocity),
          WRITES(pressure, slip_velocity))
{
    real density = zero;
    vector velocity = zero_vector;
    WEIR_NEIGHBOURS (n) {
        density += scene->density * scene->volume * n.w;
        velocity = add_scaled(velocity, other(velocity, n), other(volume, n) * n.w);
    }
    real stiffness = splat(scene->hydrostatic * scene->sound_speed * scene->sound_speed);
    put(pressure, max(zero, scene->background_pressure + stiffness * (density - scene->density)));
    put(slip_velocity, reflect_velocity(velocity, own(surface_velocity), own(normal), own(no_slip)));
}

static void start(weir_host *host)
{
    if (SETTINGS(host)->interpolation == AUTOMATIC)
        SETTINGS(host)->interpolation = WEIR_LATER(host->scene, wants) & WEIR_WANTS_FIRST_ORDER ? LINEAR : NORMALISED;
    host->fill_walls(host, felt_depth(host->scene));
    host->run(host, &find_interpolation_points);
}

static void place(weir_host *host)
{
    if (SETTINGS(host)->interpolation == LINEAR)
        host->run(host, &tilt_weights);
}

static void extend(weir_host *host, unsigned what)
{
    int interpolation = SETTINGS(host)->interpolation;
    if (interpolation == NORMALISED)
        extrapolate(host, what);
    else if (interpolation == LINEAR && what & WEIR_PRESSURE)
        host->run(host, what & WEIR_SLIP_VELOCITY ? &fit_both : &fit_pressure);
    else if (what & (WEIR_PRESSURE | WEIR_SLIP_VELOCITY))
        host->run(host, interpolation == LINEAR ? &fit_velocity : &sum_as_printed);
}

WEIR_PLUGIN(.name = "fixed-ghost", .version = "1.0",
            .summary = "Ghosts that stand still and read the water at their mirror image",
            .citation = "Zhu, Yin and Wang 2018, Journal of Graphics, no. 2, doi:10.11996/JG.j.2095-302X.2018020263",
            WEIR_BOUNDARY_HOOKS(.start = start, .place = place, .extend = extend),
            WEIR_SETTINGS(
                WEIR_CHOICE(interpolation, "auto", "normalised|linear|printed|auto",
                            "A normalised sum with a hydrostatic term; that at first order; or the paper's plain sums. "
                            "Automatic: linear for a solver that wants first order")))
