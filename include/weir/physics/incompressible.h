/* What the iterative solvers share: summation density, the explicit forces, and a projected Jacobi iteration on the
 * pressure. A solver supplies the pass that predicts each particle's compression.
 *
 * They always solve for a step of full length. One that is cut short to meet an output time takes its share of that
 * change of velocity, so the output interval has no say in the pressure. */
#ifndef WEIR_PHYSICS_INCOMPRESSIBLE_H
#define WEIR_PHYSICS_INCOMPRESSIBLE_H

#include <weir/physics/scaled.h>
#include <weir/physics/stress.h>
#include <weir/population.h>

#include <stdio.h>
#define AIM 0.85 /* of the tolerance: a prediction misses some of the compression in a splash */

/* The warm start is this share of each of the last two solves' corrections, and never of their whole pressures. So the
 * water stays a spring with a damper, 1 + 2 WARMTH times as stiff as from a cold start and with 1 - WARMTH of its
 * damping, however slow the mode. A share of the whole pressure sums all earlier corrections: from a half up, that lag
 * outweighs the damping, and deep water bounces. The shares are equal so that a correction which changes its sign at
 * every step, as those of short waves do, cancels. */
#define WARMTH 0.3f

/* A solver embeds it as the first member of its settings: struct settings { incompressible iteration; ... }; */
typedef struct incompressible {
    float tolerance, divergence_tolerance, courant, relaxation;
    int least_iterations, most_iterations, chebyshev;

    float lattice_diagonal, lattice_eigenvalue; /* 1/m^2 */
    float rest_fill;                            /* 1, or in a full tank the mean, which no pressure can change */
    float step, momentum, blend;                /* of the iteration under way */
    float base_pressure, most_undone;
    float last_error, error_rate, usual_iterations; /* of the solves that keep the volume */
    int keep_volume;      /* whether it undoes the compression so far, or only stops its growth */
    int warm_start;       /* new members go last, since checkpoints hold these bytes */
    float warmth;         /* the share in use */
    float last_dt;        /* s since `last_error` */
    int predicts_first;   /* whether the solve's first correction has a prediction of its own */
    int stops_divergence; /* whether a solve for the divergence comes first */
} incompressible;
#define ITERATION ((const incompressible *)settings) /* in a pass */
#define ITERATION_OF(host) ((incompressible *)(host)->settings)

#define ITERATION_PARAMETER(member, type, fallback, lowest, highest, help)                                             \
    {                                                                                                                  \
        sizeof(weir_parameter), WEIR_TYPE_##type, offsetof(struct settings, iteration.member), #member, "", fallback,  \
            NULL, lowest, highest, help                                                                                \
    }
#define INCOMPRESSIBLE_SETTINGS(default_courant)                                                                       \
    ITERATION_PARAMETER(tolerance, NUMBER, "0.001", 1e-7, 0.1, "The mean compression that a step may leave"),          \
        ITERATION_PARAMETER(least_iterations, INTEGER, "2", 1, 1000, "Of the density's solve; 1 counts as 2"),         \
        ITERATION_PARAMETER(most_iterations, INTEGER, "100", 1, 100000,                                                \
                            "A solve that needs more is counted as unconverged"),                                      \
        ITERATION_PARAMETER(courant, NUMBER, default_courant, 0.001, 1,                                                \
                            "The automatic step, in spacings over the top speed"),                                     \
        ITERATION_PARAMETER(chebyshev, SWITCH, "on", 0, 0,                                                             \
                            "Accelerates the Jacobi iteration; off is the papers' plain form"),                        \
        ITERATION_PARAMETER(warm_start, SWITCH, "on", 0, 0,                                                            \
                            "Starts each solve from the last two solves' corrections, unless a solid is free"),        \
        ITERATION_PARAMETER(relaxation, NUMBER, "0.8", 0.01, 2,                                                        \
                            "Jacobi's step, over the largest eigenvalue on the lattice")

