/* Running a pass: its declarations say which fields, halos and lists it needs. */
#include "engine/engine.h"

enum { MOST_HISTORY = 1 << 23 }; /* a fault has 24 bits for it */

static uint64_t remember(weir_simulation *sim, pass_record code)
{
    if (sim->history_count == MOST_HISTORY)
        sim->history_count = 0;
    if (sim->history_count == sim->history_room) {
        size_t room = 2 * sim->history_room + 64;
        pass_record *longer = reallocarray(sim->history, room, sizeof *longer);
        if (!longer)
            return fail(&sim->error, WEIR_FAILED, "out of memory");
        sim->history = longer;
        sim->history_room = room;
    }
    sim->history[sim->history_count] = code;
    return sim->history_count++;
}

/* Fills the slots, and says in which sets the pass has neighbours. */
static void bind_fields(weir_simulation *sim, pass_record code, weir_launch *launch, bool loops[2])
{
    field *from_halo[WEIR_MOST_FIELDS_IN_PASS + 2];
    size_t halo_fields = 0;
    for (uint32_t slot = 0; slot < code.pass->use_count; slot++) {
        weir_use use = code.pass->uses[slot];
        field *used = field_of(sim, code.plugin, use.field);
        bool own = use.access == WEIR_own || use.access == WEIR_put;
        weir_set set = own ? code.pass->set : use.access == WEIR_wall ? WEIR_WALL : WEIR_FLUID;
        launch->slots[slot] = values_of(sim, used, set);
        if (!own && set == WEIR_FLUID)
            from_halo[halo_fields++] = used;
        if (use.access == WEIR_other || use.access == WEIR_wall)
            loops[set] = true;
        if (use.access == WEIR_parent && (code.pass->set != WEIR_WALL || sim->site_count))
            fail(&sim->error, WEIR_FAILED,
                 "the pass %s of the plugin %s reads a parent, which only emitted particles have", code.pass->name,
                 code.plugin->name);
    }
    if (loops[WEIR_FLUID]) {
        from_halo[halo_fields++] = sim->position;
        from_halo[halo_fields++] = sim->support;
    }
    refresh_halo(sim, from_halo, halo_fields);
}

void run_pass(weir_simulation *sim, pass_record code, const void *settings, size_t bytes)
{
    const weir_pass *pass = code.pass;
    bool valid = pass->uses && pass->set <= WEIR_WALL && pass->use_count <= WEIR_MOST_FIELDS_IN_PASS;
    if (!valid)
        fail(&sim->error, WEIR_FAILED, "the plugin %s runs %s, which is not a pass of 1 to %d fields",
             code.plugin->name, pass->name, WEIR_MOST_FIELDS_IN_PASS);
    if (!valid || failed(sim))
        return;
    weir_set set = pass->set;
    weir_launch launch = {.count = sim->count[set],
                          .group_shift = sim->processor->group_shift,
                          .stride = {sim->stride[WEIR_FLUID], sim->stride[WEIR_WALL]},
                          .fault = sim->counts.data,
                          .support = values_of(sim, sim->support, WEIR_FLUID),
                          .scene = sim->scene};
    bool loops[2] = {false, false};
    bind_fields(sim, code, &launch, loops);
    if (sim->scene.walls & WEIR_WALLS_HIDDEN && code.plugin != sim->pipeline[WEIR_BOUNDARY].plugin)
        loops[WEIR_WALL] = false;
    if (sim->emitted)
        launch.parent = (const int32_t *)values_of(sim, sim->host_site, WEIR_WALL);
    for (weir_set others = WEIR_FLUID; others <= WEIR_WALL; others++)
        if (loops[others] && launch.count) {
            launch.lists[others] = list_of(sim, set, others);
            launch.centre = set == WEIR_WALL ? wall_centres(sim) : values_of(sim, sim->position, WEIR_FLUID);
        }
    memcpy(launch.settings, settings, bytes);
    launch.pass_number = remember(sim, code);
    launch_on_device(sim, code, &launch, loops[WEIR_FLUID] ? 30 : (float)pass->use_count);

    for (uint32_t slot = 0; slot < pass->use_count; slot++)
        if (pass->uses[slot].access == WEIR_put)
            mark_written(sim, field_of(sim, code.plugin, pass->uses[slot].field), set);
}

void run_own(weir_simulation *sim, kernel_name name, const pass_arguments *arguments)
{
    run_pass(sim, sim->kernels[name], arguments, sizeof *arguments);
}

void launch_kernel(weir_simulation *sim, pass_record code, uint32_t count, const void *arguments, size_t bytes,
                   float cost)
{
    weir_launch launch = {.count = count, .group_shift = sim->processor->group_shift, .scene = sim->scene};
    if (bytes > sizeof launch.settings) {
        fail(&sim->error, WEIR_FAILED, "the kernel %s of the plugin %s has more than %zu bytes of arguments",
             code.pass->name, code.plugin->name, sizeof launch.settings);
        return;
    }
    memcpy(launch.settings, arguments, bytes);
    launch_on_device(sim, code, &launch, cost);
}
