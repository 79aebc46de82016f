#include "bodies/gauged.h"

#include "bodies/film.h"

/* A solid at rest against another wall shares its particles with it, and the pairs keep their two loads in balance. At
 * a periodic face, elements would see only a part of their water. */
static bool suits_surface(wetted_surface *wet, const periodic_box *box)
{
    float gap = NARROW_GAP * wet->shapes->view.spacing;
    bool moves = wet->shapes->view.bodies[wet->carrier].moves;
    place_elements(wet);
    for (const element_now *now = wet->now; now < wet->now + wet->elements.count; now++) {
        if (!moves && geometry_other_wall(wet->shapes, wet->carrier, now->at, gap).body >= 0)
            return false;
        for (int axis = 0; axis < 3; axis++) {
            float from_middle = fabsf(coordinate(now->at, axis) - box->low[axis] - box->period[axis] / 2);
            if (box->period[axis] > 0 && from_middle + gap > box->period[axis] / 2)
                return false;
        }
    }
    return true;
}

static bool is_gauged(const wall_loads *loads, size_t wall, int carrier)
{
    return loads->walls->description->walls[wall].carrier == carrier && loads->bodies[wall].measured &&
           !loads->bodies[wall].is_free;
}

static void gauge_carrier(gauged_solids *solids, int carrier)
{
    wall_system *walls = solids->loads->walls;
    size_t count = walls->description->wall_count, wall = 0;
    while (wall < count && !is_gauged(solids->loads, wall, carrier))
        wall++;
    if (wall == count)
        return;
    wetted_surface wet;
    surface_open(&wet, walls->shapes, carrier, &walls->run->error);
    if (failed(walls->run) || !suits_surface(&wet, &walls->particles->periodic) ||
        !list_push(solids->surfaces, wet, &walls->run->error)) {
        surface_close(&wet);
        return;
    }
    for (; wall < count; wall++)
        solids->loads->bodies[wall].by_surface |= is_gauged(solids->loads, wall, carrier);
}

/* In a full tank the pairs' error is small, since their load is taken over the datum. */
void gauged_solids_open(gauged_solids *solids, wall_loads *loads)
{
    const weir_case *description = loads->walls->description;
    *solids = (gauged_solids){.loads = loads};
    if (loads->bodies && !loads->walls->run->scene.closed)
        for (int carrier = description->has_tank; carrier < (int)description->wall_count; carrier++)
            gauge_carrier(solids, carrier);
}

void gauged_solids_close(gauged_solids *solids)
{
    FOR_ITEMS (wet, solids->surfaces)
        surface_close(wet);
    free(solids->surfaces.items);
    free(solids->gathering.boxes.items);
}

/* An element inside another wall still has water before it, if it lies just past the rim. */
static void dry_buried_elements(wetted_surface *wet)
{
    for (element_now *now = wet->now; wet->shapes->moves && now < wet->now + wet->elements.count; now++)
        if (now->wetness > 0 &&
            geometry_other_wall(wet->shapes, wet->carrier, now->at, wet->shapes->view.spacing).distance < 0)
            now->wetness = 0;
}

void gauge_solids(gauged_solids *solids)
{
    if (!solids->loads->paired)
        return;
    solids->gathering.boxes.count = 0;
    FOR_ITEMS (wet, solids->surfaces) {
        place_elements(wet);
        want_water_near(&solids->gathering, wet, &solids->loads->walls->run->error);
    }
    SCOPED sample_list water = gather_water(&solids->gathering, solids->loads);
    FOR_ITEMS (wet, solids->surfaces) {
        wet_surface(wet, solids->loads, water);
        dry_buried_elements(wet);
        add_surface_pressure(wet, solids->loads);
    }
}
