/* The scorecard's columns, and scorecard.csv. */
#include "score/tables.h"

#include "shared/command/memory.h"

const char *const part_titles[PART_COUNT] = {"Ranking", "Still water", "No-slip walls",    "Free-slip walls",
                                             "Impact",  "Solvers",     "Cost and contract"};

static const struct {
    card_part part;
    const char *column, *meaning;
} graded[GRADED_TRIALS] = {
    [TRIAL_FLAT] = {PART_STILL, "flat_error", "The RMS pressure error over rho g H in a plain tank, from 3 to 4 s."},
    [TRIAL_WEDGE] = {PART_STILL, "wedge_error", "The same with a wedge on the floor."},
    [TRIAL_BOWL] = {PART_STILL, "bowl_error", "The same in a round tank with a disc under water."},
    [TRIAL_BLOCK] = {PART_STILL, "block_error", "The same in 3D, round a turned block, at half the resolution."},
    [TRIAL_FLOAT] = {PART_STILL, "float_error",
                     "How far a floating disc lies from Archimedes' draught, over its diameter."},
    [TRIAL_CHANNEL] = {PART_NO_SLIP, "channel_error_fine",
                       "The RMS error of creeping flow in a channel that fits the lattice, over its centre speed."},
    [TRIAL_OFFSET] = {PART_NO_SLIP, "offset_error",
                      "The same at Re 10, in a channel 0.3 spacings too wide for the lattice."},
    [TRIAL_SLANT] = {PART_NO_SLIP, "slant_error",
                     "The same in a channel that crosses the lattice at a slope of 1 in 2."},
    [TRIAL_COUETTE] =
        {PART_NO_SLIP, "couette_error",
         "The RMS error of the flow between a turning cylinder and a fixed one, over the starting speed."},
    [TRIAL_SLIDE] = {PART_FREE_SLIP, "friction", "Friction: the speed that a layer loses in 2 s on a flat floor."},
    [TRIAL_DRUM] = {PART_FREE_SLIP, "drum_error",
                    "The RMS error of a vortex in a round tank, over its speed at the wall."},
    [TRIAL_WAVE] = {PART_FREE_SLIP, "wave_loss", "The energy that a standing wave loses in five periods."},
    [TRIAL_CEILING] = {PART_FREE_SLIP, "sticking",
                       "Sticking: how far the slowest water in an upper corner lags behind free fall."},
    [TRIAL_IMPACT] = {PART_IMPACT, "penetrated",
                      "The particles that cross a wall, of a block thrown into a corner at 5 m/s with the guard off."},
};

card_part trial_part(trial_id which)
{
    return graded[which].part;
}

/* One wall's marks, each with the column that it stands in. */
typedef struct cell {
    sheet_column column;
    mark value;
} cell;

typedef struct cell_list {
    cell *items;
    size_t count;
} cell_list;

static void add(cell_list *cells, mark value, sheet_column column)
{
    APPEND(cells->items, cells->count, (cell){column, value});
}

static mark single(double value)
{
    return (mark){value, NAN};
}

static void list_graded(cell_list *cells, const wall_marks *own, trial_id which)
{
    const char *name = trials[which].name;
    add(cells, own->marks[which][COARSE],
        (sheet_column){phrase("%s_error_coarse", name), name, "", "", 100, 2, IN_CSV});
    add(cells, own->marks[which][MIDDLE],
        (sheet_column){phrase("%s_error_middle", name), name, "", "", 100, 2, IN_CSV});
    add(cells, own->marks[which][FINE],
        (sheet_column){graded[which].column, name, "%", graded[which].meaning, 100, 2, IN_TERMINAL});
    add(cells, single(own->orders[which]),
        (sheet_column){phrase("%s_order", name), "", "order", "The slope of its log error over log spacing.", 1, 1,
                       IN_TERMINAL});
}

