/* Emitted wall particles with a memory, for tests. Fast water leaves a marker where it was when the lists were built,
 * which drags on it the more the older it is. Neither the markers nor their ages follow from the water as it is now. */
#define WEIR_ONE_LANE
#include <weir/physics/half_space.h>

WEIR_FIELD(whole, markers, WEIR_SCRATCH);
WEIR_FIELD(real, age, WEIR_PERSISTENT); /* s */

WEIR_PASS(choose_markers, WEIR_FLUID, READS(velocity), WRITES(markers))
{
    put(markers, length(own(velocity)) > 0.2f);
}

WEIR_PASS(drop_markers, WEIR_WALL, PARENT(position, velocity), WRITES(position))
{
    put(position, add_scaled(parent(position), parent(velocity), -1e-3f));
}

WEIR_PASS(grow_older, WEIR_WALL, READS(age), WRITES(age))
{
    put(age, own(age) + scene->dt);
}

WEIR_PASS(drag_water, WEIR_FLUID, READS(HALF_SPACE_FIELDS), WALL_NEIGHBOURS(age), WRITES(wall_acceleration))
{
    real drag = 0;
    WEIR_WALL_NEIGHBOURS (n)
        drag += 100 * scene->volume * wall(age, n) * n.w;
    put(wall_acceleration, add_scaled(half_space_acceleration(), own(velocity), -drag));
}

static void start(weir_host *host)
{
    host->declare_walls(host, WEIR_WALLS_NEAREST | WEIR_WALLS_PAIRED);
}

static void emit(weir_host *host)
{
    host->run(host, &choose_markers);
    host->emit_walls(host, FIELD(markers));
    host->run(host, &drop_markers);
}

static void place(weir_host *host)
{
    host->run(host, &sum_half_spaces);
}

static void force(weir_host *host)
{
    host->run(host, &grow_older);
    host->run(host, &drag_water);
}

WEIR_PLUGIN(.name = "trailing", .version = "1.0", .summary = "Markers that the water leaves behind", .citation = "",
            WEIR_BOUNDARY_HOOKS(.start = start, .emit = emit, .place = place, .force = force))
