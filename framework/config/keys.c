/* The tables of keys, section by section. */
#include "config/keys.h"

#include <math.h>

#define KEY(key_name, value, member, fallback_text, unit_text, help_text, ...)                                         \
    {                                                                                                                  \
        .name = key_name, .type = VALUE_##value, .offset = offsetof(RECORD, member), .fallback = fallback_text,        \
        .unit = unit_text, .help = help_text, __VA_ARGS__                                                              \
    }
#define TABLE(name, title, help) static const key_table name##_table = {title, help, name##_keys, COUNT_OF(name##_keys)}
#define FROM(low, high) .lowest = (low), .highest = (high)
#define NOT_NEGATIVE FROM(0, INFINITY)
#define POSITIVE .flags = KEY_POSITIVE
#define POSITIVE_OR_NONE .flags = (KEY_POSITIVE | KEY_ENDLESS)
#define NEEDED_BY(forms) .only = (forms), .needed = (forms)
#define SHAPE(name) (1u << SHAPE_##name)
#define PROBE(name) (1u << PROBE_##name)

#define RECORD weir_case
static const case_key simulation_keys[] = {
    {.name = "extends", .type = VALUE_ELSEWHERE, .fallback = "", .unit = "", .help = "A config to read first"},
    KEY("dimension", INTEGER, dimension, NULL, "", "Of space", FROM(2, 3), .needed = EVERY_FORM),
    KEY("spacing", NUMBER, spacing, NULL, "m", "The distance between particles at the start", POSITIVE,
        .needed = EVERY_FORM),
    KEY("duration", NUMBER, duration, "none", "s", "Simulated time; this or `steps` is required", POSITIVE_OR_NONE),
    KEY("steps", COUNT, steps, "none", "", "Stop after this many steps, if that comes first", POSITIVE_OR_NONE),
    KEY("time_step", NUMBER, time_step, "auto", "s", "A fixed step; `auto` chooses each step anew", POSITIVE),
    KEY("gravity", VECTOR, gravity, "0 -9.81 0", "m/s2", "Along a periodic axis it is a plain body force"),
    KEY("periodic", AXES, periodic, "none", "", "The axes that wrap at the faces of a box tank"),
    KEY("settle", NUMBER, settle, "0", "s", "Damp motion during these first seconds", NOT_NEGATIVE),
    KEY("guard", SWITCH, guard, "on", "", "Put back particles that cross a wall; `off` shows the bare method"),
    KEY("reference_speed", NUMBER, reference_speed, "auto", "m/s", "The speed that automatic values derive from",
        POSITIVE),
    KEY("skin", NUMBER, skin, "auto", "spacings",
        "The margin that lets neighbour lists last several steps. Automatic: it follows the top speed", FROM(0, 5)),
    KEY("jitter", NUMBER, jitter, "0", "spacings", "The largest random shift of a starting position", FROM(0, 0.5)),
    KEY("seed", COUNT, seed, "1", "", "Of the jitter", NOT_NEGATIVE),
};
TABLE(simulation, "[simulation]", "Space, time and gravity.");

#define KIND_KEY(kind, word, noun, fallback, help) KEY(word, TEXT, pipeline[kind].name, fallback, "", help),
static const case_key pipeline_keys[] = {PLUGIN_KINDS(KIND_KEY)};
TABLE(pipeline, "[pipeline]", "A plugin of each kind, by name. Its own parameters go in `[KIND.NAME]`.");

static const case_key fluid_keys[] = {
    KEY("density", NUMBER, density, "1000", "kg/m3", "At rest", POSITIVE),
    KEY("viscosity", NUMBER, viscosity, "1e-6", "m2/s", "Kinematic", NOT_NEGATIVE),
    KEY("artificial_viscosity", NUMBER, artificial_viscosity, "auto", "",
        "Monaghan's alpha. Automatic: 0.02, or 0.1 with `consistent`, where smooth flow does not feel it",
        NOT_NEGATIVE),
    KEY("background_pressure", NUMBER, background_pressure, "auto", "Pa", "`auto` gives one only to a full tank",
        NOT_NEGATIVE),
};
TABLE(fluid, "[fluid]", "The liquid.");

static const case_key kernel_keys[] = {
    KEY("type", CHOICE, kernel, "wendland", "", "The kernel function", .choices = "wendland|cubic|quintic|mueller"),
    KEY("support", NUMBER, support, "auto", "spacings",
        "The radius at which it reaches zero. Automatic: 2.2, or 2.6 with `consistent`", FROM(1.5, 5)),
};
TABLE(kernel, "[kernel]", "The smoothing kernel.");

