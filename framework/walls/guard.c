/* The guard counts particles that cross a wall, puts them back, and removes those that leave the scene. Each particle
 * remembers its clearance, so most never ask the geometry. */
#include "geometry/point.h"
#include "particles/population.h"
#include "walls/arguments.h"
#include "walls/walls.h"

bool survey_walls(wall_system *walls)
{
    guard_arguments given = {walls->lists->monitor->counters, walls->view, .reach = walls->guard_reach,
                             .inside = walls->shapes->inside, .in_water = walls->run->starting};
    RUN(walls->lists, survey, given);
    return read_diagnostics(walls->lists->monitor).near_wall;
}

diagnostics measure_motion(wall_system *walls)
{
    walls->travel = (float)geometry_travel(walls->shapes);
    motion_arguments given = {walls->lists->monitor->counters, .travel = walls->travel};
    RUN(walls->lists, measure_motion, given);
    diagnostics now = read_diagnostics(walls->lists->monitor);
    walls->run->scene.top_speed = (float)now.speed;
    count_passages(walls->particles, now);
    return now;
}

/* The guard is meant for strays. Water that leans on it has no pressure to stand on, and collapses. */
static void count_crossings(wall_system *walls, diagnostics found)
{
    weir_summary *summary = &walls->run->summary;
    int64_t many = 10 * (summary->particles + summary->entered);
    if (summary->corrected <= many && summary->corrected + found.corrected > many)
        say(walls->run->log, WEIR_WARNING,
            "by t = %g s the guard has put particles back 10 times for each that there is. If that goes on, %s is too "
            "weak to hold this water, and the flow near the walls is not to be trusted",
            summary->time, walls->method->plugin->name);
    summary->corrected += found.corrected;
    summary->penetrated += found.penetrated;
}

void guard_walls(wall_system *walls, diagnostics *now)
{
    runtime *run = walls->run;
    if (!now->near_wall || !walls->description->wall_count)
        return;
    double *stage = enter_stage(run, &run->summary.boundary_seconds);
    guard_arguments given = {walls->lists->monitor->counters, walls->view, walls->guard_reach, walls->travel,
                             .puts_back = walls->description->guard || run->starting};
    /* Water is lost once it has fallen well below all that could catch it. */
    bounds extent = geometry_extent(walls->shapes);
    for (int axis = 0; axis < 3; axis++) {
        float low = coordinate(extent.low, axis), high = coordinate(extent.high, axis);
        float margin = fmaxf(4 * run->scene.largest_support, 0.25f * (high - low));
        given.bottom[axis] = run->scene.hydrostatic_gravity[axis] > 0 ? high + margin : low - margin;
    }
    RUN(walls->lists, guard, given);
    diagnostics found = read_diagnostics(walls->lists->monitor);
    if (found.lost && !run->summary.removed)
        say(run->log, WEIR_WARNING,
            "water first left the scene at t = %g s: %s. It is removed, and counted as `removed`", run->scene.time,
            name_particle(walls->lists->monitor, WEIR_FLUID, found.first_lost).text);
    if (!run->starting)
        count_crossings(walls, found);
    run->summary.removed += found.lost;
    run->summary.present -= found.lost;
    now->moved = fmax(now->moved, found.moved);
    now->spent = fmax(now->spent, found.spent);
    count_passages(walls->particles, found);
    now->lost = found.lost + found.dropped;
    now->lost_here = found.lost_here;
    enter_stage(run, stage);
}
