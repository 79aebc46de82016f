#include "neighbours/lists.h"

void lists_open(neighbour_lists *lists, halo_plan *halo, flow_monitor *monitor, const instance *search)
{
    lists->run = lists->search.run = halo->particles->run;
    lists->particles = halo->particles;
    lists->halo = halo;
    lists->monitor = monitor;
    lists->lookout_point = field_named(lists->particles, "host_lookout_point");
    lists->reference_lookout = field_named(lists->particles, "host_reference_lookout");
    lists->search.counters = monitor->counters;
    instance_open(&lists->fluid.search, search->plugin, search->choice, &search->host, search->simulation);
    instance_open(&lists->walls.search, search->plugin, search->choice, &search->host, search->simulation);
}

void forget_lists(neighbour_lists *lists, weir_set set)
{
    for (weir_set other = WEIR_FLUID; other <= WEIR_WALL; other++)
        lists->of[set][other].built = lists->of[other][set].built = false;
    if (set == WEIR_FLUID)
        lists->fluid.boxed = lists->fluid.indexed = false;
    else
        lists->walls.boxed = lists->walls.indexed = lists->lookouts.boxed = false;
}

void release_wall_lists(neighbour_lists *lists)
{
    release_boxes(lists->run, &lists->walls);
    release_boxes(lists->run, &lists->lookouts);
    release(lists->run, &lists->of[WEIR_WALL][WEIR_WALL].entries);
    release(lists->run, &lists->search.near);
    release(lists->run, &lists->search.ranges);
}

/* ---- Reference positions ---- */

float screen_reach(const neighbour_lists *lists)
{
    return 2 * lists->run->scene.largest_support + lists->widest_skin;
}

void find_sides(neighbour_lists *lists, weir_set set)
{
    particle_data *particles = lists->particles;
    if (!lists->screens.body_count)
        return;
    uint32_t count = particles->count[set] + (set == WEIR_FLUID ? particles->halo_count : 0);
    side_arguments sides = {.screens = lists->screens,
                            .points = points_of(particles, particles->reference, WEIR_FLUID),
                            .reach = screen_reach(lists),
                            .sides = reserve(lists->run, &lists->sides[set], count * sizeof(screen_side)),
                            .sources = values_of(particles, particles->site, WEIR_WALL),
                            .sites = lists->sites,
                            .parents = lists->sides[WEIR_FLUID].data};
    if (set == WEIR_FLUID)
        LAUNCH(lists->run, find_sides, count, sides, 20);
    else
        LAUNCH(lists->run, find_wall_sides, count, sides, 20);
}

void reference_fluid(neighbour_lists *lists, float halo_depth)
{
    particle_data *particles = lists->particles;
    forget_lists(lists, WEIR_FLUID);
    find_halo(lists->halo, halo_depth);
    refresh_halo(lists->halo, (field *[]){particles->position, particles->support, particles->waived}, 3);
    copy_field(particles, particles->reference, particles->position, WEIR_FLUID);
    if (lists->run->scene.adaptive)
        copy_field(particles, particles->reference_support, particles->support, WEIR_FLUID);
    lists->reference_time = lists->run->scene.time;
    find_sides(lists, WEIR_FLUID);
}

/* The field that holds them, brought up to date. */
static field *lookouts(neighbour_lists *lists)
{
    particle_data *particles = lists->particles;
    if (!particles->lookout->values[WEIR_WALL].data)
        return particles->position;
    if (!particles->lookouts_current) {
        lookout_arguments looking = {
            values_of(particles, particles->position, WEIR_WALL), values_of(particles, particles->normal, WEIR_WALL),
            values_of(particles, particles->lookout, WEIR_WALL), values_of(particles, lists->lookout_point, WEIR_WALL),
            particles->stride[WEIR_WALL]};
        LAUNCH(lists->run, look_out, (particles->count[WEIR_WALL] + 15) / 16, looking, 10);
    }
    particles->lookouts_current = true;
    return lists->lookout_point;
}

const float *lookout_points(neighbour_lists *lists)
{
    return values_of(lists->particles, lookouts(lists), WEIR_WALL);
}

void reference_walls(neighbour_lists *lists)
{
    particle_data *particles = lists->particles;
    if (particles->walls_referenced)
        return;
    particles->walls_referenced = true;
    find_sides(lists, WEIR_WALL);
    copy_field(particles, particles->reference, particles->position, WEIR_WALL);
    copy_field(particles, lists->reference_lookout, lookouts(lists), WEIR_WALL);
}

