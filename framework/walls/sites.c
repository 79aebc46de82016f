#include "walls/sites.h"

#include "particles/ownership.h"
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

static void upload_sites(wall_sites *sites, double cover_spacing, double depth)
{
    runtime *run = sites->lists->run;
    release(run, &sites->table);
    if (failed(run))
        return;
    SCOPED site_list made = cover_spacing > 0
                                ? geometry_cover(sites->shapes, &single_rank, cover_spacing, depth, &run->error)
                                : geometry_fill(sites->shapes, &single_rank, depth, &run->error);
    if (!failed(run) && order_sites(made.items, made.count, run->summary.dimension, run->scene.spacing, &run->error))
        upload(run, &sites->table, made.items, made.count * sizeof *made.items);
}

/* Sites that are there already are those of the packing: a fill one support deep, which most boundaries want too. */
void make_sites(wall_sites *sites, double cover_spacing, double depth)
{
    neighbour_lists *lists = sites->lists;
    if (!sites->table.data || cover_spacing > 0 || depth != lists->run->scene.support)
        upload_sites(sites, cover_spacing, depth);
    lists->sites = sites->table.data;
    sites->count = (uint32_t)(sites->table.bytes / sizeof(wall_site));
    resize_walls(lists, sites->count);
    copy_arguments numbers = {.to = values_of(lists->particles, lists->particles->site, WEIR_WALL)};
    LAUNCH(lists->run, count_up, sites->count, numbers, 1);
    pose_sites(sites);
    site_arguments given = {.sites = sites->table.data};
    RUN(lists, weigh_sites, given);
    cover_arguments cover = {(float)cover_spacing};
    if (cover_spacing > 0)
        RUN(lists, find_areas, cover);
}

/* ---- Persistent fields ---- */

/* Writes the owners' values into `at_sites`, on every rank. Each sends as many rows: a site's number plus 1, or 0 for
 * padding, and then its values. They go in rounds, since one rank may own most of the dry walls. */
static void merge_at_sites(wall_sites *sites, field *which)
{
    particle_data *particles = sites->lists->particles;
    runtime *run = particles->run;
    uint32_t count;
    SCOPED uint32_t *numbers = owned_rows(particles, particles->site, WEIR_WALL, 1, &count);
    SCOPED uint32_t *values = owned_rows(particles, which, WEIR_WALL, which->columns, &count);
    weir_totals counts = {count, count, count, 1};
    totals_over_ranks(run, &counts, 1);
    size_t ranks = (size_t)run->ranks->size, width = which->columns + 1;
    size_t rows = (size_t)fmin(counts.most, fmax(256, 65536 / (double)ranks));
    SCOPED uint32_t *merged = download(run, which->at_sites.data, which->at_sites.bytes);
    for (size_t first = 0; first < (size_t)counts.most && !failed(run); first += rows) {
        SCOPED uint32_t *mine = host_memory(run, rows, width * sizeof *mine);
        for (size_t row = 0; mine && row < rows && first + row < count; row++) {
            mine[row * width] = numbers[first + row] + 1;
            memcpy(&mine[row * width + 1], &values[(first + row) * which->columns], which->columns * sizeof *values);
        }
        SCOPED uint32_t *all = gather_from_all(run, mine, rows * width * sizeof *mine);
        for (size_t row = 0; !failed(run) && row < rows * ranks; row++)
            for (size_t column = 0; all[row * width] && column < which->columns; column++)
                merged[column * sites->count + all[row * width] - 1] = all[row * width + 1 + column];
    }
    copy_bytes(run, which->at_sites.data, merged, which->at_sites.bytes);
}

void store_at_sites(wall_sites *sites)
{
    particle_data *particles = sites->lists->particles;
    runtime *run = particles->run;
    FOR_EACH_FIELD (each, particles) {
        if (!sites->count || !kept_at_sites(each) || !each->changed)
            continue;
        copy_arguments copy = {.to =
                                   reserve(run, &each->at_sites, (size_t)each->columns * sites->count * sizeof(float)),
                               .from = values_of(particles, each, WEIR_WALL),
                               .index = values_of(particles, particles->site, WEIR_WALL),
                               .to_stride = sites->count,
                               .from_stride = particles->stride[WEIR_WALL],
                               .columns = each->columns};
        if (run->ranks->size > 1)
            merge_at_sites(sites, each);
        else
            LAUNCH(run, scatter, particles->count[WEIR_WALL], copy, (float)each->columns);
        each->changed = false;
        each->evolves |= !run->starting;
    }
}

void load_from_sites(wall_sites *sites)
{
    particle_data *particles = sites->lists->particles;
    FOR_EACH_FIELD (each, particles) {
        if (!each->at_sites.data)
            continue;
        copy_arguments copy = {.to = values_of(particles, each, WEIR_WALL),
                               .from = each->at_sites.data,
                               .index = values_of(particles, particles->site, WEIR_WALL),
                               .to_stride = particles->stride[WEIR_WALL],
                               .from_stride = sites->count,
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
    if (!sites->count)
        release(sites->lists->run, &sites->table);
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
        each->changed = false;
    }
    release(run, &sites->places);
    release_boxes(run, &sites->boxes);
}

/* Sites wake in whole blocks, so that their groups stay compact. */
void wake_sites(wall_sites *sites)
{
    neighbour_lists *lists = sites->lists;
    runtime *run = lists->run;
    if (!sites->boxes.boxed || sites->shapes->moves) {
        float *places = reserve(run, &sites->places, (size_t)sites->count * 3 * sizeof *places);
        site_arguments placing = {sites->table.data, sites->bodies, places, sites->count};
        LAUNCH(run, place_sites, sites->count, placing, 3);
        sites->boxes.points = (point_cloud){places, NULL, sites->count, sites->count};
        sites->boxes.least_skin = lists->widest_skin;
        sites->boxes.boxed = false;
    }
    expansion_arguments waking = {.shift = run->device->group_shift, .count = sites->count};
    uint32_t blocks = block_count(run, sites->count), awake = 0;
    if (lists->particles->count[WEIR_FLUID]) {
        waking.starts = search_boxes(&lists->search, &sites->boxes, fluid_boxes(lists), blocks).near_starts;
        LAUNCH(run, size_blocks, blocks, waking, 1);
        awake = scan_values(run, waking.starts, blocks);
    }
    resize_walls(lists, awake);
    waking.sources = values_of(lists->particles, lists->particles->site, WEIR_WALL);
    LAUNCH(run, expand, awake ? blocks : 0, waking, 5);
    pose_sites(sites);
    load_from_sites(sites);
}
