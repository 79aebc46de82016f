/* Puts a case's shapes together: checks their sizes, chooses the origin, and stores them. */
#include "geometry/water_sites.h"

static const double farthest_wall = 1e7; /* spacings: beyond, a float cannot tell two cells apart */

static bool apart(const surface *one, const surface *another)
{
    for (int axis = 0; axis < 3; axis++)
        if (one->low.at[axis] > another->high.at[axis] || another->low.at[axis] > one->high.at[axis])
            return true;
    return false;
}

/* Mesh files carry no unit. A mesh is compared with the tank; the tank, or a mesh without one, with the first water. */
static bool check_scale(const weir_case *description, const surface *surfaces, size_t index)
{
    bool in_tank = description->has_tank && index > 0;
    size_t compared = in_tank ? 0 : description->wall_count;
    const surface *mesh = &surfaces[index], *other = &surfaces[compared];
    if (mesh->shape.type != SHAPE_MESH || compared == index || (!in_tank && description->water_count == 0))
        return true;
    double size = dpoint_length(dpoint_between(mesh->low, mesh->high)), across = size / description->spacing;
    double ratio = size / dpoint_length(dpoint_between(other->low, other->high));
    bool moves = index < description->wall_count && wall_motion(description, index)->moves;
    bool astray = description->has_tank && apart(mesh, other) && !moves && (!description->walls[0].open || ratio > 3);
    if (across > 1 && !astray && (in_tank ? ratio < 20 : ratio < 100 || across < 5000))
        return true;
    const double *a = mesh->low.at, *b = mesh->high.at, *c = other->low.at, *d = other->high.at;
    return refuse_shape(
        mesh,
        "the mesh of [%s] does not fit the scene: it spans (%g, %g, %g) to (%g, %g, %g), and [%s] spans "
        "(%g, %g, %g) to (%g, %g, %g), at a spacing of %g. Lengths are in metres: set `scale` (0.001 for a file "
        "in millimetres, 0.0254 for inches) and `translate`, or `fit`",
        mesh->shape.section, a[0], a[1], a[2], b[0], b[1], b[2], other->shape.section, c[0], c[1], c[2], d[0], d[1],
        d[2], description->spacing);
}

static void choose_origin(geometry *shapes, const surface *surfaces)
{
    const weir_case *description = shapes->description;
    const surface *chosen = description->has_tank ? surfaces : NULL;
    for (size_t k = 0; !description->has_tank && k < description->water_count; k++)
        if (!chosen || surfaces[description->wall_count + k].volume > chosen->volume * (1 + 1e-6))
            chosen = &surfaces[description->wall_count + k];
    for (int axis = 0; chosen && axis < 3; axis++)
        shapes->origin[axis] = (chosen->low.at[axis] + chosen->high.at[axis]) / 2;
    for (size_t k = 0; k < description->opening_count; k++) {
        const double *source = description->openings[k].source;
        if (!chosen && !isnan(source[0]))
            memcpy(shapes->origin, source, sizeof shapes->origin);
    }
}

static dpoint from_origin(const geometry *shapes, dpoint at)
{
    return dpoint_between(dpoint_from(shapes->origin), at);
}

static bounds surface_bounds(const geometry *shapes, const surface *mesh)
{
    return (bounds){point_from(from_origin(shapes, mesh->low).at), point_from(from_origin(shapes, mesh->high).at)};
}

static wall_part part_like(const surface *mesh)
{
    return (wall_part){.box = mesh->shape.type == SHAPE_BOX, .flags = mesh->shape.type == SHAPE_MESH ? PART_MESH : 0};
}

static bool add_tank(geometry *shapes, surface *mesh, wall_part model)
{
    model.open = shapes->description->walls->open;
    model.flags |= PART_TANK | (model.box ? PART_BOX_TANK : 0);
    point corner = point_from(from_origin(shapes, mesh->vertices.items[0]).at);
    for (int axis = 0; model.box && axis < mesh->dimension; axis++) {
        model.low[axis] = point_dot(corner, point_from(mesh->axes[axis].at));
        model.high[axis] = -model.low[axis]; /* the origin is its middle */
        if (!is_periodic(shapes, axis))
            continue;
        model.periodic |= 3 << 2 * axis;
        FOR_ITEMS (vertex, mesh->vertices)
            vertex->at[axis] += copysign(2 * PERIODIC_MARGIN * mesh->spacing, vertex->at[axis] - shapes->origin[axis]);
    }
    lengthen_tank(shapes, mesh, &model);
    return store_add(shapes->walls, mesh, dpoint_from(shapes->origin), model);
}

