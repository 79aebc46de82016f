/* Marks are made in the case's own coordinates, and stood upright at the end. */
#include "shared/report/marks.h"

#include "shared/command/memory.h"

#include <string.h>

typedef struct marker {
    const run_results *run;
    const char *section;
    bounds scene; /* a box tank, or else all that is shown */
    frame walls;  /* at the start */
    scene_mark mark;
} marker;

static const char *setting(const marker *pen, const char *key)
{
    const char *value = weir_config_get(pen->run->config, phrase("%s.%s", pen->section, key));
    return value ? value : "";
}

static bool is_set_to(const marker *pen, const char *key, const char *word)
{
    return strcmp(setting(pen, key), word) == 0;
}

static point point_setting(const marker *pen, const char *key, point otherwise)
{
    return results_point(pen->run, phrase("%s.%s", pen->section, key), otherwise);
}

static point middle_of(bounds box)
{
    return between(box.low, box.high, 0.5);
}

static point nearest_in(bounds box, point at)
{
    return (point){fmax(box.low.x, fmin(box.high.x, at.x)), fmax(box.low.y, fmin(box.high.y, at.y)),
                   fmax(box.low.z, fmin(box.high.z, at.z))};
}

/* The part of `whole` between min and max. */
static bounds window_of(const marker *pen, bounds whole)
{
    return (bounds){nearest_in(whole, point_setting(pen, "min", whole.low)),
                    nearest_in(whole, point_setting(pen, "max", whole.high))};
}

/* ---- Lines ---- */

static void add_line(marker *pen, point from, point to)
{
    APPEND(pen->mark.lines.points, pen->mark.lines.count, from);
    APPEND(pen->mark.lines.points, pen->mark.lines.count, to);
}

static void add_box(marker *pen, bounds box)
{
    for (int corner = 0; corner < 1 << pen->run->dimension; corner++)
        for (int axis = 0; axis < pen->run->dimension; axis++)
            if (!(corner >> axis & 1))
                add_line(pen, box_corner(box, corner), box_corner(box, corner | 1 << axis));
}

static point across(point direction)
{
    return unit(outer(direction, fabs(direction.z) < 0.7 ? (point){0, 0, 1} : (point){1, 0, 0}));
}

static double arrow_length(const marker *pen)
{
    return 0.04 * norm(minus(pen->scene.high, pen->scene.low));
}

static void add_arrow(marker *pen, point from, point direction)
{
    double length = arrow_length(pen);
    point tip = plus(from, scaled(direction, length)), neck = between(from, tip, 0.7);
    add_line(pen, from, tip);
    add_line(pen, tip, plus(neck, scaled(across(direction), 0.15 * length)));
    add_line(pen, tip, minus(neck, scaled(across(direction), 0.15 * length)));
}

/* Where a plane cuts a box: in each face, the line between the two edges that it crosses. Returns the cut's middle. */
static point add_cut(marker *pen, bounds box, point at, point normal)
{
    bounds cut = NO_BOUNDS;
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, one = 1 << (axis + 1) % 3, other = 1 << (axis + 2) % 3, found = 0;
        int ring[] = {0, one, one | other, other, 0};
        point ends[4];
        for (int k = 0; k < 4; k++) {
            point from = box_corner(box, face % 2 << axis | ring[k]),
                  to = box_corner(box, face % 2 << axis | ring[k + 1]);
            double before = inner(minus(from, at), normal), after = inner(minus(to, at), normal);
            if ((before > 0) != (after > 0))
                ends[found] = between(from, to, before / (before - after)), enclose(&cut, ends[found++]);
        }
        if (found >= 2)
            add_line(pen, ends[0], ends[1]);
    }
    return cut.low.x <= cut.high.x ? middle_of(cut) : at;
}

/* ---- Probes ---- */

/* The bounds of the wall that `on` names. */
static bounds wall_bounds(const marker *pen)
{
    const char *name = setting(pen, "on");
    word_list solids = results_sections(pen->run, "solid");
    size_t index = 0;
    for (size_t k = 0; k < solids.count; k++)
        if (!strcasecmp(name, solids.words[k]) || !strcasecmp(name, phrase("solid.%s", solids.words[k])))
            index = k + pen->run->has_tank;
    free(solids.words);
    const float *body = frame_values(&pen->walls, "body", true);
    bounds box = NO_BOUNDS;
    for (size_t i = 0; body && i < pen->walls.count; i++)
        if (body[i / (size_t)pen->run->dimension] == (float)index)
            enclose(&box, pen->walls.points[i]);
    return box.low.x <= box.high.x ? box : pen->scene;
}

