#include "particles/monitor.h"

void monitor_open(flow_monitor *monitor, particle_data *particles, const double origin[3])
{
    *monitor = (flow_monitor){.particles = particles, .origin = origin};
    monitor->counters = reserve(particles->run, &(buffer){0}, sizeof(device_counters));
    fill_bytes(particles->run, monitor->counters, 0xff, sizeof(device_counters));
}

uint64_t number_pass(flow_monitor *monitor, device_code code)
{
    if (monitor->history.count == 1 << 23) /* a fault has 24 bits for it */
        monitor->history.count = 0;
    return list_push(monitor->history, code, &monitor->particles->run->error) ? monitor->history.count - 1 : 0;
}

particle_name name_particle(flow_monitor *monitor, weir_set set, particle_index which)
{
    particle_data *particles = monitor->particles;
    runtime *run = particles->run;
    particle_name name = {""};
    if (which.rank == run->ranks->rank && !failed(run)) {
        /* A position that has gone wrong says less than where the particle was a few steps ago. */
        double at[3] = {0, 0, 0};
        for (int axis = 0; axis < run->summary.dimension; axis++) {
            float now = 0, earlier = 0;
            size_t place = axis * particles->stride[set] + which.index;
            copy_bytes(run, &now, (float *)values_of(particles, particles->position, set) + place, sizeof now);
            copy_bytes(run, &earlier, (float *)values_of(particles, particles->reference, set) + place, sizeof earlier);
            at[axis] = monitor->origin[axis] + (fabsf(now - earlier) < 10 * run->scene.support ? now : earlier);
        }
        int32_t number = (int32_t)which.index;
        if (set == WEIR_FLUID)
            copy_bytes(run, &number, (int32_t *)values_of(particles, particles->id, set) + which.index, sizeof number);
        snprintf(name.text, sizeof name.text,
                 run->summary.dimension == 2 ? "%sparticle %d at (%.6g, %.6g)" : "%sparticle %d at (%.6g, %.6g, %.6g)",
                 set == WEIR_WALL ? "wall " : "", number, at[0], at[1], at[2]);
    }
    SCOPED particle_name *names = gather_from_all(run, &name, sizeof name);
    return names ? names[which.rank] : name;
}

static void report_fault(flow_monitor *monitor, int rank, uint64_t fault)
{
    runtime *run = monitor->particles->run;
    bool here = rank == run->ranks->rank; /* each rank has its own history */
    device_code code = monitor->history.items[here ? fault >> 40 : 0];
    particle_name name = name_particle(monitor, code.pass->set, (particle_index){rank, (uint32_t)(fault >> 8)});
    if (here)
        fail(&run->error, WEIR_FAILED,
             "at step %lld, t = %g s, the pass %s of the plugin %s wrote a value that is not finite to the field %s of "
             "%s",
             (long long)run->scene.step, run->scene.time, code.pass->name, code.plugin->name,
             code.pass->uses[fault & 0xff].field->name, name.text);
    runtime_outcome(run, NULL);
}

static double value_of(uint64_t maximum)
{
    uint32_t bits = (uint32_t)(~maximum >> 32);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

diagnostics read_diagnostics(flow_monitor *monitor)
{
    runtime *run = monitor->particles->run;
    device_counters mine;
    copy_bytes(run, &mine, monitor->counters, sizeof mine);
    fill_bytes(run, monitor->counters, 0xff, sizeof mine);
    SCOPED device_counters *all = gather_from_all(run, &mine, sizeof mine);
    diagnostics result = {0};
    int faulty = 0;
    for (int rank = 0; rank < run->ranks->size && !failed(run); rank++) {
        const device_counters *counters = &all[rank];
        if (counters->fault < all[faulty].fault)
            faulty = rank;
        if (sqrt(value_of(counters->speed)) > result.speed) {
            result.speed = sqrt(value_of(counters->speed));
            result.fastest = (particle_index){rank, (uint32_t)counters->speed};
        }
        if (!result.lost)
            result.first_lost = (particle_index){rank, (uint32_t)counters->first_lost};
        result.moved = fmax(result.moved, sqrt(value_of(counters->moved)));
        result.spent = fmax(result.spent, value_of(counters->spent));
        result.growth = fmax(result.growth, value_of(counters->growth));
        result.near_wall |= !counters->near_wall;
        result.penetrated += (int64_t)~counters->penetrated;
        result.corrected += (int64_t)~counters->corrected;
        result.lost += (int64_t)~counters->lost;
        result.entered += (int64_t)~counters->entered;
        result.left += (int64_t)~counters->left;
        result.dropped += (int64_t)~counters->dropped;
        result.lost_here = (uint32_t)(~mine.lost + ~mine.dropped);
    }
    if (!failed(run) && ~all[faulty].fault)
        report_fault(monitor, faulty, all[faulty].fault);
    monitor->history.count = 0;
    return result;
}
