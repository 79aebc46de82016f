/* The rigid-body module: Euler's equations, contacts with friction and joints, by the Open Dynamics Engine. */
#include "bodies/rigid.h"

#include <ode/ode.h>
#include <pthread.h>
#include <setjmp.h>

__attribute__((visibility("default"))) rigid_stepper weir_rigid_step;

#define XYZ(vector) (vector).at[0], (vector).at[1], (vector).at[2]

/* ODE's worlds share one job queue, and it aborts once a handler of its errors returns. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf escape;
static rigid_scene *stepping;

static void take_turn(void)
{
    pthread_mutex_lock(&turn);
}

static void end_turn(void)
{
    pthread_mutex_unlock(&turn);
}

/* A child that is forked during another thread's turn would wait for ever. */
__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(take_turn, end_turn, end_turn);
}

static void give_up(int number, const char *format, va_list arguments)
{
    (void)number;
    vsnprintf(stepping->reason, sizeof stepping->reason, format, arguments);
    longjmp(escape, 1);
}

/* It remarks on contacts that repeat each other, and copes with them. */
static void keep_quiet(int number, const char *format, va_list arguments)
{
    (void)number, (void)format, (void)arguments;
}

typedef struct ode_world {
    rigid_scene *scene;
    dWorldID world;
    dBodyID *bodies; /* of those with a mass */
    dJointFeedback *feedback;
} ode_world;

static void pose(dBodyID body, const rigid_body *given, bool at_start)
{
    const double *centre = given->centre.at, *shift = at_start ? (double[3]){0} : given->shift.at;
    dBodySetPosition(body, centre[0] + shift[0], centre[1] + shift[1], centre[2] + shift[2]);
    dBodySetQuaternion(body, at_start ? (dQuaternion){1, 0, 0, 0} : given->quaternion);
}

static void lock_axes(dWorldID world, dBodyID body, int locked)
{
    for (int bit = 0; bit < 6; bit++) {
        if (!(locked >> bit & 1))
            continue;
        dJointID motor = (bit < 3 ? dJointCreateLMotor : dJointCreateAMotor)(world, NULL);
        dJointAttach(motor, body, NULL);
        (bit < 3 ? dJointSetLMotorNumAxes : dJointSetAMotorNumAxes)(motor, 1);
        (bit < 3 ? dJointSetLMotorAxis : dJointSetAMotorAxis)(motor, 0, 0, bit % 3 == 0, bit % 3 == 1, bit % 3 == 2);
        (bit < 3 ? dJointSetLMotorParam : dJointSetAMotorParam)(motor, dParamFMax, dInfinity);
    }
}

static dBodyID make_body(dWorldID world, const rigid_body *given)
{
    dBodyID body = dBodyCreate(world);
    pose(body, given, false);
    dBodySetLinearVel(body, XYZ(given->velocity));
    dBodySetAngularVel(body, XYZ(given->angular_velocity));
    if (given->mass == 0) {
        dBodySetKinematic(body);
        dBodySetGyroscopicMode(body, 0);
        return body;
    }
    const dpoint *row = given->inertia.row;
    dMass mass;
    dMassSetParameters(&mass, given->mass, 0, 0, 0, row[0].at[0], row[1].at[1], row[2].at[2], row[0].at[1],
                       row[0].at[2], row[1].at[2]);
    dBodySetMass(body, &mass);
    dBodySetForce(body, XYZ(given->force));
    dBodySetTorque(body, XYZ(given->torque));
    lock_axes(world, body, given->locked);
    return body;
}

/* Each joint has its own copy of a wall that it cannot push, so that the bodies on one floor are solved apart. */
static void attach(const ode_world *ode, dJointID joint, const int indices[2], dBodyID ends[2])
{
    for (int end = 0; end < 2; end++)
        ends[end] = indices[end] < 0            ? NULL
                    : ode->bodies[indices[end]] ? ode->bodies[indices[end]]
                                                : make_body(ode->world, &ode->scene->bodies.items[indices[end]]);
    dJointAttach(joint, ends[0], ends[1]);
}

static void add_push(const ode_world *ode, const rigid_push *push, dJointFeedback *feedback)
{
    int mode = dContactMotionN | dContactApprox1 | dContactFDir1 | dContactMu2;
    dContact contact = {.surface = {.mode = mode | (push->softness > 0 ? dContactSoftCFM : 0),
                                    .mu = push->friction,
                                    .mu2 = push->in_plane ? 0 : push->friction,
                                    .soft_cfm = push->softness,
                                    .motionN = push->speed},
                        .geom = {.pos = {XYZ(push->at)}, .normal = {XYZ(push->normal)}},
                        .fdir1 = {XYZ(push->tangent)}};
    dJointID joint = dJointCreateContact(ode->world, NULL, &contact);
    attach(ode, joint, push->bodies, (dBodyID[2]){NULL});
    dJointSetFeedback(joint, feedback);
}

