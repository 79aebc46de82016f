#include "walls/sites.h"

#include "walls/arguments.h"

void resize_walls(neighbour_lists *lists, uint32_t count)
{
    particle_data *particles = lists->particles;
    make_room(particles, WEIR_WALL, count);
    lists->run->summary.awake_boundary_particles = particles->count[WEIR_WALL] = failed(lists->run) ? 0 : count;
    particles->lookouts_current = particles->walls_referenced = particles->walls_extended = false;
    forget_lists(lists, WEIR_WALL);
}

void pose_sites(wall_sites *sites)
{
    site_arguments given = {.sites = sites->table.data, .bodies = sites->bodies};
    if (sites->count)
        RUN(sites->lists, pose_sites, given);
}

/* ---- Which sites a rank holds ---- */

static bool have_homes(const wall_sites *sites)
{
    return sites->lists->run->ranks->size > 1;
}

static void hold(wall_sites *sites, const wall_site *table, uint32_t count)
{
    runtime *run = sites->lists->run;
    release(run, &sites->table);
    sites->lists->sites = reserve(run, &sites->table, ((size_t)count + 1) * sizeof *table);
    copy_bytes(run, sites->table.data, table, count * sizeof *table);
    sites->held = count;
    sites->boxes.boxed = false;
}

static void hold_within(wall_sites *sites, rank_box one, rank_box another)
{
    uint32_t count = 0;
    SCOPED wall_site *table = borrow_sites(&sites->homes, (rank_box[]){one, another}, &count);
    if (table)
        hold(sites, table, count);
}

static rank_box grown(rank_box box, float margin)
{
    for (int axis = 0; axis < 3; axis++)
        box.low[axis] -= margin, box.high[axis] += margin;
    return box;
}

/* The box grows in steps, so that the same sites serve many rebuilds. */
static void hold_near_water(wall_sites *sites)
{
    neighbour_lists *lists = sites->lists;
    const weir_scene *scene = &lists->run->scene;
    point_cloud water = points_of(lists->particles, lists->particles->reference, WEIR_FLUID);
    water.count += lists->particles->halo_count;
    float reach = scene->largest_support + fmaxf(scene->skin, lists->widest_skin) + scene->spacing, step = 2 * reach;
    rank_box box = grown(extent_of(lists->run, water), reach);
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = step * floorf(box.low[axis] / step);
        box.high[axis] = step * ceilf(box.high[axis] / step);
    }
    hold_within(sites, box, box);
}

/* A site that may see a rank's water or halo is the nearest rank's, and the ranks share the others evenly. Wall
 * particles have no halo, so each rank also holds what three passes over their neighbours can reach. */
static void hold_share(wall_sites *sites, float depth)
{
    particle_data *particles = sites->lists->particles;
    runtime *run = particles->run;
    float reach = run->scene.largest_support + run->scene.skin, lookout = 2 * depth, margin = 3 * reach + lookout;
    particles->wet_reach = 4 * reach + lookout;
    particles->dry_shares = share_walls(&sites->homes);
    rank_box water = extent_of(run, points_of(particles, particles->reference, WEIR_FLUID));
    if (particles->dry_shares)
        hold_within(sites, grown(water, particles->wet_reach + margin),
                    grown(particles->dry_shares[run->ranks->rank], margin));
}

static void forget_table(wall_sites *sites)
{
    release(sites->lists->run, &sites->table);
    clear_homes(&sites->homes);
    sites->held = 0;
}

static void lay_sites(wall_sites *sites, double cover_spacing, double depth)
{
    runtime *run = sites->lists->run;
    forget_table(sites);
    sites->depth = depth;
    if (failed(run))
        return;
    SCOPED site_list made = cover_spacing > 0
                                ? geometry_cover(sites->shapes, run->ranks, cover_spacing, depth, &run->error)
                                : geometry_fill(sites->shapes, run->ranks, depth, &run->error);
    order_sites(run, &made);
    if (have_homes(sites)) {
        settle_sites(&sites->homes, made);
    } else if (!failed(run)) {
        sites->homes.total = sites->homes.count = (uint32_t)made.count;
        hold(sites, made.items, sites->homes.count);
    }
}

/* Sites that are there already are those of the packing: a fill as deep as the default boundary wants it too. */
void make_sites(wall_sites *sites, double cover_spacing, double depth)
{
    neighbour_lists *lists = sites->lists;
    if (!sites->homes.total || cover_spacing > 0 || depth != sites->depth)
        lay_sites(sites, cover_spacing, depth);
    sites->count = sites->homes.total;
    if (have_homes(sites) && sites->count)
        hold_share(sites, (float)depth);
    lists->sites = sites->count ? sites->table.data : NULL;
    resize_walls(lists, sites->held);
    copy_arguments numbers = {.to = values_of(lists->particles, lists->particles->site, WEIR_WALL)};
    LAUNCH(lists->run, count_up, sites->held, numbers, 1);
    pose_sites(sites);
    site_arguments given = {.sites = sites->table.data};
    RUN(lists, weigh_sites, given);
    cover_arguments cover = {(float)cover_spacing};
    if (cover_spacing > 0)
        RUN(lists, find_areas, cover);
}

