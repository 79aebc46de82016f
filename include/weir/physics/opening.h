/* What inlets and outlets share: where the opening is, its lanes, and the hooks that keep its buffer zone full. */
#ifndef WEIR_PHYSICS_OPENING_H
#define WEIR_PHYSICS_OPENING_H

#include <stdio.h>
#include <stdlib.h>
#include <weir/physics/buffer.h>

#define MOST_LANES 4e6

/* An effect embeds it as the first member of its settings. */
typedef struct open_boundary {
    buffer_zone zone;
    double centre[3]; /* in the user's coordinates */
    int face;         /* 0 for none, 1 for -x, 2 for +x, ... */
    weir_formula lowest, highest, level, velocity, pressure;
    float start, stop;
    float wet_area; /* m^2 */
    int wet_rows;   /* of lanes under the level */
    int when_open;  /* what is given between `start` and `stop` */
} open_boundary;
#define OPENING_OF(host) ((open_boundary *)(host)->settings)

#define OPENING_PARAMETER(name, member, type, ...)                                                                     \
    {                                                                                                                  \
        sizeof(weir_parameter), WEIR_TYPE_##type, offsetof(open_boundary, member), name, __VA_ARGS__                   \
    }
#define OPENING_SETTINGS(level_help)                                                                                   \
    OPENING_PARAMETER("face", face, CHOICE, "", "none", "none|-x|+x|-y|+y|-z|+z", 0, 0,                                \
                      "Of the tank, which is a box"),                                                                  \
        OPENING_PARAMETER("min", lowest, FORMULAS, "m", "none", NULL, 0, 0,                                            \
                          "The lowest corner of a window in the face"),                                                \
        OPENING_PARAMETER("max", highest, FORMULAS, "m", "none", NULL, 0, 0, "The highest corner"),                    \
        OPENING_PARAMETER("level", level, FORMULA, "m", "none", NULL, 0, 0, level_help),                               \
        OPENING_PARAMETER("start", start, NUMBER, "s", "0", NULL, 0, 1e30, "It is shut before this"),                  \
        OPENING_PARAMETER("stop", stop, NUMBER, "s", "none", NULL, 0, 1e30, "It is shut after this")

#define REFUSE(host, ...)                                                                                              \
    do {                                                                                                               \
        char text[400];                                                                                                \
        snprintf(text, sizeof text, __VA_ARGS__);                                                                      \
        (host)->fail(host, text);                                                                                      \
    } while (0)

/* ---- Where it is ---- */

/* The axis along which a level is measured: that of gravity, which may lean, as it does for a sloping channel. */
WEIR_UNUSED static int vertical_axis(const weir_scene *scene)
{
    int vertical = 1;
    for (int axis = 0; axis < WEIR_DIMENSION; axis++)
        vertical = fabsf(scene->gravity[axis]) > fabsf(scene->gravity[vertical]) ? axis : vertical;
    return vertical;
}

WEIR_UNUSED static double value_at_centre(weir_host *host, weir_formula formula, double time)
{
    double values[3];
    host->evaluate(host, formula, OPENING_OF(host)->centre, time, values);
    return values[0];
}

/* A point is a formula because that keeps all its digits, far from the origin too. */
WEIR_UNUSED static void read_point(weir_host *host, weir_formula formula, const char *key, double point[3])
{
    if (formula.in_time || formula.in_space)
        REFUSE(host, "%s must be a point, which names none of x, y, z and t", key);
    else if (formula.given)
        host->evaluate(host, formula, OPENING_OF(host)->centre, 0, point);
}

