/* Weakly compressible SPH: pressure from an equation of state, and symplectic Euler steps. */
#include <weir/physics/scaled.h>
#include <weir/physics/state.h>
#include <weir/physics/stress.h>

enum { TAIT, LINEAR };
enum { CONTINUITY, SUMMATION };

struct settings {
    float sound_speed, diffusion, courant, least_density;
    int equation_of_state, density;
    float previous_dt;
};

WEIR_FIELD(vector, acceleration, WEIR_SCRATCH);
WEIR_FIELD(real, compression_rate, WEIR_PERSISTENT); /* 1/s: minus the divergence of velocity */
WEIR_FIELD(real, density_change, WEIR_SCRATCH);      /* kg/m^3 over this step */

/* Tension is cut off: it would tear a free surface into clumps. */
WEIR_INLINE real pressure_at(const weir_scene *scene, const struct settings *settings, real density)
{
    real ratio = density / scene->density,
         stiffness = splat(scene->density * settings->sound_speed * settings->sound_speed);
    real strain =
        settings->equation_of_state == TAIT ? (square(square(ratio) * ratio) * ratio - 1.0f) / 7.0f : ratio - 1.0f;
    return max(zero, scene->background_pressure + stiffness * strain);
}

#define STATE density, pressure, volume
#define put_state(new_density)                                                                                         \
    (put(density, new_density), put(pressure, pressure_at(scene, settings, new_density)),                              \
     put(volume, scene->density * scene->volume / (new_density)))

/* The density that gives the starting pressure. */
WEIR_PASS(compress, WEIR_FLUID, READS(pressure), WRITES(STATE))
{
    real ratio = 1.0f + (own(pressure) - scene->background_pressure) /
                            (scene->density * settings->sound_speed * settings->sound_speed) *
                            (settings->equation_of_state == TAIT ? 7.0f : 1.0f);
    for (int lane = 0; settings->equation_of_state == TAIT && lane < WEIR_LANES; lane++)
        WEIR_LANE(ratio, lane) = powf(WEIR_LANE(ratio, lane), 1.0f / 7);
    put_state(scene->density * ratio);
}

WEIR_PASS(sum_density, WEIR_FLUID, READS(pair_fill), NEIGHBOURS(position), WALL_NEIGHBOURS(volume), WRITES(STATE))
{
    real fill = zero;
    WEIR_NEIGHBOURS (n)
        fill += n.w;
    fill *= scene->volume;
    WEIR_WALL_NEIGHBOURS (n)
        fill += wall(volume, n) * n.w;
    if (scene->walls & WEIR_WALLS_PAIRED)
        fill += own(pair_fill);
    put_state(scene->density * fill);
}

WEIR_PASS(solve_walls, WEIR_WALL, READS(wall_fill), NEIGHBOURS(position), WRITES(pressure))
{
    real sum = zero;
    WEIR_NEIGHBOURS (n)
        sum += n.w;
    put(pressure, pressure_at(scene, settings, scene->density * (own(wall_fill) + scene->volume * sum)));
}

/* Pa: a pair's pressures and its artificial viscosity, as a factor of the kernel's gradient. */
#define push_of(n, closing) (friction * closing_rate(closing, &(n)) - (pressure + other(pressure, n)))

/* The momentum equation. On the way it finds the compression rate of the last step's velocities at the new positions:
 * half the difference from that at the old ones turns the last density update into the trapezoidal rule, without which
 * sheared water slowly changes its volume. */
