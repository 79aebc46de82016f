/* Bingham's fluid: rigid under its yield stress, and beyond it viscous, with the viscosity of [fluid].
 *
 * Rigid here means stiffly elastic: each particle carries a stress, which grows with the strain and is cut back to the
 * yield stress (Saramito 2007). A huge viscosity in its place would creep for ever, and need tiny steps. */
#include <weir/physics/extra_stress.h>

struct settings {
    float yield_stress, yield_strain;
    float wave_speed; /* m/s: of shear, in what is rigid */
    float previous_dt;
};

WEIR_FIELD(weir_matrix, elastic_stress, WEIR_PERSISTENT); /* m^2/s^2: over the density */
WEIR_FIELD(real, yielded, WEIR_SCRATCH);                  /* the stress over the yield stress: 1 where it flows */

WEIR_INLINE weir_matrix cut_back(weir_matrix stress, float limit)
{
    return matrix_scale(stress, limit / max(intensity(stress), limit + tiny));
}

/* The stress turns with the material (Jaumann's rate). A dashpot beside the spring stops a plug from ringing. */
WEIR_PASS(find_stress, WEIR_FLUID, FLOW_FIELDS, READS(elastic_stress), WRITES(elastic_stress, yielded))
{
    find_flow(flow);
    float limit = settings->yield_stress / scene->density, speed = settings->wave_speed;
    weir_matrix turning = matrix_product(flow.spin, own(elastic_stress));
    weir_matrix rate =
        matrix_sum(matrix_scale(flow.strain, 2.0f * speed * speed), matrix_sum(turning, matrix_transpose(turning)));
    weir_matrix elastic = cut_back(matrix_sum(own(elastic_stress), matrix_scale(rate, settings->previous_dt)), limit);
    weir_matrix stress = cut_back(matrix_sum(elastic, matrix_scale(flow.strain, 0.5f * speed * scene->support)), limit);
    put(elastic_stress, matrix_scale(elastic, own(in_region)));
    put(yielded, own(in_region) * intensity(stress) / (limit + tiny));
    put_stress(flow, stress);
}

static void start(weir_host *host)
{
    struct settings *settings = SETTINGS(host);
    if (isinf(settings->yield_stress))
        host->fail(host, "needs a value for yield_stress, in Pa");
    settings->wave_speed = sqrtf(settings->yield_stress / (host->scene->density * settings->yield_strain));
}

static void accelerate(weir_host *host)
{
    host->run(host, &find_stress);
    apply_stress(host);
    SETTINGS(host)->previous_dt = host->scene->dt;
}

static float max_dt(weir_host *host)
{
    return 0.2f * host->scene->support / SETTINGS(host)->wave_speed;
}

WEIR_PLUGIN(.name = "bingham", .version = "1.0", .summary = "A yield stress, as of mud, concrete or paste",
            .citation = "Bingham 1922, Fluidity and Plasticity; Saramito 2007, J. Non-Newton. Fluid Mech. 145, 1",
            WEIR_EFFECT_HOOKS(.start = start, .accelerate = accelerate, .max_dt = max_dt),
            WEIR_SETTINGS(WEIR_NUMBER(yield_stress, "Pa", "none", 0, 1e12,
                                      "The shear stress at which it flows. Required"),
                          WEIR_NUMBER(yield_strain, "", "0.01", 1e-6, 0.1,
                                      "How far it gives before that. A smaller one may shorten the step")))