/* Two supports deep, so that the particles that the water meets have all their own neighbours. */
WEIR_UNUSED static bool lay_lanes(weir_host *host, const double widths[2])
{
    buffer_zone *zone = ZONE_OF(host);
    const weir_scene *scene = host->scene;
    double count = 1, area = 1;
    for (int k = 0; k < 2; k++) {
        bool exists = k + 1 < WEIR_DIMENSION;
        double lanes = exists ? floor(widths[k] / scene->spacing + 0.5) : 1;
        if (!(lanes >= 1) || (count *= lanes) > MOST_LANES) {
            REFUSE(host, "its opening is %g m wide, and at a spacing of %g m it must have room for 1 to %g particles",
                   widths[k], scene->spacing, MOST_LANES);
            return false;
        }
        zone->lanes[k] = (int)lanes;
        zone->half[k] = exists ? (float)widths[k] / 2 : 0.5f;
        area *= 2 * zone->half[k];
    }
    zone->gap = (float)(scene->volume * count / area);
    zone->depth = 2 * scene->support + 0.5f * scene->spacing;
    zone->up[vertical_axis(scene)] = scene->gravity[vertical_axis(scene)] > 0 ? -1 : 1;
    if (!(OPENING_OF(host)->stop > OPENING_OF(host)->start))
        REFUSE(host, "stop must come after start");
    return true;
}

/* Cuts the face down to the window. If `lidded`, that ends at the level. */
WEIR_UNUSED static bool place_on_face(weir_host *host, weir_opening *opening, bool lidded)
{
    open_boundary *self = OPENING_OF(host);
    int face = self->face - 1, normal = face / 2, vertical = vertical_axis(host->scene);
    const char *fault = face < 0                   ? "it needs a face, such as face = -x"
                        : normal >= WEIR_DIMENSION ? "a tank in 2D has no face along z"
                        : isnan(opening->low[0])   ? "a face needs a [tank] that is a box, neither rotated nor moving"
                        : opening->periodic >> normal & 1 ? "its face is periodic"
                        : self->level.in_space            ? "level may be a formula in t only"
                                                          : NULL;
    if (fault) {
        host->fail(host, fault);
        return false;
    }
    double low[3] = {-INFINITY, -INFINITY, -INFINITY}, high[3] = {INFINITY, INFINITY, INFINITY}, widths[2] = {0, 0};
    read_point(host, self->lowest, "min", low);
    read_point(host, self->highest, "max", high);
    if (lidded && host->scene->gravity[vertical] > 0)
        low[vertical] = fmax(low[vertical], value_at_centre(host, self->level, 0));
    else if (lidded)
        high[vertical] = fmin(high[vertical], value_at_centre(host, self->level, 0));
    low[normal] = high[normal] = (face & 1 ? opening->high : opening->low)[normal];
    for (int axis = 0, k = 0; axis < WEIR_DIMENSION; axis++) {
        opening->low[axis] = fmax(opening->low[axis], low[axis]);
        opening->high[axis] = fmin(opening->high[axis], high[axis]);
        self->centre[axis] = (opening->low[axis] + opening->high[axis]) / 2;
        if (axis == normal)
            continue;
        self->zone.across[k][axis] = 1;
        if (!((widths[k++] = opening->high[axis] - opening->low[axis]) > 0)) {
            REFUSE(host, "its min, max and level leave nothing of the face along %c", 'x' + axis);
            return false;
        }
    }
    self->zone.inward[normal] = face & 1 ? -1 : 1;
    opening->face = face;
    bool laid = lay_lanes(host, widths);
    opening->depth = self->zone.depth + host->scene->support + host->scene->spacing; /* its end is out of reach */
    return laid;
}

/* A lane's middle at the opening, from the opening's. */
WEIR_UNUSED static weir_position lane_offset(const buffer_zone *zone, int lane, float behind)
{
    weir_position result;
    float first = ((2.0f * (float)(lane % zone->lanes[0]) + 1) / (float)zone->lanes[0] - 1) * zone->half[0];
    int row = lane / zone->lanes[0];
    float second = ((2.0f * (float)row + 1) / (float)zone->lanes[1] - 1) * zone->half[1];
    for (int axis = 0; axis < 3; axis++)
        result.at[axis] = first * zone->across[0][axis] + second * zone->across[1][axis] - behind * zone->inward[axis];
    return result;
}

