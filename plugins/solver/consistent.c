/* Weakly compressible SPH whose sums are exact for linear fields, however the particles lie, so that its error falls
 * with the spacing. docs/solvers.md has the equations, and what each ingredient buys.
 *
 * A step has two passes over the neighbours, and a third if the fluid is viscous. Particles keep their volume at rest,
 * and pressure is the state: the density follows from it. */
#if !defined(__clang__) && !defined(__CUDACC__)
/* These loops hold more values than there are registers. Ordering them with that in mind saves a sixth of their time.
 */
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif
#include <weir/physics/scaled.h>
#include <weir/physics/state.h>
#include <weir/physics/stress.h>
#include <weir/population.h>

struct settings {
    float sound_speed, courant, diffusion, damper, shifting, tension;
    int follow_jets;
    float speed;                    /* m/s: of sound, now */
    float surface_weight;           /* makes the lattice's top layer feel the whole of a surface's traction */
    float covered, exposed, sparse; /* the fullness under a surface, on it, and where spray begins */
    float reach;                    /* m: sets the step */
    float rest_fill;                /* 1, or in a full tank the mean, which no pressure can change */
    float previous_dt;
    float second_inward; /* 1/m: the size of `inward` in the second layer of the lattice */
    float steepness;
    int by_surface; /* while the loads are measured of solids that take the pressure from their surface */
};

WEIR_FIELD(real, gauge_pressure, WEIR_PERSISTENT); /* Pa above the background, without the damper's part */
WEIR_FIELD(real, near_surface, WEIR_PERSISTENT);   /* 1 within two layers of a free surface, 0 further in */

WEIR_FIELD(real, fill, WEIR_SCRATCH);              /* sum V W */
WEIR_FIELD(real, walled, WEIR_SCRATCH);            /* the walls' part of that */
WEIR_FIELD(vector, inward, WEIR_SCRATCH);          /* 1/m: sum V grad W, which points away from where water lacks */
WEIR_FIELD(real, fullness, WEIR_SCRATCH);          /* the moment's mean eigenvalue: 1 inside, 0.65 on a flat surface */
WEIR_FIELD(real, exposure, WEIR_SCRATCH);          /* 1 on a free surface, 0 under it */
WEIR_FIELD(real, vented, WEIR_SCRATCH);            /* 1 where air has come in along a wall */
WEIR_FIELD(weir_matrix, correction, WEIR_SCRATCH); /* the moment's inverse */
WEIR_FIELD(weir_matrix, stretching, WEIR_SCRATCH); /* 1/s: upper triangular, so that r . this r = r . (grad v) r / 2 */
WEIR_FIELD(vector, pressure_gradient, WEIR_SCRATCH);
WEIR_FIELD(real, next_pressure, WEIR_SCRATCH); /* gauge_pressure, after the continuity equation */
WEIR_FIELD(real, pressure_rate, WEIR_SCRATCH); /* Pa/s: by diffusion and shifting */
WEIR_FIELD(vector, acceleration, WEIR_SCRATCH);
WEIR_FIELD(vector, unpaired, WEIR_SCRATCH);       /* m/s^2: the part of it that no neighbour feels in return */
WEIR_FIELD(vector, unpaired_shear, WEIR_SCRATCH); /* the same of viscosity, which is not in `unpaired` */
WEIR_FIELD(real, symmetric_part, WEIR_SCRATCH);   /* of the pressure gradient */
WEIR_FIELD(vector, shift, WEIR_SCRATCH);          /* m/s: a particle's velocity through the water */

#define MODULUS (scene->density * settings->speed * settings->speed)
#define PAIRED (scene->walls & WEIR_WALLS_PAIRED)

/* 0 up to `from`, and 1 from `to` on. Every switch is such a ramp, since a jump would kick the water. */
WEIR_INLINE real ramp(real value, float from, float to)
{
    return clamp((value - from) * (1.0f / (to - from)), zero, 1.0f);
}

/* 1 on a free surface, 0 under it. */
WEIR_INLINE real exposure_at(const weir_scene *scene, const struct settings *settings, real fullness)
{
    return scene->closed ? zero : ramp(fullness, settings->covered, settings->exposed);
}

/* 1 in spray and thin sheets, whose few neighbours allow no correction. */
WEIR_INLINE real sparseness(const struct settings *settings, real fullness)
{
    return ramp(fullness, settings->sparse, settings->sparse - 0.1f);
}

/* Pa: that of one layer of particles. */
WEIR_INLINE real layer_weight(const weir_scene *scene)
{
    return scene->density * scene->spacing * length(uniform(scene->gravity));
}

/* ---- Gradients and the continuity equation ---- */

/* The continuity equation forgets nothing, so its small errors add up to a wrong volume. Where the summed density is
 * over 2% from what the pressure stands for, the pressure slowly yields to it. At a surface the sum lacks what
 * `inward` explains; water that is hollower still is foam, and bears no pressure. */
WEIR_INLINE real restore_volume(const weir_scene *scene, const struct settings *settings, real pressure, real fill,
                                vector inward, real near_surface)
{
    float step = 0.5f * settings->previous_dt * scene->reference_speed / scene->support * MODULUS;
    real misfit = fill - settings->rest_fill - pressure * (1.0f / MODULUS);
    pressure += step * (1.0f - near_surface) * (misfit - clamp(misfit, -0.02f, 0.02f));
    real hollow = max(zero, 0.95f - fill - 0.2f * scene->support * length(inward));
    return pressure - min(max(pressure, zero), step * near_surface * hollow);
}

