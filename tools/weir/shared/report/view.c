/* The part of space that pictures show, and their colour scales. */
#include "shared/report/view.h"

#include "shared/command/memory.h"

#include <string.h>

enum { SURVEYED_FRAMES = 16, SURVEYED_PARTICLES = 2000 };
static const double OUTLIERS = 0.005;

unsigned palette_colour(double fraction)
{
    /* From deep blue to yellow, lighter at every stop, so that it also reads in grey. */
    static const unsigned stops[PALETTE_STOPS] = {0x1b2a6b, 0x1f55a5, 0x1f84b8, 0x2aaaa8, 0x6cc783, 0xc2da55, 0xfbe23c};
    double place = fmin(1, fmax(0, fraction)) * (PALETTE_STOPS - 1);
    int stop = (int)fmin(place, PALETTE_STOPS - 2);
    unsigned colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = stops[stop] >> shift & 255, to = stops[stop + 1] >> shift & 255;
        colour |= (unsigned)lround(from + (to - from) * (place - stop)) << shift;
    }
    return colour;
}

camera camera_at(double azimuth, double elevation)
{
    double turn = azimuth * M_PI / 180, rise = elevation * M_PI / 180;
    point right = {cos(turn), 0, -sin(turn)}, back = {sin(turn) * cos(rise), sin(rise), cos(turn) * cos(rise)};
    return (camera){right, outer(back, right), back};
}

typedef struct pool {
    double *values;
    size_t count;
} pool;

