/* When the lists are rebuilt, and with what margin. */
#include "neighbours/lists.h"

/* Two particles may meet halfway, and a mirror image moves twice as far as its wall. */
bool skin_used_up(const neighbour_lists *lists, diagnostics now, float wall_travel)
{
    return 2 * (now.spent + wall_travel) + now.growth >= lists->run->scene.skin;
}

/* A wider skin makes lists last more steps, but every pass then visits more pairs. This takes the number of steps that
 * costs least at the present speed, and just the skin for that. The solver's usual skin says what a rebuild is worth.
 *
 * Only the fastest particles need all of their half of it. The others waive what their own speed will not use, less
 * some for being hit. */
void choose_skin(neighbour_lists *lists, double wall_speed)
{
    weir_scene *scene = &lists->run->scene;
    if (isnan(lists->usual_skin) || lists->run->starting)
        return;
    double speed = fmax(scene->top_speed + wall_speed, 0.1 * scene->reference_speed);
    double closing = 2.15 * speed * scene->full_dt; /* m a step, with some to spare */
    closing += scene->adaptive * 0.02 * scene->spacing;
    double rebuild_cost = 0.65 * pow(lists->usual_skin / 0.3, 2), least = INFINITY;
    for (int steps = 1; steps <= 64 && (steps - 1) * closing <= lists->widest_skin; steps++) {
        double skin = (steps - 1) * closing, pairs = 1 + 0.25 * lists->run->summary.dimension * skin / scene->support;
        if (pairs * (1 + rebuild_cost / steps) < least) {
            least = pairs * (1 + rebuild_cost / steps);
            scene->skin = (float)skin;
        }
    }
    waiver_arguments given = {(float)(1 / speed), (float)(scene->adaptive ? 1 : 0.12 + wall_speed / speed)};
    RUN(lists, waive_skin, given);
}