/* In a corner, water whose moment leaves the walls out is not to be taken for spray. */
WEIR_INLINE weir_matrix renormalise_beside(weir_matrix moment, real walled)
{
    real factor = 1.0f / (1.0f - min(walled, 0.6f));
    return matrix_scale(renormalisation(matrix_scale(moment, factor)), factor);
}

WEIR_PASS(find_gradients, WEIR_FLUID, READS(velocity, gauge_pressure, near_surface),
          READS(pair_fill, pair_gradient, pair_velocity), NEIGHBOURS(velocity, gauge_pressure, near_surface),
          WALL_NEIGHBOURS(volume, WALL_VISCOSITY_FIELDS), WRITES(pressure, next_pressure, fill, inward),
          WRITES(walled, vented, fullness, exposure, correction, velocity_gradient, stretching, pressure_gradient))
{
    vector velocity = own(velocity), inward = zero_vector, pressures = zero_vector;
    real pressure = own(gauge_pressure), fill = zero;
    weir_matrix moment = zero_matrix, velocities = zero_matrix;
    WEIR_NEIGHBOURS (n) {
        fill += n.w;
        inward = add(inward, n.gradient);
        moment = matrix_from_upper(matrix_add_outer(moment, n.r, n.gradient));
        velocities = matrix_add_outer(velocities, subtract(velocity, other(velocity, n)), n.gradient);
        pressures = add_scaled(pressures, n.gradient, pressure - other(gauge_pressure, n));
    }
    fill *= scene->volume;
    inward = scale(inward, scene->volume);
    moment = matrix_scale(moment, -scene->volume);
    velocities = matrix_scale(velocities, -scene->volume);
    real walled = PAIRED ? own(pair_fill) : zero;
    weir_matrix correction = renormalise_beside(moment, walled), gradient = matrix_product(velocities, correction);
    put(pressure_gradient, scale(matrix_times(correction, pressures), -scene->volume));

    /* Continuity sees the water's reflection. But along a free-slip wall, and across one that the water may leave, that
     * tells nothing of the gradient, which there goes on as the water alone has it. */
    weir_matrix reflected = velocities;
    WEIR_WALL_NEIGHBOURS (n) {
        vector weight = scale(n.gradient, -wall(volume, n)), relative = subtract(velocity, wall(slip_velocity, n));
        walled += wall(volume, n) * n.w;
        inward = subtract(inward, weight);
        moment = matrix_from_upper(matrix_add_outer(moment, n.r, weight));
        reflected = matrix_add_outer(reflected, relative, weight);
        vector expected = matrix_times(gradient, n.r), normal = wall(normal, n);
        vector jump = felt_by_wall(subtract(relative, expected), normal, wall(no_slip, n));
        jump = add_scaled(jump, normal, -own(near_surface) * dot(jump, normal));
        velocities = matrix_add_outer(velocities, add(expected, jump), weight);
    }
    fill += walled;
    correction = renormalise_beside(moment, PAIRED ? walled : zero);
    gradient = matrix_product(velocities, correction);
    real fullness = matrix_trace(moment) * (1.0f / WEIR_DIMENSION);
    if (PAIRED) { /* a private pair counts as one image, a spacing away */
        vector pair = own(pair_gradient), towards = direction_of(pair);
        /* At edges and corners its sums are only roughly right. */
        fill += clamp(settings->rest_fill - fill, -0.4f * walled, 0.4f * walled);
        inward = add(inward, pair);
        fullness += clamp(1.0f - fullness, zero, walled + 0.26f / WEIR_DIMENSION * scene->support * length(pair));
        correction = renormalise_beside(matrix_add_outer(moment, scale(towards, scene->spacing), pair), walled);
        real entering = dot(subtract(velocity, own(pair_velocity)), towards);
        reflected = matrix_add_outer(reflected, scale(towards, -2.0f * entering), pair);
    }
    /* A gap that counted as a surface would undo all the suction round it. Under suction it has to be a wide one. */
    fullness = max(fullness, select(pressure < -layer_weight(scene),
                                    min(fullness + 0.1f * (1.0f - own(near_surface)), 1.0f), zero));
    real sparse = sparseness(settings, fullness);
    correction = matrix_blend(correction, 1.0f - sparse, sparse);

    /* The last step's velocities are known at its end. The second term takes their divergence back to its middle. */
    real divergence = matrix_trace(matrix_product(reflected, correction)) +
                      0.5f * settings->previous_dt * (1.0f - sparse) * matrix_trace(matrix_product(gradient, gradient));
    pressure -= settings->previous_dt * MODULUS * divergence;
    pressure = restore_volume(scene, settings, pressure, fill, inward, own(near_surface));
    /* No pressure makes room for a particle that a solid pinches against a wall. It would only shoot out, and raise the
     * sound speed for the next. */
    if (scene->walls & WEIR_WALLS_FREE)
        pressure = min(pressure, scene->density * scene->reference_speed * scene->reference_speed /
                                     max(ramp(walled, 0.55f, 0.68f), 1e-6f));

    /* Water bears tension only where air cannot get in: not beside a free surface, nor from there on along a wall. */
    mask peeling = (walled > 1e-5f) & (pressure < layer_weight(scene));
    real vented = zero;
    if (!scene->closed && any(peeling))
        WEIR_NEIGHBOURS (n)
            if (first_lane(other(near_surface, n)) == 1.0f)
                vented = select(peeling & (scene->volume * n.w > 0.01f), 1.0f, vented);
    real least = least_viscous_pressure(scene, gradient) - settings->tension * (1.0f - max(own(near_surface), vented));
    least -= scene->surface_suction;
    put(vented, vented);

    /* The damper is that of Sun et al. 2023. */
    real damping = -settings->damper * scene->density * settings->speed * 0.5f * scene->support * divergence;
    pressure = max(pressure, least);
    put(next_pressure, pressure);
    put(pressure, scene->background_pressure + max(pressure + damping, least));

    put(fill, fill);
    put(walled, walled);
    put(inward, inward);
    put(fullness, fullness);
    put(exposure, exposure_at(scene, settings, fullness));
    put(correction, correction);
    put(velocity_gradient, gradient);
    weir_matrix half = matrix_scale(matrix_sum(gradient, matrix_transpose(gradient)), 0.5f);
    put(stretching,
        matrix_of_rows(make_vector(0.5f * half.x.x, half.x.y, half.x.z), make_vector(zero, 0.5f * half.y.y, half.y.z),
                       make_vector(zero, zero, 0.5f * half.z.z)));
}

