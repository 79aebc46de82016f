/* A passive tracer, such as ink, salt or heat. Each particle carries its value, and pairs trade it by Fick's law, so
 * what one gains the other loses (Cleary and Monaghan 1999). Walls let none through. */
#include <weir/effect.h>
#include <weir/population.h>

struct settings {
    float diffusivity;
    weir_formula initial, source, inflow;
    float value; /* of the formula that a pass is to apply, if that is the same everywhere */
};

WEIR_FIELD(real, concentration, WEIR_PERSISTENT);
WEIR_FIELD(real, pending, WEIR_PERSISTENT); /* the change that is not yet in it, or was too small for a float to take */
WEIR_FIELD(real, local_value, WEIR_SCRATCH); /* of a formula that is not */

/* Nothing diffuses through an inlet or an outlet: what crosses there is what the water carries. */
WEIR_PASS(diffuse, WEIR_FLUID, READS(concentration, pending, standing), NEIGHBOURS(concentration, standing),
          WRITES(pending))
{
    real sum = zero;
    WEIR_NEIGHBOURS (n)
        sum +=
            select(own(standing) == other(standing, n), n.slope, zero) * (own(concentration) - other(concentration, n));
    put(pending, own(pending) + 2.0f * settings->diffusivity * scene->volume * scene->dt * sum);
}

/* Kahan's sum. */
WEIR_PASS(update, WEIR_FLUID, READS(concentration, pending), WRITES(concentration, pending))
{
    real before = own(concentration), after = before + own(pending);
    put(pending, own(pending) - (after - before));
    put(concentration, after);
}

/* Declares a pass that applies a formula where a field has the given mark. */
#define SETTING(name, where, mark)                                                                                     \
    WEIR_PASS(name, WEIR_FLUID, READS(concentration, pending, local_value, where), WRITES(concentration, pending))     \
    {                                                                                                                  \
        real value = isnan(settings->value) ? own(local_value) : splat(settings->value);                               \
        put(concentration, select(own(where) == (mark), value, own(concentration)));                                   \
        put(pending, select(own(where) == (mark), zero, own(pending)));                                                \
    }
SETTING(set_in_region, in_region, 1.0f)
SETTING(set_newborn, newborn, 1.0f)
SETTING(set_waiting, standing, WEIR_HELD)

static void apply(weir_host *host, weir_formula formula, const weir_pass *pass)
{
    double values[3] = {NAN, NAN, NAN};
    if (!formula.given)
        return;
    if (formula.in_space)
        host->fill_field(host, FIELD(local_value), formula, host->scene->time);
    else
        host->evaluate(host, formula, host->scene->origin, host->scene->time, values);
    SETTINGS(host)->value = (float)values[0];
    host->run(host, pass);
}

static void start(weir_host *host)
{
    apply(host, SETTINGS(host)->initial, &set_in_region);
    apply(host, SETTINGS(host)->source, &set_in_region);
}

static void after_step(weir_host *host)
{
    if (SETTINGS(host)->diffusivity > 0) {
        host->run(host, &diffuse);
        host->run(host, &update);
    }
    apply(host, SETTINGS(host)->source, &set_in_region);
    if (SETTINGS(host)->inflow.in_time) /* particles are born some time before they come in */
        apply(host, SETTINGS(host)->inflow, &set_waiting);
}

static void born(weir_host *host)
{
    apply(host, SETTINGS(host)->inflow, &set_newborn);
}

/* Within this, no value leaves the range of its neighbours'. */
static float max_dt(weir_host *host)
{
    return 0.025f * host->scene->support * host->scene->support / SETTINGS(host)->diffusivity;
}

WEIR_PLUGIN(.name = "tracer", .version = "1.0", .summary = "A quantity that the water carries, and that diffuses",
            .citation = "Cleary and Monaghan 1999, J. Comput. Phys. 148, 227",
            WEIR_EFFECT_HOOKS(.start = start, .after_step = after_step, .born = born, .max_dt = max_dt,
                              .shown = FIELD(concentration)),
            WEIR_SETTINGS(WEIR_NUMBER(diffusivity, "m2/s", "0", 0, 1e9, "It diffuses everywhere, whatever the shape"),
                          WEIR_FORMULA(initial, "", "0", "Its value at the start, inside the shape; elsewhere 0"),
                          WEIR_FORMULA(source, "", "none", "The value at which it is held inside the shape"),
                          WEIR_FORMULA(inflow, "", "0", "Its value in water that comes in at an inlet or an outlet")))