/* ---- The lists ---- */

boxed_points *fluid_boxes(neighbour_lists *lists)
{
    particle_data *particles = lists->particles;
    point_cloud *points = &lists->fluid.points;
    *points = points_of(particles, particles->reference, WEIR_FLUID);
    points->count += particles->halo_count;
    points->support =
        lists->run->scene.adaptive ? values_of(particles, particles->reference_support, WEIR_FLUID) : NULL;
    lists->fluid.waived = values_of(particles, particles->waived, WEIR_FLUID);
    make_boxes(lists->run, &lists->fluid);
    return &lists->fluid;
}

static boxed_points *wall_boxes(neighbour_lists *lists, boxed_points *cloud, field *places)
{
    reference_walls(lists);
    cloud->points = points_of(lists->particles, places, WEIR_WALL);
    return cloud;
}

static bool entries_fit(const buffer *entries, double count)
{
    return (count + WEIR_LIST_PADDING) * sizeof(uint32_t) <= (double)entries->bytes;
}

/* Returns the entries that the list has. They are all in place only if they fit in `entries`, which grows for the first
 * batch alone: later it would have to be copied. */
static double fill_list(neighbour_lists *lists, boxed_points *asking, boxed_points *indexed, list_arguments list,
                        buffer *entries)
{
    runtime *run = lists->run;
    uint32_t groups = block_count(run, list.own.count), batch = block_count(run, run->device->batch);
    double total = 0;
    for (; list.first_group < groups && !failed(run); list.first_group += batch) {
        uint32_t count = groups - list.first_group < batch ? groups - list.first_group : batch;
        search_batch(&lists->search, asking, indexed, count, &list);
        LAUNCH(run, test_near, count, list, 300);
        if (lists->screens.body_count)
            LAUNCH(run, screen_near, count, list, 300);
        list.first_entry = (uint32_t)total;
        total += scan_list_sizes(run, list.sizes, count, ldexp((double)list.query.count * list.slots, (int)list.shift));
        check_list_size(run, total);
        if (!list.first_group)
            reserve_counts(run, entries, (size_t)total + WEIR_LIST_PADDING);
        list.entries = entries->data;
        if (entries_fit(entries, total))
            LAUNCH(run, expand_near, count, list, 50);
    }
    return total;
}

static void build_list(neighbour_lists *lists, weir_set own, weir_set others)
{
    runtime *run = lists->run;
    particle_data *particles = lists->particles;
    boxed_points *asking =
        own == WEIR_FLUID ? fluid_boxes(lists) : wall_boxes(lists, &lists->lookouts, lists->reference_lookout);
    boxed_points *indexed =
        others == WEIR_FLUID ? fluid_boxes(lists) : wall_boxes(lists, &lists->walls, particles->reference);
    list_arguments list = begin_search(&lists->search, asking, indexed);
    list.own.count = particles->count[own];
    list.reach = run->scene.skin + (list.own.support || list.others.support ? 0 : run->scene.support);
    list.own_part = list.other_part = own == others ? 0.5f : 1;
    list.own_sides = lists->sides[own].data;
    list.other_sides = lists->sides[others].data;
    list.starts =
        reserve_counts(run, &lists->of[own][others].starts, block_count(run, list.own.count)); /* the first stays 0 */

    buffer *entries = &lists->of[own][others].entries;
    double total = fill_list(lists, asking, indexed, list, entries);
    if (!entries_fit(entries, total) && !failed(run)) {
        reserve_counts(run, entries, (size_t)total + WEIR_LIST_PADDING);
        fill_list(lists, asking, indexed, list, entries);
    }
    if (!failed(run))
        fill_bytes(run, (uint32_t *)entries->data + (size_t)total, 0, WEIR_LIST_PADDING * sizeof(uint32_t));
    lists->of[own][others].built = !failed(run);
}

weir_list list_of(neighbour_lists *lists, weir_set own, weir_set others)
{
    particle_data *particles = lists->particles;
    if (!particles->count[own] || (!particles->count[others] && (others == WEIR_WALL || !particles->halo_count)))
        return (weir_list){0};
    if (!lists->of[own][others].built) {
        double *stage = enter_stage(lists->run, &lists->run->summary.neighbours_seconds);
        build_list(lists, own, others);
        enter_stage(lists->run, stage);
    }
    return (weir_list){lists->of[own][others].starts.data, lists->of[own][others].entries.data,
                       values_of(particles, particles->position, others),
                       others == WEIR_FLUID ? values_of(particles, particles->support, others) : NULL};
}
