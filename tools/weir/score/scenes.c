/* The scenes of the suite, each with its exact answer and its twin without a wall. */
#include "score/trials.h"
#include "shared/command/memory.h"

#define PLANE "[simulation]\ndimension = 2\n"
#define SPACE "[simulation]\ndimension = 3\n"
#define FIRST_AND_LAST "[output]\ninterval = 0\nseries_interval = 0\n"

/* For a scene that is the same at any spacing. */
#define SCENE(name, with_walls, without)                                                                               \
    static const char *name(double dx, bool walled)                                                                    \
    {                                                                                                                  \
        return walled ? (with_walls) : (without)(dx);                                                                  \
    }

/* Where nothing changes along a periodic axis, a strip of this many particles is as good as any length. */
enum { STRIP = 10 };

static const char *no_twin(double dx)
{
    (void)dx;
    return NULL;
}

/* ---- Still water ---- */

#define STILL(seconds) "settle = 0.5\nduration = " seconds "\n[output]\ninterval = 0.1\nseries_interval = 0.1\n"
#define POOL(width) "[tank]\nmin = 0 0\nmax = " width " 0.7\n[water.pool]\nmin = 0 0\nmax = " width " 0.5\n"
#define WEDGE_POOL POOL("0.8") "[solid.wedge]\nshape = polygon\npoints = 0.15 0, 0.65 0, 0.4 0.2\n"
#define BOWL                                                                                                           \
    "[tank]\nshape = sphere\ncenter = 0.4 0.4\nradius = 0.4\n[water.pool]\nmin = 0 0\nmax = 0.8 0.5\n"                 \
    "[solid.disc]\nshape = sphere\ncenter = 0.4 0.25\nradius = 0.1\n"
#define BLOCK_POOL                                                                                                     \
    "[tank]\nmin = 0 0 0\nmax = 0.5 0.7 0.5\n[water.pool]\nmin = 0 0 0\nmax = 0.5 0.5 0.5\n"                           \
    "[solid.block]\nmin = -0.1 0 -0.08\nmax = 0.1 0.2 0.08\nrotate = 0 30 0\ntranslate = 0.25 0 0.25\n"

/* The pool rests on as much water again. The reference speed is the pool's own, sqrt(2 g H). */
static const char *deep_water(double dx)
{
    return phrase(PLANE
                  "periodic = x\nreference_speed = 3.132\n" STILL("4") "[tank]\nmin = 0 -0.5\nmax = %.15g 0.7\n"
                                                                       "[water.pool]\nmin = 0 -0.5\nmax = %.15g 0.5\n",
                  STRIP * dx, STRIP * dx);
}

static const char *deep_water_in_space(double dx)
{
    const char *text = SPACE "periodic = x z\nreference_speed = 3.132\n" STILL("1.2");
    double side = STRIP * dx;
    return phrase(
        "%s[tank]\nmin = 0 -0.5 0\nmax = %.15g 0.7 %.15g\n[water.pool]\nmin = 0 -0.5 0\nmax = %.15g 0.5 %.15g\n", text,
        side, side, side, side);
}

SCENE(flat, PLANE STILL("4") POOL("0.6"), deep_water)
SCENE(wedge, PLANE STILL("4") WEDGE_POOL, no_twin)
SCENE(bowl, PLANE STILL("4") BOWL, no_twin)
SCENE(block, SPACE STILL("1.2") BLOCK_POOL, deep_water_in_space)

/* It is let go a fifth of its radius too high, so it has stirred the water by the time that it comes to rest. */
#define FLOATING_DISC                                                                                                  \
    PLANE "settle = 1\nduration = 3\n[output]\ninterval = 0\nseries_interval = 0.02\n"                                 \
          "[tank]\nmin = 0 0\nmax = 0.6 0.4\n[water.pool]\nmin = 0 0\nmax = 0.6 0.2\n"                                 \
          "[solid.disc]\nshape = sphere\ncenter = 0.3 0.22\nradius = 0.1\ndensity = 500\n"                             \
          "[probe.centre]\ntype = position\non = disc\n"
SCENE(floating, FLOATING_DISC, no_twin)

/* ---- Flow between parallel no-slip walls ---- */

#define CHANNEL_VISCOSITY 0.01 /* m^2/s */

