/* Covers the wetted surface with points. Each smooth patch is cut in two, again and again, into shares of equal area.
 * The cuts fall between rows, so that a rectangle gets a regular grid, whatever its slant. */
#include "geometry/sets.h"
#include "geometry/wall_sites.h"

enum { MOST_CORNERS = 10, BATCH_POINTS = 256 };

/* A convex piece of a face; a segment in 2D. */
typedef struct piece {
    point corner[MOST_CORNERS];
    int count;
    int32_t face;
    float area; /* once it is on the stack */
} piece;

typedef struct cover {
    const geometry *shapes;
    const wall_part *part; /* that the patch belongs to */
    LIST(piece) pieces;    /* a stack: the halves of a share lie above it */
    site_list sites;
    float spacing, depth;
    const communicator *ranks;
    uint32_t batch;
    size_t batch_start; /* where its pieces start on the stack; SIZE_MAX between batches */
    weir_error *error;
} cover;

/* Whether this rank has a hand in the share that starts at `first`. The largest shares of few points are batches. */
static bool takes_part(cover *work, size_t first, double points)
{
    if (first <= work->batch_start) {
        work->batch_start = points <= BATCH_POINTS ? first : SIZE_MAX;
        work->batch += points <= BATCH_POINTS;
    }
    return work->batch_start == SIZE_MAX || is_own_batch(work->ranks, work->batch);
}

/* What lies below `level` along `axis`. */
static piece clipped(const piece *whole, point axis, float level)
{
    piece part = {.face = whole->face};
    for (int k = 0; k < whole->count; k++) {
        point from = whole->corner[k], to = whole->corner[(k + 1) % whole->count];
        float start = point_dot(from, axis) - level, end = point_dot(to, axis) - level;
        if (start <= 0 && part.count < MOST_CORNERS)
            part.corner[part.count++] = from;
        bool crosses = (start < 0 && end > 0) || (start > 0 && end < 0);
        if (crosses && part.count < MOST_CORNERS && (whole->count > 2 || k == 0))
            part.corner[part.count++] = point_along(from, point_subtract(to, from), start / (start - end));
    }
    return part;
}

static const wall_face *piece_face(const cover *work, const piece *one)
{
    return &work->shapes->wetted->faces.items[one->face];
}

/* Also adds the area times the centroid, from `base`, to `moment` if that is given. */
static float piece_area(const cover *work, const piece *one, point base, point *moment)
{
    int dimension = work->shapes->view.dimension;
    wall_face fan = {.normal = piece_face(work, one)->normal};
    float area = 0;
    for (int last = dimension - 1; last < one->count; last++) {
        fan.corner[0] = one->corner[0], fan.corner[1] = one->corner[last + 2 - dimension],
        fan.corner[2] = one->corner[last];
        float added = face_area(&fan, dimension);
        area += added;
        if (moment)
            *moment = point_along(*moment, point_subtract(face_middle(&fan, dimension), base), added);
    }
    return area;
}

static float area_below(const cover *work, const piece *whole, point axis, float level)
{
    int below = 0;
    for (int k = 0; k < whole->count; k++)
        below += point_dot(whole->corner[k], axis) < level;
    if (below == 0 || below == whole->count)
        return below ? whole->area : 0;
    piece part = clipped(whole, axis, level);
    return piece_area(work, &part, axis, NULL);
}

/* The pieces from `first` to the top of the stack. */
typedef struct patch_share {
    size_t first, end;
    double area;
    point middle, axes[3];
    float low[3], size[3];
} patch_share;

/* Its axes are the part's, or for a share that is nearly flat, the two nearest to them in its plane. */
static patch_share measure_share(const cover *work, size_t first)
{
    patch_share share = {.first = first, .end = work->pieces.count};
    const piece *pieces = work->pieces.items;
    point base = pieces[first].corner[0], moment = {0, 0, 0}, normal = {0, 0, 0};
    for (size_t k = first; k < share.end; k++) {
        float area = piece_area(work, &pieces[k], base, &moment);
        normal = point_along(normal, piece_face(work, &pieces[k])->normal, area);
        share.area += area;
    }
    share.middle = point_along(base, moment, (float)(1 / share.area));
    normal = point_scale(normal, (float)(1 / share.area));
    memcpy(share.axes, work->part->axes, sizeof share.axes);
    if (point_length(normal) > 0.7f) {
        int flattest = 0;
        for (int axis = 1; axis < 3; axis++)
            if (fabsf(point_dot(normal, share.axes[axis])) < fabsf(point_dot(normal, share.axes[flattest])) - 1e-3f)
                flattest = axis;
        share.axes[0] = point_unit(point_cross(normal, share.axes[flattest]));
        share.axes[1] = point_unit(point_cross(normal, share.axes[0]));
        share.axes[2] = point_of(0, 0, 0);
    }
    for (int axis = 0; axis < 3; axis++) {
        float low = WALL_FAR, high = -WALL_FAR;
        for (size_t k = first; k < share.end; k++)
            for (int corner = 0; corner < pieces[k].count; corner++) {
                low = float_least(low, point_dot(pieces[k].corner[corner], share.axes[axis]));
                high = float_most(high, point_dot(pieces[k].corner[corner], share.axes[axis]));
            }
        share.low[axis] = low, share.size[axis] = high - low;
    }
    return share;
}

