/* Packs frames into the page for player.js, thinned to a budget, and draws the snapshots that stand alone.
 * A point is a 16-bit fraction of the view for each axis, and a field's value an 8-bit fraction of its scale. */
#include "shared/report/player.h"

#include "shared/command/command.h"
#include "shared/command/memory.h"
#include "shared/command/quote.h"
#include "shared/report/marks.h"
#include "shared/report/picture.h"

#include <string.h>

enum {
    MOST_FRAMES = 200,
    FEWEST_FRAMES = 21,     /* below this, particles are dropped rather than frames */
    MOST_PARTICLES = 80000, /* in a panel: more would not play smoothly */
    MOST_WALL_CELLS = 40000,
    FEWEST_WALL_CELLS = 64,
    WALL_CELL_BYTES = 72, /* a face and its three edges */
    FRAME_BYTES = 120,    /* the punctuation round a frame */
    RUN_BYTES = 2000,
    SNAPSHOTS = 3,
    SNAPSHOT_PARTICLES = 40000 /* over all panels */
};

typedef struct player_data {
    const sheet *table;
    const run_results **runs; /* those that have frames */
    size_t *rows;             /* of the table, for each */
    size_t count;
    survey found;
    size_t frames, wall_cells; /* the most for a run, and for one of its frames */
    double *fractions;         /* of each run's particles that are shown */
} player_data;

static bool is_played(const field_scale *scale)
{
    return strcmp(scale->name, "id") != 0;
}

/* ---- The budget ---- */

static double particle_bytes(const player_data *player, size_t k, size_t frames, double most_particles)
{
    double each = (2.0 * player->runs[k]->dimension + (double)player->found.scale_count) * 4 / 3;
    double particles = fmin((double)player->found.most_particles[k], most_particles);
    return (double)MIN(frames, player->runs[k]->fluid.count) * (particles * each + FRAME_BYTES);
}

static bool fits(const player_data *player, size_t frames, double most_particles, double room)
{
    for (size_t k = 0; k < player->count; k++)
        room -= particle_bytes(player, k, frames, most_particles) + RUN_BYTES;
    return room >= 0;
}

static size_t wall_frames(const player_data *player, size_t k, size_t frames)
{
    return player->runs[k]->walls.count > 1 ? MIN(frames, player->runs[k]->fluid.count) : 1;
}

static double walls_share(const player_data *player, size_t frames)
{
    double sketches = 0;
    for (size_t k = 0; k < player->count; k++)
        sketches += (double)wall_frames(player, k, frames);
    return sketches * WALL_CELL_BYTES;
}

/* A fifth of the room is for the walls. Returns false if not even a few particles fit. */
static bool divide_budget(player_data *player, double room)
{
    double most = MOST_PARTICLES, for_particles = 0.8 * room, for_walls = 0.2 * room;
    for (player->frames = MOST_FRAMES; player->frames > 2; player->frames--)
        if ((player->frames <= FEWEST_FRAMES || fits(player, player->frames, most, for_particles)) &&
            walls_share(player, player->frames) * FEWEST_WALL_CELLS <= for_walls)
            break;
    while (most >= 50 && !fits(player, player->frames, most, for_particles))
        most *= 0.97;
    player->wall_cells = (size_t)fmin(MOST_WALL_CELLS, for_walls / walls_share(player, player->frames));
    for (size_t k = 0; k < player->count; k++)
        player->fractions[k] = fmin(1, most / (double)player->found.most_particles[k]);
    return most >= 50;
}

/* ---- The data ---- */

static unsigned quantised(double value, double low, double high, unsigned top)
{
    return (unsigned)lround(fmin(1, fmax(0, (value - low) / (high - low))) * top);
}

static json_t *pack_bytes(const unsigned char *bytes, size_t count)
{
    g_autofree char *encoded = g_base64_encode(bytes, count);
    return json_string_nocheck(encoded);
}

static json_t *pack_points(point_list list, bounds view, int dimension)
{
    unsigned char *bytes = new_array(list.count, 6), *next = bytes;
    for (size_t i = 0; i < list.count; i++) {
        point at = list.points[i];
        unsigned axes[3] = {quantised(at.x, view.low.x, view.high.x, 65535),
                            quantised(at.y, view.low.y, view.high.y, 65535),
                            quantised(at.z, view.low.z, view.high.z, 65535)};
        for (int axis = 0; axis < (dimension == 2 ? 2 : 3); axis++) {
            *next++ = axes[axis] & 255;
            *next++ = axes[axis] >> 8;
        }
    }
    json_t *packed = pack_bytes(bytes, (size_t)(next - bytes));
    free(bytes);
    return packed;
}

