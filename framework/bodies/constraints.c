#include "bodies/constraints.h"

static const double usual_friction = 0.5, usual_restitution = 0.3;
static const double resting_depth = 0.002; /* spacings: an overlap that is left alone, so that a contact lasts */
static const double slow = 0.02; /* of the flow's speed: no slower body bounces, and overlaps part no faster */

static const rigid_body *body_at(const constraint_set *set, int index)
{
    static const rigid_body fixed = {0};
    return index < 0 ? &fixed : &set->scene.bodies.items[index];
}

static dpoint arm_to(const rigid_body *body, dpoint at)
{
    return dpoint_between(dpoint_along(body->centre, body->shift, 1), at);
}

static dpoint velocity_at(const rigid_body *body, dpoint at)
{
    return dpoint_along(body->velocity, dpoint_cross(body->angular_velocity, arm_to(body, at)), 1);
}

static dpoint relative_velocity(const constraint_set *set, const int bodies[2], dpoint at)
{
    return dpoint_between(velocity_at(body_at(set, bodies[1]), at), velocity_at(body_at(set, bodies[0]), at));
}

/* Where a point of the config, which moves with a wall, is now. */
static dpoint placed(const constraint_set *set, int wall, const double given[3])
{
    dpoint stored = dpoint_between(dpoint_from(set->shapes->origin), dpoint_from(given));
    if (wall < 0)
        return stored;
    const rigid_body *body = body_at(set, wall);
    dpoint arm = state_turned(&set->shapes->states[wall], dpoint_between(body->centre, stored));
    return dpoint_along(dpoint_along(body->centre, body->shift, 1), arm, 1);
}

/* ---- Joints ---- */

typedef struct spring_line {
    dpoint at, direction; /* towards the anchor */
    double stretch;
    bool acts;
} spring_line;

static spring_line line_of(const constraint_set *set, const case_joint *spring)
{
    dpoint at = placed(set, spring->on, spring->at), line = dpoint_between(at, placed(set, spring->to, spring->anchor));
    double length = dpoint_length(line), stretch = length - spring->length;
    bool is_taut = stretch >= -1e-9 * length || spring->pushes;
    return (spring_line){at, length > 0 ? dpoint_scale(line, 1 / length) : (dpoint){{1, 0, 0}}, stretch, is_taut};
}

static bool can_move(const constraint_set *set, int one, int another)
{
    return body_at(set, one)->mass > 0 || body_at(set, another)->mass > 0;
}

/* A spring and a damper are a soft constraint, whose speed is its softness times the spring's force. If the spring is
 * stiff for the step, that step's own stretch counts at once: this is stable, but damps. */
static double softness_of(const constraint_set *set, const case_joint *joint, double damping)
{
    double least = INFINITY, dt = set->scene.dt; /* inertia */
    for (int end = 0; end < 2; end++) {
        const rigid_body *body = body_at(set, end ? joint->to : joint->on);
        for (int axis = 0; axis < 3 && body->mass > 0; axis++)
            least = fmin(least, joint->is_spring ? body->mass : body->inertia.row[axis].at[axis]);
    }
    return 1 / (damping + fmin(100 * joint->stiffness * dt * dt / least, 1) * joint->stiffness * dt);
}

/* A slack one counts too, without its damper, since it may come taut within the step. */
static void add_spring(constraint_set *set, const case_joint *spring)
{
    spring_line line = line_of(set, spring);
    double softness = softness_of(set, spring, line.acts * spring->damping);
    for (int sense = 1; sense >= (spring->pushes ? -1 : 1) && isfinite(softness); sense -= 2) {
        rigid_push push = {{spring->on, spring->to},
                           line.at,
                           dpoint_scale(line.direction, sense),
                           sense * spring->stiffness * line.stretch * softness,
                           softness,
                           .spring = spring};
        list_push(set->scene.pushes, push, set->error);
    }
}

double spring_tension(const constraint_set *set, size_t joint, bool after_step)
{
    const case_joint *spring = &set->shapes->description->joints[joint];
    spring_line line = line_of(set, spring);
    if (!after_step || !can_move(set, spring->on, spring->to))
        return line.acts ? spring->stiffness * line.stretch : 0;
    double tension = 0;
    FOR_ITEMS (push, set->scene.pushes)
        if (push->spring == spring)
            tension += push->force * dpoint_dot(push->normal, line.direction);
    return tension;
}

/* ---- Contacts ---- */

/* The share of a body's motions that takes a point along `normal`. A hinged one has only its swing, and the foot round
 * its hinge does not count: it would jam on the wall that it is hinged to. */