WEIR_FIELD(real, fill, WEIR_SCRATCH);     /* density over rest density */
WEIR_FIELD(real, diagonal, WEIR_SCRATCH); /* 1/Pa, Jacobi's: the most compression that a pascal undoes in a step */
WEIR_FIELD(real, compression, WEIR_SCRATCH);
WEIR_FIELD(vector, acceleration, WEIR_SCRATCH);     /* by all but pressure */
WEIR_FIELD(vector, old_velocity, WEIR_SCRATCH);     /* before the step */
WEIR_FIELD(vector, free_velocity, WEIR_SCRATCH);    /* before pressure */
WEIR_FIELD(real, old_growth, WEIR_SCRATCH);         /* of the fill in a step at `old_velocity` */
WEIR_FIELD(real, rate_pressure, WEIR_SCRATCH);      /* of the divergence's solve, which the density's may only add to */
WEIR_FIELD(real, applied_pressure, WEIR_SCRATCH);   /* that gave `velocity`; `pressure` is an iteration ahead */
WEIR_FIELD(real, warm_pressure, WEIR_PERSISTENT);   /* Pa above the background, from which the next solve starts */
WEIR_FIELD(real, last_correction, WEIR_PERSISTENT); /* Pa that the last solve added to its start */

#define diagonal_for(squares)                                                                                          \
    (max((squares) / ITERATION->lattice_diagonal, 1.0f) *                                                              \
     (ITERATION->lattice_eigenvalue * scene->full_dt * scene->full_dt / scene->density))

/* The fill's growth in a step, from the rate that the particles give it. */
#define completed_growth(rate)                                                                                         \
    (scene->full_dt * own_sum_factor() *                                                                               \
     (scene->walls & WEIR_WALLS_PAIRED                                                                                 \
          ? (rate) + 2.0f * dot(subtract(own(velocity), own(pair_velocity)), own(pair_gradient))                       \
          : (rate)))

/* 1 where walls on both sides fill half the support, so that their gradients cancel. No pressure makes room for a
 * particle that a free solid pinches so, and the solve would raise it until it throws the solid off. */
WEIR_INLINE real pinched(const weir_scene *scene, real wall_fill, vector wall_gradient)
{
    return clamp(5.0f * (wall_fill - 0.25f * scene->support * length(wall_gradient) - 0.3f), zero, 1.0f);
}

WEIR_PASS(sum_neighbourhood, WEIR_FLUID,
          READS(velocity, wall_acceleration, remaining_acceleration, pair_fill, pair_gradient, pair_velocity,
                sum_factor),
          NEIGHBOURS(velocity), WALL_NEIGHBOURS(velocity, volume, WALL_VISCOSITY_FIELDS),
          WRITES(fill, density, diagonal, acceleration, old_velocity, old_growth, rate_pressure))
{
    vector velocity = own(velocity), gradient = zero_vector, viscous = zero_vector, wall_gradient = zero_vector;
    real fill = zero, rate = zero, squares = zero;
    WEIR_NEIGHBOURS (n) {
        vector relative = subtract(velocity, other(velocity, n));
        fill += n.w;
        rate += n.slope * dot(relative, n.r);
        gradient = add(gradient, n.gradient);
        squares += square(n.slope * scene->volume * n.distance);
        viscous = add(viscous, pair_viscosity(scene, relative, &n));
    }
    fill *= scene->volume;
    rate *= scene->volume;
    viscous = scale(viscous, scene->volume);
    real water_fill = fill;
    WEIR_WALL_NEIGHBOURS (n) {
        fill += wall(volume, n) * n.w;
        rate += wall(volume, n) * n.slope * dot(subtract(velocity, wall(velocity, n)), n.r);
        wall_gradient = add_scaled(wall_gradient, n.gradient, wall(volume, n));
        squares += square(n.slope * wall(volume, n) * n.distance);
        viscous = add_scaled(viscous, wall_pair_viscosity(velocity, n), wall(volume, n));
    }
    fill = completed_fill(fill);
    if (scene->walls & WEIR_WALLS_PAIRED) {
        wall_gradient = add(wall_gradient, own(pair_gradient));
        squares += dot(own(pair_gradient), own(pair_gradient));
    }
    if (scene->walls & WEIR_WALLS_PUSH)
        viscous = add(viscous, own(wall_acceleration));
    if (laminar_viscosity(scene) > 0)
        viscous = add(viscous, own(remaining_acceleration));
    real softness = square(own_sum_factor());
    if (scene->walls & WEIR_WALLS_FREE)
        softness *= 1.0f + 8.0f * pinched(scene, fill - water_fill, wall_gradient);
    gradient = add_scaled(wall_gradient, gradient, scene->volume);
    put(old_velocity, velocity);
    put(old_growth, completed_growth(rate));
    put(rate_pressure, zero);
    put(fill, fill);
    put(density, scene->density * fill);
    put(diagonal, diagonal_for(squares + dot(gradient, gradient)) * softness);
    put(acceleration, add_scaled(uniform(scene->gravity), viscous, own_sum_factor()));
}