static json_t *pack_frame(const player_data *player, size_t k, double time, const frame *fluid)
{
    size_t most = (size_t)ceil(player->fractions[k] * (double)player->found.most_particles[k]);
    size_t *chosen = new_array(most, sizeof *chosen);
    point_list shown = {new_array(most, sizeof(point)), 0};
    for (size_t i = 0; i < fluid->count && shown.count < most; i++) {
        point at = results_upright(player->runs[k], fluid->points[i]);
        if (overlap((bounds){at, at}, player->found.views[k])) {
            chosen[shown.count] = i;
            shown.points[shown.count++] = at;
        }
    }
    unsigned char *levels = new_array(shown.count, player->found.scale_count), *next = levels;
    for (const field_scale *scale = player->found.scales; scale < player->found.scales + player->found.scale_count;
         scale++) {
        const float *values = frame_values(fluid, scale->name, false);
        for (size_t i = 0; is_played(scale) && i < shown.count; i++)
            *next++ = values ? quantised(values[chosen[i]], scale->low, scale->high, 255) : 0;
    }
    json_t *packed = json_pack("{s:f, s:o, s:o}", "time", time, "points",
                               pack_points(shown, player->found.views[k], player->runs[k]->dimension), "levels",
                               pack_bytes(levels, (size_t)(next - levels)));
    free(levels);
    free(shown.points);
    free(chosen);
    return packed;
}

static json_t *pack_walls(const player_data *player, size_t k, double time, weir_error *error)
{
    wall_sketch walls;
    sketch_walls(player->runs[k], time, player->wall_cells, &walls, error);
    point_list parts[] = {walls.edges, walls.solids, walls.tank};
    json_t *packed = json_array();
    for (size_t part = 0; part < LENGTH(parts); part++)
        json_array_append_new(packed, pack_points(parts[part], player->found.views[k], player->runs[k]->dimension));
    sketch_free(&walls);
    return packed;
}

static json_t *pack_frames(const player_data *player, size_t k)
{
    const frame_list *list = &player->runs[k]->fluid;
    size_t count = MIN(player->frames, list->count);
    json_t *frames = json_array();
    weir_error error = {0};
    for (size_t f = 0; f < count; f++) {
        frame_entry entry = list->entries[f ? f * (list->count - 1) / (count - 1) : 0];
        frame fluid;
        frame_read_thinned(entry.path, player->fractions[k], &fluid, &error);
        json_t *packed = pack_frame(player, k, entry.time, &fluid);
        if (f < wall_frames(player, k, count))
            json_object_set_new(packed, "walls", pack_walls(player, k, entry.time, &error));
        json_array_append_new(frames, packed);
        frame_free(&fluid);
    }
    if (error.status != WEIR_OK)
        command_say(WEIR_WARNING, "%s", error.message);
    return frames;
}

static json_t *pack_marks(const run_results *run, bounds view)
{
    mark_list list = marks_read(run, view);
    json_t *packed = json_array();
    for (size_t k = 0; k < list.count; k++) {
        scene_mark *mark = &list.marks[k];
        json_array_append_new(packed,
                              json_pack("{s:s, s:o, s:o, s:o}", "kind", mark->kind, "name", json_from_text(mark->name),
                                        "place", pack_points((point_list){&mark->place, 1}, view, run->dimension),
                                        "lines", pack_points(mark->lines, view, run->dimension)));
    }
    marks_free(&list);
    return packed;
}

static json_t *pack_run(const player_data *player, size_t k)
{
    const run_results *run = player->runs[k];
    const sheet_row *row = &player->table->rows[player->rows[k]];
    point size = minus(player->found.views[k].high, player->found.views[k].low);
    double radius = 0.55 * run->spacing * pow(player->fractions[k], -1.0 / run->dimension);
    return json_pack("{s:o, s:s, s:b, s:i, s:[f,f,f], s:f, s:o}", "label", json_from_text(row->label), "colour",
                     phrase("#%06x", row_colour(player->rows[k])), "failed", row->failure != NULL, "dimension",
                     run->dimension, "size", size.x, size.y, size.z, "radius", radius, "frames",
                     pack_frames(player, k));
}

static void write_data(FILE *file, const player_data *player, const field_scale *first)
{
    json_t *palette = json_array(), *fields = json_array(), *runs = json_array();
    for (int level = 0; level < 256; level++)
        json_array_append_new(palette, json_integer(palette_colour(level / 255.0)));
    for (const field_scale *scale = player->found.scales; scale < player->found.scales + player->found.scale_count;
         scale++)
        if (is_played(scale))
            json_array_append_new(fields, json_pack("{s:f, s:f, s:b, s:o}", "low", scale->low, "high", scale->high,
                                                    "first", scale == first, "label", json_from_text(scale->label)));
    for (size_t k = 0; k < player->count; k++)
        json_array_append_new(runs, pack_run(player, k));
    json_t *data = json_pack("{s:i, s:i, s:o, s:o, s:o, s:o}", "azimuth", USUAL_AZIMUTH, "elevation", USUAL_ELEVATION,
                             "palette", palette, "fields", fields, "runs", runs, "marks",
                             pack_marks(player->runs[0], player->found.views[0]));
    fputs("<script type=\"application/json\" id=\"frames\">", file);
    quote_json(file, data);
    fputs("</script>\n", file);
    json_decref(data);
}

