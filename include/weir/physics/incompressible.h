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

#define AIM 0.85 /* of the tolerance: a prediction misses some of the compression in a splash */

/* A solver embeds it as the first member of its settings: struct settings { incompressible iteration; ... }; */
typedef struct incompressible {
    float tolerance, divergence_tolerance, courant, relaxation;
    int least_iterations, most_iterations, chebyshev;

    float lattice_diagonal, lattice_eigenvalue; /* 1/m^2 */
    float rest_fill;                            /* 1, or in a full tank the mean, which no pressure can change */
    float step, momentum, blend;                /* of the iteration under way */
    float base_pressure, most_undone;
    float last_error, error_rate, usual_iterations; /* of the solves that keep the volume */
    int keep_volume; /* whether it undoes the compression so far, or only stops its growth */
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
        ITERATION_PARAMETER(least_iterations, INTEGER, "2", 1, 1000, "Of each solve"),                                 \
        ITERATION_PARAMETER(most_iterations, INTEGER, "100", 1, 100000,                                                \
                            "A solve that needs more is counted as unconverged"),                                      \
        ITERATION_PARAMETER(courant, NUMBER, default_courant, 0.001, 1,                                                \
                            "The automatic step, in spacings over the top speed"),                                     \
        ITERATION_PARAMETER(chebyshev, SWITCH, "on", 0, 0,                                                             \
                            "Accelerates the Jacobi iteration; off is the papers' plain form"),                        \
        ITERATION_PARAMETER(relaxation, NUMBER, "0.8", 0.01, 2,                                                        \
                            "Jacobi's step, over the largest eigenvalue on the lattice")

WEIR_FIELD(real, fill, WEIR_SCRATCH);     /* density over rest density */
WEIR_FIELD(real, diagonal, WEIR_SCRATCH); /* 1/Pa, Jacobi's: the most compression that a pascal undoes in a step */
WEIR_FIELD(real, compression, WEIR_SCRATCH);
WEIR_FIELD(vector, acceleration, WEIR_SCRATCH);  /* by all but pressure */
WEIR_FIELD(vector, old_velocity, WEIR_SCRATCH);  /* before the step */
WEIR_FIELD(vector, free_velocity, WEIR_SCRATCH); /* before pressure */
WEIR_FIELD(vector, earlier_velocity, WEIR_SCRATCH);
WEIR_FIELD(real, applied_pressure, WEIR_SCRATCH); /* that gave `velocity`; `pressure` is an iteration ahead */
WEIR_FIELD(real, earlier_pressure, WEIR_SCRATCH); /* that gave `earlier_velocity` */

#define diagonal_for(squares)                                                                                          \
    (max((squares) / ITERATION->lattice_diagonal, 1.0f) *                                                              \
     (ITERATION->lattice_eigenvalue * scene->full_dt * scene->full_dt / scene->density))

WEIR_PASS(sum_neighbourhood, WEIR_FLUID,
          READS(velocity, wall_acceleration, remaining_acceleration, pair_fill, pair_gradient, sum_factor),
          NEIGHBOURS(velocity), WALL_NEIGHBOURS(volume, WALL_VISCOSITY_FIELDS),
          WRITES(fill, density, diagonal, acceleration, old_velocity))
{
    vector velocity = own(velocity), gradient = zero_vector, viscous = zero_vector, wall_gradient = zero_vector;
    real fill = zero, squares = zero;
    WEIR_NEIGHBOURS (n) {
        fill += n.w;
        gradient = add(gradient, n.gradient);
        squares += square(n.slope * scene->volume * n.distance);
        viscous = add(viscous, pair_viscosity(scene, subtract(velocity, other(velocity, n)), &n));
    }
    fill *= scene->volume;
    viscous = scale(viscous, scene->volume);
    WEIR_WALL_NEIGHBOURS (n) {
        fill += wall(volume, n) * n.w;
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
    gradient = add_scaled(wall_gradient, gradient, scene->volume);
    put(old_velocity, velocity);
    put(fill, fill);
    put(density, scene->density * fill);
    put(diagonal, diagonal_for(squares + dot(gradient, gradient)) * square(own_sum_factor()));
    put(acceleration, add_scaled(uniform(scene->gravity), viscous, own_sum_factor()));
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

/* Every solve starts cold. A warm start delays the pressure's answer to the water's slowest mode, and deep water then
 * bounces; Chebyshev's weights save more iterations than it would. */
#define PRESSURES pressure, applied_pressure, earlier_pressure
#define start_cold()                                                                                                   \
    (put(pressure, splat(ITERATION->base_pressure)), put(applied_pressure, splat(ITERATION->base_pressure)))

WEIR_PASS(begin_solve, WEIR_FLUID, READS(velocity), WRITES(free_velocity, PRESSURES))
{
    put(free_velocity, own(velocity));
    start_cold();
}

WEIR_PASS(begin_wall_solve, WEIR_WALL, WRITES(PRESSURES))
{
    start_cold();
}

WEIR_PASS(apply_pressure, WEIR_FLUID, READS(velocity, free_velocity, pressure, pair_gradient, sum_factor),
          NEIGHBOURS(pressure), WALL_NEIGHBOURS(volume, WALL_PRESSURE_FIELDS), WRITES(velocity, earlier_velocity))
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
    put(earlier_velocity, own(velocity));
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
#define improve_pressure(residual, diagonal)                                                                           \
    do {                                                                                                               \
        real present = own(pressure), before = own(applied_pressure);                                                  \
        real change = ITERATION->step * (residual) / (diagonal) + ITERATION->momentum * (present - before);            \
        put(earlier_pressure, before);                                                                                 \
        put(applied_pressure, present);                                                                                \
        put(pressure, max(zero, present + change));                                                                    \
    } while (0)

/* The fill's growth to first order, by the continuity equation. */
WEIR_PASS(predict_linearly, WEIR_FLUID, READS(velocity, fill, diagonal, pressure, applied_pressure),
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
    if (scene->walls & WEIR_WALLS_PAIRED)
        rate += 2.0f * dot(subtract(velocity, own(pair_velocity)), own(pair_gradient));
    real residual = residual_of(settings, own(fill), scene->full_dt * rate * own_sum_factor()) - yielding();
    put(compression, max(zero, residual));
    improve_pressure(residual, own(diagonal));
}

/* Solved walls are water that cannot move. */
WEIR_PASS(predict_at_walls, WEIR_WALL, READS(velocity, wall_fill, pressure, applied_pressure), NEIGHBOURS(velocity),
          WRITES(PRESSURES))
{
    real fill = zero, rate = zero, squares = zero;
    WEIR_NEIGHBOURS (n) {
        fill += n.w;
        rate += n.slope * dot(subtract(own(velocity), other(velocity, n)), n.r);
        squares += square(n.slope * scene->volume * n.distance);
    }
    real residual = residual_of(settings, own(wall_fill) + scene->volume * fill, scene->full_dt * scene->volume * rate);
    improve_pressure(residual, diagonal_for(squares));
}

/* No pressure moves held particles, so their crowding is not the solve's error. */
WEIR_PASS(excuse_held, WEIR_FLUID, READS(standing, compression), WRITES(compression))
{
    put(compression, select(own(standing) == WEIR_HELD, zero, own(compression)));
}

#define blended_pressure() (own(earlier_pressure) + ITERATION->blend * (own(applied_pressure) - own(earlier_pressure)))

WEIR_PASS(end_solve, WEIR_FLUID, READS(velocity, earlier_velocity, applied_pressure, earlier_pressure),
          WRITES(velocity, pressure))
{
    put(velocity, add_scaled(own(earlier_velocity), subtract(own(velocity), own(earlier_velocity)), ITERATION->blend));
    put(pressure, blended_pressure());
}

WEIR_PASS(end_wall_solve, WEIR_WALL, READS(applied_pressure, earlier_pressure), WRITES(pressure))
{
    put(pressure, blended_pressure());
}

/* Improves the pressure, and returns the mean compression before that. The weights are those of Chebyshev polynomials
 * of the fourth kind (Lottes 2023, Numer. Linear Algebra Appl. 30, e2518): n iterations then carry pressure n spacings,
 * not the root of n. */
WEIR_UNUSED static double predict(weir_host *host, const weir_pass *prediction, unsigned increment, int iteration)
{
    incompressible *settings = ITERATION_OF(host);
    float order = (float)(iteration + 1);
    settings->step = settings->relaxation * (settings->chebyshev ? (8 * order - 4) / (2 * order + 1) : 1);
    settings->momentum = settings->chebyshev && order > 1 ? (2 * order - 3) / (2 * order + 1) : 0;
    host->extend_walls(host, WEIR_VELOCITY | increment);
    host->run(host, prediction);
    if (host->scene->walls & WEIR_WALLS_SOLVED)
        host->run(host, &predict_at_walls);
    if (WEIR_LATER(host->scene, open))
        host->run(host, &excuse_held);
    weir_totals compression = host->totals(host, FIELD(compression), WEIR_FLUID);
    return compression.count > 0 ? compression.sum / compression.count : 0;
}

/* Each iteration stiffens the water. These are the iterations that make its sound speed such that the deepest still
 * water would be compressed by the tolerance. */
WEIR_UNUSED static double resting_iterations(const weir_scene *scene, const incompressible *settings)
{
    double travel = fmaxf(scene->reference_speed, scene->top_speed) * scene->full_dt;
    double gain =
        travel * travel / (4 * AIM * settings->tolerance) * settings->lattice_eigenvalue / settings->relaxation;
    return settings->chebyshev ? sqrt(1.5 * gain) : gain;
}

typedef struct solve_plan {
    double aim, least, most; /* the mean compression, and iterations */
} solve_plan;

/* Returns the iterations, of which the last is taken only as far as the plan needs: the water's stiffness would
 * otherwise jump whenever their count does. Leaves the pressure, and the velocity that it gives. */
WEIR_UNUSED static double iterate(weir_host *host, const weir_pass *prediction, solve_plan plan, double tolerance,
                                  double *error)
{
    incompressible *settings = ITERATION_OF(host);
    bool solved_walls = host->scene->walls & WEIR_WALLS_SOLVED;
    unsigned increment = settings->keep_volume ? 0 : WEIR_INCREMENT;
    settings->base_pressure = settings->keep_volume ? host->scene->background_pressure : 0;
    host->run(host, &begin_solve);
    if (solved_walls)
        host->run(host, &begin_wall_solve);

    int iterations = 0;
    double earlier_error;
    *error = predict(host, prediction, increment, 0);
    do {
        host->extend_walls(host, WEIR_PRESSURE | increment);
        host->run(host, &apply_pressure);
        earlier_error = *error;
        *error = predict(host, prediction, increment, ++iterations);
    } while (iterations < settings->most_iterations &&
             (iterations < plan.least || (iterations<plan.most && * error> plan.aim)));

    double needed = *error > plan.aim          ? 1
                    : earlier_error > plan.aim ? (earlier_error - plan.aim) / (earlier_error - *error)
                                               : 0;
    settings->blend = (float)fmin(1, fmax(needed, plan.least - (iterations - 1)));
    *error = earlier_error + settings->blend * (*error - earlier_error);
    host->run(host, &end_solve);
    if (solved_walls)
        host->run(host, &end_wall_solve);
    host->count_iterations(host, iterations, *error <= 1.001 * tolerance);
    host->extend_walls(host, WEIR_PRESSURE | increment);
    host->measure_loads(host, &apply_pressure, FIELD(velocity), 1 / host->scene->full_dt);
    return iterations - 1.0 + settings->blend;
}

/* Deep water must keep about the same stiffness. If it were soft whenever it is within the tolerance, it would fall,
 * gather its compression at the floor, and be thrown back. So the usual iterations drift slowly to where the
 * compression is a little under its limit, and a few more are taken while it grows, which damps the water's slowest
 * mode. They are also bounded: to undo the last excess at depth within one step takes a pressure that lifts all the
 * water above. */
WEIR_UNUSED static void solve_density(weir_host *host, const weir_pass *prediction)
{
    incompressible *settings = ITERATION_OF(host);
    const weir_scene *scene = host->scene;
    double limit = AIM * settings->tolerance, resting = resting_iterations(scene, settings), error;
    double gravity = first_lane(length(uniform(scene->hydrostatic_gravity)));
    double sinking = gravity > 0 ? sqrt(limit) * scene->reference_speed / gravity : 0; /* s to fall by the limit */
    sinking = fmin(fmax(sinking, 2 * scene->full_dt), 200 * scene->full_dt);
    if (settings->usual_iterations == 0)
        settings->usual_iterations = (float)resting;
    double damping = fmin(fmax(0.25 * settings->error_rate * sinking / limit, -0.25), 0.25);
    solve_plan plan = {limit, fmax(settings->least_iterations, settings->usual_iterations * (1 + damping)),
                       fmax(4, 1.5 * resting)};
    /* Crowding that is there from the start is undone gently: in one step, it would kick the water. */
    settings->most_undone =
        (float)fmin(0.1, 4 * settings->tolerance + 0.003 * scene->time * scene->reference_speed / scene->spacing);
    settings->keep_volume = true;
    iterate(host, prediction, plan, settings->tolerance, &error);

    /* Unsmoothed, this rate would make shallow water ring from step to step. */
    settings->error_rate += 0.4f * ((float)(error - settings->last_error) / scene->dt - settings->error_rate);
    settings->last_error = (float)error;
    double drift = 0.2 * (fmin(error / limit, 1.5) - 0.85) * scene->dt / sinking;
    settings->usual_iterations = (float)fmin(fmax(settings->usual_iterations * (1 + drift), 1), 1.25 * resting);
}

WEIR_UNUSED static void solve_divergence(weir_host *host)
{
    incompressible *settings = ITERATION_OF(host);
    solve_plan plan = {settings->divergence_tolerance, 1, settings->most_iterations};
    double error;
    settings->keep_volume = false;
    iterate(host, &predict_linearly, plan, plan.aim, &error);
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

/* Finds the density, and the acceleration by all but pressure. */
WEIR_UNUSED static void begin_step(weir_host *host)
{
    host->extend_walls(host, WEIR_SLIP_VELOCITY);
    host->find_wall_forces(host);
    complete_viscosity(host);
    host->run(host, &sum_neighbourhood);
    host->measure_loads(host, &sum_neighbourhood, FIELD(acceleration), 1);
    if (host->scene->closed && !WEIR_LATER(host->scene, open)) {
        weir_totals fill = host->totals(host, FIELD(fill), WEIR_FLUID);
        ITERATION_OF(host)->rest_fill = fill.count > 0 ? (float)(fill.sum / fill.count) : 1;
    }
}

#endif
