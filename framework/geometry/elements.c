/* Cuts what water can reach of a solid's surface into elements. Their areas times their normals add up to the faces',
 * so an even pressure all round gives no force. */
#include "geometry/bodies.h"

typedef struct cutter {
    const wall_view *view;
    element_list *pieces;
    weir_error *error;
} cutter;

static void cut_face(const cutter *cut, const wall_face *face)
{
    int dimension = cut->view->dimension, longest = 0;
    float size = 0;
    for (int k = 0; k < (dimension == 2 ? 1 : 3); k++)
        if (point_distance(face->corner[k], face->corner[next_corner(k)]) > size)
            size = point_distance(face->corner[k], face->corner[next_corner(k)]), longest = k;
    if (size <= 0.6f * cut->view->spacing || has_failed(cut->error)) {
        surface_element piece = {face_middle(face, dimension), face->normal, face_area(face, dimension), face->body};
        list_push(*cut->pieces, piece, cut->error);
        return;
    }
    wall_face first = *face, second = *face;
    first.corner[next_corner(longest)] = second.corner[longest] =
        point_scale(point_add(face->corner[longest], face->corner[next_corner(longest)]), 0.5f);
    cut_face(cut, &first);
    cut_face(cut, &second);
}

/* Pieces join if they are of one wall, lie in one cell, and face about the same way. */
static keyed key_of(const surface_element *piece, float spacing, int32_t index)
{
    keyed key = {.index = index};
    for (int axis = 0; axis < 3; axis++)
        key.key[axis] = 5 * (int32_t)floorf(coordinate(piece->at, axis) / spacing + 0.013f) +
                        (int32_t)lroundf(2 * coordinate(piece->normal, axis));
    return key;
}

static void join_pieces(element_list pieces, float spacing, element_list *elements, weir_error *error)
{
    SCOPED keyed *keys = allocate(pieces.count + 1, sizeof *keys, error);
    if (!keys)
        return;
    for (size_t k = 0; k < pieces.count; k++)
        keys[k] = key_of(&pieces.items[k], spacing, (int32_t)k);
    qsort(keys, pieces.count, sizeof *keys, keyed_compare);
    for (size_t first = 0, end; first < pieces.count; first = end) {
        dpoint middle = {0}, across = {0};
        double area = 0;
        end = keyed_run_end(keys, first, pieces.count);
        for (size_t k = first; k < end; k++) {
            const surface_element *piece = &pieces.items[keys[k].index];
            middle = dpoint_along(middle, dpoint_of(piece->at), piece->area);
            across = dpoint_along(across, dpoint_of(piece->normal), piece->area);
            area += piece->area;
        }
        surface_element joined = {point_from(dpoint_scale(middle, 1 / area).at), point_unit(point_from(across.at)),
                                  (float)dpoint_length(across), pieces.items[keys[first].index].wall};
        if (joined.area > 0)
            list_push(*elements, joined, error);
    }
}

element_list geometry_elements(const geometry *shapes, int carrier, weir_error *error)
{
    const face_store *store = outer_faces(shapes, carrier);
    element_list elements = {0};
    SCOPED element_list pieces = {0};
    for (int32_t wall = 0; wall < shapes->view.body_count; wall++) {
        if (shapes->description->walls[wall].carrier != carrier)
            continue;
        pieces.count = 0;
        FOR_ITEMS (part, store->parts)
            for (int32_t k = part->first_face; !part->copy && k < part->end_face; k++)
                if (store->faces.items[k].body == wall)
                    cut_face(&(cutter){&shapes->view, &pieces, error}, &store->faces.items[k]);
        join_pieces(pieces, shapes->view.spacing, &elements, error);
    }
    return elements;
}
