/* Mirror ghosts: each fluid particle near a wall is reflected in it, and in the edges and corners where walls meet. */
#define WEIR_ONE_LANE /* there is no pair loop, and each ghost reads from a parent of its own */
#include <weir/physics/walls.h>

/* An image is named by the set of walls that it is reflected in: bit k for the parent's k-th wall. */
WEIR_FIELD(whole, images, WEIR_SCRATCH); /* of a fluid particle: bit s for the set s */
WEIR_FIELD(whole, image_count, WEIR_SCRATCH);
WEIR_FIELD(whole, mirrors, WEIR_SCRATCH); /* of a ghost: its set */
WEIR_FIELD(vector, offset, WEIR_SCRATCH); /* m from its parent */

/* Finds the sum of the set's normals that has the given component along each of them. `parts` arrives as those
 * components and leaves as the normals' factors. Walls that face each other have no such sum. */
WEIR_INLINE bool combine_normals(const near_wall walls[3], int set, float parts[3], vector *sum)
{
    symmetric cosines = {1,
                         (set & 3) == 3 ? dot(walls[0].normal, walls[1].normal) : 0,
                         (set & 5) == 5 ? dot(walls[0].normal, walls[2].normal) : 0,
                         1,
                         (set & 6) == 6 ? dot(walls[1].normal, walls[2].normal) : 0,
                         1};
    bool meet = !(set & (set - 1)) || solve_symmetric(cosines, parts, 0.05f);
    *sum = zero_vector;
    for (int k = 0; k < 3; k++)
        if (set >> k & 1)
            *sum = add_scaled(*sum, walls[k].normal, parts[k]);
    return meet;
}

typedef struct image {
    vector from_foot; /* from the nearest point of the wall, edge or corner to the particle */
    float weight;
} image;

/* An image counts where its own nearest piece of wall is the one that made it; so the images fill the solid once. That
 * always holds at right angles. At other corners it fades over about a spacing; `slack` widens the range. */
WEIR_INLINE image reflect(const near_wall walls[3], int set, float spacing, float slack)
{
    float parts[3];
    for (int k = 0; k < 3; k++)
        parts[k] = set >> k & 1 ? walls[k].distance : 0;
    image result;
    result.weight = combine_normals(walls, set, parts, &result.from_foot);
    for (int k = 0; k < 3 && walls[k].distance < WEIR_FAR; k++) {
        float slant = 0;
        for (int j = 0; j < 3; j++)
            if (j != k && set >> j & 1)
                slant = max(slant, dot(walls[k].normal, walls[j].normal));
        float margin = set >> k & 1 ? parts[k] : walls[k].distance - dot(walls[k].normal, result.from_foot);
        if (slant > 0.01f)
            result.weight *= clamp(0.5f + (margin + slack) / (slant * spacing), 0.0f, 1.0f);
        if (set >> k & 1 && slack == 0)
            result.weight *= walls[k].cover;
    }
    return result;
}

WEIR_PASS(choose_images, WEIR_FLUID, READS(nearest_walls), WRITES(images, image_count))
{
    int images = 0, count = 0, present = 0;
    near_wall walls[3] = {own_wall(0), own_wall(1), own_wall(2)};
    while (present < 3 && walls[present].distance < WEIR_FAR)
        present++;
    for (int set = 1; set < 1 << present; set++) {
        image candidate = reflect(walls, set, scene->spacing, 2 * scene->skin + 1e-3f * scene->spacing);
        if (candidate.weight > 0 && length(candidate.from_foot) < scene->largest_support + scene->skin)
            images |= 1 << set, count++;
    }
    put(images, images);
    put(image_count, count);
}

WEIR_PASS(name_ghosts, WEIR_WALL, READS(sibling), PARENT(images), WRITES(mirrors))
{
    int set = 0;
    for (int earlier = -1; earlier < own(sibling);)
        earlier += parent(images) >> ++set & 1;
    put(mirrors, set);
}

WEIR_PASS(place_ghosts, WEIR_WALL, READS(mirrors), PARENT(position, nearest_walls),
          WRITES(position, offset, volume, normal, no_slip, body, wall_gravity))
{
    near_wall walls[3] = {parent_wall(0), parent_wall(1), parent_wall(2)};
    int set = own(mirrors);
    near_wall first = set & 1 ? walls[0] : set & 2 ? walls[1] : walls[2];
    image ghost = reflect(walls, set, scene->spacing, 0);
    put(offset, scale(ghost.from_foot, -2.0f));
    put(position, add_scaled(parent(position), ghost.from_foot, -2.0f));
    put(volume, ghost.weight * scene->volume);
    put(normal, set & (set - 1) ? scale(ghost.from_foot, 1 / max(length(ghost.from_foot), tiny)) : first.normal);
    put(no_slip, first.no_slip);
    put(body, first.body);
    put(wall_gravity, first.gravity);
}

WEIR_PASS(copy_pressure, WEIR_WALL, READS(offset, wall_gravity), PARENT(pressure), WRITES(pressure))
{
    float hydrostatic = scene->hydrostatic * scene->density * dot(own(wall_gravity), own(offset));
    put(pressure, max(0.0f, parent(pressure) + hydrostatic));
}

WEIR_PASS(reflect_velocities, WEIR_WALL, READS(mirrors), PARENT(velocity, nearest_walls),
          WRITES(velocity, slip_velocity))
{
    int set = own(mirrors);
    vector velocity = parent(velocity), slip = velocity, across;
    near_wall walls[3];
    float parts[3] = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        if (set >> k & 1) {
            walls[k] = parent_wall(k);
            parts[k] = dot(subtract(velocity, walls[k].velocity), walls[k].normal);
            slip = reflect_velocity(slip, walls[k].velocity, walls[k].normal, walls[k].no_slip);
        }
    combine_normals(walls, set, parts, &across);
    put(velocity, add_scaled(velocity, across, -2.0f));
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
    if (what & (WEIR_VELOCITY | WEIR_SLIP_VELOCITY))
        host->run(host, &reflect_velocities);
}

WEIR_PLUGIN(.name = "mirror", .version = "1.0", .summary = "Ghosts that are the water's reflection in the wall",
            .citation = "Colagrossi and Landrini 2003, J. Comput. Phys. 191, 448",
            WEIR_BOUNDARY_HOOKS(.start = start, .emit = emit, .place = place, .extend = extend))
