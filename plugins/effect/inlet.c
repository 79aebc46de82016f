/* Water that comes in at a given velocity: through a face of the tank, or from a nozzle. */
#include <weir/physics/opening.h>

struct settings {
    open_boundary boundary;
    weir_formula discharge, center;
    float radius;
    int absorb;
    float top_speed;     /* m/s */
    float area;          /* m^2: of its window, with what solids cover */
    float length;        /* m: of the water that it drives */
    float slow_pressure; /* Pa: before the opening, without the sound */
    float load;          /* that pressure, over the most that the water can bear */
    float flow_speed;    /* m/s: the top speed that has lasted */
    float withheld;      /* the share of its velocity that it does not give yet */
    int has_opened;
    float first_count; /* of the particles in a full tank */
};

/* A nozzle points where its velocity first does. */
static bool place_nozzle(weir_host *host, weir_opening *opening)
{
    struct settings *settings = SETTINGS(host);
    open_boundary *self = &settings->boundary;
    buffer_zone *zone = &self->zone;
    if (!settings->center.given || isinf(settings->radius) || !self->velocity.given || self->face ||
        self->level.given || self->lowest.given || self->highest.given) {
        host->fail(host, "a nozzle needs center, radius and velocity, and has no face, min, max or level");
        return false;
    }
    read_point(host, settings->center, "center", self->centre);
    double velocity[3] = {0}, speed = 0, widths[2] = {2.0 * settings->radius, 2.0 * settings->radius};
    for (int k = 0; speed == 0 && k < 2600; k++) {
        host->evaluate(host, self->velocity, self->centre, self->start + 1e-6 * (pow(1.01, k) - 1), velocity);
        speed = hypot(hypot(velocity[0], velocity[1]), velocity[2]);
    }
    if (speed == 0) {
        host->fail(host, "a nozzle's velocity must not be zero for ever, since it says which way the nozzle points");
        return false;
    }
    float *n = zone->inward, *a = zone->across[0], *b = zone->across[1];
    for (int axis = 0; axis < 3; axis++)
        n[axis] = (float)(velocity[axis] / speed);
    float flat = hypotf(n[0], n[1]);
    a[0] = flat > 0 ? -n[1] / flat : 1, a[1] = flat > 0 ? n[0] / flat : 0;
    if (WEIR_DIMENSION == 3)
        b[0] = -n[2] * a[1], b[1] = n[2] * a[0], b[2] = n[0] * a[1] - n[1] * a[0];
    zone->is_nozzle = true;
    if (!lay_lanes(host, widths))
        return false;
    int lanes = 0;
    for (int lane = 0; lane < zone->lanes[0] * zone->lanes[1]; lane++)
        lanes += lane_exists(zone, lane);
    if (WEIR_DIMENSION == 3) /* so that the lanes carry just what the disc does */
        zone->gap = host->scene->volume * (float)lanes / (3.14159265f * settings->radius * settings->radius);
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        double mouth = self->centre[axis], rear = mouth - (zone->depth + host->scene->spacing) * n[axis];
        double aside = settings->radius * sqrtf(1 - n[axis] * n[axis]);
        if (opening->periodic >> axis & 1 &&
            (fmin(mouth, rear) - aside < opening->low[axis] || fmax(mouth, rear) + aside > opening->high[axis]))
            REFUSE(host, "its body, which is %.3g m long, reaches through a periodic face; move it along %c",
                   zone->depth + host->scene->spacing, 'x' + axis);
    }
    memcpy(opening->source, self->centre, sizeof self->centre);
    settings->length = 20 * host->scene->support;
    return true;
}

/* Over a steady level the face is a wall, so that water which backs up stays in. */
static bool place_window(weir_host *host, weir_opening *opening)
{
    open_boundary *self = OPENING_OF(host);
    const weir_opening tank = *opening;
    int vertical = vertical_axis(host->scene);
    if (self->level.given && self->face && (self->face - 1) / 2 == vertical)
        host->fail(host, "a level needs an upright face");
    if (!place_on_face(host, opening, self->level.given && !self->level.in_time))
        return false;
    opening->flags = self->level.given ? 0 : WEIR_AIRTIGHT;
    memcpy(opening->source, self->centre, sizeof self->centre);
    double up = self->zone.up[vertical], top = up * (up > 0 ? opening->high : opening->low)[vertical];
    opening->source[vertical] = up * (self->level.given ? fmin(top, greatest(host, opening, self->level, up)) : top);
    SETTINGS(host)->length = (float)(tank.high[opening->face / 2] - tank.low[opening->face / 2]);
    return true;
}