WEIR_PASS(find_forces, WEIR_FLUID, READS(velocity, density, pressure, compression_rate, wall_acceleration),
          READS(remaining_acceleration, pair_gradient, pair_velocity, sum_factor),
          NEIGHBOURS(velocity, pressure, volume),
          WALL_NEIGHBOURS(velocity, volume, WALL_PRESSURE_FIELDS, WALL_VISCOSITY_FIELDS),
          WRITES(acceleration, density_change))
{
    vector velocity = own(velocity), sum = zero_vector, shear = zero_vector;
    real pressure = own(pressure), inverse_density = 1.0f / own(density), rate = zero;
    float friction = scene->density * artificial_damping(scene), viscosity = laminar_viscosity(scene);
    if (viscosity > 0) {
        WEIR_NEIGHBOURS (n) {
            vector relative = subtract(velocity, other(velocity, n));
            real weight = other(volume, n) * n.slope, closing = dot(relative, n.r);
            sum = add_scaled(sum, n.r, weight * push_of(n, closing));
            shear = add_scaled(shear, relative, weight);
            rate += weight * closing;
        }
    } else { /* with three sums fewer, narrow vectors have registers enough */
        WEIR_NEIGHBOURS (n) {
            real weight = other(volume, n) * n.slope, closing = dot(subtract(velocity, other(velocity, n)), n.r);
            sum = add_scaled(sum, n.r, weight * push_of(n, closing));
            rate += weight * closing;
        }
    }
    sum = scale(add_scaled(sum, shear, 2.0f * viscosity * scene->density), inverse_density);

    real squeeze = scene->density * inverse_density; /* the wall is as compressed as the water beside it */
    WEIR_WALL_NEIGHBOURS (n) {
        real volume = wall(volume, n) * squeeze;
        vector pair = add_scaled(wall_pair_viscosity(velocity, n), n.gradient,
                                 -wall_pair_pressure(pressure, n) * inverse_density);
        sum = add_scaled(sum, pair, volume);
        rate += volume * dot(subtract(velocity, wall(velocity, n)), n.gradient);
    }
    if (scene->walls & WEIR_WALLS_PAIRED) {
        sum = add_scaled(sum, own(pair_gradient), -2.0f * pressure * inverse_density * squeeze);
        rate += 2.0f * squeeze * dot(subtract(velocity, own(pair_velocity)), own(pair_gradient));
    }
    if (scene->walls & WEIR_WALLS_PUSH)
        sum = add(sum, own(wall_acceleration));
    if (viscosity > 0)
        sum = add(sum, own(remaining_acceleration));
    rate *= own_sum_factor();
    put(acceleration, add_scaled(uniform(scene->gravity), sum, own_sum_factor()));
    put(density_change, 0.5f * settings->previous_dt * (rate - own(compression_rate)) * own(density));
}

WEIR_PASS(kick, WEIR_FLUID, READS(velocity, acceleration), WRITES(velocity))
{
    put(velocity, add_scaled(own(velocity), own(acceleration), scene->dt));
}

/* The continuity equation, with Molteni and Colagrossi's diffusion of the density's non-hydrostatic part. */
WEIR_PASS(find_compression, WEIR_FLUID,
          READS(velocity, density, density_change, pair_gradient, pair_velocity, sum_factor),
          NEIGHBOURS(velocity, density, volume), WALL_NEIGHBOURS(velocity, volume),
          WRITES(compression_rate, density_change))
{
    vector velocity = own(velocity);
    real density = own(density), rate = zero, wall_rate = zero, excess = zero;
    if (settings->diffusion > 0) {
        vector layering = scale(uniform(scene->hydrostatic_gravity),
                                scene->density / (settings->sound_speed * settings->sound_speed));
        WEIR_NEIGHBOURS (n) {
            real weight = other(volume, n) * n.slope;
            rate += weight * dot(subtract(velocity, other(velocity, n)), n.r);
            excess += weight * (density - other(density, n) - dot(layering, n.r));
        }
    } else {
        WEIR_NEIGHBOURS (n)
            rate += other(volume, n) * n.slope * dot(subtract(velocity, other(velocity, n)), n.r);
    }
    WEIR_WALL_NEIGHBOURS (n)
        wall_rate += wall(volume, n) * n.slope * dot(subtract(velocity, wall(velocity, n)), n.r);
    if (scene->walls & WEIR_WALLS_PAIRED)
        wall_rate += 2.0f * dot(subtract(velocity, own(pair_velocity)), own(pair_gradient));
    rate = (rate + wall_rate * scene->density / density) * own_sum_factor();
    put(compression_rate, rate);
    real diffusion = settings->diffusion * scene->support * settings->sound_speed * excess; /* 2 delta h c */
    put(density_change, own(density_change) + scene->dt * (density * rate + diffusion));
}

