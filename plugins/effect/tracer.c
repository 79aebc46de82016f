/* A passive tracer, such as ink, salt or heat. Each particle carries its value, and pairs trade it by Fick's law, so
 * what one gains the other loses (Cleary and Monaghan 1999). Walls let none through. */
#include <weir/effect.h>

struct settings {
    float diffusivity;
    weir_formula initial, source, inflow;
    float source_now, inflow_now; /* of formulas that are the same everywhere */
};

WEIR_FIELD(real, concentration, WEIR_PERSISTENT);
WEIR_FIELD(real, pending, WEIR_PERSISTENT); /* the change that is not yet in it, or was too small for a float to take */
WEIR_FIELD(whole, bearer, WEIR_PERSISTENT); /* the particle's id, unless it has just been born as a copy of another */
WEIR_FIELD(real, source_here, WEIR_SCRATCH);
WEIR_FIELD(real, inflow_here, WEIR_SCRATCH);

WEIR_PASS(confine, WEIR_FLUID, READS(concentration, in_region, id), WRITES(concentration, bearer))
{
    put(concentration, own(concentration) * own(in_region));
    put(bearer, own(id));
}

WEIR_PASS(diffuse, WEIR_FLUID, READS(concentration, pending), NEIGHBOURS(concentration), WRITES(pending))
{
    real sum = zero;
    WEIR_NEIGHBOURS (n)
        sum += n.slope * (own(concentration) - other(concentration, n));
    put(pending, own(pending) + 2.0f * settings->diffusivity * scene->volume * scene->dt * sum);
}

WEIR_PASS(update, WEIR_FLUID, READS(concentration, pending, id, bearer, in_region, source_here, inflow_here),
          WRITES(concentration, pending, bearer))
{
    real value = own(concentration) + own(pending);
    mask born = own(bearer) != own(id), held = own(in_region) * (float)settings->source.given > 0.0f;
    put(pending, select(born | held, zero, own(pending) - (value - own(concentration))));
    value = select(born, settings->inflow.in_space ? own(inflow_here) : splat(settings->inflow_now), value);
    put(concentration, select(held, settings->source.in_space ? own(source_here) : splat(settings->source_now), value));
    put(bearer, own(id));
}

/* Returns the formula's value, or fills the field if it has no single one. */
static float evaluate_now(weir_host *host, weir_formula formula, const weir_field *field)
{
    double values[3] = {0, 0, 0};
    if (formula.in_space)
        host->fill_field(host, field, formula, host->scene->time);
    else
        host->evaluate(host, formula, host->scene->origin, host->scene->time, values);
    return (float)values[0];
}

static void start(weir_host *host)
{
    const struct settings *settings = SETTINGS(host);
    host->fill_field(host, FIELD(concentration), settings->initial.given ? settings->initial : settings->source, 0);
    host->run(host, &confine);
}

static void after_step(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    settings->source_now = evaluate_now(host, settings->source, FIELD(source_here));
    settings->inflow_now = evaluate_now(host, settings->inflow, FIELD(inflow_here));
    if (settings->diffusivity > 0)
        host->run(host, &diffuse);
    host->run(host, &update);
}

/* Within this, no value leaves the range of its neighbours'. */
static float max_dt(weir_host *host)
{
    return 0.025f * host->scene->support * host->scene->support / SETTINGS(host)->diffusivity;
}

WEIR_PLUGIN(.name = "tracer", .version = "1.0", .summary = "A quantity that the water carries, and that diffuses",
            .citation = "Cleary and Monaghan 1999, J. Comput. Phys. 148, 227",
            WEIR_EFFECT_HOOKS(.start = start, .after_step = after_step, .max_dt = max_dt, .shown = FIELD(concentration)),
            WEIR_SETTINGS(WEIR_NUMBER(diffusivity, "m2/s", "0", 0, 1e9, "It diffuses everywhere, whatever the shape"),
                          WEIR_FORMULA(initial, "", "none", "Its value at the start, inside the shape; elsewhere 0"),
                          WEIR_FORMULA(source, "", "none", "The value at which it is held inside the shape"),
                          WEIR_FORMULA(inflow, "", "0", "Its value in water that comes in at an inlet or an outlet")))