/* ---- The momentum equation ---- */

/* r . (v - m r), of an upper triangular matrix. */
WEIR_INLINE real unexplained(vector v, weir_matrix m, vector r)
{
    if (WEIR_DIMENSION == 3)
        v = make_vector(v.x - m.x.z * r.z, v.y - m.y.z * r.z, v.z - m.z.z * r.z);
    return dot(make_vector(v.x - m.x.y * r.y - m.x.x * r.x, v.y - m.y.y * r.y, v.z), r);
}

/* Monaghan's viscosity, as a factor of h grad W. But `jump` is only that part of v_ij . r which a linear field does not
 * explain, so smooth flow feels none (Frontiere et al. 2017). It grows in an impact (Zhang, Hu and Adams 2017). */
WEIR_INLINE real damp_jump(const weir_scene *scene, const struct settings *settings, real jump, real inverse_distance)
{
    real opening = jump * inverse_distance;
    float least = scene->artificial_viscosity * settings->speed;
    return opening * inverse_distance * clamp(least - 3.0f * opening, least, least + 0.5f * settings->speed);
}

/* The pressure behind a wall, at -r from a particle. A wall must not suck at water that air can get behind. But ghosts
 * higher up along it continue wet water's hydrostatic line below zero, which keeps a shore at rest. */
WEIR_INLINE real limit_suction(const weir_scene *scene, real behind, real pressure, real near_surface, vector gravity,
                               vector normal, vector r)
{
    real lighter = scene->density * (dot(gravity, r) - dot(gravity, normal) * dot(normal, r));
    return behind + near_surface * max(zero, -behind - pressure - 2 * scene->surface_suction -
                                                 clamp(lighter, zero, 3.0f * max(pressure, zero)));
}

#define pressure_behind(n, near_surface)                                                                               \
    limit_suction(scene,                                                                                               \
                  wall(pressure, n) +                                                                                  \
                      wall(share, n) * (own(pressure) - scene->density * dot(wall(wall_gravity, n), (n).r)),           \
                  own(pressure), near_surface, wall(wall_gravity, n), wall(normal, n), (n).r)

/* A private pair is the particle's image, with the weight of the water between them. A dry drop has none. */
WEIR_INLINE real pressure_of_image(const weir_scene *scene, real pressure, real near_surface, vector gravity,
                                   vector pair)
{
    real head = scene->density * scene->spacing * dot(gravity, direction_of(pair));
    real limited = clamp(head, -2.0f * max(pressure, zero), 2.5f * max(pressure, zero));
    return pressure + head + near_surface * (limited - head);
}

#define pressure_behind_pair(near_surface)                                                                             \
    pressure_of_image(scene, own(pressure), near_surface,                                                              \
                      (scene->walls & WEIR_WALLS_NEAREST) ? own_wall(0).gravity : uniform(scene->hydrostatic_gravity), \
                      own(pair_gradient))

/* The acceleration by damp_jump against a neighbour behind a wall. It acts along the normal, so it is no friction. Near
 * a surface it takes the whole jump, or a shore would feed the waves; but it lets water without pressure leave. */
WEIR_INLINE vector damp_at_wall(const weir_scene *scene, const struct settings *settings, vector relative,
                                weir_matrix gradient, real pressure, real near_surface, vector normal, vector r,
                                real inverse_distance, real slope)
{
    real height = dot(normal, r), inside = 1.0f - near_surface;
    real jump = height * dot(normal, add_scaled(relative, matrix_times(gradient, r), -inside));
    real wet = clamp(2.0f * pressure / max(layer_weight(scene), 1e-12f), zero, 0.5f);
    return scale(normal, 0.5f * scene->support * slope * height * damp_jump(scene, settings, jump, inverse_distance) *
                             select(jump > 0.0f, max(inside, wet), 1.0f));
}

