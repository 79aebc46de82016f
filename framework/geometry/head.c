/* How the water lies at the start: which of it rests, how deep each site is, and whether there is a free surface.
 * A site takes its level from the top of its own column, so that a shallow pool beside a tall column starts with no
 * pressure at its surface. Columns that end under a wall take the level of the nearest that do not.
 * Each rank works on its own sites, and the result does not depend on how they are shared out. */
#include "geometry/water_sites.h"

/* By this rank's sites. */
typedef struct columns {
    water_build *build;
    point up;
    float *level;    /* the height of its free surface; NaN while that is unknown */
    int32_t *next;   /* the nearest of this rank's sites along its column, or -1 */
    int32_t *source; /* the number of the site whose level it has */
    int32_t *layer;  /* how many steps that level has come */
    int32_t *queue;
    size_t queued;
    int32_t present_layer;
} columns;

static const water_cell no_cell = {.body = -1};

static point step_from(const water_build *build, water_site site, point direction)
{
    return point_along(site.position, direction, build->shapes->view.spacing);
}

static point gap_to(const water_build *build, water_site from, water_cell cell)
{
    return point_subtract(water_site_in(build, cell).position, from.position);
}

/* That of the next site in a direction. Another body's lattice may be offset, and may lie across a thin wall. */
static water_cell next_cell(const water_build *build, water_site from, point direction)
{
    point probe = step_from(build, from, direction);
    water_cell next = water_cell_at(build, from.body, probe); /* the usual case, in one look */
    if (next.body >= 0)
        return next;
    next = water_cell_near(build, from.body, probe, 0.9f);
    /* Very far from the origin, rounding merges sites, and a column must not lead back to itself. */
    if (next.body >= 0)
        return point_dot(gap_to(build, from, next), direction) > 0 ? next : no_cell;
    for (size_t body = 0; body < build->shapes->description->water_count; body++) {
        next = body == (size_t)from.body ? no_cell : water_cell_near(build, body, probe, 1.1f);
        point gap = next.body < 0 ? point_of(0, 0, 0) : gap_to(build, from, next);
        float ahead = point_dot(gap, direction), aside = point_length(point_along(gap, direction, -ahead));
        if (ahead >= 0.2f * build->shapes->view.spacing && aside <= 0.9f * build->shapes->view.spacing &&
            water_fits(build->shapes, point_along(from.position, gap, 0.5f)))
            return next;
    }
    return no_cell;
}

static bool has_free_surface(const water_build *build)
{
    for (size_t site = build->water.count; site-- > 0;)
        for (int side = 0; side < 2 * build->shapes->view.dimension; side++)
            if (next_cell(build, build->water.sites[site], side_direction(side)).body < 0 &&
                water_fits(build->shapes, step_from(build, build->water.sites[site], side_direction(side))))
                return true;
    return false;
}

/* Goes along the column, through other ranks' sites, to the next of this rank's. Returns its index or, at the column's
 * last site, -1. */
