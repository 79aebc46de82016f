/* An opening in a face of the tank, with a level or a pressure behind it, or with nothing. Water may pass either way.
 */
#include <weir/physics/opening.h>

struct settings {
    open_boundary boundary;
    float speed; /* m/s: the most that its pressure gives the water */
};

/* A jet has contracted about a width past its slot, and what lies beyond cannot be felt upstream. */
static void make_room_for_jet(weir_host *host, weir_opening *opening, const weir_opening *tank)
{
    double narrowest = INFINITY;
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        double width = opening->high[axis] - opening->low[axis];
        if (axis != opening->face / 2 && width < tank->high[axis] - tank->low[axis])
            narrowest = fmin(narrowest, width);
    }
    double more = isfinite(narrowest) ? fmax(narrowest - ZONE_OF(host)->depth, 0) : 0;
    ZONE_OF(host)->jet_length = (float)more;
    opening->depth += more;
}

static void describe(weir_host *host, weir_opening *opening)
{
    open_boundary *self = OPENING_OF(host);
    const weir_scene *scene = host->scene;
    const weir_opening tank = *opening;
    int vertical = vertical_axis(scene);
    double gravity = fabsf(scene->gravity[vertical]), up = scene->gravity[vertical] > 0 ? -1 : 1;
    if (self->level.given && self->pressure.given)
        host->fail(host, "give it a level or a pressure, not both");
    if (self->level.given && gravity == 0)
        host->fail(host, "a level needs gravity; give it a pressure");
    if (!place_on_face(host, opening, false))
        return;
    opening->flags = WEIR_DRAINS | (self->pressure.given || gravity == 0 ? WEIR_AIRTIGHT : 0);
    self->when_open = self->level.given || self->pressure.given ? PRESSURE_GIVEN : NOTHING_GIVEN;
    if (self->when_open == NOTHING_GIVEN) {
        make_room_for_jet(host, opening, &tank);
        return;
    }
    memcpy(opening->source, self->centre, sizeof self->centre);
    if (self->level.given)
        opening->source[vertical] = up * greatest(host, opening, self->level, up);
    else
        SETTINGS(host)->speed = (float)sqrt(2 * greatest(host, opening, self->pressure, 0) / scene->density);
}

static float reference_speed(weir_host *host)
{
    fit_between_solids(host);
    return SETTINGS(host)->speed;
}

/* Without gravity nothing falls out of a full tank, and the air outside is just a pressure of zero. */
static void start(weir_host *host)
{
    if (host->scene->closed)
        OPENING_OF(host)->when_open = PRESSURE_GIVEN;
    start_opening(host);
}

static void before_step(weir_host *host)
{
    begin_opening_step(host, 0);
}

WEIR_PLUGIN(.name = "outlet", .version = "1.0",
            .summary = "Lets water out or back in, against a level or a pressure, or freely",
            .citation = "Tafuni et al. 2018, Comput. Methods Appl. Mech. Eng. 342, 604",
            OPENING_HOOKS(.opening = describe, .reference_speed = reference_speed, .start = start,
                          .before_step = before_step, .lead = lead),
            WEIR_SETTINGS(OPENING_SETTINGS("The height of still water behind it; a formula in t"),
                          OPENING_PARAMETER("pressure", pressure, FORMULA, "Pa", "none", NULL, 0, 0,
                                            "Behind it. With neither this nor a level, water falls out freely")))
