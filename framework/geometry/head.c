/* How the water lies at the start: which of it rests, how deep each site is, and whether there is a free surface.
 * A site takes its level from the top of its own column, so that a shallow pool beside a tall column starts with no
 * pressure at its surface. Columns that end under a wall take the level of the nearest that do not. */
#include "geometry/water_sites.h"

typedef struct columns {
    const water_build *build;
    point up;
    int32_t *above, *below; /* each site's neighbours in its column, or -1 */
    float *level;           /* the height of its free surface; NaN while that is unknown */
    int32_t *queue;
} columns;

static point step_from(const water_build *build, int32_t site, point direction)
{
    return point_along(build->sites.items[site].position, direction, build->shapes->view.spacing);
}

/* The next site in a direction, or -1. Another body's lattice may be offset, and may lie across a thin wall. */
static int32_t next_site(const water_build *build, int32_t site, point direction)
{
    water_site from = build->sites.items[site];
    point probe = step_from(build, site, direction);
    int32_t next = water_site_near(build, from.body, probe, 0.1f); /* the usual case, in one look */
    next = next < 0 ? water_site_near(build, from.body, probe, 0.9f) : next;
    /* Very far from the origin, rounding merges sites, and a column must not lead back to itself. */
    if (next >= 0 && point_dot(point_subtract(build->sites.items[next].position, from.position), direction) <= 0)
        return -1;
    for (size_t body = 0; next < 0 && body < build->shapes->description->water_count; body++) {
        next = body == (size_t)from.body ? -1 : water_site_near(build, body, probe, 1.1f);
        point gap = next < 0 ? point_of(0, 0, 0) : point_subtract(build->sites.items[next].position, from.position);
        float ahead = point_dot(gap, direction), aside = point_length(point_along(gap, direction, -ahead));
        if (ahead < 0.2f * build->shapes->view.spacing || aside > 0.9f * build->shapes->view.spacing ||
            !water_fits(build->shapes, point_along(from.position, gap, 0.5f)))
            next = -1;
    }
    return next;
}

static bool has_free_surface(const water_build *build)
{
    for (int32_t site = (int32_t)build->sites.count - 1; site >= 0; site--)
        for (int side = 0; side < 2 * build->shapes->view.dimension; side++)
            if (next_site(build, site, side_direction(side)) < 0 &&
                water_fits(build->shapes, step_from(build, site, side_direction(side))))
                return true;
    return false;
}

/* Follows a column to its end, and shortens the way for the next site that asks. */
static int32_t column_end(int32_t *next, int32_t site)
{
    int32_t end = site;
    while (next[end] >= 0)
        end = next[end];
    while (site != end) {
        int32_t following = next[site];
        next[site] = end;
        site = following;
    }
    return end;
}

static float site_height(const columns *work, int32_t site)
{
    return point_dot(work->build->sites.items[site].position, work->up);
}

/* Gives the levels of the queued sites to all that are connected and have none, nearest first. Returns the queue's end.
 */
static size_t spread_levels(const columns *work, size_t end)
{
    for (size_t next = 0; next < end; next++)
        for (int side = 0; side < 2 * work->build->shapes->view.dimension; side++) {
            int32_t site = next_site(work->build, work->queue[next], side_direction(side));
            if (site >= 0 && isnan(work->level[site])) {
                work->level[site] = work->level[work->queue[next]];
                work->queue[end++] = site;
            }
        }
    return end;
}

static void find_levels(const columns *work)
{
    const water_build *build = work->build;
    int32_t count = (int32_t)build->sites.count;
    float half = build->shapes->view.spacing / 2;
    size_t known = 0;
    for (int32_t site = 0; site < count; site++)
        if (work->above[site] < 0)
            work->level[site] =
                water_fits(build->shapes, step_from(build, site, work->up)) ? site_height(work, site) + half : NAN;
    for (int32_t site = 0; site < count; site++) {
        work->level[site] = work->level[column_end(work->above, site)];
        if (!isnan(work->level[site]))
            work->queue[known++] = site;
    }
    if (known == (size_t)count || spread_levels(work, known) == (size_t)count)
        return;
    for (int32_t site = 0; site < count; site++) { /* enclosed water is measured from its highest point */
        if (!isnan(work->level[site]))
            continue;
        float top = work->level[site] = site_height(work, site);
        work->queue[0] = site;
        size_t enclosed = spread_levels(work, 1);
        for (size_t k = 0; k < enclosed; k++)
            top = float_most(top, site_height(work, work->queue[k]));
        for (size_t k = 0; k < enclosed; k++)
            work->level[work->queue[k]] = top + half;
    }
}

