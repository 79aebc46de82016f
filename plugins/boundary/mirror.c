/* Mirror ghosts: each fluid particle near a wall is reflected in it, and in the edges and corners where walls meet. */
#include <weir/matrix.h>
#include <weir/physics/walls.h>

struct settings {
    float least_depth;
};

/* An image is named by the set of walls that it is reflected in: bit k for the parent's k-th wall. */
WEIR_FIELD(whole, images, WEIR_SCRATCH); /* of a fluid particle: bit s for the set s */
WEIR_FIELD(whole, image_count, WEIR_SCRATCH);
WEIR_FIELD(whole, mirrors, WEIR_SCRATCH); /* of a ghost: its set */
#define holds(set, k) (((set) >> (k)&1) != 0)

/* `place` leaves each ghost the whole map from its parent's values to its own, since solvers ask for these often:
 * pressure + head, and turn (v - 2 (v . axis) axis) + drift. */
WEIR_FIELD(real, head, WEIR_SCRATCH); /* Pa */
WEIR_FIELD(real, turn, WEIR_SCRATCH); /* from -1 to 1 */
WEIR_FIELD(vector, axis, WEIR_SCRATCH);
WEIR_FIELD(vector, drift, WEIR_SCRATCH); /* m/s */

/* The walls near a particle, as far as any lane has one. */
typedef struct corner {
    int count;
    real distance[3];
    vector normal[3];
} corner;

#define load_corner(walls, wall_of)                                                                                    \
    for ((walls).count = 0; (walls).count < 3; (walls).count++) {                                                      \
        (walls).distance[(walls).count] = wall_of((walls).count).distance;                                             \
        if (!any((walls).distance[(walls).count] < WEIR_FAR))                                                          \
            break;                                                                                                     \
        (walls).normal[(walls).count] = wall_of((walls).count).normal;                                                 \
    }

WEIR_INLINE real cosine_in(const corner *walls, whole set, int j, int k)
{
    return k < walls->count ? select(holds(set, j) & holds(set, k), dot(walls->normal[j], walls->normal[k]), zero)
                            : zero;
}

/* The sum of the set's normals that has the given component along each of them. `parts` arrives as those components,
 * zero outside the set, and leaves as the normals' factors. Walls that face each other have no such sum, and `meet` is
 * then 0. */
WEIR_INLINE vector combine_normals(const corner *walls, whole set, real parts[3], real *meet)
{
    real one = splat(1.0f);
    *meet = one;
    if (any((set & (set - 1)) != 0)) {
        symmetric cosines = {one, cosine_in(walls, set, 0, 1), cosine_in(walls, set, 0, 2),
                             one, cosine_in(walls, set, 1, 2), one};
        *meet = select(solve_symmetric(cosines, parts, splat(0.05f)), one, zero);
    }
    vector sum = zero_vector;
    for (int k = 0; k < walls->count; k++)
        sum = add_scaled(sum, walls->normal[k], parts[k]);
    return sum;
}

typedef struct image {
    vector from_foot; /* from the nearest point of the wall, edge or corner to the particle */
    real weight;
} image;

/* An image counts where its own nearest piece of wall is the one that made it; so the images fill the solid once. That
 * always holds at right angles. At other corners it fades over about a spacing; `slack` widens the range. */
WEIR_INLINE image reflect(const corner *walls, whole set, float spacing, float slack)
{
    real parts[3] = {zero, zero, zero};
    for (int k = 0; k < walls->count; k++)
        parts[k] = select(holds(set, k), walls->distance[k], zero);
    image result;
    result.from_foot = combine_normals(walls, set, parts, &result.weight);
    for (int k = 0; k < walls->count && walls->count > 1; k++) {
        real slant = zero;
        for (int j = 0; j < walls->count; j++)
            if (j != k)
                slant = max(slant, select(holds(set, j), dot(walls->normal[k], walls->normal[j]), zero));
        real margin = select(holds(set, k), parts[k], walls->distance[k] - dot(walls->normal[k], result.from_foot));
        if (any(slant > 0.01f))
            result.weight *=
                select(slant > 0.01f, clamp(0.5f + (margin + slack) / max(slant * spacing, tiny), zero, 1.0f), 1.0f);
    }
    return result;
}