/* A solid that is given the tank's motion is meant to stay where it is in the tank. */
static void choose_pivot(weir_case *description, size_t index, const surface *mesh)
{
    case_motion *motion = &description->walls[index].motion;
    if (!isnan(motion->pivot[0]) || motion->body.is_free)
        return;
    memmove(motion->pivot, description->walls->motion.pivot, sizeof motion->pivot);
    if (index && description->has_tank && motion->moves && motions_agree(&description->walls->motion, motion))
        return;
    for (int axis = 0; axis < 3; axis++)
        motion->pivot[axis] = (mesh->low.at[axis] + mesh->high.at[axis]) / 2;
}

static bool add_wall(geometry *shapes, int32_t index, surface *surfaces)
{
    const case_wall *wall = &shapes->description->walls[index];
    const case_motion *motion = wall_motion(shapes->description, (size_t)index);
    surface *mesh = &surfaces[index];
    bounds stored = surface_bounds(shapes, mesh);
    double extent = fmaxf(point_length(stored.low), point_length(stored.high));
    if (!(extent < farthest_wall * mesh->spacing))
        return refuse_shape(mesh,
                            "[%s] reaches %g m from the middle of the scene, more than %g times the spacing of %g m",
                            mesh->shape.section, extent, farthest_wall, mesh->spacing);
    shapes->bodies[index] = (wall_body){.screen = -1,
                                        .no_slip = wall->no_slip,
                                        .lid_velocity = point_from(wall->lid_velocity),
                                        .moves = motion->moves,
                                        .pivot = point_from(from_origin(shapes, dpoint_from(motion->pivot)).at)};
    if (motion->body.is_free) /* until it is weighed */
        shapes->bodies[index].pivot = point_of(0, 0, 0);
    wall_part model = part_like(mesh);
    model.body = index, model.lid = wall->lid;
    while (model.group < index && !motions_agree(wall_motion(shapes->description, (size_t)model.group), motion))
        model.group++;
    shapes->host_bodies[index].group = model.group;
    bounds swept = sweep_body(shapes, index, stored);
    shapes->scene = bounds_join(shapes->scene, swept);
    shapes->moves |= motion->moves;
    if (mesh->tank)
        return add_tank(shapes, mesh, model);
    return add_with_copies(shapes, mesh, model, swept, surfaces);
}

static bool add_water(geometry *shapes, water_shape *water, const surface *mesh)
{
    *water = (water_shape){.store = store_create(mesh->dimension, mesh->spacing, mesh->error),
                           .low = from_origin(shapes, mesh->low),
                           .high = from_origin(shapes, mesh->high),
                           .volume = mesh->volume,
                           .upright_box =
                               mesh->shape.type == SHAPE_BOX && point_length(point_from(mesh->shape.rotate)) == 0};
    shapes->scene = bounds_join(shapes->scene, surface_bounds(shapes, mesh));
    return water->store && store_add(water->store, mesh, mesh->low, part_like(mesh));
}

/* A bowl or a pipe that is drawn as one surface is not the solid that its caps make of it. An opening that lies against
 * another wall, as an open base does on the floor, lets no water in anyway. */
static bool check_openings(const geometry *shapes, const wall_body *body, const surface *mesh)
{
    float gap = shapes->view.spacing / 2, exposed = 0; /* in openings */
    FOR_ITEMS (cap, mesh->facets) {
        if (cap->opening == 0 || cap->layer < 0)
            continue;
        wall_face face = face_of(mesh, *cap, dpoint_from(shapes->origin));
        if (water_fits(shapes, body_place(body, point_along(face_middle(&face, 3), face.normal, gap))))
            exposed += face_area(&face, 3) / cap->opening;
        if (exposed > 0.5f)
            return refuse_shape(mesh,
                                "the mesh %s has an opening of %.2g m2, and walls of no thickness. To let water in, "
                                "make it the [tank] or give its walls a thickness of one spacing, %g m; to keep water "
                                "out, close the opening in a mesh editor",
                                mesh->shape.file, cap->opening, mesh->spacing);
    }
    return true;
}