/* Solved walls are water that cannot move. */
WEIR_PASS(sum_at_walls, WEIR_WALL, READS(velocity, wall_fill), NEIGHBOURS(velocity),
          WRITES(fill, diagonal, old_growth, rate_pressure))
{
    real fill = zero, rate = zero, squares = zero;
    WEIR_NEIGHBOURS (n) {
        fill += n.w;
        rate += n.slope * dot(subtract(own(velocity), other(velocity, n)), n.r);
        squares += square(n.slope * scene->volume * n.distance);
    }
    put(old_growth, scene->full_dt * scene->volume * rate);
    put(rate_pressure, zero);
    put(fill, own(wall_fill) + scene->volume * fill);
    put(diagonal, diagonal_for(squares));
}

WEIR_PASS(apply_explicit_forces, WEIR_FLUID, READS(velocity, acceleration), WRITES(velocity))
{
    put(velocity, add_scaled(own(velocity), own(acceleration), scene->full_dt));
}

WEIR_PASS(advect, WEIR_FLUID, READS(position, velocity, old_velocity), WRITES(position, velocity))
{
    vector velocity =
        add_scaled(own(old_velocity), subtract(own(velocity), own(old_velocity)), scene->dt / scene->full_dt);
    put(velocity, velocity);
    put(position, add_scaled(own(position), velocity, scene->dt));
}

/* ---- The iteration ---- */

#define PRESSURES pressure, applied_pressure

WEIR_PASS(apply_pressure, WEIR_FLUID, READS(free_velocity, pressure, pair_gradient, sum_factor), NEIGHBOURS(pressure),
          WALL_NEIGHBOURS(volume, WALL_PRESSURE_FIELDS), WRITES(velocity))
{
    real pressure = own(pressure);
    vector sum = zero_vector;
    WEIR_NEIGHBOURS (n)
        sum = add_scaled(sum, n.r, n.slope * (pressure + other(pressure, n)));
    sum = scale(sum, scene->volume);
    WEIR_WALL_NEIGHBOURS (n)
        sum = add_scaled(sum, n.r, n.slope * wall(volume, n) * wall_pair_pressure(pressure, n));
    if (scene->walls & WEIR_WALLS_PAIRED)
        sum = add_scaled(sum, own(pair_gradient), 2.0f * pressure);
    put(velocity, add_scaled(own(free_velocity), sum, -scene->full_dt / scene->density * own_sum_factor()));
}

/* The compression to be undone, given how much the fill grows in this step. Thin water may close up freely, and a
 * step undoes 10% at most. */
WEIR_INLINE real residual_of(const struct settings *settings, real fill, real growth)
{
    return ITERATION->keep_volume ? min(fill - ITERATION->rest_fill, ITERATION->most_undone) + growth
                                  : select(fill > 0.9f, growth, zero);
}