static void pool_add(pool *samples, double value)
{
    if (isfinite(value))
        APPEND(samples->values, samples->count, value);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The range without its outliers. It empties the pool. */
static void pool_range(pool *samples, double *low, double *high)
{
    *low = *high = 0;
    if (samples->count) {
        qsort(samples->values, samples->count, sizeof *samples->values, ascending);
        size_t skipped = (size_t)(OUTLIERS * (double)samples->count);
        *low = samples->values[skipped];
        *high = samples->values[samples->count - 1 - skipped];
    }
    free(samples->values);
    *samples = (pool){0};
}

static const char *field_label(const frame_field *field)
{
    static const char *const labels[][2] = {{"velocity", "speed (m/s)"},
                                            {"density", "density (kg/m³)"},
                                            {"pressure", "pressure (Pa)"},
                                            {"support", "support radius (m)"}};
    for (size_t k = 0; k < LENGTH(labels); k++)
        if (strcmp(labels[k][0], field->name) == 0)
            return labels[k][1];
    return phrase(field->components > 1 ? "%s (magnitude)" : "%s", field->name);
}

const field_scale *survey_scale(const survey *found, const char *name)
{
    for (size_t k = 0; k < found->scale_count; k++)
        if (strcmp(found->scales[k].name, name) == 0)
            return &found->scales[k];
    return NULL;
}

typedef struct survey_state {
    survey found;
    pool *fields;
    pool coordinates[3];
} survey_state;

static pool *field_pool(survey_state *state, const frame_field *field)
{
    const field_scale *scale = survey_scale(&state->found, field->name);
    if (scale)
        return &state->fields[scale - state->found.scales];
    size_t count = state->found.scale_count;
    APPEND(state->fields, count, (pool){0});
    APPEND(state->found.scales, state->found.scale_count,
           (field_scale){phrase("%s", field->name), field_label(field), 0, 0});
    return &state->fields[count - 1];
}

static void survey_particles(survey_state *state, const run_results *run, const frame *fluid)
{
    for (size_t f = 0; f < fluid->field_count; f++) {
        pool *samples = fluid->fields[f].of_cells ? NULL : field_pool(state, &fluid->fields[f]);
        for (size_t i = 0; samples && i < fluid->count; i++)
            pool_add(samples, fluid->fields[f].values[i]);
    }
    for (size_t i = 0; i < fluid->count; i++) {
        point at = results_upright(run, fluid->points[i]);
        pool_add(&state->coordinates[0], at.x);
        pool_add(&state->coordinates[1], at.y);
        pool_add(&state->coordinates[2], at.z);
    }
}

static void enclose_frame(bounds *box, const run_results *run, const frame *shapes)
{
    for (int end = 0; end < 2 && shapes->points && shapes->extent.low.x <= shapes->extent.high.x; end++)
        enclose(box, results_upright(run, end ? shapes->extent.high : shapes->extent.low));
}

/* Returns the scene: the walls at all times, and the water at the start. */
static bounds survey_frames(survey_state *state, const run_results *run, size_t *most_particles)
{
    bounds scene = NO_BOUNDS;
    bounds tank;
    for (int end = 0; end < 2 && results_tank(run, &tank); end++)
        enclose(&scene, results_upright(run, end ? tank.high : tank.low));
    size_t samples = run->fluid.count < SURVEYED_FRAMES ? run->fluid.count : SURVEYED_FRAMES;
    for (size_t k = 0; k < samples; k++) {
        frame_entry entry = run->fluid.entries[k ? k * (run->fluid.count - 1) / (samples - 1) : 0];
        frame shapes;
        size_t count = frame_size(entry.path);
        if (frame_read_thinned(entry.path, SURVEYED_PARTICLES / (double)(count + 1), &shapes, &(weir_error){0})) {
            survey_particles(state, run, &shapes);
            *most_particles = count > *most_particles ? count : *most_particles;
            if (k == 0)
                enclose_frame(&scene, run, &shapes);
        }
        frame_free(&shapes);
        if ((k == 0 || run->walls.count > 1) && results_walls(run, entry.time, &shapes, &(weir_error){0}))
            enclose_frame(&scene, run, &shapes);
        frame_free(&shapes);
    }
    return scene.low.x <= scene.high.x ? scene : (bounds){0};
}

/* The view follows the water for up to the scene's own size, but out of a tank only upwards: the rest is a leak. */
static bounds follow_water(survey_state *state, const run_results *run, bounds scene)
{
    bounds water, limit = widened(scene, norm(minus(scene.high, scene.low)) + run->spacing), view = scene;
    pool_range(&state->coordinates[0], &water.low.x, &water.high.x);
    pool_range(&state->coordinates[1], &water.low.y, &water.high.y);
    pool_range(&state->coordinates[2], &water.low.z, &water.high.z);
    const char *open = weir_config_get(run->config, "tank.open");
    if (run->has_tank)
        limit = (bounds){scene.low,
                         {scene.high.x, open && strpbrk(open, "xyz") ? limit.high.y : scene.high.y, scene.high.z}};
    for (int k = 0; k < 2; k++) {
        point at = k ? water.high : water.low;
        enclose(&view, (point){fmax(limit.low.x, fmin(limit.high.x, at.x)), fmax(limit.low.y, fmin(limit.high.y, at.y)),
                               fmax(limit.low.z, fmin(limit.high.z, at.z))});
    }
    return view;
}

survey survey_runs(const run_results *const *runs, size_t count)
{
    survey_state state = {
        .found = {.views = new_array(count, sizeof(bounds)), .most_particles = new_array(count, sizeof(size_t))}};
    bounds *scenes = new_array(count, sizeof *scenes), *views = state.found.views;
    for (size_t r = 0; r < count; r++) {
        scenes[r] = survey_frames(&state, runs[r], &state.found.most_particles[r]);
        views[r] = follow_water(&state, runs[r], scenes[r]);
    }
    for (size_t r = 0; r < count; r++) {
        for (size_t other = 0; other < count; other++) {
            double apart =
                norm(minus(scenes[r].low, scenes[other].low)) + norm(minus(scenes[r].high, scenes[other].high));
            if (apart < 2 * runs[r]->spacing) {
                enclose(&views[r], views[other].low);
                enclose(&views[r], views[other].high);
            }
        }
    }
    for (size_t r = 0; r < count; r++)
        views[r] = widened(views[r], fmax(runs[r]->spacing, 0.02 * norm(minus(views[r].high, views[r].low))));
    for (size_t f = 0; f < state.found.scale_count; f++) {
        field_scale *scale = &state.found.scales[f];
        pool_range(&state.fields[f], &scale->low, &scale->high);
        double margin = scale->high > scale->low ? 0 : scale->high ? 0.1 * fabs(scale->high) : 1;
        scale->low -= margin;
        scale->high += margin;
    }
    free(state.fields);
    free(scenes);
    return state.found;
}

void survey_free(survey *found)
{
    free(found->scales);
    free(found->views);
    free(found->most_particles);
}