WEIR_UNUSED static float component(weir_position place, const float direction[3])
{
    return place.at[0] * direction[0] + place.at[1] * direction[1] + place.at[2] * direction[2];
}

WEIR_UNUSED static weir_position lane_place(const buffer_zone *zone, int lane, float behind)
{
    weir_position result = lane_offset(zone, lane, behind);
    for (int axis = 0; axis < 3; axis++)
        result.at[axis] += zone->middle[axis];
    return result;
}

WEIR_UNUSED static bool lane_exists(const buffer_zone *zone, int lane)
{
    weir_position offset = lane_offset(zone, lane, 0);
    return !zone->is_nozzle || component(offset, offset.at) < zone->half[0] * zone->half[0];
}

/* Whether a line across a window, `along` from its middle in direction k, meets no solid somewhere. What blocks only
 * one end of the zone may be a gate, and move away. */
WEIR_UNUSED static bool line_is_clear(weir_host *host, int k, float along)
{
    const buffer_zone *zone = ZONE_OF(host);
    for (int test = 0; test < 2 * zone->lanes[1 - k]; test++) {
        weir_position at = lane_place(zone, test / 2 * (k ? 1 : zone->lanes[0]), test % 2 ? zone->depth : zone->gap);
        float move = along - component(lane_offset(zone, 0, 0), zone->across[k]);
        for (int axis = 0; axis < 3; axis++)
            at.at[axis] += move * zone->across[k][axis];
        if (host->wall_distance(host, at) > 0)
            return true;
    }
    return false;
}

/* How much of a window solids cover from one of its edges; 0 if they cover all. */
WEIR_UNUSED static double covered_from_edge(weir_host *host, int k, float side)
{
    const buffer_zone *zone = ZONE_OF(host);
    float pitch = 2 * zone->half[k] / (float)zone->lanes[k], covered = 0, clear = pitch / 2;
    for (int row = 1; !line_is_clear(host, k, side * (zone->half[k] - clear)); row++) {
        if (row == zone->lanes[k])
            return 0;
        covered = clear, clear = ((float)row + 0.5f) * pitch;
    }
    for (int halving = 0; halving < 12; halving++) {
        float middle = (covered + clear) / 2;
        *(line_is_clear(host, k, side * (zone->half[k] - middle)) ? &clear : &covered) = middle;
    }
    return clear > 0.02f * pitch ? clear : 0;
}

/* Once the scene has its origin and walls: the lanes start at a bed or a bank, wherever on the face that lies. */
WEIR_UNUSED static void fit_between_solids(weir_host *host)
{
    open_boundary *self = OPENING_OF(host);
    buffer_zone *zone = &self->zone;
    double widths[2] = {2.0 * zone->half[0], 2.0 * zone->half[1]}, all = 0;
    for (int axis = 0; axis < 3; axis++)
        zone->middle[axis] = (float)(self->centre[axis] - host->scene->origin[axis]);
    for (int k = 0; k + 1 < WEIR_DIMENSION && !zone->is_nozzle; k++) {
        double low = covered_from_edge(host, k, -1), high = covered_from_edge(host, k, 1);
        widths[k] -= low + high, all += low + high;
        for (int axis = 0; axis < 3; axis++)
            self->centre[axis] += (low - high) / 2 * zone->across[k][axis];
    }
    for (int axis = 0; axis < 3; axis++)
        zone->middle[axis] = (float)(self->centre[axis] - host->scene->origin[axis]);
    if (all > 0)
        lay_lanes(host, widths);
}

/* A nozzle's zone may lie in a wall, as long as its mouth does not. */
WEIR_UNUSED static bool lane_is_clear(weir_host *host, int lane)
{
    const buffer_zone *zone = ZONE_OF(host);
    float spacing = host->scene->spacing;
    weir_position tested = lane_place(zone, lane, zone->is_nozzle ? -spacing / 2 : spacing);
    return lane_exists(zone, lane) && host->wall_distance(host, tested) >= 0.25f * spacing;
}

