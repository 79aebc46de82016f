/* Makes the surface of a box, sphere, cylinder, polygon or mesh, and puts it where the config says. */
#include "geometry/mesh.h"

/* In spacings: how far a chord of a round shape may lie from the true surface. */
static const double sagitta = 0.005;

static void add_vertex(surface *mesh, dpoint at)
{
    list_push(mesh->vertices, at, mesh->error);
}

static void add_facet(surface *mesh, int a, int b, int c, face_set side)
{
    list_push(mesh->facets, ((facet){{a, b, c}, .side = side}), mesh->error);
}

/* Joins all vertices into one loop. */
static void close_outline(surface *mesh)
{
    for (int k = 0, count = (int)mesh->vertices.count; k < count; k++)
        add_facet(mesh, k, (k + 1) % count, (k + 1) % count, 0);
}

static void make_box(surface *mesh)
{
    static const int segments[4][2] = {{2, 0}, {1, 3}, {0, 1}, {3, 2}};
    static const int quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int corner = 0; corner < 1 << mesh->dimension; corner++) {
        dpoint vertex = {{0}};
        for (int axis = 0; axis < mesh->dimension; axis++)
            vertex.at[axis] = corner >> axis & 1 ? mesh->shape.max[axis] : mesh->shape.min[axis];
        add_vertex(mesh, vertex);
    }
    for (int side = 0; side < 4 && mesh->dimension == 2; side++)
        add_facet(mesh, segments[side][0], segments[side][1], segments[side][1], 1 << side);
    for (int side = 0; side < 6 && mesh->dimension == 3; side++) {
        add_facet(mesh, quads[side][0], quads[side][1], quads[side][2], 1 << side);
        add_facet(mesh, quads[side][0], quads[side][2], quads[side][3], 1 << side);
    }
}

static double turn(dpoint a, dpoint b, dpoint c)
{
    return dpoint_cross(dpoint_between(a, b), dpoint_between(a, c)).at[2];
}