/* Per unit of the wall particle's volume. */
#define wall_damping(n, near_surface)                                                                                  \
    damp_at_wall(scene, settings, subtract(own(velocity), wall(slip_velocity, n)), own(velocity_gradient),             \
                 own(pressure), near_surface, wall(normal, n), (n).r, (n).inverse_distance, (n).slope)
#define pair_damping(near_surface)                                                                                     \
    damp_at_wall(scene, settings, scale(subtract(own(velocity), own(pair_velocity)), 2.0f), own(velocity_gradient),    \
                 own(pressure), near_surface, direction_of(own(pair_gradient)),                                        \
                 scale(direction_of(own(pair_gradient)), -scene->spacing), splat(1.0f / scene->spacing),               \
                 length(own(pair_gradient)) * (-1.0f / scene->spacing))

/* The corrected difference is exact for a linear pressure, but knows of no surface and does not conserve momentum. The
 * symmetric sum, `differences` + 2 p `inward`, does both, but takes disorder for a force. So a surface takes the latter
 * along its normal. Spray and crowds take all of it, and so does water whose acceleration dwarfs that error. */
#define choose_gradient(differences)                                                                                   \
    blend_gradients(scene, settings, differences, own(pressure) - scene->background_pressure, own(correction),         \
                    own(inward), own(fullness), own(pressure_gradient))
typedef struct blend {
    vector gradient, unpaired;
    real symmetric_part;
} blend;

/* Pa/m: the change from the corrected gradient that the water's acceleration dwarfs. That change grows with the
 * pressure, and in deep water it would keep up the very acceleration that lets it in. */
WEIR_INLINE real violence_at(const weir_scene *scene, const struct settings *settings, vector gradient, real pressure)
{
    vector weight = scale(uniform(scene->gravity), scene->density);
    real calm = max(0.35f * length(weight), settings->steepness / scene->support * pressure);
    return scene->closed ? zero : 6.0f * (length(subtract(weight, gradient)) - calm);
}

WEIR_INLINE real symmetric_part_for(const struct settings *settings, real violence, real change, real pressure,
                                    real fullness)
{
    real part = max(min(violence / max(change, 1e-12f), 1.0f), ramp(fullness, 1.1f, 1.2f));
    return max(sparseness(settings, fullness),
               select(pressure >= 0.0f, part, zero)); /* under tension the sum is unstable */
}

WEIR_INLINE blend blend_gradients(const weir_scene *scene, const struct settings *settings, vector differences,
                                  real pressure, weir_matrix correction, vector inward, real fullness, vector estimate)
{
    real exposure = exposure_at(scene, settings, fullness);
    vector corrected = matrix_times(correction, differences), normal = direction_of(inward);
    corrected = add_scaled(corrected, normal, exposure * dot(subtract(differences, corrected), normal));
    corrected = add_scaled(corrected, inward, 2.0f * exposure * settings->surface_weight * pressure);
    vector change = subtract(add_scaled(differences, inward, 2.0f * pressure), corrected);

    real part = symmetric_part_for(settings, violence_at(scene, settings, estimate, pressure), length(change), pressure,
                                   fullness);
    blend result = {add_scaled(corrected, change, part), scale(change, part - 1.0f), part};
    return result;
}

/* Particles drift from crowds to gaps, as fast as the flow disorders them (Sun et al. 2019; Michel et al. 2022). Near a
 * surface the air is no such gap. But one that is `covered` may close a gap under the top layer: else that layer comes
 * loose, rolls up in tiny breakers, and damps every wave. */
WEIR_INLINE vector shift_for(const weir_scene *scene, const struct settings *settings, vector crowding,
                             weir_matrix gradient, vector outward, real surface_in_reach, real covered, real fullness)
{
    real speed = scene->support * min(settings->shifting * shear_rate(gradient), 0.1f / scene->full_dt);
    vector shift = scale(crowding, -speed * scene->support);
    real rising = max(zero, dot(shift, outward));
    real closing = covered * max(zero, rising - speed * scene->support * settings->second_inward);
    shift = add_scaled(shift, outward, surface_in_reach * (closing - rising));
    return scale(shift, ramp(fullness, 0.45f, 0.55f) * min(1.0f, 0.25f * speed / max(length(shift), tiny)));
}