static void describe(weir_host *host, weir_opening *opening)
{
    struct settings *settings = SETTINGS(host);
    open_boundary *self = &settings->boundary;
    const buffer_zone *zone = &self->zone;
    if (self->velocity.given == settings->discharge.given)
        host->fail(host, "give it either a velocity or a discharge");
    if (settings->discharge.in_space)
        host->fail(host, "discharge may be a formula in t only");
    if (!(settings->center.given || isfinite(settings->radius) ? place_nozzle : place_window)(host, opening))
        return;
    double area = 4.0 * zone->half[0] * zone->half[1];
    double speed = self->velocity.given ? greatest(host, opening, self->velocity, 0)
                                        : greatest(host, opening, settings->discharge, 0) / area;
    settings->top_speed = (float)speed;
    settings->area = (float)area;
    opening->discharge = speed * area;
}

static float reference_speed(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    const buffer_zone *zone = ZONE_OF(host);
    const weir_scene *scene = host->scene;
    fit_between_solids(host);
    int lanes = 0, clear = 0;
    for (int lane = 0; lane < zone->lanes[0] * zone->lanes[1]; lane++)
        lanes += lane_exists(zone, lane), clear += lane_is_clear(host, lane) && !lane_is_covered(host, lane);
    if (zone->is_nozzle && clear && clear < lanes) {
        char text[200];
        snprintf(text, sizeof text, "%.0f%% of its mouth lies in a wall, and gives no water",
                 100.0 * (lanes - clear) / lanes);
        host->warn(host, text);
    }
    if (settings->discharge.given && clear)
        settings->top_speed *= settings->area * (float)lanes / (4 * zone->half[0] * zone->half[1] * (float)clear);
    /* Pushing a viscous fluid through a full channel takes Poiseuille's pressure, which must not compress it either. */
    double speed = settings->top_speed,
           half = WEIR_DIMENSION == 3 ? fminf(zone->half[0], zone->half[1]) : zone->half[0];
    bool is_full = !zone->is_nozzle && !settings->boundary.level.given;
    double head = is_full ? 2 * scene->viscosity * speed * settings->length / (half * half) : 0;
    return (float)sqrt(fmax(speed * speed, 2 * head));
}

static float mean_in_contact(weir_host *host, const weir_field *weighted)
{
    double weights = host->totals(host, FIELD(contact), WEIR_FLUID).sum;
    return weights > 0 ? (float)(host->totals(host, weighted, WEIR_FLUID).sum / weights) : 0;
}

/* A full channel of water that cannot be compressed cannot start at once. It is sped up by a pressure that an iterative
 * solver's long steps can bear, 1.5 rho U^2. */
static void start_gently(weir_host *host, float gain)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    if (!settings->has_opened) {
        begin_opening_step(host, gain);
        host->run(host, &continue_water);
        float lag = mean_in_contact(host, FIELD(contact_lag));
        settings->withheld = lag > 0 ? fminf(2 * lag / settings->top_speed, 1) : 0;
        settings->has_opened = true;
    } else if (settings->withheld > 0) {
        float gained = 1.5f * scene->reference_speed * scene->reference_speed / settings->length * scene->dt;
        settings->withheld = fmaxf(settings->withheld - gained / settings->top_speed, 0);
    }
}

static void before_step(weir_host *host)
{
    const struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    float gain = 1, area = settings->boundary.wet_area;
    if (settings->discharge.given && is_open(host))
        gain = area > 0 ? (float)value_at_centre(host, settings->discharge, scene->time + scene->dt / 2) / area : 0;
    if (scene->closed && !scene->compressible && is_open(host))
        start_gently(host, gain);
    begin_opening_step(host, gain * (1 - settings->withheld));
}