WEIR_PASS(choose_images, WEIR_FLUID, READS(nearest_walls), WRITES(images, image_count))
{
    corner walls;
    load_corner(walls, own_wall);
    real images = zero, count = zero;
    for (int set = 1; set < 1 << walls.count; set++) {
        image candidate =
            reflect(&walls, to_whole(splat((float)set)), scene->spacing, 2 * scene->skin + 1e-3f * scene->spacing);
        mask wanted = (walls.distance[set < 2   ? 0
                                      : set < 4 ? 1
                                                : 2] < WEIR_FAR) &
                      (candidate.weight > 0.0f) & (length(candidate.from_foot) < scene->largest_support + scene->skin);
        images += select(wanted, (float)(1 << set), zero);
        count += select(wanted, 1.0f, zero);
    }
    put(images, to_whole(images));
    put(image_count, to_whole(count));
}

/* The n-th of a parent's ghosts takes the n-th of its sets. */
WEIR_PASS(name_ghosts, WEIR_WALL, READS(sibling), PARENT(images), WRITES(mirrors))
{
    whole images = parent(images), left = own(sibling);
    real set = splat(1.0f);
    for (int passed = 1; passed < 7; passed++) {
        left -= images >> passed & 1;
        set += select(left >= 0, 1.0f, zero);
    }
    put(mirrors, to_whole(set));
}

/* A ghost moves as its parent's reflection: in one wall, about the edge of two, or in the point where more meet. */
WEIR_INLINE vector reflection_axis(const corner *walls, whole set, vector normal)
{
    if (WEIR_DIMENSION == 2 || walls->count < 2)
        return select_vector((set & (set - 1)) == 0, normal, zero_vector);
    vector a = select_vector(holds(set, 0), walls->normal[0], walls->normal[1]);
    vector b = select_vector(holds(set, 2), walls->normal[walls->count - 1], walls->normal[1]);
    vector edge = direction_of(make_vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x));
    return select_vector((set & (set - 1)) == 0, normal, select_vector(set == 7, zero_vector, edge));
}

WEIR_PASS(place_ghosts, WEIR_WALL, READS(mirrors), PARENT(position, nearest_walls),
          WRITES(position, volume, normal, no_slip, body, wall_gravity, head, turn, axis, drift))
{
    corner walls;
    load_corner(walls, parent_wall);
    whole set = own(mirrors);
    image ghost = reflect(&walls, set, scene->spacing, 0);
    real cover = splat(1.0f), no_slip = zero, body = splat(WEIR_FAR), speeds[3] = {zero, zero, zero},
         shortfalls[3] = {zero, zero, zero}, meet;
    vector normal = zero_vector, gravity = zero_vector;
    for (int k = walls.count - 1; k >= 0; k--) { /* it takes after the first of its walls */
        mask in_set = holds(set, k);
        if (!any(in_set))
            continue;
        near_wall near = parent_wall(k);
        cover *= select(in_set, near.cover, 1.0f);
        speeds[k] = select(in_set, dot(near.velocity, walls.normal[k]), zero);
        shortfalls[k] = select(in_set, max(zero, settings->least_depth * scene->spacing - walls.distance[k]), zero);
        no_slip = max(no_slip, select(in_set, near.no_slip, zero));
        body = select(in_set, min(body, near.body), body); /* under a solid's foot, it is in the tank's floor */
        normal = select_vector(in_set, walls.normal[k], normal);
        gravity = select_vector(in_set, near.gravity, gravity);
    }
    mask single = (set & (set - 1)) == 0;
    /* A particle on the wall would coincide with its image, and nothing would push it off again. */
    vector from_ghost = scale(ghost.from_foot, 2.0f);
    if (any(shortfalls[0] + shortfalls[1] + shortfalls[2] > 0.0f))
        from_ghost = add(from_ghost, combine_normals(&walls, set, shortfalls, &meet));
    put(position, subtract(parent(position), from_ghost));
    /* A particle that comes closer to a convex edge than a lattice would, 0.7 spacings, regains its faded image. It
     * would otherwise settle on the edge. */
    real touching = clamp((0.7f - length(ghost.from_foot) / scene->spacing) / 0.4f, zero, 1.0f);
    put(volume, (cover + touching * max(zero, 1.0f - 4.0f * cover)) * ghost.weight * scene->volume);
    put(normal, select_vector(single, normal, direction_of(ghost.from_foot)));
    put(no_slip, no_slip);
    put(body, body);
    put(wall_gravity, gravity);
    put(head, -scene->density * dot(gravity, from_ghost));
    /* An image that fades at a convex edge moves with the wall instead, or it would pump water round the edge. */
    real moving = clamp(4.0f * cover - 3.0f, zero, 1.0f);
    put(turn, select(single, moving, -moving));
    put(axis, reflection_axis(&walls, set, normal));
    put(drift, scale(combine_normals(&walls, set, speeds, &meet), 1.0f + moving));
}