static double rows_in(const cover *work, float size)
{
    return fmax(floor(size / work->spacing + 0.501), 1);
}

/* The level along an axis below which a fraction of the area lies, by false position and bisection in turn. */
static float level_of(const cover *work, const patch_share *share, int axis, double fraction, double tolerance)
{
    double low = share->low[axis], high = low + share->size[axis], below = 0, above = 1, level = low;
    for (int attempt = 0; attempt < 16; attempt++) {
        level = low + (high - low) * (attempt % 3 == 2 ? 0.5 : (fraction - below) / (above - below));
        double found = 0;
        for (size_t k = share->first; k < share->end; k++)
            found += area_below(work, &work->pieces.items[k], share->axes[axis], (float)level) / share->area;
        if (fabs(found - fraction) <= tolerance)
            break;
        if (found < fraction)
            low = level, below = found;
        else
            high = level, above = found;
    }
    return (float)level;
}

static void add_site(cover *work, const patch_share *share)
{
    const wall_view *wetted = &work->shapes->wetted->view;
    face_hit best = face_nearest(wetted, work->pieces.items[share->first].face, share->middle);
    for (size_t k = share->first + 1; k < share->end; k++) {
        face_hit hit = face_nearest(wetted, work->pieces.items[k].face, share->middle);
        if (hit.squared < best.squared)
            best = hit;
    }
    const wall_face *face = &wetted->faces[best.face];
    wall_site site = {.position = point_along(best.at, face->normal, -work->depth),
                      .normal = face->normal,
                      .depth = work->depth,
                      .volume = (float)share->area * work->spacing,
                      .body = face->body,
                      .lid = (int8_t)face->lid,
                      .batch = work->batch};
    /* Near a convex edge, a site behind one face would lie close under the other. A thin wall's screen hides it. */
    wall_measure nearest = part_distance(work->shapes->walls, work->part, site.position, work->depth);
    bool exposed = work->depth > 0 && nearest.distance > -0.75f * work->depth;
    bool across = point_dot(nearest.normal, site.normal) < -WALL_SMOOTH_COSINE;
    if (!exposed || (across && site_takes_side(work->shapes, &site)))
        list_push(work->sites, site, work->error);
}

static void push_piece(cover *work, piece one)
{
    one.area = piece_area(work, &one, one.corner[0], NULL);
    if (one.area > 0)
        list_push(work->pieces, one, work->error);
}

/* Pushes what lies below `level` along `axis`, of the pieces from `first` up to `end`. */
static void push_below(cover *work, size_t first, size_t end, point axis, float level)
{
    for (size_t k = first; k < end; k++)
        push_piece(work, clipped(&work->pieces.items[k], axis, level));
}

/* Gives a point to each cell of a block of the grid over a box's side, and takes the block's pieces off the stack.
 * The grid stays regular round the foot of a solid, where the cells hold what is left of them. */
static void cover_grid(cover *work, const patch_share *side, cell_block block, size_t first)
{
    size_t end = takes_part(work, first, block_cells(block)) ? work->pieces.count : first;
    if (first < end && block_cells(block) == 1) {
        patch_share cell = measure_share(work, first);
        if (cell.area >= 0.1 * work->spacing * work->spacing)
            add_site(work, &cell);
    } else if (first < end) {
        cell_block upper = block_half(block, 1);
        int axis = upper.low[1] > block.low[1];
        float level = side->low[axis] + side->size[axis] * (float)(upper.low[axis] / rows_in(work, side->size[axis]));
        for (int half = 0, sign = 1; half < 2; half++, sign = -1) {
            push_below(work, first, end, point_scale(side->axes[axis], sign), level * sign);
            cover_grid(work, side, block_half(block, half), end);
        }
    }
    work->pieces.count = first;
}

static bool is_box_side(const cover *work, const patch_share *share)
{
    point normal = piece_face(work, &work->pieces.items[share->first])->normal;
    for (size_t k = share->first; k < share->end; k++)
        if (point_dot(piece_face(work, &work->pieces.items[k])->normal, normal) < WALL_SMOOTH_COSINE)
            return false;
    return work->part->box && work->shapes->view.dimension == 3;
}