static void mark_probe(marker *pen)
{
    bool limited = *setting(pen, "min") && !(is_set_to(pen, "min", "none") && is_set_to(pen, "max", "none"));
    bool at_point = is_set_to(pen, "type", "pressure") || is_set_to(pen, "type", "velocity");
    bounds window = window_of(pen, pen->scene);
    point at = point_setting(pen, "at", (point){0}), direction = point_setting(pen, "direction", (point){0});
    pen->mark.place = at;
    if (is_set_to(pen, "type", "flow")) { /* a window may be flat */
        pen->mark.place = add_cut(pen, widened(window, 1e-3 * pen->run->spacing), at, direction);
        add_arrow(pen, pen->mark.place, direction);
        return;
    }
    if (is_set_to(pen, "type", "height")) {
        point up = pen->run->axes[1];
        double reach = fmax(inner(minus(window.high, at), up), inner(minus(window.low, at), up));
        add_line(pen, at, plus(at, scaled(up, reach)));
        pen->mark.place = plus(at, scaled(up, 0.85 * reach));
    } else if (is_set_to(pen, "type", "front")) {
        pen->mark.place = limited ? middle_of(window) : nearest_in(window, at);
        add_arrow(pen, pen->mark.place, direction);
    } else if (!at_point) { /* it measures a wall */
        window = window_of(pen, wall_bounds(pen));
        pen->mark.place = middle_of(window);
    }
    if (limited)
        add_box(pen, window);
}

/* ---- Effects ---- */

static void add_ring(marker *pen, point centre, point axis, double radius)
{
    enum { SIDES = 48 };
    point one = scaled(across(axis), radius), other = outer(axis, one), last = plus(centre, one);
    for (int k = 1; k <= SIDES; k++) {
        double angle = 2 * M_PI * k / SIDES;
        point next = plus(centre, plus(scaled(one, cos(angle)), scaled(other, sin(angle))));
        add_line(pen, last, next);
        last = next;
    }
}

/* In 2D a disc is a slit. */
static void add_disc(marker *pen, point centre, point axis, double radius)
{
    if (pen->run->dimension == 3)
        add_ring(pen, centre, axis, radius);
    else
        add_line(pen, plus(centre, scaled(across(axis), radius)), minus(centre, scaled(across(axis), radius)));
}

static void add_outline(marker *pen)
{
    point none = {0}, from = point_setting(pen, "from", none), to = point_setting(pen, "to", none);
    double radius = strtod(setting(pen, "radius"), NULL);
    if (is_set_to(pen, "shape", "box"))
        add_box(pen, (bounds){point_setting(pen, "min", none), point_setting(pen, "max", none)});
    for (int axis = pen->run->dimension == 3 ? 0 : 2; is_set_to(pen, "shape", "sphere") && axis < 3; axis++)
        add_ring(pen, point_setting(pen, "center", none), (point){axis == 0, axis == 1, axis == 2}, radius);
    for (int end = 0; is_set_to(pen, "shape", "cylinder") && end < 2; end++) {
        point axis = unit(minus(to, from)), side = scaled(across(axis), end ? radius : -radius);
        add_disc(pen, end ? to : from, axis, radius);
        add_line(pen, plus(from, side), plus(to, side));
    }
    const char *text = setting(pen, "points");
    for (point first = next_point(&text, 2, (point){NAN, NAN, 0}), last = first; !isnan(last.x);) {
        point next = next_point(&text, 2, (point){NAN, NAN, 0});
        add_line(pen, last, isnan(next.x) ? first : next);
        last = next;
    }
}

static point turned(point at, point axis, double degrees)
{
    point along = scaled(axis, inner(at, axis));
    double angle = degrees * M_PI / 180;
    return plus(along, plus(scaled(minus(at, along), cos(angle)), scaled(outer(axis, at), sin(angle))));
}