static const case_key output_keys[] = {
    KEY("interval", NUMBER, interval, "auto", "s", "Between frames; 0 writes only the first and the last", NOT_NEGATIVE,
        .flags = KEY_ENDLESS),
    KEY("series_interval", NUMBER, series_interval, "auto", "s", "Between rows of `series.csv`", NOT_NEGATIVE,
        .flags = KEY_ENDLESS),
    KEY("checkpoint_interval", NUMBER, checkpoint_interval, "0", "s",
        "Between further checkpoints, besides those by the wall clock; 0 adds none", NOT_NEGATIVE),
    KEY("boundary_particles", SWITCH, boundary_particles, "off", "", "Write frames of the boundary particles too"),
    KEY("fields", WORDS, fields, "none", "", "Further fields to write in the frames"),
};
TABLE(output, "[output]", "What a run writes.");

static const case_key report_keys[] = {
    KEY("title", TEXT, title, "", "", "The report's heading"),
    KEY("notes", TEXT, notes, "", "", "Plain text under it"),
    KEY("start", NUMBER, report_start, "0", "s", "Means and wave heights leave out the time before this", NOT_NEGATIVE),
};
TABLE(report, "[report]", "For `report.html`. These change no result, and may change when a run is resumed.");

static const case_key exact_keys[] = {
    KEY("velocity", FORMULAS, exact_velocity, "none", "m/s", "Adds the column `velocity_error`", .choices = "none"),
    KEY("pressure", FORMULA, exact_pressure, "none", "Pa", "Adds the column `pressure_error`", .choices = "none"),
};
TABLE(exact, "[exact]", "The known answer. The errors in `series.csv` are root mean squares over the particles.");

#undef RECORD
#define RECORD case_shape
static const case_key shape_keys[] = {
    KEY("shape", CHOICE, type, "box", "", "Giving a `file` alone makes it a mesh",
        .choices = "box|sphere|cylinder|polygon|mesh"),
    KEY("min", VECTOR, min, NULL, "m", "The lowest corner", NEEDED_BY(SHAPE(BOX))),
    KEY("max", VECTOR, max, NULL, "m", "The highest corner", NEEDED_BY(SHAPE(BOX))),
    KEY("center", VECTOR, center, NULL, "m", "The middle", NEEDED_BY(SHAPE(SPHERE))),
    KEY("from", VECTOR, from, NULL, "m", "One end of the axis", NEEDED_BY(SHAPE(CYLINDER))),
    KEY("to", VECTOR, to, NULL, "m", "The other end", NEEDED_BY(SHAPE(CYLINDER))),
    KEY("radius", NUMBER, radius, NULL, "m", "Half the diameter", POSITIVE, NEEDED_BY(SHAPE(SPHERE) | SHAPE(CYLINDER))),
    KEY("points", POINTS, points, NULL, "m", "The corners in order; 2D only", NEEDED_BY(SHAPE(POLYGON))),
    KEY("file", PATH, file, NULL, "", "OBJ, STL, PLY or another format that assimp reads", NEEDED_BY(SHAPE(MESH))),
    KEY("scale", SCALE, scale, "1", "", "Applied first, about the origin; a negative one mirrors"),
    KEY("rotate", ROTATION, rotate, "0 0 0", "degrees", "Applied second, about the origin: about x, then y, then z"),
    KEY("fit", BOX, fit, "none", "m",
        "Applied third: a box, lowest corner first, that it is scaled evenly to fit, centred on its floor"),
    KEY("translate", VECTOR, translate, "0 0 0", "m", "Applied last"),
};
TABLE(shape, "Shapes", "Keys of `[tank]`, `[solid.NAME]`, `[water.NAME]` and `[effect.NAME]`.");

#undef RECORD
#define RECORD case_wall
static const case_key tank_keys[] = {
    KEY("open", FACES, open, "none", "", "The faces left out", .only = SHAPE(BOX)),
};
TABLE(tank, "[tank]", "Water stays inside it. It is optional, and also takes the keys of shapes, walls and motion.");

static const case_key solid_keys[] = {
    KEY("on", TEXT, on_name, "", "", "`tank` or another solid's name: it moves with that wall"),
};
TABLE(solid, "[solid.NAME]", "Water stays outside it. It also takes the keys of shapes, walls and motion.");