/* It is fitted to the bodies as they lay at the start, so that ODE sees how far they have drifted from it. */
static void add_hinge(const ode_world *ode, const rigid_hinge *hinge)
{
    dJointID joint = dJointCreateHinge(ode->world, NULL);
    dBodyID ends[2];
    attach(ode, joint, hinge->bodies, ends);
    for (int end = 0; end < 2 && ends[end]; end++)
        pose(ends[end], &ode->scene->bodies.items[hinge->bodies[end]], true);
    dJointSetHingeAnchor(joint, XYZ(hinge->at));
    dJointSetHingeAxis(joint, XYZ(hinge->axis));
    for (int end = 0; end < 2 && ends[end]; end++)
        pose(ends[end], &ode->scene->bodies.items[hinge->bodies[end]], false);
    if (isinf(hinge->softness))
        return;
    dJointSetHingeParam(joint, dParamFMax, dInfinity);
    dJointSetHingeParam(joint, dParamCFM, hinge->softness);
    dJointSetHingeParam(joint, dParamVel, -hinge->stiffness * dJointGetHingeAngle(joint) * hinge->softness);
}

static bool step(const ode_world *ode)
{
    rigid_scene *scene = ode->scene;
    double heaviest = 0;
    FOR_ITEMS (body, scene->bodies)
        heaviest = fmax(heaviest, body->mass);
    dWorldSetCFM(ode->world, 1e-8 * scene->dt / heaviest); /* just enough for constraints that repeat each other */
    dWorldSetERP(ode->world, 1);                           /* less would drain a swinging hinge's energy */
    for (size_t k = 0; k < scene->bodies.count; k++)
        if (scene->bodies.items[k].mass > 0)
            ode->bodies[k] = make_body(ode->world, &scene->bodies.items[k]);
    FOR_ITEMS (hinge, scene->hinges)
        add_hinge(ode, hinge);
    for (size_t k = 0; k < scene->pushes.count; k++)
        add_push(ode, &scene->pushes.items[k], &ode->feedback[k]);
    if (!dWorldStep(ode->world, scene->dt))
        return false;
    for (size_t k = 0; k < scene->bodies.count; k++)
        if (ode->bodies[k]) {
            memcpy(scene->bodies.items[k].velocity.at, dBodyGetLinearVel(ode->bodies[k]), sizeof(dpoint));
            memcpy(scene->bodies.items[k].angular_velocity.at, dBodyGetAngularVel(ode->bodies[k]), sizeof(dpoint));
        }
    for (size_t k = 0; k < scene->pushes.count; k++)
        scene->pushes.items[k].force = dCalcVectorDot3(ode->feedback[k].f1, scene->pushes.items[k].normal.at);
    return true;
}

/* After a failure the world is in no state to be destroyed. */
static bool step_or_escape(ode_world *ode)
{
    static bool is_ready;
    if (setjmp(escape))
        return false;
    is_ready = is_ready || dInitODE2(0);
    if (!is_ready || !dAllocateODEDataForThread(dAllocateFlagBasicData))
        return false;
    ode->world = dWorldCreate();
    bool stepped = step(ode);
    dWorldDestroy(ode->world);
    return stepped;
}

bool weir_rigid_step(rigid_scene *scene)
{
    _Static_assert(sizeof(dReal) == sizeof(double), "ODE must be built in double precision");
    ode_world ode = {scene, NULL, calloc(scene->bodies.count, sizeof(dBodyID)),
                     calloc(scene->pushes.count + 1, sizeof(dJointFeedback))};
    strcpy(scene->reason, "out of memory");
    take_turn();
    stepping = scene;
    dMessageFunction *handlers[] = {dGetErrorHandler(), dGetDebugHandler(), dGetMessageHandler()};
    dSetErrorHandler(give_up), dSetDebugHandler(give_up), dSetMessageHandler(keep_quiet);
    bool stepped = ode.bodies && ode.feedback && step_or_escape(&ode);
    dSetErrorHandler(handlers[0]), dSetDebugHandler(handlers[1]), dSetMessageHandler(handlers[2]);
    end_turn();
    free(ode.bodies);
    free(ode.feedback);
    return stepped;
}
