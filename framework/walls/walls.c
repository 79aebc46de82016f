/* The walls on the device, and the calls of the boundary plugin. */
#include "walls/walls.h"

#include "walls/arguments.h"

void walls_open(wall_system *walls, neighbour_lists *lists, const weir_case *description, geometry *shapes)
{
    runtime *run = lists->run;
    *walls = (wall_system){run, lists->particles, lists, description, shapes, .view = shapes->view};
    walls->guard_reach = 3 * run->scene.largest_support;
    walls->view.faces = upload(run, &(buffer){0}, shapes->view.faces, shapes->face_bytes);
    walls->view.nodes = upload(run, &(buffer){0}, shapes->view.nodes, shapes->node_bytes);
    walls->view.bodies = upload(run, &walls->bodies, shapes->view.bodies, description->wall_count * sizeof(wall_body));
    walls->sites = (wall_sites){
        .lists = lists, .shapes = shapes, .bodies = walls->view.bodies, .homes = {lists->particles, .shapes = shapes}};
    lists->screens = shapes->screens;
    lists->screens.faces = upload(run, &(buffer){0}, shapes->screens.faces, shapes->screen_face_bytes);
    lists->screens.nodes = upload(run, &(buffer){0}, shapes->screens.nodes, shapes->screen_node_bytes);
    lists->screens.bodies = walls->view.bodies;
}

void pose_walls(wall_system *walls)
{
    if (!walls->shapes->moves)
        return;
    geometry_place(walls->shapes);
    copy_bytes(walls->run, walls->bodies.data, walls->shapes->view.bodies, walls->bodies.bytes);
    pose_sites(&walls->sites);
}

void call_boundary(wall_system *walls, void (*hook)(weir_host *), const char *name)
{
    if (!walls->method || !hook || failed(walls->run))
        return;
    double *stage = enter_stage(walls->run, &walls->run->summary.boundary_seconds);
    ACTIVITY(walls->method->plugin, name, NULL);
    hook(&walls->method->host);
    enter_stage(walls->run, stage);
}

void extend_walls(wall_system *walls, unsigned what)
{
    walls->run->scene.hydrostatic = what & WEIR_INCREMENT ? 0 : 1;
    walls->particles->walls_extended = true;
    if (!walls->hooks.extend || failed(walls->run))
        return;
    double *stage = enter_stage(walls->run, &walls->run->summary.boundary_seconds);
    CALL_HOOK(walls->method, boundary, extend, what);
    enter_stage(walls->run, stage);
}

/* The halo emits too, since its images may be in reach of this rank's water. */
void emit_walls(wall_system *walls, field *count)
{
    runtime *run = walls->run;
    particle_data *particles = walls->particles;
    refresh_halo(walls->lists->halo, &count, 1);
    uint32_t parents = particles->count[WEIR_FLUID] + particles->halo_count;
    expansion_arguments emitting = {.starts = reserve_counts(run, &particles->keys, particles->stride[WEIR_FLUID])};
    copy_bytes(run, emitting.starts, values_of(particles, count, WEIR_FLUID), parents * sizeof(uint32_t));
    weir_totals totals;
    total_columns(run, emitting.starts, true, parents, 0, 1, &totals);
    if (totals.least < 0 || totals.most > 64)
        fail(&run->error, WEIR_FAILED,
             "the plugin %s emits %g wall particles for one fluid particle; 0 to 64 are allowed",
             walls->method->plugin->name, totals.least < 0 ? totals.least : totals.most);
    check_list_size(run, totals.sum);
    resize_walls(walls->lists, scan_values(run, emitting.starts, parents));
    emitting.sources = values_of(particles, particles->site, WEIR_WALL);
    emitting.siblings = values_of(particles, field_named(particles, "sibling"), WEIR_WALL);
    LAUNCH(run, expand, parents, emitting, 1);
    FOR_EACH_FIELD (each, particles)
        if (kept_at_sites(each))
            fill_bytes(run, each->values[WEIR_WALL].data, 0, each->values[WEIR_WALL].bytes);
}

void measure_nearest_walls(wall_system *walls)
{
    contact_arguments given = {.view = walls->view};
    if (walls->run->scene.walls & WEIR_WALLS_NEAREST)
        RUN(walls->lists, measure_walls, given);
}

void place_walls(wall_system *walls)
{
    double *stage = enter_stage(walls->run, &walls->run->summary.boundary_seconds);
    measure_nearest_walls(walls);
    CALL_BOUNDARY(walls, place);
    enter_stage(walls->run, stage);
}

void renew_walls(wall_system *walls)
{
    const weir_scene *scene = &walls->run->scene;
    double *stage = enter_stage(walls->run, &walls->run->summary.boundary_seconds);
    if (walls->sites.count)
        wake_sites(&walls->sites);
    /* In the packing, walls act on the first layer of particles alone. */
    contact_arguments given = {walls->view,
                               (walls->method ? scene->largest_support : 1.1f * scene->spacing) + scene->skin};
    if (walls->hooks.emit) /* its particles need room to fade out */
        given.view.overhang = 0.9f * scene->spacing + scene->skin / 2;
    if (scene->walls & WEIR_WALLS_NEAREST)
        RUN(walls->lists, find_contacts, given);
    if (walls->hooks.emit) {
        walls->particles->emitted = true;
        resize_walls(walls->lists, 0);
        CALL_BOUNDARY(walls, emit);
    }
    CALL_BOUNDARY(walls, place);
    reference_walls(walls->lists);
    enter_stage(walls->run, stage);
}
