/* Surface tension as a continuum surface force (Brackbill, Kothe and Zemach 1992). There are no air particles: the
 * surface is where the kernel's gradients do not cancel, and Laplace's pressure acts from the side that lacks water. */
#include <weir/effect.h>
#include <weir/matrix.h>

struct settings {
    float coefficient, contact_angle, damping;
    float cosine; /* of the angle */
};

WEIR_FIELD(vector, lack, WEIR_SCRATCH);      /* 1/m: -sum V grad W. Across a surface it integrates to 1/2 */
WEIR_FIELD(vector, from_wall, WEIR_SCRATCH); /* 1/m: the walls' part of it */
WEIR_FIELD(real, exposure, WEIR_SCRATCH);    /* 1 in the outermost layer, 0 under it */
WEIR_FIELD(real, trust, WEIR_SCRATCH);       /* likewise, but 0 against a wall, which bends the lack */
WEIR_FIELD(vector, outward, WEIR_SCRATCH);   /* that layer's unit normal */
WEIR_FIELD(real, curvature, WEIR_SCRATCH);   /* 1/m: its mean curvature, positive on a drop */

/* Disorder leaves a lack inside the water too. A surface is told by the kernel's moment, which is 1 in whole water. */
WEIR_PASS(find_surface, WEIR_FLUID, READS(pair_gradient), NEIGHBOURS(position), WALL_NEIGHBOURS(volume),
          WRITES(lack, from_wall, exposure, trust))
{
    vector water = zero_vector, walls = zero_vector;
    real moment = zero;
    WEIR_NEIGHBOURS (n) {
        water = add_scaled(water, n.gradient, -scene->volume);
        moment -= scene->volume * n.slope * square(n.distance);
    }
    WEIR_WALL_NEIGHBOURS (n) {
        walls = add_scaled(walls, n.gradient, -wall(volume, n));
        moment -= wall(volume, n) * n.slope * square(n.distance);
    }
    if (scene->walls & WEIR_WALLS_PAIRED) {
        walls = subtract(walls, own(pair_gradient));
        moment += 0.3f * WEIR_DIMENSION * scene->support * length(own(pair_gradient));
    }
    real exposure = clamp(10.0f * (0.85f - moment * (1.0f / WEIR_DIMENSION)), zero, 1.0f);
    put(exposure, exposure);
    put(trust, exposure * clamp(1.5f - 5.0f * scene->spacing * length(walls), zero, 1.0f));
    put(lack, add(water, walls));
    put(from_wall, walls);
}

/* The mean of the neighbours' lack, on this side of a sheet. */
WEIR_PASS(find_normals, WEIR_FLUID, READS(lack, trust), NEIGHBOURS(lack, trust), WRITES(outward))
{
    vector sum = zero_vector;
    if (any(own(trust) > 0.0f))
        WEIR_NEIGHBOURS (n) {
            mask same_side = (own(trust) > 0.0f) & (dot(own(lack), other(lack, n)) > 0.0f);
            sum = add_scaled(sum, other(lack, n), select(same_side, n.w * other(trust, n), zero));
        }
    put(outward, direction_of(sum));
}

/* A least-squares fit of the normal's turn along the surface (after Adami, Hu and Adams 2010). */
WEIR_PASS(find_curvature, WEIR_FLUID, READS(trust, outward), NEIGHBOURS(trust, outward), WRITES(curvature))
{
    real turn = zero, spread = splat(0.001f / scene->volume);
    vector normal = own(outward);
    if (any(own(trust) > 0.0f))
        WEIR_NEIGHBOURS (n) {
            vector along = add_scaled(n.r, normal, -dot(n.r, normal));
            real weight = -n.slope * other(trust, n) * max(zero, 0.5f + dot(normal, other(outward, n)));
            turn += weight * dot(subtract(normal, other(outward, n)), along);
            spread += weight * dot(along, along);
        }
    real fitted = select(own(trust) > 0.0f, clamp(turn / spread, -0.5f / scene->spacing, 1 / scene->spacing), zero);
    put(curvature, fitted / (1.0f + 0.5f * scene->spacing * max(fitted, zero))); /* of the surface beyond the centres */
}

/* Where the surface meets a wall at the wrong angle, Young's force draws it along the wall. Neither force has an energy
 * of its own, and they would feed the particles' jitter: a viscosity in the outermost layer takes that out again. */
WEIR_PASS(pull, WEIR_FLUID, READS(velocity, lack, from_wall, exposure),
          NEIGHBOURS(velocity, exposure, trust, curvature, outward), WRITES(effect_acceleration))
{
    real weights = zero, curvature = zero;
    vector off_wall = direction_of(own(from_wall)), friction = zero_vector;
    vector normal = scale(own(from_wall), 0.01f * scene->spacing); /* a film one particle thick lies flat */
    WEIR_NEIGHBOURS (n) {
        real weight = scene->volume * n.w * other(trust, n);
        weights += weight;
        curvature += weight * other(curvature, n);
        normal = add_scaled(normal, other(outward, n), weight);
        real opening = dot(subtract(own(velocity), other(velocity, n)), n.r) * square(n.inverse_distance);
        friction = add_scaled(friction, n.gradient, opening * max(own(exposure), other(exposure, n)));
    }
    normal = direction_of(normal);
    float tension = settings->coefficient / scene->density;
    real laplace = (WEIR_DIMENSION - 1) * tension * curvature / max(weights, 0.01f);
    real young = tension * (settings->cosine - dot(normal, off_wall)) * own(exposure);
    vector sum = scale(normal, -2.0f * laplace * max(zero, dot(own(lack), normal)));
    sum = add_scaled(sum, add_scaled(own(lack), off_wall, -dot(own(lack), off_wall)),
                     6.0f * young * length(own(from_wall)));
    put(effect_acceleration,
        add_scaled(sum, friction, 8 * settings->damping * scene->volume * sqrtf(tension * scene->spacing)));
}

/* m/s: that of the shortest ripples. */
static float capillary_speed(weir_host *host)
{
    return sqrtf(SETTINGS(host)->coefficient / (host->scene->density * host->scene->spacing));
}

static float max_dt(weir_host *host)
{
    return host->scene->spacing / (capillary_speed(host) * fmaxf(4, 16 * SETTINGS(host)->damping));
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    host->allow_suction(host, (WEIR_DIMENSION - 1) * 0.5f * settings->coefficient / host->scene->spacing);
    settings->cosine = cosf(settings->contact_angle * (float)M_PI / 180);
}

static void accelerate(weir_host *host)
{
    if (host->scene->closed)
        return;
    host->run(host, &find_surface);
    host->run(host, &find_normals);
    host->run(host, &find_curvature);
    host->run(host, &pull);
}

WEIR_PLUGIN(.name = "surface-tension", .version = "1.0", .summary = "Pulls on a free surface as it is curved",
            .citation = "Brackbill, Kothe and Zemach 1992, J. Comput. Phys. 100, 335; "
                        "Adami, Hu and Adams 2010, J. Comput. Phys. 229, 5011",
            WEIR_EFFECT_HOOKS(.start = start, .accelerate = accelerate, .max_dt = max_dt,
                              .reference_speed = capillary_speed),
            WEIR_SETTINGS(WEIR_NUMBER(coefficient, "N/m", "0.072", 0, 1e9, "The default is clean water's, in air"),
                          WEIR_NUMBER(contact_angle, "degrees", "90", 10, 170, "At every wall, through the water"),
                          WEIR_NUMBER(damping, "", "0.25", 0, 1,
                                      "The surface's viscosity, in spacings times the speed of the shortest ripples")))