WEIR_PASS(find_forces, WEIR_FLUID, READS(velocity, pressure, next_pressure, inward, fullness, correction),
          READS(vented, velocity_gradient, stretching, pressure_gradient, wall_acceleration, pair_gradient,
                pair_velocity, nearest_walls),
          NEIGHBOURS(velocity, pressure, next_pressure, inward, exposure, stretching, pressure_gradient),
          WALL_NEIGHBOURS(volume, WALL_PRESSURE_FIELDS, slip_velocity, normal),
          WRITES(acceleration, unpaired, pressure_rate, shift, near_surface))
{
    vector velocity = own(velocity), differences = zero_vector, damping = zero_vector;
    vector close = zero_vector, outward = zero_vector;
    real pressure = own(pressure), roughness = zero, exposed = zero;
    real per_w = 1.0f / kernel_at(scene, splat(scene->spacing), splat(scene->support)).w;
    WEIR_NEIGHBOURS (n) {
        differences = add_scaled(differences, n.gradient, other(pressure, n) - pressure);
        real jump =
            unexplained(subtract(velocity, other(velocity, n)), matrix_sum(own(stretching), other(stretching, n)), n.r);
        damping = add_scaled(damping, n.gradient, damp_jump(scene, settings, jump, n.inverse_distance));
        /* Diffusion likewise smooths only what the gradients do not explain (Antuono et al. 2010). */
        roughness += n.slope * (own(next_pressure) - other(next_pressure, n) -
                                0.5f * dot(add(own(pressure_gradient), other(pressure_gradient, n)), n.r));
        close = add_scaled(close, n.gradient, square(square(n.w * per_w)));
        if (first_lane(other(exposure, n)) > 0.0f) {
            exposed += n.w * other(exposure, n);
            outward = add_scaled(outward, other(inward, n), -n.w * other(exposure, n));
        }
    }
    differences = scale(differences, scene->volume);
    damping = scale(damping, 0.5f * scene->support * scene->volume);
    close = scale(close, scene->volume);
    outward = direction_of(scale(outward, scene->volume * scene->support));
    real near_surface = max(ramp(scene->volume * exposed, 0, 0.033f), own(vented));

    WEIR_WALL_NEIGHBOURS (n) {
        differences =
            add_scaled(differences, n.gradient, wall(volume, n) * (pressure_behind(n, near_surface) - pressure));
        damping = add_scaled(damping, wall_damping(n, near_surface), wall(volume, n));
        close = add_scaled(close, n.gradient, wall(volume, n) * square(square(n.w * per_w)));
    }
    if (PAIRED) {
        differences = add_scaled(differences, own(pair_gradient), pressure_behind_pair(near_surface) - pressure);
        damping = add(damping, pair_damping(near_surface));
        for (int k = 0; k < 3 && scene->walls & WEIR_WALLS_NEAREST; k++) {
            real distance = clamp(2.0f * own_wall(k).distance, 0.5f * scene->spacing, scene->support);
            kernel_value image = kernel_at(scene, distance, splat(scene->support));
            close = add_scaled(close, own_wall(k).normal,
                               scene->volume * image.slope * distance * square(square(image.w * per_w)));
        }
    }

    blend push = choose_gradient(differences);
    vector acceleration = add_scaled(add(uniform(scene->gravity), damping), push.gradient, -1.0f / scene->density);
    if (scene->walls & WEIR_WALLS_PUSH)
        acceleration = add(acceleration, own(wall_acceleration));

    real covered = (1.0f - push.symmetric_part) * ramp(own(fullness), 0.88f, 0.95f);
    vector shift = shift_for(scene, settings, add_scaled(own(inward), close, 0.2f), own(velocity_gradient), outward,
                             ramp(scene->volume * exposed, 0, 0.001f), covered, own(fullness));
    if (PAIRED) { /* a half space is too rough a guess to be drawn towards */
        vector towards = direction_of(own(pair_gradient));
        shift =
            add_scaled(shift, towards,
                       -max(zero, dot(shift, towards)) * ramp(scene->spacing * length(own(pair_gradient)), 0.2f, 0.4f));
    }
    real calm_surface = near_surface * (1.0f - push.symmetric_part); /* which shifting would roughen */
    shift = scale(shift, 1.0f - 0.75f * calm_surface);

    /* A shifted particle takes on the values of the water that it comes to. */
    real carried = (1.0f - near_surface) * (1.0f - push.symmetric_part);
    put(acceleration, add_scaled(acceleration, matrix_times(own(velocity_gradient), shift), carried));
    put(pressure_rate, settings->diffusion * scene->support * settings->speed * scene->volume * roughness +
                           dot(shift, own(pressure_gradient)));
    put(unpaired, scale(push.unpaired, -1.0f / scene->density));
    put(shift, shift);
    put(near_surface, near_surface);
}

/* ---- Viscosity ---- */

/* Under this, viscosity is lost in the scheme's own damping, and not worth its pass. */
WEIR_INLINE bool is_viscous(const weir_scene *scene)
{
    return scene->viscosity > 5e-5f * scene->reference_speed * scene->support;
}

/* Weighs a pair by its direction, so that Morris's Laplacian is exact for quadratics (Fatehi and Manzari 2011). */
WEIR_INLINE real laplacian_weight(weir_matrix correction, real trust, const weir_pair *n)
{
    real along = dot(matrix_times(correction, n->r), n->r) * square(n->inverse_distance);
    return 1.0f + trust * ((1.0f + 0.5f * WEIR_DIMENSION) * along - 0.5f * matrix_trace(correction) - 1.0f);
}

/* A private pair's friction assumes the plain Laplacian, and so does a surface's traction. */
#define laplacian_trust()                                                                                              \
    ((1.0f - own(exposure)) * (PAIRED ? ramp(scene->support * length(own(pair_gradient)), 0.003f, 0) : splat(1.0f)))

/* The acceleration by the whole shear stress, over 2 nu, per unit of a wall particle's volume. */
#define wall_shear(n)                                                                                                  \
    scale(felt_by_wall(add_scaled(matrix_times(matrix_transpose(own(velocity_gradient)), (n).r),                       \
                                  subtract(own(velocity), wall(slip_velocity, n)),                                     \
                                  laplacian_weight(own(correction), laplacian_trust(), &(n))),                         \
                       wall(normal, n), wall(no_slip, n)),                                                             \
          (n).slope)

