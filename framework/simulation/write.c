/* What a program may write between steps: the fluid's fields. All is checked before anything changes. */
#include "config/text.h"
#include "geometry/point.h"
#include "particles/ownership.h"
#include "simulation/parts.h"

static const double FARTHEST = 1e5; /* spacings from the origin, where floats are a hundredth of a spacing apart */
static const double FASTEST = 30;   /* times the reference speed, as for a run that has blown up */
enum { MOST_IN_CELL = 100 };        /* particles in a cube of one spacing; a heap's lists grow with its square */

/* A field as it is, and as it is to be. Only the first rank has the values. */
typedef struct change {
    weir_simulation *sim;
    field *which;
    const char *name;
    weir_values ids, before;
    const weir_values *after;
    weir_error *refusal;
} change;

#define refuse(asked, format, ...)                                                                                     \
    fail((asked)->refusal, WEIR_BAD_INPUT, "cannot write %s: " format, (asked)->name, __VA_ARGS__)

static const char *why_read_only(const field *which)
{
    if (!which->owner && text_choice(which->name, "density|volume") >= 0)
        return "the solver derives it; write pressure";
    if (!which->owner && text_choice(which->name, "share|lookout|wall_fill|area") >= 0)
        return "only wall particles have it";
    if (!which->owner && text_choice(which->name, "id|fate|support|standing") >= 0)
        return "the host keeps it";
    return which->flags & WEIR_PERSISTENT ? NULL : "each step computes it anew";
}

static double value_at(const weir_values *values, size_t k)
{
    return values->type == WEIR_FLOAT64   ? ((const double *)values->data)[k]
           : values->type == WEIR_FLOAT32 ? (double)((const float *)values->data)[k]
                                          : (double)((const int32_t *)values->data)[k];
}

static int id_of(const change *asked, size_t particle)
{
    return ((const int32_t *)asked->ids.data)[particle];
}

static bool check_values(const change *asked)
{
    const weir_values *before = &asked->before, *after = asked->after;
    if (after->count != before->count || after->components != before->components || after->type != before->type)
        return refuse(asked, "it takes %zu particles with %d components each, of the type that weir_read gives",
                      before->count, before->components);
    size_t width = (size_t)after->components;
    for (size_t k = 0; k < after->count * width; k++) {
        if (!isfinite(value_at(after, k)))
            return refuse(asked, "the value of particle %d is not a finite number", id_of(asked, k / width));
        if (k % width >= asked->which->columns && value_at(after, k) != value_at(before, k))
            return refuse(asked, "the case is 2D, and particle %d is given a z of %g", id_of(asked, k / width),
                          value_at(after, k));
    }
    return true;
}

static bool check_speeds(const change *asked)
{
    const runtime *run = &asked->sim->run;
    double usual = fmaxf(run->scene.reference_speed, run->scene.top_speed), top = 0;
    for (size_t i = 0; i < asked->after->count; i++) {
        const float *velocity = (const float *)asked->after->data + 3 * i;
        top = fmax(top, hypot(hypot((double)velocity[0], (double)velocity[1]), (double)velocity[2]));
        if (top > fmax(FASTEST * run->scene.reference_speed, 1.001 * usual))
            return refuse(asked,
                          "particle %d would move at %.3g m/s, and the case is set up for %.3g m/s; raise "
                          "simulation.reference_speed",
                          id_of(asked, i), top, run->scene.reference_speed);
    }
    if (top > 3 * usual)
        say(run->log, WEIR_WARNING,
            "the water is given %.3g m/s, and the case is set up for %.3g m/s; raise simulation.reference_speed", top,
            run->scene.reference_speed);
    return true;
}

/* Relative to the scene's origin, and within the periodic box. */
static point place_of(const change *asked, size_t particle)
{
    const periodic_box *box = &asked->sim->particles.periodic;
    double at[3];
    for (size_t axis = 0; axis < 3; axis++) {
        at[axis] = value_at(asked->after, 3 * particle + axis) - asked->sim->shapes->origin[axis];
        if (box->period[axis] > 0)
            at[axis] -= box->period[axis] * floor((at[axis] - box->low[axis]) / box->period[axis]);
    }
    return point_from(at);
}

static uint64_t hash_of_cell(point at, double spacing)
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash ^ (uint64_t)llround(coordinate(at, axis) / spacing)) * 0x9e3779b97f4a7c15U, hash ^= hash >> 32;
    return hash;
}

/* A particle may stay where it is, even if it has got behind a wall. */
static bool check_places(const change *asked)
{
    const weir_simulation *sim = asked->sim;
    size_t count = asked->after->count;
    double spacing = sim->description->spacing;
    double farthest = FARTHEST * spacing + point_distance(sim->shapes->scene.low, sim->shapes->scene.high);
    SCOPED uint8_t *in_cell = allocate(count, sizeof *in_cell, asked->refusal);
    for (size_t i = 0; in_cell && i < count; i++) {
        const double *to = (const double *)asked->after->data + 3 * i, *origin = sim->shapes->origin;
        const double *from = (const double *)asked->before.data + 3 * i;
        bool moved = to[0] != from[0] || to[1] != from[1] || to[2] != from[2];
        const char *fault = NULL, *wall = "";
        int behind;
        if (moved && hypot(hypot(to[0] - origin[0], to[1] - origin[1]), to[2] - origin[2]) > farthest)
            fault = "too far from the scene for single precision";
        else if (moved && (behind = geometry_wall_at(sim->shapes, place_of(asked, i))) >= 0)
            fault = behind || !sim->description->has_tank ? "inside " : "outside the ",
            wall = sim->description->walls[behind].shape.section;
        else if (++in_cell[hash_of_cell(place_of(asked, i), spacing) % count] > MOST_IN_CELL)
            fault = "in a heap of others, all within one spacing";
        if (fault)
            return refuse(asked, "at (%g, %g, %g), particle %d would lie %s%s", to[0], to[1], to[2], id_of(asked, i),
                          fault, wall);
    }
    return in_cell != NULL;
}