/* By a gate, say, or a floating solid. */
WEIR_UNUSED static bool lane_is_covered(weir_host *host, int lane)
{
    return host->wall_distance(host, lane_place(ZONE_OF(host), lane, -host->scene->spacing / 2)) < 0 &&
           lane_is_clear(host, lane);
}

WEIR_UNUSED static void evaluate_in_lane(weir_host *host, weir_formula formula, int lane, double time, double values[3])
{
    weir_position offset = lane_offset(ZONE_OF(host), lane, 0);
    const double *centre = OPENING_OF(host)->centre;
    double at[3] = {centre[0] + offset.at[0], centre[1] + offset.at[1], centre[2] + offset.at[2]};
    host->evaluate(host, formula, at, time, values);
}

/* The greatest size, while it is open, of a formula's value or with `weight` of weight * value. It is rounded up, so
 * that a longer run of a bounded formula starts with the same bytes. */
WEIR_UNUSED static double greatest(weir_host *host, const weir_opening *opening, weir_formula formula, double weight)
{
    const open_boundary *self = OPENING_OF(host);
    int lanes = formula.in_space ? self->zone.lanes[0] * self->zone.lanes[1] : 1, exponent;
    double span = fmin(isfinite(opening->duration) ? opening->duration : self->start + 10, self->stop) - self->start;
    double most = -INFINITY, values[3];
    for (int k = 0; k < (formula.in_time ? 2600 : 1); k++) /* from a microsecond to two days */
        for (int lane = 0; lane < lanes; lane += formula.in_time ? 1 + lanes / 61 : 1) {
            evaluate_in_lane(host, formula, lane, self->start + fmax(fmin(1e-6 * (pow(1.01, k) - 1), span), 0), values);
            most = fmax(most, weight != 0 ? weight * values[0] : hypot(hypot(values[0], values[1]), values[2]));
        }
    double digits = 64 * frexp(most, &exponent);
    return formula.in_time ? ldexp(ceil(digits - 1e-4) / 64, exponent) : most;
}

/* ---- What is given ---- */

WEIR_UNUSED static size_t table_bytes(const buffer_zone *zone)
{
    return (size_t)zone->lanes[0] * (size_t)zone->lanes[1] * LANE_VALUES * sizeof(float);
}

/* Without a formula for the velocity, the table has the inward normal. */
WEIR_UNUSED static void fill_table(weir_host *host, double time)
{
    open_boundary *self = OPENING_OF(host);
    float *table = (float *)malloc(table_bytes(&self->zone));
    if (!table) {
        host->fail(host, "out of memory");
        return;
    }
    int lanes = self->zone.lanes[0] * self->zone.lanes[1];
    self->zone.mean_speed = 0;
    for (int lane = 0; lane < lanes; lane++) {
        double velocity[3] = {self->zone.inward[0], self->zone.inward[1], self->zone.inward[2]}, pressure[3] = {0};
        if (self->velocity.given)
            evaluate_in_lane(host, self->velocity, lane, time, velocity);
        if (self->pressure.given)
            evaluate_in_lane(host, self->pressure, lane, time, pressure);
        for (int k = 0; k < LANE_VALUES; k++)
            table[lane * LANE_VALUES + k] = (float)(k < 3 ? velocity[k] : pressure[0]);
        const float *inward = self->zone.inward;
        self->zone.mean_speed +=
            (float)(fabs(velocity[0] * inward[0] + velocity[1] * inward[1] + velocity[2] * inward[2]) / lanes);
    }
    self->zone.table = (const float *)host->upload(host, 0, table, table_bytes(&self->zone));
    free(table);
}

WEIR_UNUSED static bool is_open(const weir_host *host)
{
    return host->scene->time >= OPENING_OF(host)->start && host->scene->time < OPENING_OF(host)->stop;
}