static bool segments_meet(dpoint a, dpoint b, dpoint c, dpoint d)
{
    for (int axis = 0; axis < 2; axis++)
        if (fmax(a.at[axis], b.at[axis]) < fmin(c.at[axis], d.at[axis]) ||
            fmax(c.at[axis], d.at[axis]) < fmin(a.at[axis], b.at[axis]))
            return false;
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

typedef struct polygon_side {
    double left, right;
    size_t from;
} polygon_side;

static int leftmost_first(const void *one, const void *another)
{
    const polygon_side *a = one, *b = another;
    return a->left != b->left ? (a->left < b->left ? -1 : 1) : (a->from < b->from ? -1 : 1);
}

/* Only sides that overlap along x are compared. */
static bool check_outline(const surface *mesh)
{
    const dpoint *at = mesh->vertices.items;
    size_t count = mesh->vertices.count;
    SCOPED polygon_side *sides = allocate(count, sizeof *sides, mesh->error);
    if (!sides)
        return false;
    for (size_t k = 0; k < count; k++) {
        double from = at[k].at[0], to = at[(k + 1) % count].at[0];
        sides[k] = (polygon_side){fmin(from, to), fmax(from, to), k};
    }
    qsort(sides, count, sizeof *sides, leftmost_first);
    for (size_t k = 0; k < count; k++)
        for (size_t later = k + 1; later < count && sides[later].left <= sides[k].right; later++) {
            size_t i = sides[k].from, j = sides[later].from, after_i = (i + 1) % count, after_j = (j + 1) % count;
            if (after_i != j && after_j != i && segments_meet(at[i], at[after_i], at[j], at[after_j]))
                return refuse_shape(mesh,
                                    "the polygon of [%s] crosses or touches itself, on its sides from (%g, %g) and "
                                    "from (%g, %g); give the points in order round its outline",
                                    mesh->shape.section, at[i].at[0], at[i].at[1], at[j].at[0], at[j].at[1]);
        }
    return true;
}

/* People repeat points, above all the first. */
static void make_polygon(surface *mesh)
{
    const double *first = mesh->shape.points, *end = first + 2 * mesh->shape.point_count;
    for (const double *at = first; at < end; at += 2)
        if (at == first || at[0] != at[-2] || at[1] != at[-1])
            add_vertex(mesh, (dpoint){{at[0], at[1], 0}});
    if (mesh->vertices.count > 1 && first[0] == end[-2] && first[1] == end[-1])
        mesh->vertices.count--;
    if (check_outline(mesh))
        close_outline(mesh);
}

/* The number of chords in a circle: a multiple of four, and enough for its edges to count as smooth. */
static int chord_count(const surface *mesh, int most)
{
    const double *scale = mesh->shape.scale;
    double radius = mesh->shape.radius * fmax(fabs(scale[0]), fmax(fabs(scale[1]), fabs(scale[2])));
    return 4 * (int)ceil(fmin(fmax(M_PI * sqrt(radius / (2 * sagitta * mesh->spacing)), 32), most) / 4);
}

/* The radius of the regular polygon that has a unit circle's area. */
static double equal_area_radius(int chords)
{
    return sqrt(2 * M_PI / (chords * sin(2 * M_PI / chords)));
}

static void add_ring(surface *mesh, dpoint centre, double radius, int chords)
{
    for (int k = 0; k < chords; k++) {
        double angle = 2 * M_PI * k / chords;
        dpoint vertex = dpoint_along(centre, mesh->axes[0], radius * cos(angle));
        add_vertex(mesh, dpoint_along(vertex, mesh->axes[1], radius * sin(angle)));
    }
}

/* Joins the vertices, which are a pole, rings of `chords` and a pole. */
static void join_rings(surface *mesh, int chords)
{
    int pole = (int)mesh->vertices.count - 1, last = pole - chords;
    for (int ring = 1; ring <= last; ring += chords)
        for (int k = 0; k < chords; k++) {
            int one = ring + k, next = ring + (k + 1) % chords;
            if (ring == 1)
                add_facet(mesh, 0, next, one, 0);
            add_facet(mesh, one, next, ring == last ? pole : next + chords, 0);
            if (ring < last)
                add_facet(mesh, one, next + chords, one + chords, 0);
        }
}

static void make_circle(surface *mesh)
{
    int chords = chord_count(mesh, 1 << 16);
    add_ring(mesh, dpoint_from(mesh->shape.center), mesh->shape.radius * equal_area_radius(chords), chords);
    close_outline(mesh);
}

static void make_sphere(surface *mesh)
{
    dpoint centre = dpoint_from(mesh->shape.center), up = mesh->axes[2];
    int chords = chord_count(mesh, 640);
    /* The inscribed polyhedron lacks this share of the volume, round the axis and from pole to pole. */
    double held = pow(cos(M_PI / chords) / equal_area_radius(chords), 2), radius = mesh->shape.radius / cbrt(held);
    add_vertex(mesh, dpoint_along(centre, up, -radius));
    for (int ring = 1; ring < chords / 2; ring++) {
        double angle = 2 * M_PI * ring / chords;
        add_ring(mesh, dpoint_along(centre, up, -radius * cos(angle)), radius * sin(angle), chords);
    }
    add_vertex(mesh, dpoint_along(centre, up, radius));
    join_rings(mesh, chords);
}

static dpoint unit(dpoint a)
{
    return dpoint_along((dpoint){{0}}, a, 1 / dpoint_length(a));
}

/* A cylinder in 2D. */
static void make_bar(surface *mesh)
{
    dpoint from = dpoint_from(mesh->shape.from), to = dpoint_from(mesh->shape.to);
    mesh->axes[0] = unit(dpoint_between(from, to));
    mesh->axes[1] = dpoint_cross(mesh->axes[2], mesh->axes[0]);
    for (int k = 0; k < 4; k++)
        add_vertex(mesh, dpoint_along(k % 3 ? to : from, mesh->axes[1], (k < 2 ? -1 : 1) * mesh->shape.radius));
    close_outline(mesh);
}

static void make_cylinder(surface *mesh)
{
    dpoint from = dpoint_from(mesh->shape.from), to = dpoint_from(mesh->shape.to), line = dpoint_between(from, to);
    dpoint along = mesh->axes[2] = unit(line);
    mesh->axes[1] = unit(dpoint_cross(along, mesh->axes[fabs(along.at[0]) > 0.8]));
    mesh->axes[0] = dpoint_cross(mesh->axes[1], along);
    /* Rings along the side and on the caps keep facets short, and so their bounding boxes apart. */
    int chords = chord_count(mesh, 2048), cap_rings = chords / 32;
    int side_rings = (int)ceil(fmin(dpoint_length(line) / mesh->shape.radius * cap_rings, 64));
    double radius = mesh->shape.radius * equal_area_radius(chords);
    add_vertex(mesh, from);
    for (int ring = 1; ring < 2 * cap_rings + side_rings; ring++) {
        double height = fmin(fmax(ring - cap_rings, 0), side_rings) / side_rings;
        double width = fmin(fmin(ring, 2 * cap_rings + side_rings - ring), cap_rings) / cap_rings;
        add_ring(mesh, dpoint_along(from, line, height), radius * width, chords);
    }
    add_vertex(mesh, to);
    join_rings(mesh, chords);
}

/* The facets before any transform. */
static bool make_facets(surface *mesh)
{
    int type = mesh->shape.type;
    bool flat = mesh->dimension == 2;
    mesh->vertices.count = mesh->facets.count = 0;
    for (int axis = 0; axis < 3; axis++)
        mesh->axes[axis] = (dpoint){{axis == 0, axis == 1, axis == 2}};
    if (type == SHAPE_BOX)
        make_box(mesh);
    else if (type == SHAPE_SPHERE)
        flat ? make_circle(mesh) : make_sphere(mesh);
    else if (type == SHAPE_CYLINDER)
        flat ? make_bar(mesh) : make_cylinder(mesh);
    else if (type == SHAPE_POLYGON && flat)
        make_polygon(mesh);
    else if (type == SHAPE_MESH && !flat)
        mesh_read(mesh);
    else
        refuse_shape(mesh, "[%s] is a %s, which needs dimension = %d; in %dD use a %s", mesh->shape.section,
                     flat ? "mesh" : "polygon", flat ? 3 : 2, mesh->dimension, flat ? "polygon" : "mesh");
    return !has_failed(mesh->error);
}

dpoint shape_rotated(dpoint vertex, const double degrees[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (degrees[axis] == 0)
            continue;
        double angle = degrees[axis] * M_PI / 180, cosine = cos(angle), sine = sin(angle);
        if (fmod(degrees[axis], 90) == 0)
            cosine = round(cosine), sine = round(sine);
        double *u = &vertex.at[(axis + 1) % 3], *v = &vertex.at[(axis + 2) % 3], first = *u;
        *u = cosine * first - sine * *v;
        *v = sine * first + cosine * *v;
    }
    return vertex;
}

static dpoint stretched_and_rotated(const surface *mesh, dpoint vertex)
{
    for (int axis = 0; axis < mesh->dimension; axis++)
        vertex.at[axis] *= mesh->shape.scale[axis];
    return shape_rotated(vertex, mesh->shape.rotate);
}

/* Round shapes are bounded by their true surface, which their facets straddle. */
static void find_bounds(surface *mesh, const double translate[3])
{
    const case_shape *shape = &mesh->shape;
    bool sphere = shape->type == SHAPE_SPHERE,
         curved = sphere || (shape->type == SHAPE_CYLINDER && mesh->dimension == 3);
    dpoint ends[2] = {dpoint_from(sphere ? shape->center : shape->from),
                      dpoint_from(sphere ? shape->center : shape->to)};
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY, squared = 0;
        for (size_t k = 0; k < (curved ? 2 : mesh->vertices.count); k++) {
            double value = stretched_and_rotated(mesh, curved ? ends[k] : mesh->vertices.items[k]).at[axis];
            low = fmin(low, value), high = fmax(high, value);
        }
        for (int k = 0; curved && k < (sphere ? mesh->dimension : 2); k++)
            squared += pow(shape->radius * stretched_and_rotated(mesh, mesh->axes[k]).at[axis], 2);
        mesh->low.at[axis] = low + translate[axis] - sqrt(squared);
        mesh->high.at[axis] = high + translate[axis] + sqrt(squared);
    }
}