/* A linear field has the same stress everywhere, and so no force. What the sums make of it is taken out again, and put
 * back only at a free surface, where that stress ends. */
WEIR_PASS(add_viscosity, WEIR_FLUID, READS(velocity, velocity_gradient, correction, inward, exposure, acceleration),
          READS(pair_gradient, nearest_walls), NEIGHBOURS(velocity), WALL_NEIGHBOURS(volume, WALL_VISCOSITY_FIELDS),
          WRITES(acceleration, unpaired_shear))
{
    weir_matrix gradient = own(velocity_gradient), transposed = matrix_transpose(gradient);
    vector sum = zero_vector, plain = zero_vector, weighted = zero_vector, of_walls = zero_vector;
    real trust = laplacian_trust();
    WEIR_NEIGHBOURS (n) {
        real weight = scene->volume * n.slope * laplacian_weight(own(correction), trust, &n);
        vector relative = subtract(own(velocity), other(velocity, n));
        sum = add_scaled(sum, relative, weight);
        plain = add_scaled(plain, relative, scene->volume * n.slope);
        weighted = add_scaled(weighted, n.r, weight);
    }
    vector one_sided = subtract(sum, plain);
    WEIR_WALL_NEIGHBOURS (n) {
        sum = add_scaled(sum, wall_shear(n), wall(volume, n));
        weighted = add_scaled(weighted, n.gradient, wall(volume, n) * laplacian_weight(own(correction), trust, &n));
        of_walls = add_scaled(of_walls, n.gradient, wall(volume, n));
    }
    if (PAIRED) {
        sum = add(sum, pair_shear(transposed));
        weighted = add(weighted, own(pair_gradient));
        of_walls = add(of_walls, own(pair_gradient));
    }
    vector open = scale(own(inward), own(exposure) * settings->surface_weight);
    vector linear =
        add(matrix_times(gradient, subtract(weighted, open)), matrix_times(transposed, subtract(own(inward), open)));
    sum = add(sum, subtract(matrix_times(transposed, subtract(own(inward), of_walls)), linear));
    put(unpaired_shear, scale(subtract(one_sided, linear), 2.0f * scene->viscosity));
    put(acceleration, add_scaled(own(acceleration), sum, 2.0f * scene->viscosity));
}

/* ---- Loads ---- */

/* `unpaired` is what the blend left of the change. The pairs' error grows with the pressure, so they count only where
 * that changes by much of itself within the support, and an integral over the surface would not resolve it. Nor do they
 * count in a gap one particle wide. */
WEIR_PASS(find_symmetric_part, WEIR_FLUID, READS(pressure, pressure_gradient, fullness, unpaired, walled),
          WRITES(symmetric_part))
{
    real pressure = own(pressure) - scene->background_pressure;
    real violence = violence_at(scene, settings, own(pressure_gradient), pressure);
    real change = max(violence, zero) + scene->density * length(own(unpaired));
    real steepness = violence * (scene->support / 6) / max(pressure, 1e-12f);
    real part = ramp(steepness, 0.15f, 0.3f) * symmetric_part_for(settings, violence, change, pressure, own(fullness));
    put(symmetric_part, max(sparseness(settings, own(fullness)), part) * ramp(own(walled), 0.5f, 0.4f));
}

/* What the walls do to the water: their pairs' part of the symmetric sums above, and what the water beside them gains
 * from no neighbour. The load then does not hang on how far from a wall the first particles happen to lie. It
 * still errs by a few percent of the pressure, so a solid takes from it only the symmetric part of that. */
WEIR_PASS(push_of_walls, WEIR_FLUID, READS(velocity, pressure, velocity_gradient, correction, exposure, near_surface),
          READS(unpaired, unpaired_shear, symmetric_part),
          READS(walled, wall_acceleration, pair_fill, pair_gradient, pair_velocity, nearest_walls),
          WALL_NEIGHBOURS(volume, WALL_PRESSURE_FIELDS, WALL_VISCOSITY_FIELDS), WRITES(acceleration))
{
    vector sum = zero_vector, unpaired = settings->by_surface ? zero_vector : own(unpaired);
    real per_pascal = (settings->by_surface ? own(symmetric_part) : splat(1.0f)) * (-1.0f / scene->density);
    if (is_viscous(scene))
        unpaired = add(unpaired, own(unpaired_shear));
    /* The unpaired part fades out over the second layer, since a sharp end is noisy. A half space needs all of it. */
    unpaired = scale(unpaired, 1.0f / max(own(walled), PAIRED ? 0.002f : 0.01f));
    real near_surface = own(near_surface);
    float viscosity = is_viscous(scene) ? scene->viscosity : 0;
    WEIR_WALL_NEIGHBOURS (n) {
        vector pair = add_scaled(wall_damping(n, near_surface), n.gradient,
                                 (own(pressure) + pressure_behind(n, near_surface)) * per_pascal);
        pair = add_scaled(add_scaled(pair, wall_shear(n), 2.0f * viscosity), unpaired, n.w);
        sum = add_scaled(sum, pair, wall(volume, n));
    }
    if (PAIRED) {
        sum = add_scaled(sum, own(pair_gradient), (own(pressure) + pressure_behind_pair(near_surface)) * per_pascal);
        sum = add_scaled(sum, pair_shear(matrix_transpose(own(velocity_gradient))), 2.0f * viscosity);
        sum = add_scaled(add(sum, pair_damping(near_surface)), unpaired, own(pair_fill));
    }
    put(acceleration, scene->walls & WEIR_WALLS_PUSH ? add(sum, own(wall_acceleration)) : sum);
}

