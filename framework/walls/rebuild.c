/* Rebuilding: the fluid is sorted, and all that depends on its places is renewed. */
#include "particles/ownership.h"
#include "walls/arguments.h"
#include "walls/walls.h"

/* Wall particles in reach of this rank's water have neighbours of their own: one reach further off at a flat wall, and
 * up to two where they look out round a corner. */
static float halo_depth(const wall_system *walls)
{
    const weir_case *description = walls->description;
    bool flat = description->wall_count == 1 && !description->opening_count && description->has_tank &&
                description->walls[0].shape.type == SHAPE_BOX;
    bool particles = walls->run->starting || walls->sites.count || walls->hooks.emit;
    return (walls->run->scene.largest_support + walls->run->scene.skin) * (!particles ? 1.0f : flat ? 2.0f : 3.0f);
}

void renew_neighbourhood(wall_system *walls)
{
    reference_fluid(walls->lists, halo_depth(walls));
    geometry_take_reference(walls->shapes);
    walls->travel = 0;
    renew_walls(walls);
}

void begin_rebuild(wall_system *walls)
{
    store_at_sites(&walls->sites);
    motion_arguments given = {.periodic = walls->particles->periodic, .travel = walls->travel};
    RUN(walls->lists, wrap_round, given);
}

static void finish_rebuild(wall_system *walls, diagnostics now, bool sorts)
{
    runtime *run = walls->run;
    neighbour_lists *lists = walls->lists;
    if (sorts)
        sort_particles(walls->particles, &lists->screens, screen_reach(lists), now.lost_here);
    walls->drift += now.moved;
    /* One particle that has wrapped round would stretch its rank's box, and so its halo, over the whole period. */
    bool trades = walls->drift > 4 * run->scene.support || (run->ranks->size > 1 && walls->description->periodic);
    if (trades && run->ranks->size > 1) {
        balance_ranks(walls->particles);
        sort_particles(walls->particles, &lists->screens, screen_reach(lists), 0);
    }
    if (trades)
        walls->drift = 0;
    choose_skin(lists,
                fmax(walls->shapes->moves * walls->shapes->top_wall_speed, geometry_unforeseen_speed(walls->shapes)));
    renew_neighbourhood(walls);
    run->summary.rebuilds += !run->starting;
}

void end_rebuild(wall_system *walls, diagnostics now)
{
    finish_rebuild(walls, now, true);
}

bool rebuild_afresh(wall_system *walls)
{
    bool ragged = survey_walls(walls);
    copy_field(walls->particles, walls->particles->reference, walls->particles->position, WEIR_FLUID);
    rebuild(walls, (diagnostics){0});
    return ragged;
}

void rebuild(wall_system *walls, diagnostics now)
{
    begin_rebuild(walls);
    end_rebuild(walls, now);
}

/* Groups stay compact for longer than lists last, so they are sorted anew only each time that the fastest particle has
 * gone another few spacings. But none may come to straddle a thin wall. */
static bool order_is_stale(const wall_system *walls, diagnostics now)
{
    double stretch = 3 * walls->run->scene.spacing;
    return now.lost || walls->lists->screens.body_count || !(fmod(walls->drift, stretch) + now.moved < stretch);
}

void keep_neighbourhood(wall_system *walls, diagnostics now)
{
    if (now.lost || skin_used_up(walls->lists, now, walls->travel)) {
        begin_rebuild(walls);
        finish_rebuild(walls, now, order_is_stale(walls, now));
    } else {
        place_walls(walls);
    }
}