/* In a full channel sound would run to and fro for ever. The inlet yields to it by p / (rho c), as an endless channel
 * would (Lastiwka et al. 2009), but not to the pressure that lasts. It then takes up about as much volume as the
 * water's own compression does. */
static void absorb_sound(weir_host *host, float pressure, float memory)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    float *surge = &settings->boundary.zone.surge;
    settings->slow_pressure +=
        (pressure - settings->slow_pressure) * (scene->step == 1 ? 1 : fminf(scene->dt / memory, 1));
    float wanted = (settings->slow_pressure - pressure) / (scene->density * scene->sound_speed);
    *surge = is_open(host) ? *surge + 0.2f * scene->dt / scene->full_dt * (wanted - *surge) : 0;
}

/* A lasting pressure that compresses the water by 8% is 16 times what the sound speed is chosen for. An iterative
 * solver blows up within some steps of reaching half of that, so there it need not last long. */
static void watch_pressure(weir_host *host, float pressure, float part)
{
    struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    settings->flow_speed += 0.01f * (scene->top_speed - settings->flow_speed);
    float sound = scene->compressible ? scene->sound_speed : 10 * fmaxf(scene->reference_speed, settings->flow_speed);
    float load = fminf(pressure / ((scene->compressible ? 0.08f : 0.04f) * scene->density * sound * sound), 2);
    settings->load += (load - settings->load) * (scene->compressible ? fminf(part, 1) : 0.15f);
    if (scene->closed && scene->step % 16 == 0) { /* walls that leak keep the pressure down */
        float count = (float)host->totals(host, FIELD(contact), WEIR_FLUID).count;
        settings->first_count = settings->first_count > 0 ? settings->first_count : count;
        settings->load += count > 1.15f * settings->first_count;
    }
    if (settings->load > 1)
        REFUSE(
            host,
            "by t = %g s it cannot push more water in: it is blocked, or has overfilled a closed tank. Give the water "
            "a way out; if it has a narrow one, raise [simulation] reference_speed to the speed there",
            scene->time);
}

static void watch_water(weir_host *host)
{
    const struct settings *settings = SETTINGS(host);
    const weir_scene *scene = host->scene;
    bool absorbs = settings->absorb && scene->closed && scene->compressible;
    int steps = absorbs || !scene->compressible ? 1 : 4; /* between looks, each of which waits for a GPU */
    if (scene->step % steps)
        return;
    float memory = 1.8f * settings->length / scene->sound_speed; /* s: damps the lowest mode best */
    float pressure = mean_in_contact(host, FIELD(contact_pressure));
    if (absorbs)
        absorb_sound(host, pressure, memory);
    if (is_open(host))
        watch_pressure(host, pressure, (float)steps * scene->dt / memory);
}

static void lead_and_watch(weir_host *host)
{
    lead(host);
    watch_water(host);
}

WEIR_PLUGIN(.name = "inlet", .version = "1.0",
            .summary = "Lets water in at a given velocity, through a face or from a nozzle",
            .citation = "Tafuni et al. 2018, Comput. Methods Appl. Mech. Eng. 342, 604; "
                        "Lastiwka, Basa and Quinlan 2009, Int. J. Numer. Methods Fluids 61, 709",
            OPENING_HOOKS(.opening = describe, .reference_speed = reference_speed, .start = start_opening,
                          .before_step = before_step, .lead = lead_and_watch),
            WEIR_SETTINGS(
                OPENING_SETTINGS("The water's height; a formula in t. Without it, all of the opening is wet"),
                OPENING_PARAMETER("velocity", velocity, FORMULAS, "m/s", "none", NULL, 0, 0, "Of the water"),
                WEIR_FORMULA(discharge, "m3/s", "none", "In place of a velocity; a formula in t. In 2D, m2/s"),
                WEIR_FORMULAS(center, "m", "none", "Of a nozzle's mouth"),
                WEIR_NUMBER(radius, "m", "none", 1e-9, 1e9, "Of a nozzle; in 2D, half its width"),
                WEIR_SWITCH(absorb, "on", "Lets sound out of a full tank. Turn it off to study water hammer")))