static void list_ranking(cell_list *cells, const wall_marks *own)
{
    add(cells, single(own->rank),
        (sheet_column){"rank", "rank", "", "One more than the number of walls whose overall error is clearly smaller.",
                       1, 0, IN_TERMINAL});
    add(cells, own->overall,
        (sheet_column){"overall_error", "overall", "error %",
                       "The geometric mean over the trials. No error counts as less than the floor's or 0.01%, and a "
                       "trial that failed or was refused counts as 100%.",
                       100, 3, IN_TERMINAL});
    add(cells, single(own->seconds),
        (sheet_column){"cost_seconds", "cost", "s",
                       "Processor time for the start of a dam break in 2D. A shorter step raises it too.", 1, -2,
                       IN_TERMINAL});
}

static void list_solver(cell_list *cells, const solver_marks *own, const char *solver)
{
    add(cells, single(own->still_error),
        (sheet_column){phrase("%s_still_error", solver), solver, "still %",
                       "The pressure error over the wedge, on default settings.", 100, 1, IN_TERMINAL});
    add(cells, single(own->energy_gain),
        (sheet_column){phrase("%s_energy_gain", solver), "", "gain %",
                       "The most that a dam break's energy rises over its start.", 100, 1, IN_TERMINAL});
    add(cells, single(own->crossed),
        (sheet_column){phrase("%s_penetrated", solver), "", "crossed %",
                       "The particles of that dam break that the guard put back.", 100, 1, IN_PAGE});
    add(cells, single(own->holds), (sheet_column){phrase("%s_holds", solver), "", "", "", 1, 0, IN_CSV});
}

static void list_cost_and_contract(cell_list *cells, const wall_marks *own)
{
    static const char *const meanings[TRIAL_COUNT] = {
        [TRIAL_NUDGED] = "How far the particles end from those of a control run, if they start a rounding error away.",
        [TRIAL_THREADS] = "The same on four threads. It must be 0.",
        [TRIAL_RESTART] = "The same after a restart halfway. It must be 0.",
        [TRIAL_SKIN] =
            "The same with a thin skin on the lists. Rounding accounts for up to 100, or ten times the nudged run's.",
        [TRIAL_UNITS] = "The same for a model at 1 : 64 in a lighter liquid, with the same limit."};
    add(cells, own->marks[TRIAL_COST_2D][FINE],
        (sheet_column){"cost_2d", "cost 2D", "ns",
                       "Processor time for a step of one particle in a dam break, on one thread.", 1e9, 0,
                       IN_TERMINAL});
    add(cells, own->marks[TRIAL_COST_3D][FINE],
        (sheet_column){"cost_3d", "cost 3D", "ns", "The same in 3D.", 1e9, 0, IN_TERMINAL});
    for (trial_id which = TRIAL_NUDGED; which <= TRIAL_UNITS; which++)
        add(cells, own->marks[which][FINE],
            (sheet_column){phrase("%s_difference", trials[which].name), trials[which].name, "1e-6 dx", meanings[which],
                           1e6, 1, IN_TERMINAL});
}

static void list_part(cell_list *cells, const scorecard *card, size_t wall, card_part part)
{
    const wall_marks *own = &card->walls[wall];
    for (trial_id which = 0; which < GRADED_TRIALS; which++)
        if (graded[which].part == part)
            list_graded(cells, own, which);
    if (part == PART_RANKING)
        list_ranking(cells, own);
    if (part == PART_STILL) {
        add(cells, own->floor_gap,
            (sheet_column){"floor_gap", "floor gap", "dx",
                           "From the tank's floor to the first particles. The lattice has 0.5.", 1, 2, IN_TERMINAL});
        add(cells, own->slope_gap,
            (sheet_column){"slope_gap", "slope gap", "dx", "The same on the wedge.", 1, 2, IN_TERMINAL});
    }
    if (part == PART_IMPACT)
        add(cells, own->impact_gain,
            (sheet_column){"impact_energy_gain", "gain", "%", "The most that the block's energy rises over its start.",
                           100, 1, IN_TERMINAL});
    for (size_t k = 0; part == PART_SOLVERS && k < card->suite->solver_count; k++)
        list_solver(cells, &own->solvers[k], card->suite->solvers[k]);
    if (part == PART_COST)
        list_cost_and_contract(cells, own);
}