/* Folds `fit` into the shape's scale and translation. The facets of a round shape depend on its size. */
static bool fit_shape(surface *mesh)
{
    case_shape *shape = &mesh->shape;
    find_bounds(mesh, (double[3]){0});
    const double *low = mesh->low.at, *high = mesh->high.at, *box_low = shape->fit[0], *box_high = shape->fit[1];
    double factor = INFINITY;
    for (int axis = 0; axis < mesh->dimension; axis++)
        factor = fmin(factor, (box_high[axis] - box_low[axis]) / (high[axis] - low[axis]));
    for (int axis = 0; axis < 3 && isfinite(factor); axis++) { /* a mere point is refused later */
        double share = axis == 1 ? 0 : 0.5;                    /* of the room to spare that lies below it */
        double spare = box_high[axis] - box_low[axis] - factor * (high[axis] - low[axis]);
        shape->scale[axis] *= factor;
        shape->translate[axis] += box_low[axis] + share * spare - factor * low[axis];
    }
    return (shape->type != SHAPE_SPHERE && shape->type != SHAPE_CYLINDER) || make_facets(mesh);
}

static double signed_volume(const surface *mesh)
{
    const dpoint *at = mesh->vertices.items;
    double sum = 0;
    FOR_ITEMS (one, mesh->facets)
        sum += dpoint_dot(facet_normal(mesh, *one), dpoint_between(at[0], at[one->corner[0]]));
    return sum / (mesh->dimension == 2 ? 2 : 6);
}

bool surface_create(surface *mesh)
{
    const case_shape *shape = &mesh->shape;
    mesh->layer_count = 1;
    if (!make_facets(mesh) || (shape->fit[0][0] != shape->fit[1][0] && !fit_shape(mesh)))
        return false;
    find_bounds(mesh, shape->translate);
    FOR_ITEMS (vertex, mesh->vertices)
        *vertex = dpoint_along(stretched_and_rotated(mesh, *vertex), dpoint_from(shape->translate), 1);
    for (int axis = 0; axis < mesh->dimension; axis++) {
        for (int k = 0; k < mesh->dimension; k++)
            mesh->axes[axis].at[k] *= copysign(1, shape->scale[k]);
        mesh->axes[axis] = shape_rotated(mesh->axes[axis], shape->rotate);
    }
    if (shape->type == SHAPE_MESH && !(mesh_repair(mesh) && mesh_nest(mesh)))
        return false;
    double volume = signed_volume(mesh);
    if (volume < 0) /* clockwise, or mirrored by its scale */
        FOR_ITEMS (one, mesh->facets)
            facet_flip(mesh, one);
    mesh->volume = fabs(volume);
    return (mesh->volume > 1e-12 * pow(mesh->spacing, mesh->dimension) && isfinite(volume)) ||
           refuse_shape(mesh, "[%s] has no thickness; it must be at least one spacing, %g m, thick", shape->section,
                        mesh->spacing);
}