/* Particles at one point stay crowded under any pressure. So water that is far too dense yields, or the iteration would
 * run away. */
#define yielding()                                                                                                     \
    (clamp(2.0f * (own(fill) - ITERATION->rest_fill) - 0.1f, zero, 0.25f) * own(diagonal) * own(pressure))

/* Ends a pass that declares READS(pressure, applied_pressure) and WRITES(PRESSURES). */
#define improve_pressure(residual, diagonal) improve_pressure_above(zero, residual, diagonal)
#define improve_pressure_above(least, residual, diagonal)                                                              \
    do {                                                                                                               \
        real present = own(pressure), before = own(applied_pressure);                                                  \
        real change = ITERATION->step * (residual) / (diagonal) + ITERATION->momentum * (present - before);            \
        put(applied_pressure, present);                                                                                \
        put(pressure, max(least, present + change));                                                                   \
    } while (0)

#define least_pressure() (ITERATION->keep_volume ? own(rate_pressure) : zero)

/* The fill's growth to first order, by the continuity equation. */
WEIR_PASS(predict_linearly, WEIR_FLUID, READS(velocity, fill, diagonal, rate_pressure, PRESSURES),
          READS(pair_gradient, pair_velocity, sum_factor), NEIGHBOURS(velocity), WALL_NEIGHBOURS(velocity, volume),
          WRITES(compression, PRESSURES))
{
    vector velocity = own(velocity);
    real rate = zero;
    WEIR_NEIGHBOURS (n)
        rate += n.slope * dot(subtract(velocity, other(velocity, n)), n.r);
    rate *= scene->volume;
    WEIR_WALL_NEIGHBOURS (n)
        rate += wall(volume, n) * n.slope * dot(subtract(velocity, wall(velocity, n)), n.r);
    real residual = residual_of(settings, own(fill), completed_growth(rate)) - yielding();
    put(compression, max(zero, residual));
    improve_pressure_above(least_pressure(), residual, own(diagonal));
}

WEIR_PASS(predict_at_walls, WEIR_WALL, READS(velocity, fill, diagonal, rate_pressure, PRESSURES), NEIGHBOURS(velocity),
          WRITES(PRESSURES))
{
    real rate = zero;
    WEIR_NEIGHBOURS (n)
        rate += n.slope * dot(subtract(own(velocity), other(velocity, n)), n.r);
    real residual = residual_of(settings, own(fill), scene->full_dt * scene->volume * rate);
    improve_pressure_above(least_pressure(), residual, own(diagonal));
}

/* No pressure moves held particles, so their crowding is not the solve's error. */
WEIR_PASS(excuse_held, WEIR_FLUID, READS(standing, compression), WRITES(compression))
{
    put(compression, select(own(standing) == WEIR_HELD, zero, own(compression)));
}

/* A step ahead, since an answer that lags makes shallow water ring. A few crowded particles are not to outweigh the
 * rest. */
WEIR_PASS(square_compression, WEIR_FLUID, READS(fill, old_growth), WRITES(compression))
{
    real ahead = own(fill) - ITERATION->rest_fill + own(old_growth);
    put(compression, square(clamp(ahead, zero, 4.0f * ITERATION->tolerance)));
}

WEIR_PASS(keep_velocity, WEIR_FLUID, READS(velocity), WRITES(free_velocity))
{
    put(free_velocity, own(velocity));
}

WEIR_PASS(restore_velocity, WEIR_FLUID, READS(free_velocity), WRITES(velocity))
{
    put(velocity, own(free_velocity));
}

#define starting_pressure() (ITERATION->keep_volume ? max(zero, ITERATION->base_pressure + own(warm_pressure)) : zero)
#define blended_pressure() (own(applied_pressure) + ITERATION->blend * (own(pressure) - own(applied_pressure)))
#define first_correction(residual) ((residual)*ITERATION->step / own(diagonal))