/* ---- Persistent fields ---- */

float *values_at_sites(wall_sites *sites, field *which)
{
    return have_homes(sites)
               ? values_at_home(&sites->homes, which)
               : reserve(sites->lists->run, &which->at_sites, (size_t)which->columns * sites->held * sizeof(float));
}

void store_at_sites(wall_sites *sites)
{
    particle_data *particles = sites->lists->particles;
    runtime *run = particles->run;
    FOR_EACH_FIELD (each, particles) {
        if (!sites->count || !kept_at_sites(each) || !each->changed)
            continue;
        copy_arguments copy = {.to = values_at_sites(sites, each),
                               .from = values_of(particles, each, WEIR_WALL),
                               .index = values_of(particles, particles->site, WEIR_WALL),
                               .to_stride = sites->held,
                               .from_stride = particles->stride[WEIR_WALL],
                               .columns = each->columns};
        if (have_homes(sites))
            return_values(&sites->homes, each);
        else
            LAUNCH(run, scatter, particles->count[WEIR_WALL], copy, (float)each->columns);
        each->changed = false;
        each->evolves |= !run->starting;
    }
}

void load_from_sites(wall_sites *sites)
{
    particle_data *particles = sites->lists->particles;
    borrow_values(&sites->homes);
    FOR_EACH_FIELD (each, particles) {
        if (!each->at_sites.data)
            continue;
        copy_arguments copy = {.to = values_of(particles, each, WEIR_WALL),
                               .from = each->at_sites.data,
                               .index = values_of(particles, particles->site, WEIR_WALL),
                               .to_stride = particles->stride[WEIR_WALL],
                               .from_stride = sites->held,
                               .columns = each->columns};
        LAUNCH(particles->run, gather, particles->count[WEIR_WALL], copy, (float)each->columns);
        mark_written(particles, each, WEIR_WALL);
        each->changed = false;
    }
}

/* ---- Sleeping and waking ---- */

static void release_awake(neighbour_lists *lists)
{
    FOR_EACH_FIELD (each, lists->particles)
        release(lists->run, &each->values[WEIR_WALL]);
    release_wall_lists(lists);
    lists->particles->stride[WEIR_WALL] = 0;
    resize_walls(lists, 0);
}

/* Gives back the memory that all the sites needed while they were awake, and that of sites that nobody took over. */
void put_sites_to_sleep(wall_sites *sites)
{
    store_at_sites(sites);
    release_awake(sites->lists);
    free(sites->lists->particles->dry_shares);
    sites->lists->particles->dry_shares = NULL;
    if (!sites->count)
        forget_table(sites);
}

/* Their table stays for make_sites. */
void drop_sites(wall_sites *sites)
{
    runtime *run = sites->lists->run;
    sites->count = 0;
    sites->lists->sites = NULL;
    release_awake(sites->lists);
    FOR_EACH_FIELD (each, sites->lists->particles) {
        release(run, &each->at_sites);
        release(run, &sites->homes.of[each - sites->lists->particles->fields].values);
        each->changed = false;
    }
    release(run, &sites->places);
    release_boxes(run, &sites->boxes);
}

/* Walls at rest need only the boxes from then on. */
static void box_sites(wall_sites *sites)
{
    runtime *run = sites->lists->run;
    float *places = reserve(run, &sites->places, (size_t)sites->held * 3 * sizeof *places);
    site_arguments placing = {sites->table.data, sites->bodies, places, sites->held};
    LAUNCH(run, place_sites, sites->held, placing, 3);
    sites->boxes.points = (point_cloud){places, NULL, sites->held, sites->held};
    sites->boxes.least_skin = sites->lists->widest_skin;
    sites->boxes.boxed = false;
    make_boxes(run, &sites->boxes);
    sites->boxes.points.position = NULL;
    if (!sites->shapes->moves)
        release(run, &sites->places);
}

/* Sites wake in whole blocks, so that their groups stay compact. */
void wake_sites(wall_sites *sites)
{
    neighbour_lists *lists = sites->lists;
    runtime *run = lists->run;
    if (have_homes(sites))
        hold_near_water(sites);
    if (!sites->boxes.boxed || sites->shapes->moves)
        box_sites(sites);
    expansion_arguments waking = {.shift = run->device->group_shift, .count = sites->held};
    uint32_t blocks = block_count(run, sites->held), awake = 0;
    if (blocks && lists->particles->count[WEIR_FLUID]) {
        waking.starts = blocks_near(&lists->search, &sites->boxes, fluid_boxes(lists));
        LAUNCH(run, size_blocks, blocks, waking, 1);
        awake = scan_values(run, waking.starts, blocks);
    }
    resize_walls(lists, awake);
    waking.sources = values_of(lists->particles, lists->particles->site, WEIR_WALL);
    LAUNCH(run, expand, awake ? blocks : 0, waking, 5);
    pose_sites(sites);
    load_from_sites(sites);
}
