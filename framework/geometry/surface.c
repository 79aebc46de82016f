/* A shape as a closed surface of facets, in the user's coordinates and in double precision. */
#include "geometry/private.h"

/* In spacings: how far a chord of a round shape may lie from the true surface. */
static const double sagitta = 0.005;

place place_between(place from, place to)
{
    return (place){{to.at[0] - from.at[0], to.at[1] - from.at[1], to.at[2] - from.at[2]}};
}

double place_dot(place a, place b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

place place_cross(place a, place b)
{
    return (place){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                    a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static place place_of(const double at[3])
{
    return (place){{at[0], at[1], at[2]}};
}

static place place_along(place from, place direction, double amount)
{
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += amount * direction.at[axis];
    return from;
}

static place place_unit(place a)
{
    return place_along((place){{0}}, a, 1 / sqrt(place_dot(a, a)));
}

place facet_normal(const surface *skin, facet one, int dimension)
{
    const place *vertices = skin->vertices.items;
    place first = place_between(vertices[one.corner[0]], vertices[one.corner[1]]);
    return place_cross(first, dimension == 2 ? (place){{0, 0, 1}}
                                             : place_between(vertices[one.corner[0]], vertices[one.corner[2]]));
}

void facet_flip(facet *one, int dimension)
{
    int32_t first = one->corner[0];
    one->corner[0] = one->corner[1];
    one->corner[1] = first;
    if (dimension == 2)
        one->corner[2] = first;
}

static double signed_volume(const surface *skin, int dimension)
{
    double sum = 0;
    for (size_t k = 0; k < skin->facets.count; k++) {
        facet one = skin->facets.items[k];
        sum += place_dot(facet_normal(skin, one, dimension),
                         place_between(skin->vertices.items[0], skin->vertices.items[one.corner[0]]));
    }
    return sum / (dimension == 2 ? 2 : 6);
}

static int compare_edges(const void *one, const void *another)
{
    const half_edge *a = one, *b = another;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->facet - b->facet;
}

half_edge *surface_edges(const surface *skin, int dimension, weir_error *error)
{
    size_t count = skin->facets.count * dimension;
    half_edge *edges = allocate(count, sizeof *edges, error);
    if (!edges)
        return NULL;
    for (size_t k = 0; k < count; k++) {
        int edge = (int)(k % dimension);
        const int32_t *corner = skin->facets.items[k / dimension].corner;
        uint64_t from = corner[edge], to = dimension == 2 ? from : (uint64_t)corner[next_corner(edge)];
        edges[k] = (half_edge){from < to ? from << 32 | to : to << 32 | from, (int32_t)(k / dimension), (int16_t)edge,
                               (int16_t)(dimension == 2 ? edge == 0 : from < to)};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    return edges;
}

static bool add_facet(surface *skin, int a, int b, int c, face_set side, weir_error *error)
{
    return list_push(skin->facets, ((facet){{a, b, c}, 0, side}), error);
}

/* Joins all vertices into one loop. */
static bool close_outline(surface *skin, weir_error *error)
{
    int count = (int)skin->vertices.count;
    for (int k = 0; k < count; k++)
        if (!add_facet(skin, k, (k + 1) % count, (k + 1) % count, 0, error))
            return false;
    return true;
}

static bool make_box(surface *skin, const case_shape *shape, int dimension, weir_error *error)
{
    static const int segments[4][2] = {{2, 0}, {1, 3}, {0, 1}, {3, 2}};
    static const int quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int corner = 0; corner < 1 << dimension; corner++) {
        place vertex = {{0}};
        for (int axis = 0; axis < dimension; axis++)
            vertex.at[axis] = corner >> axis & 1 ? shape->max[axis] : shape->min[axis];
        if (!list_push(skin->vertices, vertex, error))
            return false;
    }
    for (int side = 0; side < 4 && dimension == 2; side++)
        if (!add_facet(skin, segments[side][0], segments[side][1], segments[side][1], 1 << side, error))
            return false;
    for (int side = 0; side < 6 && dimension == 3; side++)
        if (!add_facet(skin, quads[side][0], quads[side][1], quads[side][2], 1 << side, error) ||
            !add_facet(skin, quads[side][0], quads[side][2], quads[side][3], 1 << side, error))
            return false;
    return true;
}

static double turn(place a, place b, place c)
{
    return place_cross(place_between(a, b), place_between(a, c)).at[2];
}

static bool segments_meet(place a, place b, place c, place d)
{
    for (int axis = 0; axis < 2; axis++)
        if (fmax(a.at[axis], b.at[axis]) < fmin(c.at[axis], d.at[axis]) ||
            fmax(c.at[axis], d.at[axis]) < fmin(a.at[axis], b.at[axis]))
            return false;
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

static bool same_place(place a, place b)
{
    return a.at[0] == b.at[0] && a.at[1] == b.at[1];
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
static bool check_outline(const surface *skin, const case_shape *shape, weir_error *error)
{
    const place *at = skin->vertices.items;
    size_t count = skin->vertices.count;
    polygon_side *sides = allocate(count, sizeof *sides, error);
    if (!sides)
        return false;
    for (size_t k = 0; k < count; k++) {
        double from = at[k].at[0], to = at[(k + 1) % count].at[0];
        sides[k] = (polygon_side){fmin(from, to), fmax(from, to), k};
    }
    qsort(sides, count, sizeof *sides, leftmost_first);
    bool simple = true;
    for (size_t k = 0; simple && k < count; k++)
        for (size_t later = k + 1; simple && later < count && sides[later].left <= sides[k].right; later++) {
            size_t i = sides[k].from, j = sides[later].from, after_i = (i + 1) % count, after_j = (j + 1) % count;
            if (after_i != j && after_j != i && segments_meet(at[i], at[after_i], at[j], at[after_j]))
                simple = fail(error, WEIR_BAD_INPUT,
                              "%s: the polygon of [%s] crosses or touches itself, on its sides from (%g, %g) and from "
                              "(%g, %g); give the points in order round its outline",
                              shape->where, shape->section, at[i].at[0], at[i].at[1], at[j].at[0], at[j].at[1]);
        }
    free(sides);
    return simple;
}

static bool make_polygon(surface *skin, const case_shape *shape, weir_error *error)
{
    for (size_t k = 0; k < shape->point_count; k++) { /* people repeat points, above all the first */
        place vertex = {{shape->points[2 * k], shape->points[2 * k + 1], 0}};
        if ((k == 0 || !same_place(vertex, skin->vertices.items[skin->vertices.count - 1])) &&
            !list_push(skin->vertices, vertex, error))
            return false;
    }
    const place *at = skin->vertices.items;
    if (skin->vertices.count > 1 && same_place(at[0], at[skin->vertices.count - 1]))
        skin->vertices.count--;
    return check_outline(skin, shape, error) && close_outline(skin, error);
}

/* The number of chords in a circle: a multiple of four, and enough for its edges to count as smooth. */
static int chord_count(const case_shape *shape, double chord_sagitta, int most)
{
    double radius = shape->radius * fmax(fabs(shape->scale[0]), fmax(fabs(shape->scale[1]), fabs(shape->scale[2])));
    return 4 * (int)ceil(fmin(fmax(M_PI * sqrt(radius / (2 * chord_sagitta)), 32), most) / 4);
}

/* The radius of the regular polygon that has a unit circle's area. */
static double equal_area_radius(int chords)
{
    return sqrt(2 * M_PI / (chords * sin(2 * M_PI / chords)));
}

static bool add_ring(surface *skin, place centre, double radius, int chords, weir_error *error)
{
    for (int k = 0; k < chords; k++) {
        double angle = 2 * M_PI * k / chords;
        place vertex = place_along(centre, skin->axes[0], radius * cos(angle));
        if (!list_push(skin->vertices, place_along(vertex, skin->axes[1], radius * sin(angle)), error))
            return false;
    }
    return true;
}

/* Joins the vertices, which are a pole, rings of `chords` and a pole. */
static bool join_rings(surface *skin, int chords, weir_error *error)
{
    int pole = (int)skin->vertices.count - 1, last = pole - chords;
    for (int ring = 1; ring <= last; ring += chords)
        for (int k = 0; k < chords; k++) {
            int one = ring + k, next = ring + (k + 1) % chords;
            if ((ring == 1 && !add_facet(skin, 0, next, one, 0, error)) ||
                !add_facet(skin, one, next, ring == last ? pole : next + chords, 0, error) ||
                (ring < last && !add_facet(skin, one, next + chords, one + chords, 0, error)))
                return false;
        }
    return true;
}

static bool make_sphere(surface *skin, const case_shape *shape, int dimension, double spacing, weir_error *error)
{
    place centre = place_of(shape->center), up = skin->axes[2];
    if (dimension == 2) {
        int chords = chord_count(shape, sagitta * spacing, 1 << 16);
        return add_ring(skin, centre, shape->radius * equal_area_radius(chords), chords, error) &&
               close_outline(skin, error);
    }
    int chords = chord_count(shape, sagitta * spacing, 640);
    /* The inscribed polyhedron lacks this share of the volume, round the axis and from pole to pole. */
    double held = pow(cos(M_PI / chords) / equal_area_radius(chords), 2), radius = shape->radius / cbrt(held);
    bool made = list_push(skin->vertices, place_along(centre, up, -radius), error);
    for (int ring = 1; made && ring < chords / 2; ring++) {
        double angle = 2 * M_PI * ring / chords;
        made = add_ring(skin, place_along(centre, up, -radius * cos(angle)), radius * sin(angle), chords, error);
    }
    return made && list_push(skin->vertices, place_along(centre, up, radius), error) && join_rings(skin, chords, error);
}

static bool make_cylinder(surface *skin, const case_shape *shape, int dimension, double spacing, weir_error *error)
{
    place from = place_of(shape->from), to = place_of(shape->to), line = place_between(from, to);
    place along = place_unit(line);
    if (dimension == 2) {
        skin->axes[0] = along;
        place across = skin->axes[1] = place_cross(skin->axes[2], along);
        for (int k = 0; k < 4; k++)
            if (!list_push(skin->vertices, place_along(k % 3 ? to : from, across, (k < 2 ? -1 : 1) * shape->radius),
                           error))
                return false;
        return close_outline(skin, error);
    }
    skin->axes[1] = place_unit(place_cross(along, skin->axes[fabs(along.at[0]) > 0.8]));
    skin->axes[0] = place_cross(skin->axes[1], along);
    skin->axes[2] = along;
    /* Rings along the side and on the caps keep facets short, and so their bounding boxes apart. */
    int chords = chord_count(shape, sagitta * spacing, 2048), cap_rings = chords / 32;
    int side_rings = (int)ceil(fmin(sqrt(place_dot(line, line)) / shape->radius * cap_rings, 64));
    double radius = shape->radius * equal_area_radius(chords);
    bool made = list_push(skin->vertices, from, error);
    for (int ring = 1; made && ring < 2 * cap_rings + side_rings; ring++) {
        double height = fmin(fmax(ring - cap_rings, 0), side_rings) / side_rings;
        double width = fmin(fmin(ring, 2 * cap_rings + side_rings - ring), cap_rings) / cap_rings;
        made = add_ring(skin, place_along(from, line, height), radius * width, chords, error);
    }
    return made && list_push(skin->vertices, to, error) && join_rings(skin, chords, error);
}

static place rotated(place vertex, const double degrees[3])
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

static place stretched_and_rotated(place vertex, const case_shape *shape, int dimension)
{
    for (int axis = 0; axis < dimension; axis++)
        vertex.at[axis] *= shape->scale[axis];
    return rotated(vertex, shape->rotate);
}

static place transformed(place vertex, const case_shape *shape, int dimension)
{
    return place_along(stretched_and_rotated(vertex, shape, dimension), place_of(shape->translate), 1);
}

/* Round shapes are bounded by their true surface, which their facets straddle. */
static void find_bounds(surface *skin, const case_shape *shape, int dimension)
{
    bool sphere = shape->type == SHAPE_SPHERE, curved = sphere || (shape->type == SHAPE_CYLINDER && dimension == 3);
    place ends[2] = {place_of(sphere ? shape->center : shape->from), place_of(sphere ? shape->center : shape->to)};
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY, squared = 0;
        for (size_t k = 0; k < (curved ? 2 : skin->vertices.count); k++) {
            double value = transformed(curved ? ends[k] : skin->vertices.items[k], shape, dimension).at[axis];
            low = fmin(low, value), high = fmax(high, value);
        }
        for (int k = 0; curved && k < (sphere ? dimension : 2); k++)
            squared += pow(shape->radius * stretched_and_rotated(skin->axes[k], shape, dimension).at[axis], 2);
        skin->low.at[axis] = low - sqrt(squared);
        skin->high.at[axis] = high + sqrt(squared);
    }
}

static bool make_facets(surface *skin, const case_shape *shape, int dimension, double spacing, weir_error *error)
{
    if (shape->type == SHAPE_BOX)
        return make_box(skin, shape, dimension, error);
    if (shape->type == SHAPE_SPHERE)
        return make_sphere(skin, shape, dimension, spacing, error);
    if (shape->type == SHAPE_CYLINDER)
        return make_cylinder(skin, shape, dimension, spacing, error);
    if (shape->type == SHAPE_POLYGON && dimension == 2)
        return make_polygon(skin, shape, error);
    if (shape->type == SHAPE_MESH && dimension == 3)
        return mesh_read(skin, shape, error);
    return fail(error, WEIR_BAD_INPUT, "%s: [%s] is a %s, which needs dimension = %d; in %dD use a %s", shape->where,
                shape->section, dimension == 2 ? "mesh" : "polygon", 5 - dimension, dimension,
                dimension == 2 ? "polygon" : "mesh");
}

/* Folds `fit` into the shape's scale and translation. */
static void fit_shape(surface *skin, case_shape *shape, int dimension)
{
    case_shape unmoved = *shape;
    memset(unmoved.translate, 0, sizeof unmoved.translate);
    find_bounds(skin, &unmoved, dimension);
    const double *low = skin->low.at, *high = skin->high.at, *box_low = shape->fit[0], *box_high = shape->fit[1];
    double factor = INFINITY;
    for (int axis = 0; axis < dimension; axis++)
        factor = fmin(factor, (box_high[axis] - box_low[axis]) / (high[axis] - low[axis]));
    for (int axis = 0; axis < 3 && isfinite(factor); axis++) { /* a mere point is refused later */
        double share = axis == 1 ? 0 : 0.5;                    /* of the room to spare that lies below it */
        double spare = box_high[axis] - box_low[axis] - factor * (high[axis] - low[axis]);
        shape->scale[axis] *= factor;
        shape->translate[axis] += box_low[axis] + share * spare - factor * low[axis];
    }
}

/* The facets before any transform. Those of a round shape depend on the size that it is fitted to. */
static bool make_fitted(surface *skin, case_shape *shape, int dimension, double spacing, weir_error *error)
{
    static const surface empty = {.layer_count = 1, .axes = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    *skin = empty;
    if (!make_facets(skin, shape, dimension, spacing, error))
        return false;
    if (shape->fit[0][0] == shape->fit[1][0])
        return true;
    fit_shape(skin, shape, dimension);
    if (shape->type != SHAPE_SPHERE && shape->type != SHAPE_CYLINDER)
        return true;
    surface_free(skin);
    *skin = empty;
    return make_facets(skin, shape, dimension, spacing, error);
}

bool surface_create(surface *skin, const case_shape *given, const weir_case *description, bool tank, weir_log log,
                    weir_error *error)
{
    int dimension = description->dimension;
    case_shape fitted = *given, *shape = &fitted;
    if (!make_fitted(skin, shape, dimension, description->spacing, error))
        return false;
    find_bounds(skin, shape, dimension);
    for (size_t k = 0; k < skin->vertices.count; k++)
        skin->vertices.items[k] = transformed(skin->vertices.items[k], shape, dimension);
    for (int axis = 0; axis < dimension; axis++) {
        for (int k = 0; k < dimension; k++)
            skin->axes[axis].at[k] *= copysign(1, shape->scale[k]);
        skin->axes[axis] = rotated(skin->axes[axis], shape->rotate);
    }
    if (shape->type == SHAPE_MESH && !mesh_repair(skin, shape, description->spacing, tank, log, error))
        return false;
    skin->volume = signed_volume(skin, dimension);
    for (size_t k = 0; skin->volume < 0 && k < skin->facets.count; k++) /* clockwise, or mirrored by its scale */
        facet_flip(&skin->facets.items[k], dimension);
    skin->volume = fabs(skin->volume);
    if (!(skin->volume > 1e-12 * pow(description->spacing, dimension)) || !isfinite(skin->volume))
        return fail(error, WEIR_BAD_INPUT, "%s: [%s] has no thickness; it must be at least one spacing, %g m, thick",
                    shape->where, shape->section, description->spacing);
    return true;
}

void surface_free(surface *skin)
{
    free(skin->vertices.items);
    free(skin->facets.items);
}
