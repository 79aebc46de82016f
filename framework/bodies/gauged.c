#include "bodies/gauged.h"

#include "bodies/film.h"

/* In a full tank the pairs' error is small, since their load is taken over the datum. */
void gauged_solids_open(gauged_solids *solids, wall_loads *loads)
{
    runtime *run = loads->walls->run;
    const weir_case *description = loads->walls->description;
    *solids = (gauged_solids){.loads = loads};
    for (int carrier = description->has_tank;
         loads->bodies && !run->scene.closed && carrier < (int)description->wall_count; carrier++) {
        bool is_gauged = false;
        for (size_t k = 0; k < description->wall_count; k++) {
            body_load *load = &loads->bodies[k];
            if (description->walls[k].carrier == carrier && load->measured && !load->is_free)
                is_gauged = load->by_surface = true;
        }
        if (is_gauged && list_push(solids->surfaces, (wetted_surface){0}, &run->error))
            surface_open(&solids->surfaces.items[solids->surfaces.count - 1], loads->walls->shapes, carrier,
                         &run->error);
    }
}

void gauged_solids_close(gauged_solids *solids)
{
    FOR_ITEMS (wet, solids->surfaces)
        surface_close(wet);
    free(solids->surfaces.items);
    free(solids->gathering.boxes.items);
}

/* The elements of a solid whose motion is foreseen include those of its periodic copies. Only one period counts. */
static void keep_one_period(wetted_surface *wet, const periodic_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        if (box->period[axis] == 0 || geometry_period(wet->shapes, (size_t)wet->carrier, axis) > 0)
            continue;
        for (element_now *now = wet->now; now < wet->now + wet->elements.count; now++)
            if (floorf((coordinate(now->at, axis) - box->low[axis]) / box->period[axis]) != 0)
                now->wetness = 0;
    }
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
        keep_one_period(wet, &solids->loads->walls->particles->periodic);
        add_surface_pressure(wet, solids->loads);
    }
}