typedef struct channel_flow {
    const char *across;           /* a formula: 0 on one wall, and 1 on the other */
    point along;                  /* a unit vector */
    double width, speed, seconds; /* the speed is the steady one in the middle */
    double reference_speed;
    const char *periodic;
    point corner; /* of the tank */
} channel_flow;

static const char *along_channel(const channel_flow *flow, const char *profile)
{
    point velocity = scaled(flow->along, flow->speed);
    return phrase("%.15g*(%s), %.15g*(%s)", velocity.x, profile, velocity.y, profile);
}

/* Poiseuille's flow from rest is a steady parabola less sines that decay. Those sines need no wall: they go on, with
 * the other sign, through a second width. The first two are given, since no other outlasts the start. */
static const char *poiseuille(const channel_flow *flow, bool walled)
{
    const char *s = flow->across;
    double rate = CHANNEL_VISCOSITY / (flow->width * flow->width);
    point gravity = scaled(flow->along, walled ? 8 * rate * flow->speed : 0);
    const char *sines =
        phrase("32/pi^3*(sin(pi*%s)*exp(-pi^2*%.15g*t) + sin(3*pi*%s)*exp(-9*pi^2*%.15g*t)/27)", s, rate, s, rate);
    const char *parabola = phrase("4*(1 - %s)*(1 - abs(1 - %s))", s, s);
    return phrase(PLANE "duration = %g\nperiodic = %s\ngravity = %.15g %.15g\nreference_speed = %g\n" FIRST_AND_LAST
                        "[fluid]\nviscosity = %g\nartificial_viscosity = %s\n[exact]\nvelocity = %s\n"
                        "[tank]\nmin = 0 0\nmax = %.15g %.15g\nslip = none\n"
                        "[water.channel]\nmin = 0 0\nmax = %.15g %.15g\nvelocity = %s\n",
                  flow->seconds, flow->periodic, gravity.x, gravity.y, flow->reference_speed, CHANNEL_VISCOSITY,
                  flow->speed == CREEPING_SPEED ? "0" : "auto",
                  along_channel(flow, walled ? phrase("%s - %s", parabola, sines) : sines), flow->corner.x,
                  flow->corner.y, flow->corner.x, flow->corner.y, walled ? "0 0" : along_channel(flow, parabola));
}

static channel_flow level_channel(double width, double dx, bool walled)
{
    return (channel_flow){phrase("y/%.15g", width),
                          {1, 0, 0},
                          width,
                          1,
                          0.3,
                          1,
                          walled ? "x" : "x y",
                          {STRIP * dx, walled ? width : 2 * width, 0}};
}

/* It creeps, so that its lattice holds. */
static const char *channel(double dx, bool walled)
{
    channel_flow flow = level_channel(0.1, dx, walled);
    flow.speed = CREEPING_SPEED;
    flow.reference_speed = 10 * CREEPING_SPEED;
    return poiseuille(&flow, walled);
}

static const char *offset(double dx, bool walled)
{
    channel_flow flow = level_channel(walled ? 0.1 + 0.3 * dx : 0.1, dx, walled);
    return poiseuille(&flow, walled);
}

/* A band that rises by 1 in 2 winds through a periodic tank, and leaves half of it to the water. */
static const char *slant(double dx, bool walled)
{
    (void)dx;
    channel_flow flow = {
        "mod(10*y - 5*x + 3, 2)", unit((point){2, 1, 0}), 0.2 / sqrt(5), 1, 0.2, 1, "x y", {0.4, 0.2, 0}};
    const char *band =
        "[solid.band]\nshape = polygon\npoints = -0.1 -0.05, 0.5 0.25, 0.5 0.35, -0.1 0.05\nslip = none\n";
    return phrase("%s%s", poiseuille(&flow, walled), walled ? band : "");
}

/* ---- Flow along round walls ---- */

#define FIRST_ZERO 3.8317059702075 /* of J1 */
#define SECOND_ZERO 7.0155866698156
#define CREST 1.8411837813407 /* where J1 is largest */