/* The passes round a solve, for the water and for solved walls. The first correction takes a warm start to balance the
 * explicit forces, so `old_growth` serves as its prediction. The divergence's solve leaves `pressure` at zero, and in
 * `old_growth` the growth whose first correction is the pressure that it found. */
#define SOLVE_PASSES(kind, set)                                                                                        \
    WEIR_PASS(measure_divergence_in_##kind, set, READS(fill, diagonal, old_growth),                                    \
              WRITES(rate_pressure, compression, pressure))                                                            \
    {                                                                                                                  \
        real growth = max(zero, residual_of(settings, own(fill), own(old_growth)));                                    \
        put(compression, growth);                                                                                      \
        put(rate_pressure, first_correction(growth));                                                                  \
        put(pressure, zero);                                                                                           \
    }                                                                                                                  \
    WEIR_PASS(end_divergence_in_##kind, set, READS(diagonal, old_growth, rate_pressure, PRESSURES),                    \
              WRITES(old_growth, rate_pressure, pressure))                                                             \
    {                                                                                                                  \
        real solved = blended_pressure();                                                                              \
        put(old_growth, own(old_growth) + (solved - own(rate_pressure)) / first_correction(1.0f));                     \
        put(rate_pressure, solved);                                                                                    \
        put(pressure, zero);                                                                                           \
    }                                                                                                                  \
    WEIR_PASS(begin_solve_in_##kind, set, READS(fill, diagonal, old_growth, warm_pressure, rate_pressure),             \
              WRITES(PRESSURES))                                                                                       \
    {                                                                                                                  \
        real correction = first_correction(residual_of(settings, own(fill), own(old_growth)));                         \
        real start = starting_pressure() + (ITERATION->predicts_first ? least_pressure() : zero);                      \
        put(applied_pressure, start);                                                                                  \
        put(pressure, ITERATION->predicts_first ? start : max(least_pressure(), start + correction));                  \
    }                                                                                                                  \
    WEIR_PASS(end_density_in_##kind, set, READS(warm_pressure, last_correction, PRESSURES),                            \
              WRITES(warm_pressure, last_correction, pressure))                                                        \
    {                                                                                                                  \
        real pressure = blended_pressure(), correction = pressure - starting_pressure();                               \
        put(warm_pressure, (correction + own(last_correction)) * ITERATION->warmth);                                   \
        put(last_correction, correction);                                                                              \
        put(pressure, pressure);                                                                                       \
    }

SOLVE_PASSES(water, WEIR_FLUID)
SOLVE_PASSES(walls, WEIR_WALL)

WEIR_UNUSED static void run_on_solved(weir_host *host, const weir_pass *in_water, const weir_pass *in_walls)
{
    host->run(host, in_water);
    if (host->scene->walls & WEIR_WALLS_SOLVED)
        host->run(host, in_walls);
}

/* For a solve's correction number `order`, from 1. The weights are those of Chebyshev polynomials of the fourth kind
 * (Lottes 2023, Numer. Linear Algebra Appl. 30, e2518): n corrections then carry pressure n spacings, not the root of
 * n. */
WEIR_UNUSED static void choose_weights(incompressible *settings, float order)
{
    settings->step = settings->relaxation * (settings->chebyshev ? (8 * order - 4) / (2 * order + 1) : 1);
    settings->momentum = settings->chebyshev && order > 1 ? (2 * order - 3) / (2 * order + 1) : 0;
}

WEIR_UNUSED static void push(weir_host *host, unsigned increment)
{
    host->extend_walls(host, WEIR_PRESSURE | increment);
    host->run(host, &apply_pressure);
}

WEIR_UNUSED static void predict(weir_host *host, const weir_pass *prediction, unsigned increment)
{
    host->extend_walls(host, WEIR_VELOCITY | increment);
    run_on_solved(host, prediction, &predict_at_walls);
}