/* A shut opening is a zone at rest. */
WEIR_UNUSED static void follow_time(weir_host *host)
{
    open_boundary *self = OPENING_OF(host);
    buffer_zone *zone = &self->zone;
    int given = is_open(host) ? self->when_open : VELOCITY_GIVEN, vertical = vertical_axis(host->scene), rows = 0;
    zone->level = WEIR_FAR;
    if (self->level.given && is_open(host)) {
        zone->level = zone->up[vertical] *
                      (float)(value_at_centre(host, self->level, host->scene->time) - self->centre[vertical]);
        int k = zone->across[1][vertical] != 0;
        float wet = (0.5f + 0.5f * zone->level / zone->half[k]) * (float)zone->lanes[k];
        rows = 1 + (int)fminf(fmaxf(wet + 0.5f, 0), (float)zone->lanes[k]);
    }
    if (given != zone->given || rows != self->wet_rows)
        host->call_populate(host);
    zone->emptied |= (given == NOTHING_GIVEN) != (zone->given == NOTHING_GIVEN);
    zone->given = (uint8_t)given;
    self->wet_rows = rows;
}

/* ---- Hooks ---- */

WEIR_UNUSED static void start_opening(weir_host *host)
{
    open_boundary *self = OPENING_OF(host);
    fill_table(host, self->start);
    follow_time(host);
    self->zone.emptied = true;
}

WEIR_UNUSED static void impose_on_zone(weir_host *host, unsigned what)
{
    buffer_zone *zone = ZONE_OF(host);
    zone->what = (what & WEIR_PRESSURE) | (what & (WEIR_VELOCITY | WEIR_SLIP_VELOCITY) ? WEIR_VELOCITY : 0);
    if (zone->given == NOTHING_GIVEN)
        return;
    if (zone->what & (zone->given == VELOCITY_GIVEN ? WEIR_PRESSURE : WEIR_VELOCITY))
        host->run(host, &continue_water);
    host->run(host, &impose_values);
}

/* An iteration on the pressure converges only if each push has its reaction. So within it, particles whose pressure is
 * given move as that pressure makes them. */
WEIR_UNUSED static void impose(weir_host *host, unsigned what)
{
    if (ZONE_OF(host)->given == PRESSURE_GIVEN && !host->scene->compressible)
        what &= WEIR_PRESSURE;
    if (what & (WEIR_PRESSURE | WEIR_VELOCITY | WEIR_SLIP_VELOCITY))
        impose_on_zone(host, what);
}

/* `gain` is that of the table's velocity while the opening is open. */
WEIR_UNUSED static void begin_opening_step(weir_host *host, float gain)
{
    open_boundary *self = OPENING_OF(host);
    self->zone.gain = is_open(host) ? gain : 0;
    self->zone.table = (const float *)host->buffer(host, 0, table_bytes(&self->zone));
    if (is_open(host) && (self->velocity.in_time || self->pressure.in_time))
        fill_table(host, host->scene->time + host->scene->dt / 2);
    if (self->zone.given != NOTHING_GIVEN)
        host->run(host, &note_places);
    impose_on_zone(host, WEIR_PRESSURE | WEIR_VELOCITY);
}

WEIR_UNUSED static void lead(weir_host *host)
{
    host->run(host, &lead_particles);
    follow_time(host);
}

/* How far behind the opening each lane's last particle is. One that lies between lanes counts for both. */
WEIR_UNUSED static void find_rears(weir_host *host, float *rears)
{
    const buffer_zone *zone = ZONE_OF(host);
    size_t count;
    const weir_position *held = host->collect(host, FIELD(in_zone), &count);
    for (size_t i = 0; i < count; i++) {
        weir_position r = held[i];
        int first[2], last[2];
        for (int axis = 0; axis < 3; axis++)
            r.at[axis] -= zone->middle[axis];
        for (int k = 0; k < 2; k++) {
            float index = (0.5f + 0.5f * component(r, zone->across[k]) / zone->half[k]) * (float)zone->lanes[k] - 0.5f;
            first[k] = (int)fmaxf(ceilf(index - 0.75f), 0);
            last[k] = (int)fminf(floorf(index + 0.75f), (float)zone->lanes[k] - 1);
        }
        for (int row = first[1]; row <= last[1]; row++)
            for (int lane = row * zone->lanes[0] + first[0]; lane <= row * zone->lanes[0] + last[0]; lane++)
                rears[lane] = fmaxf(rears[lane], -component(r, zone->inward));
    }
}