const vortex *vortex_of(trial_id which)
{
    /* It creeps. Sheared faster, the irregular particles that packing leaves add a noise that hides the wall's order.
     */
    static const vortex couette = {1e-3, FIRST_ZERO / 0.3, 0.01, 0.2, 0.2, 0.3, 0.3 * SECOND_ZERO / FIRST_ZERO};
    static const vortex drum = {1, CREST / 0.1, 0, 0.1, 0, 0.1, 0.1 * FIRST_ZERO / CREST};
    return which == TRIAL_COUETTE ? &couette : &drum;
}

static double decay_rate(const vortex *flow)
{
    return flow->viscosity * flow->wavenumber * flow->wavenumber;
}

static double amplitude_of(const vortex *flow)
{
    return flow->speed / j1(flow->wavenumber * flow->driven);
}

point vortex_velocity(const vortex *flow, point at, double time)
{
    double speed = amplitude_of(flow) * j1(flow->wavenumber * norm(at)) * exp(-decay_rate(flow) * time);
    return scaled((point){-at.y, at.x, 0}, speed / fmax(norm(at), 1e-9));
}

/* Its pressure is the integral of rho u^2 / r. Without walls it lies in a periodic square. */
static const char *vortex_scene(const vortex *flow, double seconds, const char *walls)
{
    double amplitude = amplitude_of(flow), driven = flow->wavenumber * flow->driven,
           half = 0.05 * ceil(flow->edge / 0.05);
    const char *kr = phrase("%.15g*min(hypot(x, y), %.15g)", flow->wavenumber, flow->edge);
    const char *spin = phrase("%.15g*j1(%s)/max(hypot(x, y), 1e-9)*exp(-%.15g*t)", amplitude, kr, decay_rate(flow));
    const char *velocity = phrase("velocity = -y*%s, x*%s\n", spin, spin);
    const char *square = phrase("min = -%g -%g\nmax = %g %g\n", half, half, half, half);
    const char *pressure = phrase("%.15g*(%.15g - j0(%s)^2 - j1(%s)^2)", 500 * amplitude * amplitude,
                                  pow(j0(driven), 2) + pow(j1(driven), 2), kr, kr);
    return phrase(PLANE "duration = %g\ngravity = 0 0\nreference_speed = %g\nperiodic = %s\n" FIRST_AND_LAST
                        "[fluid]\nviscosity = %g\n[exact]\n%s[water.vortex]\n%s%spressure = %s\n[tank]\n%s",
                  seconds, flow->viscosity > 0 ? 10 * flow->speed : flow->speed, walls ? "none" : "x y",
                  flow->viscosity, velocity, square, velocity, pressure, walls ? walls : square);
}

/* Taylor-Couette flow. The rotor slows down as the water at its radius would. */
static const char *couette(double dx, bool walled)
{
    (void)dx;
    const vortex *flow = vortex_of(TRIAL_COUETTE);
    const char *walls =
        phrase("shape = sphere\ncenter = 0 0\nradius = %g\nslip = none\n[solid.rotor]\nshape = sphere\n"
               "center = 0 0\nradius = %g\nslip = none\nturn = %.15g*(1 - exp(-%.15g*t))\n",
               flow->outer, flow->inner, 180 / M_PI * flow->speed / (flow->inner * decay_rate(flow)), decay_rate(flow));
    return vortex_scene(flow, 0.1, walled ? walls : NULL);
}

static const char *drum(double dx, bool walled)
{
    (void)dx;
    const vortex *flow = vortex_of(TRIAL_DRUM);
    return vortex_scene(flow, 0.4, walled ? phrase("shape = sphere\ncenter = 0 0\nradius = %g\n", flow->outer) : NULL);
}

/* ---- Flat free-slip walls ---- */

static const char *slide(double dx, bool walled)
{
    return phrase(PLANE "duration = 2\nperiodic = x\n%s" FIRST_AND_LAST "[tank]\nmin = 0 %g\nmax = %.15g 0.2\n"
                        "[water.layer]\nmin = 0 0\nmax = %.15g 0.1\nvelocity = 1 0\n[exact]\nvelocity = 1 0\n",
                  walled ? "" : "gravity = 0 0\n", walled ? 0 : -0.1, STRIP * dx, STRIP * dx);
}