/* A GPU has to be waited for here. */
WEIR_UNUSED static double mean_compression(weir_host *host)
{
    if (WEIR_LATER(host->scene, open))
        host->run(host, &excuse_held);
    weir_totals compression = host->totals(host, FIELD(compression), WEIR_FLUID);
    return compression.count > 0 ? compression.sum / compression.count : 0;
}

/* A free solid takes its load late, and needs all the water's damping to make up for that. */
WEIR_UNUSED static bool starts_warm(const weir_scene *scene, const incompressible *settings)
{
    return settings->warm_start && !(scene->walls & WEIR_WALLS_FREE);
}

/* Each iteration stiffens the water. These are the iterations that make its sound speed such that the deepest still
 * water would be compressed by the tolerance. */
WEIR_UNUSED static double resting_iterations(const weir_scene *scene, const incompressible *settings)
{
    double travel = fmaxf(scene->reference_speed, scene->top_speed) * scene->full_dt;
    double gain =
        travel * travel / (4 * AIM * settings->tolerance) * settings->lattice_eigenvalue / settings->relaxation;
    gain /= starts_warm(scene, settings) ? 1 + 2 * WARMTH : 1;
    return settings->chebyshev ? sqrt(1.5 * gain) : gain;
}

typedef struct solve_plan {
    double aim, least, most; /* the mean compression, and iterations */
} solve_plan;

/* Returns the iterations, each of which corrects the pressure. No prediction follows the last, so `error` is that
 * before it. The last is to be taken only as far as `blend` says: the water's stiffness would otherwise jump whenever
 * their count does. `error` comes in as that before the first, or as zero if that is not known. */
WEIR_UNUSED static int iterate(weir_host *host, const weir_pass *prediction, solve_plan plan, double *error)
{
    incompressible *settings = ITERATION_OF(host);
    unsigned increment = settings->keep_volume ? 0 : WEIR_INCREMENT;
    choose_weights(settings, 1);
    host->run(host, &keep_velocity);
    run_on_solved(host, &begin_solve_in_water, &begin_solve_in_walls);

    if (settings->predicts_first && settings->stops_divergence)
        push(host, WEIR_INCREMENT);
    if (settings->predicts_first)
        predict(host, prediction, increment);

    int iterations = 1;
    double earlier_error = 0, least = fmin(plan.least, settings->most_iterations),
           most = fmin(plan.most, settings->most_iterations);
    bool diverges;
    do {
        choose_weights(settings, (float)++iterations);
        push(host, increment);
        predict(host, prediction, increment);
        if (iterations >= least)
            earlier_error = *error, *error = mean_compression(host);
        /* In a narrow gap a wall may hand a particle's pressure to its neighbour, and each iteration make things worse.
         */
        diverges = earlier_error > plan.aim && *error > 1.1 * earlier_error;
    } while (iterations < least || (iterations<most && * error> plan.aim && !diverges));

    double needed = *error > plan.aim          ? 1
                    : earlier_error > plan.aim ? (earlier_error - plan.aim) / (earlier_error - *error)
                                               : 20 * (*error / plan.aim - 0.95); /* no jump at the aim */
    settings->blend = (float)fmin(1, fmax(needed, plan.least - (iterations - 1)));
    return iterations;
}

/* 1/s: how fast the compression grows. More iterations raise each particle's pressure in proportion, so to damp every
 * mode they must answer to each one's compression in that proportion too: to its root mean square. The plain mean has
 * the wrong sign for a column's second mode, which then rings on in deep water. */
WEIR_UNUSED static double compression_rate(weir_host *host)
{
    incompressible *settings = ITERATION_OF(host);
    host->run(host, &square_compression);
    float error = (float)sqrt(mean_compression(host));
    if (settings->last_dt > 0) /* unsmoothed, it would make shallow water ring from step to step */
        settings->error_rate += 0.55f * ((error - settings->last_error) / settings->last_dt - settings->error_rate);
    settings->last_error = error;
    settings->last_dt = host->scene->dt;
    return settings->error_rate;
}