static bool check(const change *asked)
{
    const particle_data *particles = &asked->sim->particles;
    return check_values(asked) && (asked->which != particles->velocity || check_speeds(asked)) &&
           (asked->which != particles->position || check_places(asked));
}

/* The values as the device holds them, particle by particle. `datum` is what weir_read takes off the pressure. */
static float *stored_rows(const change *asked, double datum)
{
    const particle_data *particles = &asked->sim->particles;
    size_t count = asked->before.count, columns = asked->which->columns, width = (size_t)asked->before.components;
    float *rows = host_memory(&asked->sim->run, count, columns * sizeof *rows);
    for (size_t i = 0; rows && i < count; i++)
        for (size_t column = 0; column < columns; column++) {
            float *stored = &rows[i * columns + column];
            if (asked->which == particles->position)
                *stored = coordinate(place_of(asked, i), (int)column);
            else if (asked->which == particles->pressure)
                *stored = (float)(value_at(asked->after, i) + datum);
            else
                memcpy(stored, (const float *)asked->after->data + i * width + column, sizeof *stored);
        }
    return rows;
}

/* Hands each rank its own stretch of the first rank's rows. */
static void scatter(particle_data *particles, field *which, const float *rows)
{
    runtime *run = particles->run;
    size_t held = particles->count[WEIR_FLUID], count = 0, ranks = (size_t)run->ranks->size, width = which->columns;
    SCOPED bool *inside = fluid_inside(particles);
    for (size_t index = 0; inside && index < held; index++)
        count += inside[index];
    SCOPED size_t *sent = gather_from_all(run, &count, sizeof count);
    SCOPED size_t *received = host_memory(run, ranks, sizeof *received);
    SCOPED float *mine = host_memory(run, count, width * sizeof *mine);
    SCOPED float *columns = download_field(particles, which, WEIR_FLUID);
    if (!inside || !rows || failed(run))
        return;
    received[0] = count;
    if (run->ranks->rank)
        memset(sent, 0, ranks * sizeof *sent);
    if (ranks > 1)
        exchange_items(run, rows, sent, mine, received, width * sizeof *rows);
    const float *next = ranks > 1 ? mine : rows;
    for (size_t index = 0; index < held; index++)
        for (size_t column = 0; inside[index] && column < width; column++)
            columns[column * held + index] = *next++;
    upload_field(particles, which, WEIR_FLUID, columns, held);
}

/* Leaves all as a step does: the lists valid, the walls placed, and the top speed known. */
static void take_effect(weir_simulation *sim, field *written)
{
    particle_data *particles = &sim->particles;
    if (written == particles->pressure && sim->solver->hooks.solver.adopt)
        CALL_HOOK(sim->solver, solver, adopt);
    else if (written == particles->pressure)
        say(sim->run.log, WEIR_WARNING, "%s does not adopt a written pressure; its next step finds its own",
            sim->solver->plugin->name);
    if (written == particles->position) {
        sim->walls.drift = INFINITY;
        rebuild_afresh(&sim->walls);
        sim->counted_step = 0;
    } else {
        place_walls(&sim->walls);
    }
    measure_motion(&sim->walls);
}

bool weir_write(weir_simulation *sim, const char *name, const weir_values *values, weir_error *error)
{
    runtime *run = &sim->run;
    weir_error refusal = {0};
    change asked = {sim, public_field(&sim->particles, name, "weir_write", error), name, .after = values,
                    .refusal = &refusal};
    if (!asked.which || !runtime_outcome(run, error))
        return false;
    if (why_read_only(asked.which))
        return fail(error, WEIR_BAD_INPUT, "cannot write %s: %s", name, why_read_only(asked.which));
    bool read =
        weir_read(sim, WEIR_FLUID, "id", &asked.ids, error) && weir_read(sim, WEIR_FLUID, name, &asked.before, error);
    if (read && run->ranks->rank == 0)
        check(&asked);
    SCOPED weir_error *verdicts = gather_from_all(run, &refusal, sizeof refusal);
    if (verdicts && !has_failed(verdicts)) {
        SCOPED float *rows = stored_rows(&asked, pressure_datum(&sim->loads));
        scatter(&sim->particles, asked.which, rows);
        take_effect(sim, asked.which);
    }
    free(asked.ids.data);
    free(asked.before.data);
    return runtime_outcome(run, error) && verdicts &&
           (!has_failed(verdicts) || fail(error, verdicts->status, "%s", verdicts->message));
}