/* A shape that is fitted to a box is drawn as that box. An effect that acts everywhere, or in a mesh, has no mark. */
static void mark_effect(marker *pen)
{
    const char *fit = setting(pen, "fit");
    point size = point_setting(pen, "scale", (point){1, 1, 1}), turn = point_setting(pen, "rotate", (point){0});
    point low = next_point(&fit, pen->run->dimension, (point){NAN, 0, 0});
    if (pen->run->dimension == 2)
        turn = (point){0, 0, turn.x};
    if (isnan(low.x)) {
        add_outline(pen);
    } else {
        add_box(pen, (bounds){low, next_point(&fit, pen->run->dimension, low)});
        size = (point){1, 1, 1}, turn = (point){0};
    }
    point shift = point_setting(pen, "translate", (point){0});
    bounds box = NO_BOUNDS;
    for (size_t k = 0; k < pen->mark.lines.count; k++) {
        point *at = &pen->mark.lines.points[k];
        *at = turned((point){size.x * at->x, size.y * at->y, size.z * at->z}, (point){1, 0, 0}, turn.x);
        *at = plus(turned(turned(*at, (point){0, 1, 0}, turn.y), (point){0, 0, 1}, turn.z), shift);
        enclose(&box, nearest_in(pen->scene, *at));
    }
    pen->mark.place = middle_of(box);
}

/* ---- Inlets and outlets ---- */

/* A window in a face of the tank, or a nozzle. The arrow shows which way it flows.
 */
static void mark_opening(marker *pen)
{
    const char *face = setting(pen, "face");
    if (!strpbrk(face, "xyz")) {
        point direction = unit(point_setting(pen, "velocity", (point){0}));
        pen->mark.place = point_setting(pen, "center", (point){NAN, 0, 0});
        if (isnan(pen->mark.place.x) || norm(direction) == 0)
            return;
        add_disc(pen, pen->mark.place, direction, strtod(setting(pen, "radius"), NULL));
        add_arrow(pen, pen->mark.place, direction);
        return;
    }
    point axis = {strchr(face, 'x') != NULL, strchr(face, 'y') != NULL, strchr(face, 'z') != NULL};
    bool is_low = strchr(face, '-') != NULL;
    bounds window = window_of(pen, pen->scene);
    point side = is_low ? pen->scene.low : pen->scene.high;
    window.low = plus(window.low, scaled(axis, inner(minus(side, window.low), axis)));
    window.high = plus(window.high, scaled(axis, inner(minus(side, window.high), axis)));
    add_box(pen, window);
    pen->mark.place = middle_of(window);
    point inwards = scaled(axis, (is_low ? 1 : -1) * arrow_length(pen));
    if (strcmp(pen->mark.kind, "inlet") == 0)
        add_arrow(pen, pen->mark.place, unit(inwards));
    else
        add_arrow(pen, plus(pen->mark.place, inwards), unit(scaled(inwards, -1)));
}

/* ---- The list ---- */

static bounds scene_of(const marker *pen, bounds view)
{
    const point *axes = pen->run->axes;
    bounds tank;
    if (results_tank(pen->run, &tank))
        return tank;
    bounds shown = NO_BOUNDS;
    for (int corner = 0; corner < 8; corner++) {
        point at = box_corner(view, corner);
        at = plus(plus(scaled(axes[0], at.x), scaled(axes[1], at.y)), scaled(axes[2], at.z));
        enclose(&shown, (point){at.x, at.y, pen->run->dimension == 3 ? at.z : 0});
    }
    return shown;
}

static const struct {
    const char *kind;
    void (*draw)(marker *pen);
} kinds[] = {{"effect", mark_effect}, {"inlet", mark_opening}, {"outlet", mark_opening}, {"probe", mark_probe}};

bool marks_exist(const run_results *run)
{
    size_t count = 0;
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        word_list names = results_sections(run, kinds[kind].kind);
        count += names.count;
        free(names.words);
    }
    return count > 0;
}

mark_list marks_read(const run_results *run, bounds view)
{
    mark_list list = {0};
    marker pen = {run, .section = NULL};
    results_walls(run, 0, &pen.walls, &(weir_error){0});
    pen.scene = scene_of(&pen, view);
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        word_list names = results_sections(run, kinds[kind].kind);
        for (size_t k = 0; k < names.count; k++) {
            pen.section = phrase("%s.%s", kinds[kind].kind, names.words[k]);
            pen.mark = (scene_mark){kinds[kind].kind, names.words[k], .lines = {0}};
            kinds[kind].draw(&pen);
            pen.mark.place = results_upright(run, pen.mark.place);
            for (size_t i = 0; i < pen.mark.lines.count; i++)
                pen.mark.lines.points[i] = results_upright(run, pen.mark.lines.points[i]);
            if (!isnan(pen.mark.place.x))
                APPEND(list.marks, list.count, pen.mark);
        }
        free(names.words);
    }
    frame_free(&pen.walls);
    return list;
}

void marks_free(mark_list *list)
{
    for (size_t k = 0; k < list->count; k++)
        free(list->marks[k].lines.points);
    free(list->marks);
}