/* Fills each wet lane up to the rear, and returns how many particles that takes. */
WEIR_UNUSED static size_t fill_lanes(weir_host *host, const float *rears, const float *covers, weir_position *births)
{
    open_boundary *self = OPENING_OF(host);
    const buffer_zone *zone = &self->zone;
    size_t count = 0, clear = 0, covered = 0, wet = 0;
    for (int lane = 0; lane < zone->lanes[0] * zone->lanes[1]; lane++) {
        if (!lane_is_clear(host, lane))
            continue;
        clear++, covered += covers[lane] > 0;
        if (covers[lane] > 0 || component(lane_offset(zone, lane, 0), zone->up) > zone->level)
            continue;
        wet++;
        for (int k = 1; rears[lane] + (float)k * zone->gap <= zone->depth; k++)
            births[count++] = lane_place(zone, lane, rears[lane] + (float)k * zone->gap);
    }
    bool must_deliver = is_open(host) && self->when_open == VELOCITY_GIVEN;
    if ((!clear && (is_open(host) || !host->scene->step)) || (must_deliver && covered == clear))
        REFUSE(host, "at t = %g s it is blocked: all of its opening lies in a solid or outside the tank",
               host->scene->time);
    self->wet_area = (float)wet * host->scene->volume / zone->gap;
    return count;
}

/* A lane that a solid covers is emptied, or it would press its particles into that solid. */
WEIR_UNUSED static void remove_departed(weir_host *host, float *covers, size_t lanes)
{
    buffer_zone *zone = ZONE_OF(host);
    bool is_covered = false;
    for (size_t lane = 0; lane < lanes; lane++) {
        covers[lane] = zone->given != NOTHING_GIVEN && lane_is_covered(host, (int)lane);
        is_covered |= covers[lane] > 0;
    }
    zone->covers = is_covered ? (const float *)host->upload(host, 1, covers, lanes * sizeof *covers) : NULL;
    host->run(host, &find_departed);
    host->remove(host, FIELD(departed));
    zone->covers = NULL;
    zone->emptied = false;
}

WEIR_UNUSED static void populate(weir_host *host)
{
    const buffer_zone *zone = ZONE_OF(host);
    size_t lanes = (size_t)zone->lanes[0] * (size_t)zone->lanes[1];
    float *rears = (float *)malloc(lanes * sizeof *rears), *covers = (float *)malloc(lanes * sizeof *covers);
    weir_position *births = (weir_position *)malloc(lanes * (size_t)(zone->depth / zone->gap + 2) * sizeof *births);
    bool has_memory = rears && covers && births;
    if (has_memory)
        remove_departed(host, covers, lanes);
    else
        host->fail(host, "out of memory");
    if (has_memory && zone->given != NOTHING_GIVEN) {
        for (size_t lane = 0; lane < lanes; lane++)
            rears[lane] = -zone->gap / 2;
        find_rears(host, rears);
        size_t count = fill_lanes(host, rears, covers, births);
        host->give_birth(host, births, count);
        if (count)
            host->run(host, &hold_newborn);
    }
    free(rears);
    free(covers);
    free(births);
}

/* The hook `reference_speed` must call fit_between_solids. */
#define OPENING_HOOKS(...) WEIR_EFFECT_HOOKS(.impose = impose, .populate = populate, __VA_ARGS__)

#endif