/* s: how long the deepest still water takes to fall by its compression, a quarter of its slowest mode's period. */
WEIR_UNUSED static double sinking_time(const weir_scene *scene, const incompressible *settings)
{
    double gravity = first_lane(length(uniform(scene->hydrostatic_gravity)));
    double sinking = gravity > 0 ? sqrt(AIM * settings->tolerance) * scene->reference_speed / gravity : 0;
    return fmin(sinking, 200 * scene->full_dt);
}

/* The iterations from which the start is fully warm. It needs three to be stable, and where the least are more than
 * enough it would only cost damping. */
WEIR_UNUSED static double warm_iterations(const incompressible *settings)
{
    return fmax(settings->least_iterations, 3);
}

/* Deep water must keep about the same stiffness. If it were soft whenever it is within the tolerance, it would fall,
 * gather its compression at the floor, and be thrown back. So a solve takes the usual iterations, and a few more while
 * the compression grows, which damps the water's slow modes. They are also bounded: to undo the last excess at depth
 * within one step takes a pressure that lifts all the water above. */
WEIR_UNUSED static solve_plan plan_density(weir_host *host)
{
    incompressible *settings = ITERATION_OF(host);
    const weir_scene *scene = host->scene;
    double limit = AIM * settings->tolerance, resting = resting_iterations(scene, settings);
    if (settings->usual_iterations == 0)
        settings->usual_iterations = (float)resting;
    /* Water that sinks within a step is damped by the solve itself, and so is water that needs few iterations. */
    double lead = 0.25 * fmax(sinking_time(scene, settings) - scene->full_dt, 0);
    double usual = settings->usual_iterations, warm = warm_iterations(settings);
    double wanted = usual * (1 + fmin(fmax(lead * compression_rate(host) / limit, -0.25), 0.25));
    wanted = fmin(wanted, warm + 4 * fmax(usual - warm, 0));
    settings->warmth = starts_warm(scene, settings) ? WARMTH * (float)fmin(fmax(wanted + 1 - warm, 0), 1) : 0;
    solve_plan plan = {limit, fmax(fmax(settings->least_iterations, 2), wanted), fmax(4, 1.5 * resting)};
    return plan;
}

/* The usual iterations drift slowly to where the compression is a little under its limit. A part of an iteration costs
 * as much as the whole, so they leave the last warm one only when the compression is far under it. */
WEIR_UNUSED static void adapt_iterations(const weir_scene *scene, incompressible *settings, double error)
{
    double usual = settings->usual_iterations, cooled = fmin(warm_iterations(settings) - usual, 1);
    double excess = fmin(error / (AIM * settings->tolerance), 1.5) - (cooled > 0 ? 0.4 + 0.45 * cooled : 0.85);
    usual *= 1 + 0.2 * excess * scene->dt / (sinking_time(scene, settings) + 4 * scene->full_dt);
    settings->usual_iterations = (float)fmax(fmin(usual, 1.25 * resting_iterations(scene, settings)), 2);
}

/* Leaves the pressure, and the velocity that it gives. */
WEIR_UNUSED static void solve_density(weir_host *host, const weir_pass *prediction)
{
    incompressible *settings = ITERATION_OF(host);
    const weir_scene *scene = host->scene;
    /* Crowding that is there from the start is undone gently: in one step, it would kick the water. */
    settings->most_undone =
        (float)fmin(0.1, 4 * settings->tolerance + 0.003 * scene->time * scene->reference_speed / scene->spacing);
    settings->base_pressure = scene->background_pressure;
    settings->keep_volume = true;
    settings->predicts_first = settings->warmth == 0; /* a cold start balances no force */
    double error = 0;
    solve_plan plan = plan_density(host);
    int iterations = iterate(host, prediction, plan, &error);
    /* Iterations beyond the plan answer an impact. Carried into the next steps, their part would make it rebound. */
    double planned = fmin(plan.least / (iterations - 1.0 + settings->blend), 1);
    settings->warmth *= (float)(planned * planned);
    run_on_solved(host, &end_density_in_water, &end_density_in_walls);
    push(host, 0);
    host->measure_loads(host, &apply_pressure, FIELD(velocity), 1 / scene->full_dt);
    host->count_iterations(host, iterations, error <= 1.001 * settings->tolerance);
    adapt_iterations(scene, settings, error);
}