/* The first row sets the columns. */
static sheet_row *add_row(sheet *table, const scorecard *card, size_t wall, cell_list cells)
{
    for (size_t c = table->column_count; c < cells.count; c++)
        APPEND(table->columns, table->column_count, cells.items[c].column);
    sheet_row *row = sheet_add_row(table, card->suite->walls[wall].folder, card->suite->walls[wall].label);
    row->colour = wall < card->suite->wall_count ? wall : 2 * ROW_COLOURS - 1; /* grey and dotted, as it is drawn */
    for (size_t c = 0; c < cells.count; c++) {
        row->values[c] = cells.items[c].value.mean;
        row->spreads[c] = cells.items[c].value.spread;
    }
    return row;
}

/* So that no "-0.00" is shown. */
static double rounded_to_nothing(const sheet_column *column, double value)
{
    return column->decimals >= 0 && fabs(value) * column->factor * pow(10, column->decimals) < 0.5 ? 0 : value;
}

static int by_overall_error(const void *first, const void *second, void *context)
{
    const wall_marks *walls = ((const scorecard *)context)->walls;
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    double left = fmin(walls[a].overall.mean, INFINITY), right = fmin(walls[b].overall.mean, INFINITY);
    return left < right ? -1 : left > right ? 1 : (a > b) - (a < b);
}

/* The reason, if the wall is refused in every run on the card's own solver. */
static const char *whole_refusal(const scorecard *card, size_t wall)
{
    const char *reason = NULL;
    for (size_t k = 0; k < card->suite->plan.count; k++) {
        const job_result *result = &card->suite->results[k];
        if (card->suite->runs[k].wall != wall || card->suite->runs[k].trial >= TRIAL_SOLVER_STILL)
            continue;
        if (!is_refusal(result))
            return NULL;
        reason = result->error.message;
    }
    return reason;
}

sheet card_part_sheet(const scorecard *card, card_part part)
{
    size_t walls = card->suite->wall_count;
    g_autofree size_t *order = new_array(walls + 1, sizeof *order);
    for (size_t wall = 0; wall <= walls; wall++)
        order[wall] = wall;
    qsort_r(order, walls, sizeof *order, by_overall_error, (void *)card);
    sheet table = {0};
    for (size_t k = 0; k <= walls; k++) {
        cell_list cells = {0};
        list_part(&cells, card, order[k], part);
        bool filled = false;
        for (cell *each = cells.items; each < cells.items + cells.count; each++) {
            each->value = (mark){rounded_to_nothing(&each->column, each->value.mean),
                                 rounded_to_nothing(&each->column, each->value.spread)};
            filled |= isfinite(each->value.mean) && each->column.shown == IN_TERMINAL;
            table.repeated |= each->value.spread > 0;
        }
        const char *refusal = part == PART_RANKING ? whole_refusal(card, order[k]) : NULL;
        if (filled || refusal) {
            sheet_row *row = add_row(&table, card, order[k], cells);
            row->failure = refusal;
            row->refused = refusal != NULL;
        }
        free(cells.items);
    }
    return table;
}

/* The columns `status` and `reason`. */
static void set_status(sheet_row *row, const scorecard *card, size_t wall)
{
    for (size_t k = 0; k < card->finding_count && !row->failure; k++)
        if (card->findings[k].wall == wall && card->findings[k].weight == FAULT)
            row->failure = card->findings[k].text;
    if (!row->failure) {
        row->failure = whole_refusal(card, wall);
        row->refused = row->failure != NULL;
    }
}

bool card_write_csv(const scorecard *card, const output_folder *folder)
{
    sheet table = {.repeated = true};
    for (size_t wall = 0; wall <= card->suite->wall_count; wall++) {
        cell_list cells = {0};
        for (card_part part = 0; part < PART_COUNT; part++)
            list_part(&cells, card, wall, part);
        set_status(add_row(&table, card, wall, cells), card, wall);
        free(cells.items);
    }
    bool written = sheet_write_csv(&table, folder, "scorecard.csv");
    sheet_free(&table);
    return written;
}
