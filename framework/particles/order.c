/* The order of the fluid particles. */
#include "particles/fields.h"

/* Columns as wide as a cubic group, cut finely along x. A domain with more cells than keys wraps round. Smaller groups
 * take the columns of groups of 16, so that their sums have the same order, whatever the width of the vectors. */
static void lay_out_cells(runtime *run, key_arguments *grid)
{
    static const uint32_t most_cells[2][3] = {{32768, 32768, 1}, {4096, 512, 512}};
    int dimension = run->summary.dimension;
    weir_totals extent[3];
    total_columns(run, grid->points.position, false, grid->points.count, grid->points.stride, (uint32_t)dimension,
                  extent);
    double width = pow(fmax(1U << run->device->group_shift, 16), 1.0 / dimension);
    for (int axis = 0; axis < dimension; axis++) {
        grid->per_cell[axis] = (float)(1 / ((axis ? width : 0.25) * run->scene.spacing));
        double first = floor(fmin(fmax(extent[axis].least * grid->per_cell[axis], -1e9), 1e9)) - 1;
        double span = extent[axis].most * grid->per_cell[axis] - first + 2;
        grid->first[axis] = (int32_t)first;
        grid->cells[axis] = (uint32_t)fmax(1, fmin(span, most_cells[dimension - 2][axis]));
    }
}

/* The field moves into `spare`, which gets the memory that it leaves. */
static void put_in_order(particle_data *particles, field *which, buffer *spare)
{
    runtime *run = particles->run;
    uint64_t stride = particles->stride[WEIR_FLUID];
    copy_arguments copy = {reserve(run, spare, which->columns * stride * sizeof(float)),
                           which->values[WEIR_FLUID].data,
                           particles->order.data,
                           stride,
                           stride,
                           which->columns};
    LAUNCH(run, gather, particles->count[WEIR_FLUID], copy, (float)which->columns);
    which->unsorted = false;
    buffer earlier = which->values[WEIR_FLUID];
    if (!failed(run))
        which->values[WEIR_FLUID] = *spare, *spare = earlier;
}

void catch_up_order(particle_data *particles, field *which)
{
    if (which->unsorted)
        put_in_order(particles, which, &particles->spares[which->columns]);
}

void sort_particles(particle_data *particles, const wall_view *screens, float screen_reach, uint32_t lost)
{
    runtime *run = particles->run;
    FOR_EACH_FIELD (each, particles)
        catch_up_order(particles, each);
    key_arguments grid = {.points = points_of(particles, particles->position, WEIR_FLUID),
                          .fate = values_of(particles, field_named(particles, "fate"), WEIR_FLUID),
                          .keys = reserve_counts(run, &particles->keys, particles->stride[WEIR_FLUID]),
                          .order = reserve_counts(run, &particles->order, particles->stride[WEIR_FLUID]),
                          .cells = {1, 1, 1},
                          .screens = *screens,
                          .screen_reach = screen_reach};
    lay_out_cells(run, &grid);
    LAUNCH(run, find_keys, grid.points.count, grid, 5);
    uint32_t largest_key = grid.cells[0] * grid.cells[1] * grid.cells[2] * (screens->body_count ? 3 : 1);
    sort_pairs(run, grid.keys, grid.order, grid.points.count, largest_key);
    if (!failed(run))
        particles->count[WEIR_FLUID] -= lost;
    FOR_EACH_FIELD (each, particles) {
        bool all_alike = each == particles->support && !run->scene.adaptive;
        each->unsorted = (each->follows || each->is_result) && each->values[WEIR_FLUID].data && !all_alike;
        /* The keys have served, and the reference positions are about to be renewed. */
        if (each->follows && each->unsorted)
            put_in_order(particles, each,
                         each->columns == 1                               ? &particles->keys
                         : each->columns == particles->reference->columns ? &particles->reference->values[WEIR_FLUID]
                                                                          : &particles->spares[each->columns]);
    }
}