/* Gives `count` points to the pieces from `first` on, and takes those off the stack; 0 finds the count. */
static void cover_share(cover *work, size_t first, double count)
{
    if (first == work->pieces.count || has_failed(work->error))
        return;
    patch_share share = measure_share(work, first);
    if (count == 0 && is_box_side(work, &share)) {
        cell_block grid = {{0, 0, 0},
                           {(int32_t)rows_in(work, share.size[0]), (int32_t)rows_in(work, share.size[1]), 1}};
        cover_grid(work, &share, grid, first);
        return;
    }
    if (count == 0) {
        bool rectangle = fabs(share.size[0] * share.size[1] / share.area - 1) < 0.01 && share.size[2] == 0;
        count = rectangle ? rows_in(work, share.size[0]) * rows_in(work, share.size[1])
                          : fmax(floor(share.area / pow(work->spacing, work->shapes->view.dimension - 1) + 0.501), 1);
    }
    if (!takes_part(work, first, count)) {
        work->pieces.count = first;
        return;
    }
    int axis = share.size[1] > 1.001f * share.size[0];
    axis = share.size[2] > 1.001f * share.size[axis] ? 2 : axis;
    double rows = fmax(rows_in(work, share.size[axis]), 2);
    double lower = fmin(fmax(round(count * floor(rows / 2) / rows), 1), count - 1);
    float level = count > 1 ? level_of(work, &share, axis, lower / count, fmax(0.005 / count, 2e-6)) : 0;
    if (count <= 1)
        add_site(work, &share);
    for (int side = 1; count > 1 && side >= -1; side -= 2) {
        push_below(work, first, share.end, point_scale(share.axes[axis], side), level * side);
        cover_share(work, share.end, side > 0 ? lower : count - lower);
    }
    work->pieces.count = first;
}

static void push_face(cover *work, int32_t index)
{
    const geometry *shapes = work->shapes;
    const wall_face *face = &shapes->wetted->faces.items[index];
    piece one = {{face->corner[0], face->corner[1], face->corner[2]}, shapes->view.dimension, index, 0};
    for (int side = 0; side < 6 && body_repeats(shapes, face->body); side++) {
        point outwards = side_direction(side);
        /* A face that lies in a periodic face belongs to one end only. */
        float moved = fabsf(point_dot(face->normal, outwards)) > 0.999f ? (side & 1 ? 0.01f : -0.01f) : 0;
        if (is_periodic(shapes, side / 2))
            one = clipped(&one, outwards, coordinate(shapes->tank.high, side / 2) + moved * shapes->view.spacing);
    }
    push_piece(work, one);
}

/* The patch of each of the walls' faces: those that smooth edges join. A patch too small for a point joins another. */
static void find_patches(const cover *work, int32_t *patches)
{
    const face_store *walls = work->shapes->walls;
    int32_t count = (int32_t)walls->faces.count, dimension = walls->view.dimension;
    double least = 0.5 * pow(work->spacing, dimension - 1);
    SCOPED double *areas = allocate(count, sizeof *areas, work->error);
    if (!areas)
        return;
    for (int32_t k = 0; k < count; k++)
        areas[k] = face_area(&walls->faces.items[k], dimension);
    for (int sharp = 0; sharp < 2; sharp++)
        for (int32_t k = 0; k < count * dimension; k++) {
            const wall_face *face = &walls->faces.items[k / dimension];
            if (face->beyond[k % dimension] < 0)
                continue;
            int32_t own = set_root(patches, k / dimension), other = set_root(patches, face->beyond[k % dimension]);
            if (own != other && (sharp ? areas[own] < least : face->kind[k % dimension] == EDGE_SMOOTH)) {
                sets_join(patches, own, other);
                areas[own] = areas[other] = areas[own] + areas[other];
            }
        }
}

static void cover_patches(cover *work)
{
    const face_store *walls = work->shapes->walls, *wetted = work->shapes->wetted;
    SCOPED int32_t *patches = sets_create(walls->faces.count, work->error);
    /* Each patch's wetted faces as a chain, counted from 1. */
    SCOPED int32_t *heads = allocate(walls->faces.count, sizeof *heads, work->error);
    SCOPED int32_t *links = allocate(wetted->faces.count, sizeof *links, work->error);
    if (!patches || !heads || !links)
        return;
    find_patches(work, patches);
    for (size_t k = 0; k < wetted->faces.count; k++) {
        int32_t patch = set_root(patches, wetted->faces.items[k].beyond[0]);
        links[k] = heads[patch];
        heads[patch] = (int32_t)k + 1;
    }
    FOR_ITEMS (part, walls->parts) {
        work->part = part;
        for (int32_t patch = part->first_face; patch < part->end_face; patch++) {
            for (int32_t face = heads[patch]; face > 0; face = links[face - 1])
                push_face(work, face - 1);
            cover_share(work, 0, 0);
        }
    }
}

site_list geometry_cover(const geometry *shapes, const communicator *ranks, double spacing, double depth,
                         weir_error *error)
{
    cover work = {.shapes = shapes, .spacing = (float)spacing, .depth = (float)depth, .ranks = ranks, .error = error};
    if (sites_affordable(shapes, pow(fmax(spacing, 0), shapes->view.dimension - 1), spacing, error))
        cover_patches(&work);
    free(work.pieces.items);
    return sites_finish(shapes, work.sites, 0, error);
}