/* Airy's standing wave, 1 m long and 0.01 m high, as it passes through its level. Its period is 0.8018 s. */
#define WAVE(periodic, length)                                                                                         \
    PLANE "duration = 4.21\nperiodic = " periodic "\n[output]\ninterval = 0\nseries_interval = 0.005\n"                \
          "[tank]\nmin = 0 0\nmax = " length " 0.7\n[water.pool]\nmin = 0 0\nmax = " length " 0.5\n"                   \
          "velocity = -0.07866*cosh(2*pi*y)/cosh(pi)*sin(2*pi*x), 0.07866*sinh(2*pi*y)/cosh(pi)*cos(2*pi*x)\n"

static const char *wave(double dx, bool walled)
{
    (void)dx;
    return walled ? WAVE("none", "0.5") : WAVE("x", "1");
}

static const char *ceiling(double dx, bool walled)
{
    (void)dx;
    return phrase(PLANE "duration = 0.3\n" FIRST_AND_LAST "[tank]\nmin = %s 0\nmax = 0.4 %s\n"
                        "[water.block]\nmin = 0 0.8\nmax = 0.2 1\npressure = zero\n",
                  walled ? "0" : "-0.2", walled ? "1" : "1.2");
}

#define IMPACT                                                                                                         \
    PLANE                                                                                                              \
    "duration = 0.4\nguard = off\n[output]\ninterval = 0.1\nseries_interval = 0.005\n"                                 \
    "[tank]\nmin = 0 0\nmax = 1 1\n[water.block]\nmin = 0.15 0.15\nmax = 0.45 0.45\nvelocity = -3.5355 -3.5355\n"
SCENE(impact, IMPACT, no_twin)

/* ---- The checks ---- */

#define DAM "[tank]\nmin = 0 0\nmax = 1.6 1.2\n[water.column]\nmin = 0 0\nmax = 0.5 0.5\n"
#define DAM_WITH_WEDGE                                                                                                 \
    PLANE "duration = 1.5\n[output]\ninterval = 0.25\nseries_interval = 0.025\n" DAM                                   \
          "[solid.wedge]\nshape = polygon\npoints = 0.9 0, 1.3 0, 1.1 0.12\n"
#define DAM_IN_SPACE "[tank]\nmin = 0 0 0\nmax = 1.2 0.8 0.5\n[water.column]\nmin = 0 0 0\nmax = 0.5 0.5 0.5\n"

/* Large enough for the host to share its passes among threads, and too short for rounding to grow far. Its water meets
 * dry walls, square and slanted corners, and outlives several lists. It has no convex edge: there the host's own choice
 * of the nearest walls depends on when the lists were built. Nor does a particle come near four walls, of which the
 * host keeps three. */
#define SURGE                                                                                                          \
    SPACE "steps = 60\njitter = 0.05\n" FIRST_AND_LAST "[fluid]\nviscosity = 0.0001\n"                                 \
          "[tank]\nmin = 0 0 0\nmax = 0.8125 0.5 0.5\nslip = none\n"                                                   \
          "[water.surge]\nmin = 0 0 0\nmax = 0.5 0.25 0.5\nvelocity = 1 0 0.25\n"                                      \
          "[solid.slant]\nmin = 0.49 -1 -1\nmax = 1 1 1\nrotate = 0 20 0\n"
_Static_assert(CONTRACT_STEPS == 60 && UNITS_SCALE == 64, "they stand in the texts");

/* Lengths over 64, times over 8 and density over 64: powers of two, which change no rounding. */
#define MODEL_UNITS                                                                                                    \
    "tank.scale=0.015625;water.surge.scale=0.015625;solid.slant.scale=0.015625;water.surge.velocity=0.125 0 0.03125;"  \
    "fluid.density=15.625;fluid.viscosity=1.953125e-7"

SCENE(cost_2d, PLANE "duration = 0.4\n" DAM, no_twin)
SCENE(cost_3d, SPACE "duration = 0.25\n" DAM_IN_SPACE, no_twin)
SCENE(surge, SURGE, no_twin)
SCENE(still, PLANE STILL("1.6") WEDGE_POOL, no_twin)
SCENE(dam, DAM_WITH_WEDGE, no_twin)

