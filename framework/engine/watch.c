/* Reading what the kernels report, and acting on it: faults, blow-ups, particles past a wall, outdated lists. */
#include "engine/engine.h"

#include <stdarg.h>

void fail_together(weir_simulation *sim, weir_status status, const char *format, ...)
{
    if (failed(sim))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sim->error.message, sizeof sim->error.message, format, arguments);
    va_end(arguments);
    sim->error.status = status;
}

particle_name name_particle(weir_simulation *sim, weir_set set, int rank, uint32_t index)
{
    particle_name name = {""};
    if (rank == sim->ranks->rank && !failed(sim)) {
        /* A position that has gone wrong says less than where the particle was a few steps ago. */
        double at[3] = {0, 0, 0};
        for (int axis = 0; axis < sim->summary.dimension; axis++) {
            float now = 0, earlier = 0;
            size_t place = axis * sim->stride[set] + index;
            copy_bytes(sim, &now, values_of(sim, sim->position, set) + place, sizeof now);
            copy_bytes(sim, &earlier, values_of(sim, sim->host_anchor, set) + place, sizeof earlier);
            at[axis] = sim->shapes->origin[axis] + (fabsf(now - earlier) < 10 * sim->scene.support ? now : earlier);
        }
        int32_t number = (int32_t)index;
        if (set == WEIR_FLUID)
            copy_bytes(sim, &number, values_of(sim, sim->id, set) + index, sizeof number);
        snprintf(name.text, sizeof name.text,
                 sim->summary.dimension == 2 ? "%sparticle %d at (%.6g, %.6g)" : "%sparticle %d at (%.6g, %.6g, %.6g)",
                 set == WEIR_WALL ? "wall " : "", number, at[0], at[1], at[2]);
    }
    particle_name *names = host_memory(sim, (size_t)sim->ranks->size, sizeof *names);
    gather_from_all(sim, &name, names, sizeof name);
    if (names)
        name = names[rank];
    free(names);
    return name;
}

static void report_fault(weir_simulation *sim, int rank, uint64_t fault)
{
    bool here = rank == sim->ranks->rank; /* each rank has its own history */
    pass_record code = sim->history[here ? fault >> 40 : 0];
    particle_name name = name_particle(sim, code.pass->set, rank, (uint32_t)(fault >> 8));
    if (!here)
        return;
    fail_together(
        sim, WEIR_FAILED,
        "at step %lld, t = %g s, the pass %s of the plugin %s wrote a value that is not finite to the field %s "
        "of %s",
        (long long)sim->scene.step, sim->scene.time, code.pass->name, code.plugin->name,
        code.pass->uses[fault & 0xff].field->name, name.text);
}

