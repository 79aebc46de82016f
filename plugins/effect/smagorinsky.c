/* Smagorinsky's eddy viscosity, (C dx)^2 |S|, for the turbulence that is finer than the particles. */
#include <weir/physics/extra_stress.h>

struct settings {
    float coefficient;
};

WEIR_FIELD(real, eddy_viscosity, WEIR_SCRATCH); /* m^2/s */

/* No step is limited: the viscosity stops at what the step can bear, which only an impact reaches. */
WEIR_PASS(find_stress, WEIR_FLUID, FLOW_FIELDS, WRITES(eddy_viscosity))
{
    find_flow(flow);
    float mixing_length = settings->coefficient * scene->spacing;
    real viscosity = min(mixing_length * mixing_length * 2.0f * intensity(flow.strain),
                         0.05f * scene->support * scene->support / scene->full_dt);
    put(eddy_viscosity, viscosity * own(in_region));
    put_stress(flow, matrix_scale(flow.strain, 2.0f * viscosity));
}

static void accelerate(weir_host *host)
{
    host->run(host, &find_stress);
    apply_stress(host);
}

WEIR_PLUGIN(.name = "smagorinsky", .version = "1.0", .summary = "An eddy viscosity that grows with the shear rate",
            .citation = "Smagorinsky 1963, Mon. Weather Rev. 91, 99; Dalrymple and Rogers 2006, Coastal Eng. 53, 141",
            WEIR_EFFECT_HOOKS(.accelerate = accelerate),
            WEIR_SETTINGS(WEIR_NUMBER(coefficient, "", "0.12", 0, 10, "The mixing length, in spacings")))