static int32_t follow_column(const water_build *build, water_site *site, point direction)
{
    for (water_cell next; (next = next_cell(build, *site, direction)).body >= 0;) {
        int32_t index = water_own_index(build, next);
        if (index >= 0)
            return index;
        *site = water_site_in(build, next);
    }
    return -1;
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

static float site_height(const columns *work, size_t site)
{
    return point_dot(work->build->water.sites[site].position, work->up);
}

/* For each site, the height at which its column ends in that direction, if there is room for water beyond; else NaN. */
static void find_open_ends(const columns *work, point direction, float *heights)
{
    const water_build *build = work->build;
    int32_t count = (int32_t)build->water.count;
#pragma omp parallel for
    for (int32_t site = 0; site < count; site++) {
        water_site last = build->water.sites[site];
        work->next[site] = follow_column(build, &last, direction);
        if (work->next[site] < 0)
            heights[site] = water_fits(build->shapes, step_from(build, last, direction))
                                ? point_dot(last.position, work->up) + build->shapes->view.spacing / 2
                                : NAN;
    }
    for (int32_t site = 0; site < count; site++)
        heights[site] = heights[column_end(work->next, site)];
}

/* Of the levels that come equally far, a site takes that of the source with the lowest number. */
static void offer_level(columns *work, int32_t site, int32_t source, float level)
{
    if (isnan(work->level[site]))
        work->queue[work->queued++] = site;
    else if (work->layer[site] != work->present_layer || work->source[site] <= source)
        return;
    work->level[site] = level, work->source[site] = source, work->layer[site] = work->present_layer;
}

static void start_from(columns *work, size_t site)
{
    work->queue[work->queued++] = (int32_t)site;
    work->source[site] = (int32_t)(work->build->water.first + site);
}

/* Whether a neighbour may have no level yet. Another rank's may. */
static bool borders_unknown(const columns *work, water_site site)
{
    for (int side = 0; side < 2 * work->build->shapes->view.dimension; side++) {
        water_cell next = next_cell(work->build, site, side_direction(side));
        int32_t index = next.body < 0 ? -1 : water_own_index(work->build, next);
        if (next.body >= 0 && (index < 0 || isnan(work->level[index])))
            return true;
    }
    return false;
}

/* Gives the levels of the queued sites to all that are connected and have none, nearest first, and queues those. */
static void spread_levels(columns *work)
{
    water_build *build = work->build;
    for (size_t next = 0; water_most(build, next < work->queued) > 0;) {
        work->present_layer++;
        SCOPED offer_list offers = {0};
        for (size_t end = work->queued; next < end; next++)
            for (int side = 0; side < 2 * build->shapes->view.dimension; side++) {
                int32_t from = work->queue[next];
                level_offer offer = {next_cell(build, build->water.sites[from], side_direction(side)),
                                     work->source[from], .level = work->level[from]};
                int32_t site = offer.cell.body < 0 ? -1 : water_own_index(build, offer.cell);
                if (site >= 0)
                    offer_level(work, site, offer.source, offer.level);
                else if (offer.cell.body >= 0)
                    list_push(offers, offer, build->error);
            }
        water_trade_offers(build, &offers);
        FOR_ITEMS (offer, offers)
            offer_level(work, water_own_index(build, offer->cell), offer->source, offer->level);
    }
}

/* Enclosed water is measured from its highest point. */
static void level_enclosed_water(columns *work)
{
    water_build *build = work->build;
    for (size_t site = 0;;) {
        while (site < build->water.count && !isnan(work->level[site]))
            site++;
        double mine = site < build->water.count ? (double)(build->water.first + site) : INFINITY;
        double lowest = -water_most(build, -mine);
        if (isinf(lowest))
            return;
        work->queued = 0;
        if (mine == lowest) {
            work->level[site] = site_height(work, site);
            start_from(work, site);
        }
        spread_levels(work);
        float top = -WALL_FAR;
        for (size_t k = 0; k < work->queued; k++)
            top = float_most(top, site_height(work, (size_t)work->queue[k]));
        top = (float)water_most(build, top);
        for (size_t k = 0; k < work->queued; k++)
            work->level[work->queue[k]] = top + build->shapes->view.spacing / 2;
    }
}

static void set_heads(columns *work, float *floors)
{
    water_build *build = work->build;
    water_site *sites = build->water.sites;
    find_open_ends(work, work->up, work->level);
    bool unknown = false;
    for (size_t site = 0; site < build->water.count; site++)
        unknown |= isnan(work->level[site]);
    if (water_most(build, unknown) > 0) {
        int32_t *borders = work->next; /* which is free until the next columns are followed */
#pragma omp parallel for if (build->water.count > 10000)
        for (size_t site = 0; site < build->water.count; site++)
            borders[site] = !isnan(work->level[site]) && borders_unknown(work, sites[site]);
        for (size_t site = 0; site < build->water.count; site++)
            if (borders[site])
                start_from(work, site);
        spread_levels(work);
        level_enclosed_water(work);
    }
    find_open_ends(work, point_scale(work->up, -1), floors);
    for (size_t site = 0; site < build->water.count; site++) {
        int start = build->shapes->description->waters[sites[site].body].pressure.word;
        if (start == START_HYDROSTATIC || (start == START_AUTO && isnan(floors[site])))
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

static double find_drop(water_build *build, point up)
{
    float highest = highest_source(build->shapes, up), lowest = WALL_FAR, half = build->shapes->view.spacing / 2;
    for (const water_site *site = build->water.sites; site < build->water.sites + build->water.count; site++) {
        highest = float_most(highest, point_dot(site->position, up) + half);
        lowest = float_least(lowest, point_dot(site->position, up) - half);
    }
    highest = (float)water_most(build, highest);
    lowest = (float)-water_most(build, -lowest);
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

void water_find_heads(water_build *build)
{
    water_lattice *water = &build->water;
    const weir_case *description = build->shapes->description;
    water->full = description->has_tank && !description->walls[0].open && water->total &&
                  water_most(build, has_free_surface(build)) == 0;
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
    SCOPED int32_t *indices = allocate(4 * count, sizeof *indices, build->error);
    SCOPED float *heights = allocate(2 * count, sizeof *heights, build->error);
    if (indices && heights)
        set_heads(
            &(columns){build, up, heights, indices, indices + count, indices + 2 * count, .queue = indices + 3 * count},
            heights + count);
}