static const case_key wall_keys[] = {
    KEY("slip", CHOICE, no_slip, "free", "", "Whether water slides along the wall", .choices = "free|none"),
    KEY("lid", FACES, lid, "none", "", "The faces that slide in their own plane, with no slip", .only = SHAPE(BOX)),
    KEY("lid_velocity", VECTOR, lid_velocity, "0 0 0", "m/s", "Of those faces", .only = SHAPE(BOX)),
    KEY("contact", SWITCH, contact, "on", "", "`off` lets free solids pass through it, or it through all walls"),
    KEY("friction", NUMBER, friction, "auto", "",
        "Coulomb's coefficient between solids. Automatic: that of the wall that it meets, else 0.5", FROM(0, 100)),
    KEY("restitution", NUMBER, restitution, "auto", "",
        "The share of its speed that a solid keeps in a bounce. Automatic: that of the wall that it meets, else 0.3",
        FROM(0, 1)),
};
TABLE(wall, "Walls", "Keys of `[tank]` and `[solid.NAME]`.");

#undef RECORD
#define RECORD case_motion
static const case_key motion_keys[] = {
    KEY("velocity", VECTOR, velocity, "0 0 0", "m/s", "A constant velocity"),
    KEY("angular_velocity", NUMBER, angular_velocity, "0", "degrees/s", "A constant rate of turn"),
    KEY("amplitude", VECTOR, amplitude, "0 0 0", "m", "Of a harmonic shift"),
    KEY("angular_amplitude", NUMBER, angular_amplitude, "0", "degrees", "Of a harmonic turn"),
    KEY("period", NUMBER, period, "none", "s", "Of the harmonic motion", POSITIVE_OR_NONE),
    KEY("phase", NUMBER, phase, "0", "degrees", "Of the harmonic motion; 90 starts it from rest"),
    KEY("shift", FORMULAS, shift, "0 0 0", "m", "In `t`", .flags = KEY_IN_TIME),
    KEY("turn", FORMULA, turn, "0", "degrees", "In `t`", .flags = KEY_IN_TIME),
    KEY("ramp", NUMBER, ramp, "auto", "s",
        "The motion grows smoothly from rest over this time. Automatic: two periods for a paddle, else 0",
        NOT_NEGATIVE),
    KEY("pivot", VECTOR, pivot, "auto", "m",
        "The point that it turns about; `auto` is the middle of the shape, a flap's foot, or the tank's pivot if it "
        "moves as the tank does"),
    KEY("axis", DIRECTION, axis, "+z", "", "The axis that it turns about; 3D only", .flags = KEY_3D),
    KEY("start", NUMBER, start, "0", "s", "When the motion begins", NOT_NEGATIVE),
    KEY("stop", NUMBER, stop, "none", "s", "When it ends", POSITIVE_OR_NONE),
    KEY("motion", PATH, file, "", "", "A CSV table of time and any of `x`, `y`, `z` and `angle`"),
    KEY("smoothing", NUMBER, smoothing, "auto", "s", "Wiggles in the table that are shorter than this are removed",
        NOT_NEGATIVE),
    KEY("steered", SWITCH, steered, "off", "", "Lets a program change the motion during the run"),
};
TABLE(motion, "Motion", "Keys of `[tank]` and `[solid.NAME]`. The parts of a motion add up.");

#undef RECORD
#define RECORD case_wave
static const case_key wave_keys[] = {
    KEY("wave_height", NUMBER, height, "0", "m", "From trough to crest, or Hm0. Above 0 it makes the solid a paddle",
        NOT_NEGATIVE),
    KEY("wave_period", NUMBER, period, "none", "s", "Or Tp. A solitary wave has none", POSITIVE_OR_NONE),
    KEY("wave_spectrum", CHOICE, spectrum, "regular", "", "The kind of wave", .choices = "regular|solitary|jonswap"),
    KEY("wave_paddle", CHOICE, is_flap, "piston", "", "A piston slides, and a flap turns about its `pivot`",
        .choices = "piston|flap"),
    KEY("wave_absorption", SWITCH, absorbs, "on", "", "The paddle cancels the waves that come back to it"),
    KEY("wave_depth", NUMBER, depth, "auto", "m", "Automatic: that of the water at the paddle", POSITIVE),
    KEY("wave_order", INTEGER, order, "2", "", "Of the theory for a regular wave", FROM(1, 2)),
    KEY("wave_gamma", NUMBER, gamma, "3.3", "", "JONSWAP's peak enhancement; 1 is Pierson and Moskowitz's sea",
        FROM(1, 20)),
    KEY("wave_seed", COUNT, seed, "1", "", "Of JONSWAP's phases", NOT_NEGATIVE),
    KEY("wave_components", INTEGER, components, "100", "", "The number of JONSWAP's frequencies", FROM(20, 10000)),
};
TABLE(wave, "Waves", "Keys of `[solid.NAME]`, which then moves so as to send this wave along +x.");