/* The surfaces are the walls', then the waters'. */
static bool assemble(geometry *shapes, weir_case *description, surface *surfaces, weir_log log, weir_error *error)
{
    size_t walls = description->wall_count, count = walls + description->water_count;
    for (size_t k = 0; k < count; k++) {
        surfaces[k] = (surface){k < walls ? description->walls[k].shape : description->waters[k - walls].shape,
                                description->dimension,
                                description->spacing,
                                description->has_tank && k == 0,
                                log,
                                .error = error};
        if (!surface_create(&surfaces[k]))
            return false;
    }
    for (size_t k = 0; k < count; k++)
        if (!check_scale(description, surfaces, k))
            return false;
    choose_origin(shapes, surfaces);
    for (size_t k = 0; k < walls; k++)
        choose_pivot(description, k, &surfaces[k]);
    if (description->has_tank)
        shapes->tank = surface_bounds(shapes, surfaces);
    for (size_t k = 0; k < count; k++)
        if (k < walls ? !add_wall(shapes, (int32_t)k, surfaces)
                      : !add_water(shapes, &shapes->waters[k - walls], &surfaces[k]))
            return false;
    for (size_t k = 0; k < description->opening_count; k++)
        if (!isnan(description->openings[k].source[0]))
            shapes->scene = bounds_with(
                shapes->scene, point_from(from_origin(shapes, dpoint_from(description->openings[k].source)).at));
    if (description->has_tank && !fill_beside_ducts(shapes, surfaces))
        return false;
    shapes->walls->view.index = (int32_t)shapes->walls->nodes.count;
    for (size_t group = 0; group < walls; group++)
        shapes->host_bodies[group].parts = tree_of_parts(shapes->walls, (int32_t)group, error);
    shapes->view = shapes->walls->view;
    shapes->view.bodies = shapes->bodies;
    shapes->view.body_count = (int32_t)walls;
    shapes->face_bytes = shapes->walls->faces.count * sizeof(wall_face);
    shapes->node_bytes = shapes->walls->nodes.count * sizeof(wall_node);
    geometry_pose(shapes, 0);
    geometry_take_reference(shapes);
    memcpy(shapes->starting_bodies, shapes->bodies, walls * sizeof(wall_body));
    for (size_t k = description->has_tank; k < walls && !has_failed(error); k++)
        check_openings(shapes, &shapes->bodies[k], &surfaces[k]);
    return !has_failed(error) && wetted_create(shapes, error) && weigh_bodies(shapes, description, error) &&
           thin_walls_find(shapes, error);
}

geometry *geometry_create(weir_case *description, weir_log log, weir_error *error)
{
    size_t walls = description->wall_count, count = walls + description->water_count;
    SCOPED surface *surfaces = allocate(count, sizeof *surfaces, error);
    geometry *shapes = surfaces ? allocate(1, sizeof *shapes, error) : NULL;
    if (!shapes)
        return NULL;
    *shapes = (geometry){.scene = bounds_empty(),
                         .inside = {{-WALL_FAR, -WALL_FAR, -WALL_FAR}, {WALL_FAR, WALL_FAR, WALL_FAR}},
                         .states = allocate(walls, sizeof(body_state), error),
                         .reference_states = allocate(walls, sizeof(body_state), error),
                         .masses = allocate(walls, sizeof(body_mass), error),
                         .description = description,
                         .walls = store_create(description->dimension, description->spacing, error),
                         .screen_store = store_create(description->dimension, description->spacing, error),
                         .wetted = store_create(description->dimension, description->spacing, error),
                         .bodies = allocate(walls, sizeof(wall_body), error),
                         .starting_bodies = allocate(walls, sizeof(wall_body), error),
                         .host_bodies = allocate(walls, sizeof(host_body), error),
                         .waters = allocate(description->water_count, sizeof(water_shape), error)};
    bool made = !has_failed(error) && assemble(shapes, description, surfaces, log, error);
    for (size_t k = 0; k < count; k++) {
        free(surfaces[k].vertices.items);
        free(surfaces[k].facets.items);
    }
    if (made)
        return shapes;
    geometry_free(shapes);
    return NULL;
}

void geometry_free(geometry *shapes)
{
    if (!shapes)
        return;
    for (size_t k = 0; shapes->waters && k < shapes->description->water_count; k++)
        store_free(shapes->waters[k].store);
    store_free(shapes->walls);
    store_free(shapes->wetted);
    store_free(shapes->screen_store);
    free(shapes->states);
    free(shapes->masses);
    free(shapes->reference_states);
    free(shapes->bodies);
    free(shapes->starting_bodies);
    free(shapes->host_bodies);
    free(shapes->waters);
    free(shapes);
}

bool geometry_water(const geometry *shapes, const communicator *ranks, water_lattice *water, weir_error *error)
{
    water_build build = {.shapes = shapes, .ranks = ranks, .error = error};
    if (water_lay(&build) && water_take_stretch(&build))
        water_find_heads(&build);
    water_build_close(&build);
    if (build.all_failed || !ranks->agree(error)) {
        free(build.water.sites);
        build.water = (water_lattice){0};
    }
    *water = build.water;
    return !has_failed(error);
}