WEIR_PASS(copy_pressure, WEIR_WALL, READS(head), PARENT(pressure), WRITES(pressure))
{
    put(pressure, cut_tension(scene, parent(pressure) + scene->hydrostatic * own(head)));
}

WEIR_PASS(move_ghosts, WEIR_WALL, READS(turn, axis, drift), PARENT(velocity), WRITES(velocity))
{
    vector velocity = parent(velocity);
    put(velocity, add_scaled(own(drift), add_scaled(velocity, own(axis), -2.0f * dot(velocity, own(axis))), own(turn)));
}

/* Reflections do not commute, and the walls' order is that of the last rebuild, which must have no say. So they are
 * taken in the order of their normals. But a wall that slides past the end of another comes after it: its ghosts' slip
 * must go on round the corner, or the continuity equation finds a source there. */
WEIR_PASS(reflect_slip, WEIR_WALL, READS(mirrors), PARENT(velocity, nearest_walls), WRITES(slip_velocity))
{
    vector slip = parent(velocity), slanted = make_vector(splat(1.0f), splat(0.61f), splat(0.37f));
    whole set = own(mirrors);
    real keys[3] = {zero, zero, zero};
    bool corners = any((set & (set - 1)) != 0);
    for (int k = 0; k < 3 && corners; k++) {
        real passing = zero;
        for (int j = 0; j < 3; j++)
            passing += select(
                holds(set, j),
                square(dot(subtract(parent_wall(j).velocity, parent_wall(k).velocity), parent_wall(k).normal)), zero);
        real key = dot(parent_wall(k).normal, slanted) -
                   select(passing > square(splat(0.05f * scene->reference_speed)), 4.0f, zero);
        keys[k] = select(holds(set, k), key, splat(2.0f));
    }
    for (int turn = 0; turn < (corners ? 3 : 1); turn++)
        for (int k = 0; k < 3; k++) {
            real before =
                select(keys[(k + 1) % 3] < keys[k], 1.0f, zero) + select(keys[(k + 2) % 3] < keys[k], 1.0f, zero);
            mask now = holds(set, k) & (before == (float)turn);
            if (!any(now))
                continue;
            near_wall near = parent_wall(k);
            slip = select_vector(now, reflect_velocity(slip, near.velocity, near.normal, near.no_slip), slip);
        }
    put(slip_velocity, slip);
}

static void start(weir_host *host)
{
    host->declare_walls(host, WEIR_WALLS_NEAREST);
}

static void emit(weir_host *host)
{
    host->run(host, &choose_images);
    host->emit_walls(host, FIELD(image_count));
    host->run(host, &name_ghosts);
}

static void place(weir_host *host)
{
    host->run(host, &place_ghosts);
}

static void extend(weir_host *host, unsigned what)
{
    if (what & WEIR_PRESSURE)
        host->run(host, &copy_pressure);
    if (what & WEIR_VELOCITY)
        host->run(host, &move_ghosts);
    if (what & WEIR_SLIP_VELOCITY)
        host->run(host, &reflect_slip);
}

WEIR_PLUGIN(.name = "mirror", .version = "1.0", .summary = "Ghosts that are the water's reflection in the wall",
            .citation = "Colagrossi and Landrini 2003, J. Comput. Phys. 191, 448",
            WEIR_BOUNDARY_HOOKS(.start = start, .emit = emit, .place = place, .extend = extend),
            WEIR_SETTINGS(WEIR_NUMBER(least_depth, "spacings", "0.25", 0, 0.5,
                                      "No ghost lies less far behind its wall")))