static const char *thinning_note(const player_data *player)
{
    double fraction = 1;
    size_t frames = 0;
    for (size_t k = 0; k < player->count; k++) {
        fraction = fmin(fraction, player->fractions[k]);
        frames = player->runs[k]->fluid.count > frames ? player->runs[k]->fluid.count : frames;
    }
    return phrase("%s %s of the %zu frames and %s particles.",
                  player->count > 1 ? "All panels share one time and one colour scale. They hold" : "It holds",
                  frames > player->frames ? phrase("%zu", player->frames) : "all", frames,
                  fraction < 1 ? phrase("as little as %.2g%% of the", 100 * fraction) : "all");
}

/* ---- Snapshots ---- */

static void write_snapshots(page *report, const player_data *player, const field_scale *scale)
{
    const frame_list *longest = &player->runs[0]->fluid;
    for (size_t k = 1; k < player->count; k++) {
        const frame_list *own = &player->runs[k]->fluid;
        longest = own->entries[own->count - 1].time > longest->entries[longest->count - 1].time ? own : longest;
    }
    picture_panel *panels = new_array(player->count, sizeof *panels);
    size_t count = MIN(SNAPSHOTS, longest->count > 1 ? longest->count - 1 : 1);
    for (size_t shot = 1; shot <= count; shot++) {
        double time = longest->entries[shot * (longest->count - 1) / count].time;
        for (size_t k = 0; k < player->count; k++) {
            const run_results *run = player->runs[k];
            size_t nearest = frame_nearest(&run->fluid, time);
            panels[k] = (picture_panel){
                run, nearest, player->found.views[k],
                phrase("%s, %.4g s", player->table->rows[player->rows[k]].label, run->fluid.entries[nearest].time)};
        }
        const char *name = phrase("figures/snapshot-%zu", shot);
        picture about = {name,   phrase("%s.svg", name),
                         *scale, camera_at(USUAL_AZIMUTH, USUAL_ELEVATION),
                         1400,   .most_particles = SNAPSHOT_PARTICLES / player->count};
        bool drawn = picture_draw(report->folder, &about, panels, player->count);
        fprintf(report->output.stream, "<div class=\"snapshot\" data-time=\"%.9g\"><h3>t = %.4g s <span>", time, time);
        page_links(report, name, drawn);
        fputs("</span></h3></div>\n", report->output.stream);
    }
    free(panels);
}

static void write_sections(page *report, player_data *player, const char *field, bool snapshots)
{
    const field_scale *scale = survey_scale(&player->found, field);
    if (!scale) {
        scale = &player->found.scales[player->found.scale_count > 1];
        command_say(WEIR_WARNING, "the frames have no field %s, so the colours show %s", field, scale->name);
    }
    bool fitting = divide_budget(player, (double)page_room(report));
    page_section(report, player->table->row_count > 1 ? "Side by side" : "The flow",
                 fitting ? thinning_note(player) : "Left out: --report-size is too small.");
    if (fitting) {
        fputs("<div id=\"player\"><noscript>The player needs JavaScript.</noscript></div>\n", report->output.stream);
        write_data(report->output.stream, player, scale);
    }
    if (!snapshots)
        return;
    page_section(report, "Snapshots", fitting ? "Colours and viewpoint follow the player." : NULL);
    write_snapshots(report, player, scale);
}

void player_place_scene(page *report, const run_results *first)
{
    if (!first->fluid.count || !marks_exist(first))
        return;
    page_section(report, "Scene", "At the start.");
    fputs("<div id=\"marked\"><p class=\"note\">It needs JavaScript, and room in --report-size.</p></div>\n",
          report->output.stream);
}

void player_write(page *report, const sheet *table, const run_results *const *runs, const char *field, bool snapshots)
{
    player_data player = {table, new_array(table->row_count, sizeof(void *)),
                          new_array(table->row_count, sizeof(size_t)),
                          .fractions = new_array(table->row_count, sizeof(double))};
    for (size_t r = 0; r < table->row_count; r++) {
        if (runs[r]->fluid.count) {
            player.rows[player.count] = r;
            player.runs[player.count++] = runs[r];
        }
    }
    player.found = survey_runs(player.runs, player.count);
    if (player.count && player.found.scale_count)
        write_sections(report, &player, field, snapshots);
    survey_free(&player.found);
    free(player.runs);
    free(player.rows);
    free(player.fractions);
}