/* ---- The step ---- */

WEIR_PASS(advance, WEIR_FLUID, READS(position, velocity, acceleration, shift, next_pressure, pressure_rate),
          WRITES(position, velocity, gauge_pressure, density))
{
    vector velocity = add_scaled(own(velocity), own(acceleration), scene->dt);
    real pressure = own(next_pressure) + scene->dt * own(pressure_rate);
    put(velocity, velocity);
    put(position, add_scaled(own(position), add(velocity, own(shift)), scene->dt));
    put(gauge_pressure, pressure);
    put(density, scene->density * (1.0f + pressure * (1.0f / MODULUS)));
}

WEIR_PASS(adopt_pressure, WEIR_FLUID, READS(pressure), WRITES(gauge_pressure, density, near_surface))
{
    real pressure = own(pressure) - scene->background_pressure;
    put(near_surface, select(pressure == 0.0f, scene->closed ? 0.0f : 1.0f, zero));
    put(gauge_pressure, pressure);
    put(density, scene->density * (1.0f + pressure * (1.0f / MODULUS)));
}

WEIR_PASS(adopt_held_pressure, WEIR_FLUID, READS(standing, pressure, gauge_pressure), WRITES(gauge_pressure))
{
    put(gauge_pressure,
        select(own(standing) == WEIR_HELD, own(pressure) - scene->background_pressure, own(gauge_pressure)));
}

/* A half space pushes with the weight of the water that it stands for, as far as the particle has a pressure. Here
 * pressure_behind_pair holds that weight, so the wall is asked for its force while there is none. */
WEIR_PASS(clear_pressure, WEIR_FLUID, WRITES(pressure))
{
    put(pressure, zero);
}

/* Solved walls are water that cannot move. Like the water's, their pressure follows that of their neighbours, and
 * yields to the summed density only where that is over 2% higher. */
WEIR_PASS(solve_walls, WEIR_WALL, READS(wall_fill, wall_gravity), NEIGHBOURS(pressure), WRITES(pressure))
{
    real weights = zero, sum = zero;
    WEIR_NEIGHBOURS (n) {
        weights += scene->volume * n.w;
        sum += scene->volume * n.w * (other(pressure, n) + scene->density * dot(own(wall_gravity), n.r));
    }
    real pressure = sum / max(weights, tiny), crowding = own(wall_fill) + weights - settings->rest_fill - 0.02f;
    put(pressure, select(crowding > 0.0f, max(pressure, scene->background_pressure + MODULUS * crowding), pressure));
}

/* What the sums come to at a flat surface of the starting lattice, with this kernel and support. */
static void measure_lattice(const weir_scene *scene, struct settings *settings)
{
    int reach = (int)(scene->support / scene->spacing), deep = WEIR_DIMENSION == 3 ? reach : 0;
    float inward = 0, top = 0, second = 0, second_inward = 0;
    for (int below = -1; below <= reach; below++)
        for (int i = -reach; i <= reach; i++)
            for (int k = -deep; k <= deep; k++) {
                float distance = sqrtf((float)(below * below + i * i + k * k)) * scene->spacing;
                float weight =
                    -scene->volume * first_lane(kernel_at(scene, splat(distance), splat(scene->support)).slope);
                second += weight * distance * distance / WEIR_DIMENSION;
                top += below < 0 ? 0 : weight * distance * distance / WEIR_DIMENSION;
                inward += below < 0 ? 0 : weight * (float)below * scene->spacing;
                second_inward += weight * (float)below * scene->spacing;
            }
    settings->second_inward = second_inward;
    settings->surface_weight = 0.5f / (inward * scene->spacing);
    settings->exposed = top + 0.4f * (second - top);
    settings->covered = top + 0.7f * (second - top);
    settings->sparse = fminf(0.58f, top - 0.03f);
    settings->reach = fminf(scene->support, 1.21f / inward); /* a peaked kernel is stiffer than its support says */
}

static void adopt(weir_host *host)
{
    host->run(host, &adopt_pressure);
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    if (isnan(settings->sound_speed))
        settings->sound_speed = automatic_sound_speed(scene);
    settings->speed = settings->sound_speed;
    if (isnan(settings->tension))
        settings->tension = 0.05f * MODULUS;
    if (isnan(settings->steepness))
        settings->steepness = any(layer_weight(scene) > 0.0f) || scene->walls & WEIR_WALLS_FREE ? 0.2f : 0;
    settings->rest_fill = 1;
    if (scene->support < 1.999f * scene->spacing)
        host->fail(host, "its corrections need a [kernel] support of 2 spacings or more; wcsph takes less");
    else if (scene->support < 2.199f * scene->spacing)
        host->warn(host, "with a [kernel] support under 2.2 spacings, still water may not come to rest");
    measure_lattice(scene, settings);

    host->set_sound_speed(host, settings->speed);
    adopt(host);
}