const trial trials[TRIAL_COUNT] = {
    [TRIAL_FLAT] = {"flat", "flat", flat, STILL_DEPTH, {10, 15, 25}, 5, true, NULL},
    [TRIAL_WEDGE] = {"wedge", "wedge", wedge, STILL_DEPTH, {10, 15, 25}, 5, true, NULL},
    [TRIAL_BOWL] = {"bowl", "bowl", bowl, STILL_DEPTH, {10, 15, 25}, 5, true, NULL},
    [TRIAL_BLOCK] = {"block", "block", block, STILL_DEPTH, {6, 9, 12}, 1, false, NULL},
    [TRIAL_FLOAT] = {"float", "float", floating, FLOAT_DIAMETER, {8, 12, 20}, 1, false, NULL},
    [TRIAL_CHANNEL] = {"channel", "channel", channel, 0.1, {10, 20, 40}, 1, false, NULL},
    [TRIAL_OFFSET] = {"offset", "offset", offset, 0.1, {10, 20, 40}, 1, false, NULL},
    [TRIAL_SLANT] = {"slant", "slant", slant, 0.1, {7, 14, 28}, 1, false, NULL},
    [TRIAL_COUETTE] = {"couette", "couette", couette, 0.1, {6, 12, 24}, 1, false, NULL},
    [TRIAL_SLIDE] = {"slide", "slide", slide, 0.1, {5, 10, 20}, 1, true, NULL},
    [TRIAL_DRUM] = {"drum", "drum", drum, 0.1, {6, 12, 24}, 1, true, NULL},
    [TRIAL_WAVE] = {"wave", "wave", wave, STILL_DEPTH, {10, 15, 25}, 5, true, NULL},
    [TRIAL_CEILING] = {"ceiling", "ceiling", ceiling, 0.2, {5, 10, 20}, 1, false, NULL},
    [TRIAL_IMPACT] = {"impact", "impact", impact, 0.3, {10, 15, 25}, 1, true, NULL},
    [TRIAL_COST_2D] = {"cost-2d", "cost", cost_2d, 0.5, {[FINE] = 40}, 1, false, NULL},
    [TRIAL_COST_3D] = {"cost-3d", "cost", cost_3d, 0.5, {[FINE] = 15}, 1, false, NULL},
    [TRIAL_CONTROL] = {"control", "contract", surge, 0.5, {[FINE] = -16}, 1, false, NULL},
    [TRIAL_NUDGED] = {"nudged", "contract", surge, 0.5, {[FINE] = -16}, 1, false, "simulation.jitter=0.050002"},
    [TRIAL_THREADS] = {"threads", "contract", surge, 0.5, {[FINE] = -16}, 1, false, NULL},
    [TRIAL_RESTART] = {"restart", "contract", surge, 0.5, {[FINE] = -16}, 1, false, NULL},
    [TRIAL_SKIN] = {"skin", "contract", surge, 0.5, {[FINE] = -16}, 1, false, "simulation.skin=0.05"},
    [TRIAL_UNITS] = {"units", "contract", surge, 0.5 / UNITS_SCALE, {[FINE] = -16}, 1, false, MODEL_UNITS},
    [TRIAL_SOLVER_STILL] = {"still", "solvers", still, STILL_DEPTH, {[FINE] = 25}, 5, false, NULL},
    [TRIAL_SOLVER_DAM] = {"dam", "solvers", dam, 0.5, {[FINE] = 25}, 5, false, NULL},
};

static int scaled_particles(const trial *about, level fineness, int resolution)
{
    double wanted = (double)about->across[fineness] * resolution / USUAL_RESOLUTION;
    return about->across[fineness] < 0 ? -about->across[fineness]
                                       : about->multiple * (int)lround(wanted / about->multiple);
}

int trial_particles(trial_id which, level fineness, int resolution)
{
    enum { FEWEST = 5 }; /* with fewer, one particle's support spans the flow */
    int particles = scaled_particles(&trials[which], fineness, resolution);
    if (fineness == FINE)
        return particles < FEWEST ? FEWEST : particles;
    bool of_use = particles >= FEWEST * (trials[which].multiple > 1 ? 2 : 1);
    return of_use && particles < scaled_particles(&trials[which], fineness + 1, resolution) ? particles : 0;
}

trial_id trial_floor(trial_id which)
{
    if (which == TRIAL_WEDGE || which == TRIAL_BOWL)
        return TRIAL_FLAT;
    return trials[which].scene(1, false) ? which : TRIAL_COUNT;
}