static void set_heads(const columns *work, water_site *sites)
{
    const water_build *build = work->build;
    int32_t count = (int32_t)build->sites.count, *rests = work->queue;
    point down = point_scale(work->up, -1);
#pragma omp parallel for
    for (int32_t site = 0; site < count; site++) {
        work->above[site] = next_site(build, site, work->up);
        work->below[site] = next_site(build, site, down);
    }
    find_levels(work);
    for (int32_t site = 0; site < count; site++)
        rests[site] = work->below[site] < 0 && !water_fits(build->shapes, step_from(build, site, down));
    for (int32_t site = 0; site < count; site++) {
        int start = build->shapes->description->waters[sites[site].body].pressure.word;
        if (start == START_HYDROSTATIC || (start == START_AUTO && rests[column_end(work->below, site)]))
            sites[site].head = float_most(work->level[site] - site_height(work, site), 0);
    }
}

/* Water that comes in and cannot leave may fill the tank. */
static float highest_source(const geometry *shapes, point up)
{
    const weir_case *description = shapes->description;
    float highest = -WALL_FAR;
    bool drains = !description->has_tank;
    for (const weir_opening *each = description->openings; each < description->openings + description->opening_count;
         each++) {
        dpoint source = dpoint_between(dpoint_from(shapes->origin), dpoint_from(each->source));
        highest = fmaxf(highest, point_dot(point_from(source.at), up)); /* which passes over NaN */
        drains |= each->flags & WEIR_DRAINS;
    }
    for (int corner = 0; !drains && highest > -WALL_FAR && corner < 8; corner++)
        highest = float_most(highest, point_dot(bounds_corner(shapes->tank, corner), up));
    return highest;
}

static double find_drop(const water_build *build, point up)
{
    float highest = highest_source(build->shapes, up), lowest = WALL_FAR, half = build->shapes->view.spacing / 2;
    FOR_ITEMS (site, build->sites) {
        highest = float_most(highest, point_dot(site->position, up) + half);
        lowest = float_least(lowest, point_dot(site->position, up) - half);
    }
    FOR_ITEMS (face, build->shapes->wetted->faces) {
        const wall_body *body = &build->shapes->starting_bodies[face->body];
        for (int k = 0; k < 3 && point_dot(body_turn(body, face->normal), up) > 0.1f; k++)
            lowest = float_least(lowest, point_dot(body_place(body, face->corner[k]), up));
    }
    for (size_t k = 0; k < build->shapes->description->wall_count; k++) /* a free solid may fall further */
        if (wall_motion(build->shapes->description, k)->body.is_free)
            highest = float_most(highest, point_dot(build->shapes->bodies[k].pivot, up));
    return float_most(highest - lowest, 0);
}

void water_find_heads(const water_build *build, water_lattice *water)
{
    const weir_case *description = build->shapes->description;
    water->full = description->has_tank && !description->walls[0].open && water->count && !has_free_surface(build);
    for (size_t k = 0; k < description->opening_count; k++)
        water->full &= (description->openings[k].flags & WEIR_AIRTIGHT) != 0;
    double against_gravity[3];
    for (int axis = 0; axis < 3; axis++)
        against_gravity[axis] = is_periodic(build->shapes, axis) ? 0 : -description->gravity[axis];
    point up = point_unit(point_from(against_gravity));
    if (point_length(up) == 0)
        return;
    water->drop = find_drop(build, up);
    size_t count = water->count;
    SCOPED int32_t *indices = allocate(3 * count, sizeof *indices, build->error);
    SCOPED float *levels = allocate(count, sizeof *levels, build->error);
    if (indices && levels)
        set_heads(&(columns){build, up, indices, indices + count, levels, indices + 2 * count}, water->sites);
}