/* m: the step times the speed of a signal. Damping beyond the default shortens it. So does a half space, which is
 * stiffer than water, the more so the closer a particle comes. */
static float signal_travel(const weir_scene *scene, const struct settings *settings)
{
    float damping = fmaxf(fmaxf(settings->damper, 2 * settings->diffusion), 0.5f * scene->artificial_viscosity);
    return settings->courant * settings->reach / (fmaxf(1, 0.5f + 2.5f * damping) * (PAIRED ? 1.5f : 1));
}

static float max_dt(weir_host *host)
{
    const struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    float acoustic = (settings->speed + scene->top_speed) / signal_travel(scene, settings);
    return 1 / (acoustic + scene->viscosity / (0.05f * scene->support * scene->support));
}

/* A jet may be many times faster than what drives it. The sound speed keeps ahead of it, and sinks back slowly. */
static void follow_top_speed(const weir_scene *scene, struct settings *settings)
{
    float sunk = settings->speed * (1 - 0.05f * scene->dt * scene->reference_speed / scene->support);
    settings->speed = fmaxf(settings->sound_speed, fmaxf(sunk, 10 * scene->top_speed - 1.5f * settings->sound_speed));
}

static void step(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    float stable =
        1.001f * signal_travel(scene, settings) / scene->full_dt - scene->top_speed; /* if the step is fixed */
    settings->speed = fmaxf(settings->sound_speed, fminf(settings->speed, stable));
    host->set_sound_speed(host, settings->speed);
    if (scene->open)
        host->run(host, &adopt_held_pressure);
    host->extend_walls(host, WEIR_SLIP_VELOCITY | WEIR_VELOCITY);
    if (PAIRED)
        host->run(host, &clear_pressure);
    host->find_wall_forces(host);
    host->run(host, &find_gradients);
    if (scene->closed && !scene->open && settings->previous_dt == 0) {
        weir_totals fill = host->totals(host, FIELD(fill), WEIR_FLUID);
        settings->rest_fill = fill.count > 0 ? (float)(fill.sum / fill.count) : 1;
    }

    if (scene->walls & WEIR_WALLS_SOLVED)
        host->run(host, &solve_walls);
    host->extend_walls(host, WEIR_PRESSURE);
    host->run(host, &find_forces);
    if (is_viscous(scene))
        host->run(host, &add_viscosity);
    host->run(host, &find_symmetric_part);
    settings->by_surface = true;
    host->measure_surface_loads(host, &push_of_walls, FIELD(acceleration), FIELD(symmetric_part));
    settings->by_surface = false;
    host->measure_loads(host, &push_of_walls, FIELD(acceleration), 1);
    host->run(host, &advance);
    settings->previous_dt = scene->dt;
    if (settings->follow_jets)
        follow_top_speed(scene, settings);
}

WEIR_PLUGIN(.name = "consistent", .version = "1.0",
            .summary = "Weakly compressible, with sums that are exact for linear fields",
            .citation = "Randles and Libersky 1996, Comput. Methods Appl. Mech. Eng. 139, 375; "
                        "Antuono et al. 2010, Comput. Phys. Commun. 181, 532; "
                        "Fatehi and Manzari 2011, Comput. Math. Appl. 61, 482; "
                        "Frontiere, Raskin and Owen 2017, J. Comput. Phys. 332, 160; "
                        "Sun et al. 2019, Comput. Methods Appl. Mech. Eng. 348, 912",
            WEIR_SOLVER_HOOKS(.start = start, .max_dt = max_dt, .step = step, .skin = 0.3f, .support = 2.6,
                              .artificial_viscosity = 0.1, .wants = WEIR_WANTS_TENSION | WEIR_WANTS_FIRST_ORDER,
                              .adopt = adopt),
            /* A factor would cancel in the correction, which renormalises already. */
            WEIR_OFFERS(WEIR_EQUATION_OF_STATE, WEIR_SCALED_SUMS),
            WEIR_SETTINGS(
                WEIR_NUMBER(sound_speed, "m/s", "auto", 1e-9, 1e9,
                            "The least. Automatic: 10 times the reference speed, or more in creeping flow"),
                WEIR_SWITCH(follow_jets, "on",
                            "Raises the sound speed while any water moves at over a quarter of the least"),
                WEIR_NUMBER(courant, "", "0.5", 0.001, 2,
                            "The automatic step, in support radii over sound speed plus top speed"),
                WEIR_NUMBER(diffusion, "", "0.1", 0, 0.2, "Pressure diffusion delta"),
                WEIR_NUMBER(damper, "", "0.2", 0, 0.5, "Damps sound: a bulk viscosity, over rho c h"),
                WEIR_NUMBER(shifting, "", "4", 0, 100, "The speed of shifting, in support radii times the shear rate"),
                WEIR_NUMBER(
                    steepness, "", "auto", 0, 1,
                    "The symmetric sum is kept out where the dynamic pressure changes by less than this share "
                    "of the pressure over the support. Automatic: 0.2 under gravity or if a solid is free, else 0"),
                WEIR_NUMBER(tension, "Pa", "auto", 0, 1e30,
                            "The most that water bears away from a free surface. Automatic: 5% of rho c^2")))