WEIR_PASS(drift, WEIR_FLUID, READS(position, velocity, density, density_change), WRITES(position, STATE))
{
    put(position, add_scaled(own(position), own(velocity), scene->dt));
    if (settings->density == CONTINUITY) {
        /* With no tension to stop it, spray would thin to nothing, and then pass through whatever it met. */
        real density = max(own(density) + own(density_change), settings->least_density * scene->density);
        put_state(density);
    }
}

static void adopt(weir_host *host)
{
    if (SETTINGS(host)->density == SUMMATION)
        host->warn(host, "a summed density does not adopt a written pressure; the next step finds its own");
    host->run(host, &compress);
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    if (isnan(settings->sound_speed))
        settings->sound_speed = automatic_sound_speed(host->scene);
    host->set_sound_speed(host, settings->sound_speed);
    host->set_state_exponent(host, settings->equation_of_state == TAIT ? 7 : 1);
    if (settings->density == CONTINUITY && host->scene->adaptive)
        host->warn(host, "with continuity density, adaptive support does little; try solver.wcsph.density = summation");
    if (settings->density == SUMMATION && host->scene->walls & WEIR_WALLS_SCALED)
        host->fail(host, "a summed density gains energy at a wall that scales the sums, as integral does; set "
                         "solver.wcsph.density = continuity");
    host->run(host, &compress);
}

static float max_dt(weir_host *host)
{
    const struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    float acoustic = settings->courant * scene->support / (settings->sound_speed + scene->top_speed);
    return fminf(acoustic / fmaxf(1, 4 * settings->diffusion), viscous_max_dt(scene));
}

static void step(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    if (settings->density == SUMMATION)
        host->run(host, &sum_density);
    if (host->scene->walls & WEIR_WALLS_SOLVED)
        host->run(host, &solve_walls);
    host->extend_walls(host, WEIR_PRESSURE | WEIR_SLIP_VELOCITY | WEIR_VELOCITY);
    host->find_wall_forces(host);
    complete_viscosity(host);
    host->run(host, &find_forces);
    host->measure_loads(host, &find_forces, FIELD(acceleration), 1);
    host->run(host, &kick);
    if (settings->density == CONTINUITY) {
        host->extend_walls(host, WEIR_VELOCITY);
        host->run(host, &find_compression);
    }
    host->run(host, &drift);
    settings->previous_dt = host->scene->dt;
}

WEIR_PLUGIN(.name = "wcsph", .version = "1.0", .summary = "Weakly compressible: pressure from an equation of state",
            .citation = "Monaghan 1994, J. Comput. Phys. 110, 399; Mueller, Charypar and Gross 2003, SCA, 154; "
                        "Molteni and Colagrossi 2009, Comput. Phys. Commun. 180, 861",
            WEIR_SOLVER_HOOKS(.start = start, .max_dt = max_dt, .step = step, .skin = 0.3f, .adopt = adopt),
            WEIR_OFFERS(WEIR_EQUATION_OF_STATE, WEIR_SCALED_SUMS),
            WEIR_SETTINGS(
                WEIR_NUMBER(sound_speed, "m/s", "auto", 1e-9, 1e9,
                            "Automatic: 10 times the reference speed, or more in creeping flow"),
                WEIR_CHOICE(equation_of_state, "tait", "tait|linear",
                            "Tait's with exponent 7, or Mueller's p = c^2 (rho - rho0)"),
                WEIR_CHOICE(density, "continuity", "continuity|summation", "Integrate its rate, or sum the kernel"),
                WEIR_NUMBER(diffusion, "", "0.1", 0, 1, "Density diffusion delta, with continuity density"),
                WEIR_NUMBER(least_density, "", "0.8", 0.1, 1, "The floor of continuity density, over the rest density"),
                WEIR_NUMBER(courant, "", "0.35", 0.001, 2,
                            "The automatic step, in support radii over sound speed plus top speed")))