static double mobility(const constraint_set *set, int wall, dpoint at, dpoint normal)
{
    const weir_case *description = set->shapes->description;
    const body_mass *mass = &set->shapes->masses[wall];
    if (body_at(set, wall)->mass == 0)
        return 0;
    dpoint lever = dpoint_scale(dpoint_cross(arm_to(body_at(set, wall), at), normal), 1 / mass->reach);
    double most = 0;
    for (int bit = 0; bit < 6; bit++)
        if (description->walls[wall].motion.body.freedoms >> bit & 1)
            most = fmax(most, fabs((bit < 3 ? normal : lever).at[bit % 3]));
    for (const case_joint *hinge = description->joints; hinge < description->joints + description->joint_count;
         hinge++) {
        if (hinge->is_spring || (hinge->on != wall && hinge->to != wall))
            continue;
        dpoint axis = state_turned(&set->shapes->states[wall], dpoint_from(hinge->axis));
        dpoint swing = dpoint_cross(axis, dpoint_between(placed(set, wall, hinge->at), at));
        if (dpoint_length(swing) < 2 * mass->volume / mass->area + description->spacing)
            return 0;
        if (hinge->on == wall && body_at(set, hinge->to)->mass == 0)
            most = fmin(most, fabs(dpoint_dot(swing, normal)) / dpoint_length(swing));
    }
    return most;
}

int side_passed(const geometry *shapes, dpoint at, double margin)
{
    for (int axis = 0; axis < 3; axis++) {
        if (at.at[axis] < coordinate(shapes->inside.low, axis) - margin)
            return 2 * axis;
        if (at.at[axis] > coordinate(shapes->inside.high, axis) + margin)
            return 2 * axis + 1;
    }
    return -1;
}

/* The wall that ends the duct behind an opening is not there for solids. */
static bool may_meet(const constraint_set *set, const int pair[2], dpoint at, dpoint normal)
{
    int side = side_passed(set->shapes, at, set->shapes->view.spacing);
    if (side >= 0 && pair[1] == 0 && dpoint_dot(normal, dpoint_of(side_direction(side))) < -0.5)
        return false;
    return fmax(mobility(set, pair[0], at, normal), mobility(set, pair[1], at, normal)) > 0.03;
}

/* Leaves in `touches` the points at which two bodies may meet, with normals towards the first. A body that only slides
 * along a wall, as a flap does along its flume, may reach into that wall. */
static void find_touches(constraint_set *set, const int pair[2], double reach, double depth)
{
    set->touches.count = 0;
    geometry_touches(set->shapes, pair[0], pair[1], (float)reach, (float)depth, &set->touches, set->error);
    size_t own = set->touches.count, kept = 0;
    geometry_touches(set->shapes, pair[1], pair[0], (float)reach, (float)depth, &set->touches, set->error);
    for (size_t k = 0; k < set->touches.count; k++) {
        wall_touch touch = set->touches.items[k];
        touch.normal = point_scale(touch.normal, k < own ? 1 : -1);
        if (may_meet(set, pair, dpoint_of(touch.at), dpoint_of(touch.normal)))
            set->touches.items[kept++] = touch;
    }
    set->touches.count = kept;
}

static double shared_value(double one, double another, double usual)
{
    return isnan(one) ? (isnan(another) ? usual : another) : isnan(another) ? one : sqrt(one * another);
}

/* ODE limits friction along two directions apart, so the first is that of the slip. */
static rigid_push rubbing_push(const constraint_set *set, const int pair[2], dpoint at, dpoint normal, double friction)
{
    rigid_push push = {
        {pair[0], pair[1]}, at, normal, .friction = friction, .in_plane = set->shapes->view.dimension == 2};
    dpoint relative = relative_velocity(set, pair, at),
           slip = dpoint_along(relative, normal, -dpoint_dot(relative, normal));
    push.tangent = push.in_plane                                     ? dpoint_cross(normal, (dpoint){{0, 0, 1}})
                   : dpoint_length(slip) > 1e-8 * set->typical_speed ? dpoint_scale(slip, 1 / dpoint_length(slip))
                                                                     : dpoint_of(point_tangent(point_from(normal.at)));
    return push;
}

/* Bodies may close the gap between them and no more, so they never sink in. If they would close it, they bounce. */
static rigid_push push_at(const constraint_set *set, const int pair[2], const wall_touch *touch)
{
    const weir_case *description = set->shapes->description;
    const case_wall *wall = &description->walls[touch->wall], *other = &description->walls[touch->other];
    rigid_push push = rubbing_push(set, pair, dpoint_of(touch->at), dpoint_of(touch->normal),
                                   shared_value(wall->friction, other->friction, usual_friction));
    double parting = dpoint_dot(relative_velocity(set, pair, push.at), push.normal);
    double dt = set->scene.dt, least = slow * set->typical_speed;
    double overlap = -touch->gap - resting_depth * description->spacing;
    push.speed = touch->gap > 0 ? -touch->gap / dt : fmin(fmax(0.2 * overlap / dt, 0), least);
    double restitution = shared_value(wall->restitution, other->restitution, usual_restitution);
    if (parting < -least && parting < push.speed && restitution > 0)
        push.speed = -restitution * parting;
    return push;
}

/* m/s: a bound on how fast any point of a wall moves in this step, within `reach` of `near`. */
static double top_speed(const constraint_set *set, int wall, dpoint near, double reach)
{
    const rigid_body *body = body_at(set, wall);
    double gain = body->mass > 0 ? dpoint_length(body->force) / body->mass * set->scene.dt : 0;
    return dpoint_length(velocity_at(body, near)) + dpoint_length(body->angular_velocity) * reach + gain;
}