#undef RECORD
#define RECORD case_body
static const case_key body_keys[] = {
    KEY("density", NUMBER, density, "none", "kg/m3", "This or `mass` sets the solid free", POSITIVE_OR_NONE),
    KEY("mass", NUMBER, mass, "none", "kg", "In 2D, kg/m", POSITIVE_OR_NONE),
    KEY("free", FREEDOMS, freedoms, "all", "", "The axes that it may move along, and turn about; in 2D `x y rz`"),
    KEY("center_of_mass", VECTOR, center_of_mass, "auto", "m", "At the start. Automatic: the shape's centroid"),
    KEY("inertia", ROTATION, inertia, "auto", "kg m2",
        "About the centre of mass, and the axes as `rotate` turns them. Automatic: the shape's, about its centroid",
        POSITIVE),
};
TABLE(body, "Free solids",
      "Keys of `[solid.NAME]`, which then [moves under gravity and the water's load](bodies.md) from `start` on, "
      "beginning with its `velocity` and `angular_velocity`.");

#undef RECORD
#define RECORD case_joint
static const case_key spring_keys[] = {
    KEY("on", TEXT, on_name, NULL, "", "The solid that it holds", .needed = EVERY_FORM),
    KEY("at", VECTOR, at, NULL, "m", "Its end on that solid, at the start", .needed = EVERY_FORM),
    KEY("anchor", VECTOR, anchor, NULL, "m", "Its other end", .needed = EVERY_FORM),
    KEY("to", TEXT, to_name, "", "", "`tank` or a solid's name: the anchor moves with that wall"),
    KEY("stiffness", NUMBER, stiffness, NULL, "N/m", "In 2D, for each metre of width", NOT_NEGATIVE,
        .needed = EVERY_FORM),
    KEY("damping", NUMBER, damping, "0", "N s/m", "Likewise", NOT_NEGATIVE),
    KEY("length", NUMBER, length, "auto", "m", "Without tension. Automatic: as it lies at the start", NOT_NEGATIVE),
    KEY("push", SWITCH, pushes, "off", "", "Whether it also pushes; otherwise it goes slack"),
};
TABLE(spring, "[spring.NAME]", "A mooring of no mass. `series.csv` gains its tension in N, as `NAME_tension`.");

static const case_key hinge_keys[] = {
    KEY("on", TEXT, on_name, NULL, "", "The solid that turns on it", .needed = EVERY_FORM),
    KEY("at", VECTOR, at, NULL, "m", "A point of its axis, at the start", .needed = EVERY_FORM),
    KEY("axis", DIRECTION, axis, "+z", "", "3D only", .flags = KEY_3D),
    KEY("to", TEXT, to_name, "", "", "`tank` or a solid's name: the hinge moves with that wall"),
    KEY("damping", NUMBER, damping, "0", "N m s/rad", "In 2D, for each metre of width", NOT_NEGATIVE),
    KEY("stiffness", NUMBER, stiffness, "0", "N m/rad", "Of a spring that turns it back to its start", NOT_NEGATIVE),
};
TABLE(hinge, "[hinge.NAME]", "Lets a free solid turn about one axis only.");

#undef RECORD
#define RECORD case_water
static const case_key water_keys[] = {
    KEY("velocity", FORMULAS, velocity, "0 0 0", "m/s", "At the start"),
    KEY("pressure", FORMULA, pressure, "auto", "", "At the start; `auto` is hydrostatic if it rests on something",
        .choices = "auto|hydrostatic|zero"),
};
TABLE(water, "[water.NAME]",
      "A body of water. Without an inlet, at least one is required. It also takes the keys of shapes.");