static double record_value(uint64_t record)
{
    uint32_t bits = (uint32_t)(~record >> 32);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

reading take_reading(weir_simulation *sim)
{
    reading result = {.losing_rank = -1};
    tally mine, *all = host_memory(sim, (size_t)sim->ranks->size, sizeof *all);
    copy_bytes(sim, &mine, sim->counts.data, sizeof mine);
    fill_bytes(sim, sim->counts.data, 0xff, sizeof mine);
    gather_from_all(sim, &mine, all, sizeof mine);
    int faulty = 0;
    for (int rank = 0; rank < sim->ranks->size && !failed(sim); rank++) {
        const tally *counts = &all[rank];
        if (counts->fault < all[faulty].fault)
            faulty = rank;
        if (sqrt(record_value(counts->speed)) > result.speed) {
            result.speed = sqrt(record_value(counts->speed));
            result.fastest_rank = rank;
            result.fastest = (uint32_t)counts->speed;
        }
        if (~counts->lost && result.losing_rank < 0) {
            result.losing_rank = rank;
            result.first_lost = (uint32_t)counts->first_lost;
        }
        result.moved = fmax(result.moved, sqrt(record_value(counts->moved)));
        result.growth = fmax(result.growth, record_value(counts->growth));
        result.suspects |= !counts->suspects;
        result.penetrated += (int64_t)~counts->penetrated;
        result.corrected += (int64_t)~counts->corrected;
        result.lost += (int64_t)~counts->lost;
        result.lost_here = (uint32_t)~mine.lost;
    }
    if (!failed(sim) && ~all[faulty].fault) {
        report_fault(sim, faulty, all[faulty].fault);
        ranks_agree(sim);
    }
    sim->history_count = 0;
    free(all);
    return result;
}

static void check_speed(weir_simulation *sim, reading now)
{
    const weir_case *description = sim->description;
    const double *gravity = description->gravity;
    double possible = sim->scene.reference_speed;
    if (!description->has_tank || description->periodic) /* water may fall for ever */
        possible += hypot(hypot(gravity[0], gravity[1]), gravity[2]) * sim->scene.time;
    bool too_fast = now.speed > 30 * possible, too_far = now.speed * sim->scene.dt > 1.5 * sim->scene.support;
    if (sim->starting || (!too_fast && !too_far))
        return;
    particle_name name = name_particle(sim, WEIR_FLUID, now.fastest_rank, now.fastest);
    fail_together(sim, WEIR_FAILED, "the run blew up at step %lld, t = %g s: %s moves at %.3g m/s, %s. %s",
                  (long long)sim->scene.step, sim->scene.time, name.text, now.speed,
                  too_fast ? "over 30 times what the scene can give it"
                           : "which is past all its neighbours in one step",
                  isnan(description->time_step) ? "Try a shorter time_step, or more artificial_viscosity"
                                                : "Try time_step = auto");
}

/* The guard is meant for strays. Water that leans on it has no pressure to stand on, and collapses. */
static void count_corrections(weir_simulation *sim, int64_t corrected)
{
    weir_summary *summary = &sim->summary;
    int64_t many = 10 * summary->particles;
    if (summary->corrected <= many && summary->corrected + corrected > many)
        say(sim->log, WEIR_WARNING,
            "by t = %g s the guard has put particles back 10 times for each that there is. If that goes on, %s is too "
            "weak to hold this water, and the flow near the walls is not to be trusted",
            sim->scene.time, sim->pipeline[WEIR_BOUNDARY].plugin->name);
    summary->corrected += corrected;
}

/* Water is lost once it has fallen well below all that could catch it. */
static reading guard_walls(weir_simulation *sim, pass_arguments arguments)
{
    const bounds *scene = &sim->shapes->scene;
    const float *gravity = sim->scene.hydrostatic_gravity;
    float low[3] = {scene->low.x, scene->low.y, scene->low.z}, high[3] = {scene->high.x, scene->high.y, scene->high.z};
    for (int axis = 0; axis < 3; axis++) {
        float margin = fmaxf(4 * sim->scene.largest_support, 0.25f * (high[axis] - low[axis]));
        arguments.at[axis] = gravity[axis] > 0 ? high[axis] + margin : low[axis] - margin;
        arguments.direction[axis] = gravity[axis];
    }
    arguments.flag = sim->description->guard || sim->starting;
    run_own(sim, KERNEL_guard, &arguments);
    reading guarded = take_reading(sim);
    if (guarded.lost && !sim->summary.removed) {
        particle_name name = name_particle(sim, WEIR_FLUID, guarded.losing_rank, guarded.first_lost);
        say(sim->log, WEIR_WARNING,
            "water first left the scene at t = %g s: %s. It is removed, and counted as `removed`", sim->scene.time,
            name.text);
    }
    if (!sim->starting) {
        sim->summary.penetrated += guarded.penetrated;
        count_corrections(sim, guarded.corrected);
    }
    sim->summary.removed += guarded.lost;
    sim->summary.present -= guarded.lost;
    return guarded;
}

void keep_watch(weir_simulation *sim)
{
    double *stage = enter_stage(sim, &sim->summary.neighbours_seconds);
    sim->arguments.travel = (float)geometry_travel(sim->shapes, sim->anchor_time, sim->scene.time);
    run_own(sim, KERNEL_watch, &sim->arguments);
    reading now = take_reading(sim), guarded = {0};
    sim->scene.top_speed = (float)now.speed;
    check_speed(sim, now);

    if (now.suspects && sim->description->wall_count) {
        enter_stage(sim, &sim->summary.boundary_seconds);
        guarded = guard_walls(sim, sim->arguments);
        enter_stage(sim, &sim->summary.neighbours_seconds);
    }
    /* A mirror image moves twice as far as its wall. */
    double moved = fmax(now.moved, guarded.moved);
    if (guarded.lost || 2 * (moved + sim->arguments.travel) + now.growth >= sim->scene.skin) {
        sim->drift += moved;
        rebuild(sim, guarded.lost_here);
    } else {
        place_walls(sim);
    }
    enter_stage(sim, stage);
}