/* m/s by which a push's bodies are too fast. */
static double urgency(const constraint_set *set, const rigid_push *push)
{
    return push->speed - dpoint_dot(relative_velocity(set, push->bodies, push->at), push->normal);
}

/* A few of the pushes from `first` on stand for all: the most urgent, and then in turn the one least like those kept.
 */
static void thin_out(constraint_set *set, size_t first)
{
    const weir_case *description = set->shapes->description;
    rigid_push *pushes = set->scene.pushes.items;
    size_t kept = first;
    for (; kept < set->scene.pushes.count && kept - first < 4 * (size_t)description->dimension; kept++) {
        size_t best = kept;
        double best_score = -INFINITY, size = set->shapes->masses[pushes[first].bodies[0]].reach;
        for (size_t k = kept; k < set->scene.pushes.count; k++) {
            double unlike = kept > first ? INFINITY : 0;
            for (size_t j = first; j < kept; j++)
                unlike = fmin(unlike, dpoint_length(dpoint_between(pushes[k].at, pushes[j].at)) +
                                          size * dpoint_length(dpoint_between(pushes[k].normal, pushes[j].normal)));
            double score = unlike + urgency(set, &pushes[k]) * set->scene.dt;
            if ((kept == first || unlike > 0.2 * description->spacing) && score > best_score)
                best_score = score, best = k;
        }
        if (isinf(best_score))
            break;
        rigid_push chosen = pushes[best];
        pushes[best] = pushes[kept];
        pushes[kept] = chosen;
    }
    set->scene.pushes.count = kept;
}

static void add_contacts(constraint_set *set, const int pair[2])
{
    double spacing = set->shapes->description->spacing, size = set->shapes->masses[pair[0]].reach;
    dpoint centre = dpoint_along(body_at(set, pair[0])->centre, body_at(set, pair[0])->shift, 1);
    double closing = top_speed(set, pair[0], centre, size) + top_speed(set, pair[1], centre, size);
    size_t first = set->scene.pushes.count;
    find_touches(set, pair, 0.05 * spacing + 2 * closing * set->scene.dt, spacing);
    FOR_ITEMS (touch, set->touches)
        list_push(set->scene.pushes, push_at(set, pair, touch), set->error);
    thin_out(set, first);

    first = set->scene.pushes.count;
    FOR_ITEMS (water, set->cushions) {
        rigid_push push = {{pair[0], pair[1]}, water->at, water->normal, .speed = -water->closing};
        if (water->bodies[0] == pair[0] && water->bodies[1] == pair[1] && may_meet(set, pair, push.at, push.normal))
            list_push(set->scene.pushes, push, set->error);
    }
    thin_out(set, first);
}

/* Each pair of carriers of which the first has a mass, once. Starts from {0, -1}. */
static bool next_pair(const constraint_set *set, int pair[2])
{
    int count = (int)set->scene.bodies.count;
    for (; pair[0] < count; pair[0]++, pair[1] = -1)
        while (body_at(set, pair[0])->mass > 0 && ++pair[1] < count)
            if (set->shapes->description->walls[pair[1]].carrier == pair[1] &&
                (pair[1] < pair[0] || body_at(set, pair[1])->mass == 0))
                return true;
    return false;
}

void find_constraints(constraint_set *set)
{
    const weir_case *description = set->shapes->description;
    set->scene.pushes.count = set->scene.hinges.count = 0;
    for (const case_joint *joint = description->joints; joint < description->joints + description->joint_count;
         joint++) {
        rigid_hinge hinge = {{joint->on, joint->to},
                             placed(set, -1, joint->at),
                             dpoint_from(joint->axis),
                             joint->stiffness,
                             softness_of(set, joint, joint->damping)};
        if (can_move(set, joint->on, joint->to) && joint->is_spring)
            add_spring(set, joint);
        else if (can_move(set, joint->on, joint->to))
            list_push(set->scene.hinges, hinge, set->error);
    }
    for (int pair[2] = {0, -1}; next_pair(set, pair);)
        add_contacts(set, pair);
}

bool check_overlaps(constraint_set *set)
{
    const weir_case *description = set->shapes->description;
    double spacing = description->spacing;
    for (int pair[2] = {0, -1}; next_pair(set, pair);) {
        find_touches(set, pair, 0, set->shapes->masses[pair[0]].reach + spacing);
        FOR_ITEMS (touch, set->touches) {
            const case_shape *shape = &description->walls[pair[0]].shape;
            dpoint at = dpoint_along(dpoint_from(set->shapes->origin), dpoint_of(touch->at), 1);
            if (touch->gap < -0.5 * spacing)
                return fail(set->error, WEIR_BAD_INPUT,
                            "%s: [%s] is free, and starts %.2g m deep in [%s], at (%.4g, %.4g, %.4g). Move it, or set "
                            "contact = off in one of them",
                            shape->where, shape->section, -touch->gap, description->walls[pair[1]].shape.section,
                            at.at[0], at.at[1], at.at[2]);
        }
    }
    return true;
}
