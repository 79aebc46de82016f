#include "geometry/wall_sites.h"

/* A site's `copy` has five bits for each axis, and one above them for a second side. */
enum { PERIOD_BITS = 5, SECOND_SIDE = 1 << 3 * PERIOD_BITS };

bool sites_affordable(const geometry *shapes, double area_of_each, double spacing, weir_error *error)
{
    const double most = 1e8;
    double area = 0;
    FOR_ITEMS (face, shapes->wetted->faces)
        area += face_area(face, shapes->view.dimension);
    return area / area_of_each <= most ||
           fail(error, WEIR_BAD_INPUT,
                "the walls would need about %.2g particles at a spacing of %g m, and the limit is %.2g; use a coarser "
                "spacing or smaller walls",
                area / area_of_each, spacing, most);
}

bool body_repeats(const geometry *shapes, int32_t body)
{
    return shapes->description->periodic && !shapes->bodies[body].moves;
}

/* One axis after the other, so that the copies of copies fill the corners. */
static void repeat_sites(const geometry *shapes, site_list *list, int axis, weir_error *error)
{
    float half = coordinate(shapes->tank.high, axis), margin = DEEPEST_FILL * shapes->view.spacing;
    size_t count = list->count;
    int most = (int)ceilf(margin / (2 * half));
    for (int periods = -most; periods <= most; periods++)
        for (size_t k = 0; periods != 0 && k < count; k++) {
            wall_site site = list->items[k];
            site.position = point_along(site.position, axis_direction(axis), 2 * half * periods);
            site.copy |= (uint16_t)((periods + most + 1) << axis * PERIOD_BITS);
            if (body_repeats(shapes, site.body) && fabsf(coordinate(site.position, axis)) < half + margin)
                list_push(*list, site, error);
        }
}

void site_face_water(wall_site *site, const wall_view *wetted, face_hit nearest, float cell_radius)
{
    const wall_face *face = &wetted->faces[nearest.face];
    site->normal = point_unit(point_subtract(nearest.at, site->position));
    site->depth = sqrtf(nearest.squared);
    /* The centroid of a curved shell may lie on the surface, or just off it. */
    if (nearest.feature == FEATURE_INSIDE || site->depth < 0.01f * cell_radius ||
        face_height(face, site->position) > 0.9f * site->depth)
        site->normal = face->normal;
    site->lid = (int8_t)(face->lid && point_dot(site->normal, face->normal) > 0.999f);
}

/* Turns a site to the nearest water on one side of a screen. False if there is none within `depth`. */
static bool turn_to_side(const wall_view *wetted, int32_t part, const wall_face *screen, int side, float depth,
                         wall_site *site)
{
    face_hit best = {.squared = depth * depth, .face = -1};
    FOR_FACES_NEAR (face, wetted, part, 0, site->position, best.squared) {
        face_hit hit = face_nearest(wetted, face, site->position);
        if (hit.squared < best.squared && face_height(screen, hit.at) * (float)side > 0)
            best = hit;
    }
    if (best.face >= 0)
        site_face_water(site, wetted, best, wetted->spacing / 2);
    site->side = (int8_t)side;
    return best.face >= 0;
}

/* A fin under one spacing thick has too little volume to hold water. So each side sees it stretched to that thickness,
 * away from its own water. The fill overrates the volume of the very thinnest, which a whole cell bounds. */
static void stretch_site(const wall_view *view, wall_site *site, float thickness)
{
    float factor = view->spacing / float_most(thickness, 0.01f * view->spacing);
    site->position = point_along(site->position, site->normal, (1 - factor) * site->depth);
    site->depth *= factor;
    site->volume = float_least(site->volume * factor, powf(view->spacing, (float)view->dimension));
}

static int32_t screen_near(const geometry *shapes, const wall_site *site, float reach)
{
    int32_t part = shapes->bodies[shapes->host_bodies[site->body].group].screen;
    return part < 0 ? -1 : part_nearest(&shapes->screens, part, site->position, reach).face;
}

bool site_takes_side(const geometry *shapes, wall_site *site)
{
    site->screen = screen_near(shapes, site, 2.5f * shapes->view.spacing);
    if (site->screen >= 0)
        site->side = point_dot(shapes->screens.faces[site->screen].normal, site->normal) < 0 ? -1 : 1;
    return site->side;
}

/* Doubles each site that water on both sides of a screen is within `depth` of. */
static void split_at_screens(const geometry *shapes, site_list *sites, float depth, weir_error *error)
{
    const wall_view *wetted = &shapes->wetted->view;
    for (size_t k = 0, count = shapes->screens.body_count ? sites->count : 0; k < count; k++) {
        wall_site front = sites->items[k];
        if ((front.screen = screen_near(shapes, &front, depth)) < 0)
            continue;
        const wall_face *screen = &shapes->screens.faces[front.screen];
        int32_t part = shapes->host_bodies[shapes->host_bodies[front.body].group].wetted;
        wall_site back = front;
        if (!turn_to_side(wetted, part, screen, 1, depth, &front) ||
            !turn_to_side(wetted, part, screen, -1, depth, &back))
            continue;
        float thickness = front.depth + back.depth;
        if (thickness < 0.99f * wetted->spacing && point_dot(front.normal, back.normal) < -WALL_SMOOTH_COSINE) {
            stretch_site(wetted, &front, thickness);
            stretch_site(wetted, &back, thickness);
        }
        sites->items[k] = front;
        back.copy |= SECOND_SIDE;
        list_push(*sites, back, error);
    }
}

site_list sites_finish(const geometry *shapes, site_list list, float filled, weir_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (is_periodic(shapes, axis))
            repeat_sites(shapes, &list, axis, error);
    split_at_screens(shapes, &list, filled, error);
    return list;
}