#undef RECORD
#define RECORD case_probe
#define OF_MOTION (PROBE(POSITION) | PROBE(ANGLE) | PROBE(SOLID_VELOCITY))
static const case_key probe_keys[] = {
    KEY("type", CHOICE, type, "pressure", "", "What it measures",
        .choices = "pressure|velocity|height|front|force|torque|flow|position|angle|solid_velocity"),
    KEY("at", VECTOR, at, "0 0 0", "m", "Where it is, or the point that a front or a torque is measured from",
        .only = ~(PROBE(FORCE) | OF_MOTION), .needed = PROBE(PRESSURE) | PROBE(VELOCITY) | PROBE(HEIGHT) | PROBE(FLOW)),
    KEY("direction", DIRECTION, direction, "+x", "", "In which the front advances, or the flow counts as positive",
        .only = PROBE(FRONT) | PROBE(FLOW)),
    KEY("min", VECTOR, min, "none", "m", "The lowest corner of a box that it is limited to", .flags = KEY_ENDLESS,
        .only = ~OF_MOTION),
    KEY("max", VECTOR, max, "none", "m", "The highest corner", .flags = KEY_ENDLESS, .only = ~OF_MOTION),
    KEY("on", TEXT, on_name, "", "", "`tank` or a solid's name: what it measures, or what `at` moves with",
        .needed = PROBE(FORCE) | PROBE(TORQUE) | OF_MOTION),
    KEY("reference", PATH, reference, "", "", "A CSV table to draw beside the probe and to score it against"),
    KEY("reference_column", TEXT, reference_column, "", "", "The name or number of the column with the values"),
    KEY("reference_time_scale", NUMBER, reference_time_scale, "1", "s", "Multiplies the first column", POSITIVE),
    KEY("reference_scale", NUMBER, reference_scale, "1", "", "Multiplies the values"),
    KEY("reference_offset", NUMBER, reference_offset, "0", "", "Is then added to them"),
};
TABLE(probe, "[probe.NAME]", "A measurement, written to `series.csv`.");

#undef RECORD
#define RECORD case_effect
static const case_key effect_keys[] = {
    KEY("type", TEXT, plugin.name, NULL, "", "The plugin, whose parameters follow in this section"),
};
TABLE(effect, "[effect.NAME]",
      "An [effect](effects.md). With the keys of a shape it acts there, and without them everywhere.");

static const case_key removal_keys[] = {
    {.name = "enabled", .type = VALUE_ELSEWHERE, .fallback = "on", .unit = "", .help = "`off` leaves the section out"},
};
TABLE(removal, "Leaving a section out",
      "A key of `[tank]`, `[solid.NAME]`, `[water.NAME]`, `[probe.NAME]`, `[effect.NAME]` and `[variant.NAME]`.");

const key_table *const key_tables[] = {
    &simulation_table, &pipeline_table, &fluid_table,  &kernel_table, &tank_table,   &solid_table,   &water_table,
    &shape_table,      &wall_table,     &motion_table, &wave_table,   &body_table,   &spring_table,  &hinge_table,
    &probe_table,      &effect_table,   &exact_table,  &output_table, &report_table, &removal_table, NULL};

_Static_assert(offsetof(case_wall, shape) == 0 && offsetof(case_water, shape) == 0 && offsetof(case_effect, shape) == 0,
               "shapes come first");
_Static_assert(offsetof(case_shape, point_count) == offsetof(case_shape, points) + sizeof(double *), "see value_type");
_Static_assert(offsetof(weir_case, field_count) == offsetof(weir_case, fields) + sizeof(char **), "see value_type");

#define WALL_PARTS {&wall_table, 0}, {&motion_table, offsetof(case_wall, motion)}, {&removal_table, 0},

const section_type section_types[SECTION_TYPES] = {
    [SECTION_SIMULATION] = {"simulation", .parts = {{&simulation_table, 0}}},
    [SECTION_PIPELINE] = {"pipeline", .parts = {{&pipeline_table, 0}}},
    [SECTION_FLUID] = {"fluid", .parts = {{&fluid_table, 0}}},
    [SECTION_KERNEL] = {"kernel", .parts = {{&kernel_table, 0}}},
    [SECTION_OUTPUT] = {"output", .parts = {{&output_table, 0}}},
    [SECTION_REPORT] = {"report", .parts = {{&report_table, 0}}},
    [SECTION_EXACT] = {"exact", .parts = {{&exact_table, 0}}},
    [SECTION_TANK] = {"tank", false, true, {{&shape_table, 0}, {&tank_table, 0}, WALL_PARTS}},
    [SECTION_SOLID] = {"solid",
                       true,
                       true,
                       {{&shape_table, 0},
                        {&solid_table, 0},
                        {&wave_table, offsetof(case_wall, motion.wave)},
                        {&body_table, offsetof(case_wall, motion.body)},
                        WALL_PARTS}},
    [SECTION_WATER] = {"water", true, true, {{&shape_table, 0}, {&water_table, 0}, {&removal_table, 0}}},
    [SECTION_SPRING] = {"spring", true, false, {{&spring_table, 0}, {&removal_table, 0}}},
    [SECTION_HINGE] = {"hinge", true, false, {{&hinge_table, 0}, {&removal_table, 0}}},
    [SECTION_PROBE] = {"probe", true, true, {{&probe_table, 0}, {&removal_table, 0}}},
};