/* Finds the pressure that stops the compression from growing. solve_density applies it, as a part of its own first
 * correction. So while the divergence is within its tolerance, it takes no pass over the pairs, and counts no
 * iteration. */
WEIR_UNUSED static void solve_divergence(weir_host *host)
{
    incompressible *settings = ITERATION_OF(host);
    solve_plan plan = {settings->divergence_tolerance, 0, settings->most_iterations};
    settings->keep_volume = settings->predicts_first = false;
    settings->stops_divergence = true;
    choose_weights(settings, 1);
    run_on_solved(host, &measure_divergence_in_water, &measure_divergence_in_walls);
    double error = mean_compression(host);
    int iterations = 0;
    if (error > plan.aim) {
        iterations = iterate(host, &predict_linearly, plan, &error);
        choose_weights(settings, 1);
        run_on_solved(host, &end_divergence_in_water, &end_divergence_in_walls);
        host->run(host, &restore_velocity);
    }
    host->count_iterations(host, iterations, error <= plan.aim);
}

/* ---- Hooks ---- */

/* The lattice's sum of |V grad W|^2, and the largest eigenvalue of its pressure operator: the square of the discrete
 * gradient's answer to a wave, which is greatest for a wave along an axis or near it. */
WEIR_UNUSED static void start_incompressible(weir_host *host)
{
    enum { WAVES = 32 };
    incompressible *settings = ITERATION_OF(host);
    const weir_scene *scene = host->scene;
    int reach = (int)(scene->support / scene->spacing), deep = WEIR_DIMENSION == 3 ? reach : 0;
    float answers[WAVES] = {0};
    for (int i = -reach; i <= reach; i++)
        for (int j = -reach; j <= reach; j++)
            for (int k = -deep; k <= deep; k++) {
                float distance = sqrtf((float)(i * i + j * j + k * k)) * scene->spacing;
                float slope =
                    scene->volume * first_lane(kernel_at(scene, splat(distance), splat(scene->support)).slope);
                settings->lattice_diagonal += slope * distance * slope * distance;
                for (int wave = 0; wave < WAVES; wave++)
                    answers[wave] += slope * (float)i * scene->spacing * sinf(3.14159265f * (float)(i * wave) / WAVES);
            }
    for (int wave = 0; wave < WAVES; wave++)
        settings->lattice_eigenvalue = fmaxf(settings->lattice_eigenvalue, answers[wave] * answers[wave]);
    settings->rest_fill = 1;
}

WEIR_UNUSED static float advection_max_dt(weir_host *host)
{
    const weir_scene *scene = host->scene;
    float advective = ITERATION_OF(host)->courant * scene->spacing / fmaxf(scene->top_speed, scene->reference_speed);
    return fminf(advective, viscous_max_dt(scene));
}

/* Finds the density, its growth, and the acceleration by all but pressure. */
WEIR_UNUSED static void begin_step(weir_host *host)
{
    host->extend_walls(host, WEIR_VELOCITY | WEIR_SLIP_VELOCITY);
    host->find_wall_forces(host);
    complete_viscosity(host);
    run_on_solved(host, &sum_neighbourhood, &sum_at_walls);
    host->measure_loads(host, &sum_neighbourhood, FIELD(acceleration), 1);
    if (host->scene->closed && !WEIR_LATER(host->scene, open)) {
        weir_totals fill = host->totals(host, FIELD(fill), WEIR_FLUID);
        ITERATION_OF(host)->rest_fill = fill.count > 0 ? (float)(fill.sum / fill.count) : 1;
    }
}

#endif
