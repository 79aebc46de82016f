#include "neighbours/search.h"

uint32_t block_count(const runtime *run, uint32_t points)
{
    return (points + (1U << run->device->group_shift) - 1) >> run->device->group_shift;
}

void release_boxes(runtime *run, boxed_points *cloud)
{
    release(run, &cloud->starts);
    release(run, &cloud->block_waived);
    release(run, &cloud->boxes);
    release(run, &cloud->columns);
    release(run, &cloud->order);
    for (int number = 0; number < PLUGIN_BUFFERS; number++)
        release(run, &cloud->search.buffers[number]);
    cloud->boxed = cloud->indexed = false;
}

static uint64_t column_stride(const boxed_points *cloud)
{
    return (uint64_t)cloud->box_count + SPARE_LANES;
}

/* Each box is grown by half of what a pair may span, so that neighbours lie in boxes that overlap. */
void make_boxes(runtime *run, boxed_points *cloud)
{
    if (cloud->boxed)
        return;
    const weir_scene *scene = &run->scene;
    uint32_t blocks = block_count(run, cloud->points.count);
    float skin = fmaxf(scene->skin, cloud->least_skin);
    box_arguments boxes = {.points = cloud->points,
                           .waived = cloud->waived,
                           .block_waived = reserve(run, &cloud->block_waived, blocks * sizeof(float)),
                           .starts = reserve_counts(run, &cloud->starts, blocks),
                           .shift = run->device->group_shift,
                           .longest = 2.25f * scene->support,
                           .margin = 0.5f * (skin + (cloud->points.support ? 0 : scene->largest_support))};
    LAUNCH(run, count_boxes, blocks, boxes, 50);
    cloud->box_count = scan_values(run, boxes.starts, blocks);
    boxes.stride = column_stride(cloud);
    boxes.boxes = reserve(run, &cloud->boxes, boxes.stride * sizeof(weir_box));
    boxes.columns = reserve(run, &cloud->columns, 7 * boxes.stride * sizeof(float));
    LAUNCH(run, make_boxes, blocks, boxes, 60);
    cloud->boxed = !failed(run);
}

static void make_index(runtime *run, boxed_points *cloud)
{
    make_boxes(run, cloud);
    if (cloud->indexed)
        return;
    weir_totals totals[6];
    total_columns(run, cloud->columns.data, false, cloud->box_count, column_stride(cloud), 6, totals);
    weir_index index = {.size = sizeof index,
                        .count = cloud->box_count,
                        .boxes = cloud->boxes.data,
                        .order = reserve_counts(run, &cloud->order, cloud->box_count)};
    for (int axis = 0; axis < 3; axis++) {
        index.low[axis] = (float)totals[axis].least;
        index.high[axis] = (float)totals[axis].most;
        index.largest[axis] = (float)totals[3 + axis].most;
    }
    copy_arguments numbers = {.to = index.order};
    LAUNCH(run, count_up, index.count, numbers, 1);
    if (!failed(run))
        CALL_HOOK(&cloud->search, search, build, &index);
    box_arguments boxes = {.boxes = cloud->boxes.data,
                           .order = index.order,
                           .columns = cloud->columns.data,
                           .stride = column_stride(cloud),
                           .shift = run->device->group_shift};
    LAUNCH(run, line_up_boxes, index.count, boxes, 5);
    cloud->indexed = !failed(run);
}

list_arguments begin_search(box_search *search, boxed_points *asking, boxed_points *indexed)
{
    runtime *run = search->run;
    make_boxes(run, asking);
    make_index(run, indexed);
    return (list_arguments){.own = asking->points,
                            .others = indexed->points,
                            .own_waived = asking->block_waived.data,
                            .others_waived = indexed->block_waived.data,
                            .box_starts = asking->starts.data,
                            .columns = indexed->columns.data,
                            .stride = column_stride(indexed),
                            .counters = search->counters,
                            .rounding = search->smallest_support,
                            .shift = run->device->group_shift};
}

static weir_query ask_for_ranges(box_search *search, boxed_points *indexed, const weir_box *boxes, uint32_t count)
{
    runtime *run = search->run;
    uint32_t capacity = indexed->range_capacity ? indexed->range_capacity : 8;
    weir_query query = {.size = sizeof query,
                        .count = count,
                        .capacity = capacity,
                        .boxes = boxes,
                        .ranges = reserve(run, &search->ranges, (size_t)count * capacity * sizeof(weir_range)),
                        .found = reserve_counts(run, &search->found, count)};
    if (!failed(run))
        CALL_HOOK(&indexed->search, search, find, &query);
    return query;
}

/* Whether some box lacked room for its ranges or its blocks. The next try then has it. */
static bool lacked_room(box_search *search, boxed_points *indexed)
{
    uint64_t most[2] = {~0ULL, ~0ULL};
    copy_bytes(search->run, most, &search->counters->ranges, sizeof most);
    uint32_t ranges = (uint32_t)~most[0], slots = (uint32_t)~most[1];
    if (ranges)
        indexed->range_capacity = ranges + ranges / 8;
    if (slots)
        search->slots = slots + slots / 8;
    if (ranges || slots)
        fill_bytes(search->run, &search->counters->ranges, 0xff, sizeof most);
    return (ranges || slots) && !failed(search->run);
}

void search_batch(box_search *search, boxed_points *asking, boxed_points *indexed, uint32_t groups,
                  list_arguments *list)
{
    runtime *run = search->run;
    uint32_t end = asking->box_count, end_group = list->first_group + groups;
    list->first_box = list->first_group ? list->first_box + list->query.count : 0;
    if (end_group < block_count(run, asking->points.count))
        copy_bytes(run, &end, list->box_starts + end_group, sizeof end);
    list->sizes = reserve_counts(run, &search->sizes, groups);
    list->kept = reserve_counts(run, &search->kept, groups);
    do {
        list->query =
            ask_for_ranges(search, indexed, (weir_box *)asking->boxes.data + list->first_box, end - list->first_box);
        list->slots = search->slots > 2 * SPARE_LANES ? search->slots : 2 * SPARE_LANES;
        size_t room = (size_t)list->query.count * list->slots;
        list->blocks = reserve_counts(run, &search->near, 2 * room);
        if (failed(run))
            return;
        list->members = list->blocks + room;
        LAUNCH(run, list_near, groups, *list, 150);
    } while (lacked_room(search, indexed));
}

uint32_t *blocks_near(box_search *search, boxed_points *asking, boxed_points *indexed)
{
    runtime *run = search->run;
    list_arguments near = begin_search(search, asking, indexed);
    uint32_t blocks = block_count(run, asking->points.count);
    near.sizes = reserve_counts(run, &search->sizes, blocks);
    do {
        near.query = ask_for_ranges(search, indexed, asking->boxes.data, asking->box_count);
        LAUNCH(run, find_any_near, blocks, near, 40);
    } while (lacked_room(search, indexed));
    return near.sizes;
}