void keys_of_section(section_id id, key_list *list)
{
    const section_type *type = &section_types[id];
    list->count = 0;
    list->has_form = type->has_form;
    for (size_t part = 0; type->parts[part].table; part++)
        for (size_t i = 0; i < type->parts[part].table->count; i++) {
            list->keys[list->count] = type->parts[part].table->keys[i];
            list->keys[list->count++].offset += type->parts[part].offset;
        }
}

const char *weir_kind_name(weir_kind kind)
{
    return kind >= 1 && (int)kind <= KIND_COUNT ? pipeline_keys[kind - 1].name
           : kind == WEIR_EFFECT                ? "effect"
                                                : "plugin";
}

const weir_parameter *plugin_parameter(const weir_plugin *plugin, size_t index)
{
    return (const weir_parameter *)((const char *)plugin->parameters + index * plugin->parameters->size);
}

/* The catalog has checked the count, the size and the types. */
void keys_of_plugin(const weir_plugin *plugin, key_list *list)
{
    static const value_type types[] = {
        [WEIR_TYPE_NUMBER] = VALUE_FLOAT,     [WEIR_TYPE_INTEGER] = VALUE_INTEGER, [WEIR_TYPE_CHOICE] = VALUE_CHOICE,
        [WEIR_TYPE_SWITCH] = VALUE_SWITCH,    [WEIR_TYPE_VECTOR] = VALUE_FLOATS,   [WEIR_TYPE_FORMULA] = VALUE_FORMULA,
        [WEIR_TYPE_FORMULAS] = VALUE_FORMULAS};
    list->count = plugin->parameter_count;
    list->has_form = false;
    for (size_t i = 0, formulas = 0; i < list->count; i++) {
        const weir_parameter *parameter = plugin_parameter(plugin, i);
        bool is_optional = text_same(parameter->fallback, "none");
        case_key *key = &list->keys[i];
        *key = (case_key){.name = parameter->name,
                          .type = types[parameter->type],
                          .flags = is_optional && parameter->type == WEIR_TYPE_NUMBER ? KEY_ENDLESS : 0,
                          .offset = offsetof(case_plugin, settings) + parameter->offset,
                          .fallback = parameter->fallback,
                          .choices = parameter->choices,
                          FROM(parameter->lowest, parameter->highest)};
        if (parameter->type >= WEIR_TYPE_FORMULA) {
            key->offset = offsetof(case_plugin, formulas) + formulas++ * sizeof(formula);
            key->choices = is_optional ? "none" : NULL;
        }
    }
}

const case_key *key_named(const key_list *list, const char *name)
{
    for (const case_key *key = list->keys; key < list->keys + list->count; key++)
        if (text_same(key->name, name))
            return key;
    return NULL;
}

void keys_of_effect(const weir_plugin *plugin, bool with_shape, key_list *list)
{
    key_list own;
    keys_of_plugin(plugin, &own);
    list->count = 0;
    list->has_form = with_shape;
    for (size_t i = 0; with_shape && i < COUNT_OF(shape_keys); i++)
        if (!key_named(&own, shape_keys[i].name))
            list->keys[list->count++] = shape_keys[i];
    list->keys[list->count++] = *effect_keys;
    list->keys[list->count++] = *removal_keys;
    for (size_t i = 0; i < own.count; i++) {
        list->keys[list->count] = own.keys[i];
        list->keys[list->count++].offset += offsetof(case_effect, plugin);
    }
}

bool key_applies(const case_key *key, int form, int dimension)
{
    return (!key->only || key->only >> form & 1) && (dimension == 3 || !(key->flags & KEY_3D));
}

full_key keys_nearest(const char *name)
{
    name_search search = {.word = name};
    full_key nearest;
    for (const section_type *type = section_types; type < section_types + SECTION_TYPES; type++) {
        key_list list;
        keys_of_section((section_id)(type - section_types), &list);
        for (size_t i = 0; i < list.count; i++)
            if (consider_name(&search, list.keys[i].name))
                snprintf(nearest.text, sizeof nearest.text, "%s%s.%s", type->kind, type->is_named ? ".NAME" : "",
                         search.nearest);
    }
    return nearest;
}
