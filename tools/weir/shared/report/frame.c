/* Reads the VTK files that weir writes. Every size in them is checked against the file's own. */
#include "shared/report/frame.h"

#include "shared/command/command.h"
#include "shared/command/files.h"
#include "shared/command/memory.h"

#include <errno.h>
#include <string.h>

enum { LONGEST_VALUE = 256, MOST_FIELDS = 256 };

/* The value of an attribute of the tag that starts at `tag`, or "". */
static const char *attribute(const char *tag, const char *name, char value[LONGEST_VALUE])
{
    char key[64];
    size_t key_length = (size_t)snprintf(key, sizeof key, " %s=\"", name);
    const char *start = memmem(tag, strcspn(tag, ">"), key, key_length);
    start = start ? start + key_length : "";
    snprintf(value, LONGEST_VALUE, "%.*s", (int)strcspn(start, "\">"), start);
    return value;
}

static size_t whole_attribute(const char *tag, const char *name)
{
    char value[LONGEST_VALUE];
    return strtoull(attribute(tag, name, value), NULL, 10);
}

bool frame_list_read(const char *folder, const char *name, frame_list *list, weir_error *error)
{
    *list = (frame_list){0};
    char *text = load_file(phrase("%s/%s", folder, name), NULL), value[LONGEST_VALUE];
    if (!text)
        return command_fail(error, WEIR_BAD_INPUT, "cannot read %s/%s: %s", folder, name, strerror(errno));
    bool sound = strstr(text, "</Collection>") != NULL;
    for (const char *tag = text; sound && (tag = strstr(tag, "<DataSet ")); tag++) {
        double time = strtod(attribute(tag, "timestep", value), NULL);
        sound = isfinite(time) && *attribute(tag, "file", value) && !strstr(value, "..");
        APPEND(list->entries, list->count, (frame_entry){time, phrase("%s/%s", folder, value)});
    }
    free(text);
    if (sound)
        return true;
    free(list->entries);
    *list = (frame_list){0};
    return command_fail(error, WEIR_BAD_INPUT, "%s/%s is not a list of frames as weir writes it", folder, name);
}

size_t frame_nearest(const frame_list *list, double time)
{
    size_t best = 0;
    for (size_t k = 1; k < list->count; k++)
        if (fabs(list->entries[k].time - time) < fabs(list->entries[best].time - time))
            best = k;
    return best;
}

/* One array of the appended data. */
typedef struct block {
    const char *data;
    size_t components, width;
    bool floating;
} block;

static bool find_block(const char *tag, const char *data, size_t bytes, size_t tuples, block *found)
{
    char type[LONGEST_VALUE];
    attribute(tag, "type", type);
    size_t offset = whole_attribute(tag, "offset"), components = whole_attribute(tag, "NumberOfComponents");
    *found = (block){NULL, components ? components : 1, strtoul(type + strcspn(type, "136"), NULL, 10) / 8,
                     strncmp(type, "Float", 5) == 0};
    uint64_t length;
    if ((found->width != 4 && found->width != 8) || found->components > 16 || offset > bytes ||
        bytes - offset < sizeof length)
        return false;
    memcpy(&length, data + offset, sizeof length);
    found->data = data + offset + sizeof length;
    return length <= bytes - offset - sizeof length && length == tuples * found->components * found->width;
}

static double block_value(const block *array, size_t index)
{
    union {
        float single;
        double twice;
        int32_t narrow;
        int64_t wide;
    } value = {0};
    if (array->width == 4) {
        memcpy(&value, array->data + 4 * index, 4);
        return array->floating ? (double)value.single : (double)value.narrow;
    }
    memcpy(&value, array->data + 8 * index, 8);
    return array->floating ? value.twice : (double)value.wide;
}

static point block_point(const block *array, size_t i)
{
    return (point){block_value(array, 3 * i), block_value(array, 3 * i + 1), block_value(array, 3 * i + 2)};
}

static bool read_field(const char *tag, const char *data, size_t bytes, bool of_cells, frame *result)
{
    char name[LONGEST_VALUE];
    size_t tuples = of_cells ? result->cells : result->count;
    block array;
    if (result->field_count == MOST_FIELDS || !find_block(tag, data, bytes, tuples, &array))
        return false;
    frame_field field = {"", (int)array.components, new_array(tuples, sizeof(float)), of_cells,
                         array.components == 3 ? new_array(tuples, sizeof(point)) : NULL};
    snprintf(field.name, sizeof field.name, "%.63s", attribute(tag, "Name", name));
    bool is_id = !of_cells && !array.floating && array.width == 4 && strcmp(name, "id") == 0;
    for (size_t i = 0; i < tuples; i++) {
        double squares = 0, value = 0;
        for (size_t k = 0; k < array.components; k++) {
            value = block_value(&array, i * array.components + k);
            squares += value * value;
        }
        field.values[i] = (float)(array.components == 1 ? value : sqrt(squares));
        if (field.vectors)
            field.vectors[i] = block_point(&array, i);
        if (is_id)
            result->ids[i] = (int64_t)value;
    }
    APPEND(result->fields, result->field_count, field);
    return true;
}

static bool read_fields(const char *header, const char *data, size_t bytes, bool of_cells, frame *result)
{
    const char *tag = strstr(header, of_cells ? "<CellData" : "<PointData");
    const char *end = strstr(header, of_cells ? "</CellData>" : "</PointData>");
    for (; tag && end && (tag = strstr(tag, "<DataArray ")) && tag < end; tag++)
        if (!read_field(tag, data, bytes, of_cells, result))
            return false;
    return true;
}

static bool parse_frame(char *text, size_t bytes, frame *result)
{
    char *appended = strstr(text, "<AppendedData"), *mark = appended ? strchr(appended, '_') : NULL;
    if (!mark)
        return false;
    *appended = '\0';
    const char *data = mark + 1, *piece = strstr(text, "<Piece "), *points = strstr(text, "<Points");
    bytes -= (size_t)(data - text);
    if (!piece || !points || !(points = strstr(points, "<DataArray ")))
        return false;
    result->count = whole_attribute(piece, "NumberOfPoints");
    result->cells = whole_attribute(piece, "NumberOfCells");
    block array;
    if (result->count > bytes || result->cells > bytes || !find_block(points, data, bytes, result->count, &array) ||
        array.components != 3)
        return false;
    result->points = new_array(result->count, sizeof *result->points);
    result->ids = new_array(result->count, sizeof *result->ids);
    for (size_t i = 0; i < result->count; i++) {
        result->points[i] = block_point(&array, i);
        result->ids[i] = (int64_t)i;
    }
    return read_fields(text, data, bytes, false, result) && read_fields(text, data, bytes, true, result);
}

/* Appends the items of `more` to `*array`. */
static void join_arrays(void *array, size_t count, const void *more, size_t further, size_t size)
{
    void **items = array;
    *items = resize_array(*items, count + further, size);
    memcpy((char *)*items + count * size, more, further * size);
}

/* False unless it has the same fields, all on its points. */
static bool add_piece(frame *whole, const frame *piece)
{
    if (piece->field_count != whole->field_count)
        return false;
    for (size_t k = 0; k < whole->field_count; k++) {
        frame_field *to = &whole->fields[k];
        const frame_field *from = &piece->fields[k];
        if (to->of_cells || from->of_cells || to->components != from->components || strcmp(to->name, from->name) != 0)
            return false;
        join_arrays(&to->values, whole->count, from->values, piece->count, sizeof *to->values);
        if (to->vectors)
            join_arrays(&to->vectors, whole->count, from->vectors, piece->count, sizeof *to->vectors);
    }
    join_arrays(&whole->points, whole->count, piece->points, piece->count, sizeof *whole->points);
    join_arrays(&whole->ids, whole->count, piece->ids, piece->count, sizeof *whole->ids);
    for (size_t i = whole->count, end = frame_values(whole, "id", false) ? 0 : i + piece->count; i < end; i++)
        whole->ids[i] = (int64_t)i;
    whole->count += piece->count;
    whole->cells += piece->cells;
    return true;
}

static bool damaged(const char *path, weir_error *error)
{
    command_fail(error, WEIR_BAD_INPUT, "%s is damaged, or is not a frame as weir writes it", path);
    return false;
}

static char *load_frame(const char *path, size_t *bytes, weir_error *error)
{
    char *text = load_file(path, bytes);
    if (!text)
        command_fail(error, WEIR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    return text;
}

static bool read_grid(const char *path, frame *result, weir_error *error)
{
    size_t bytes;
    g_autofree char *text = load_frame(path, &bytes, error);
    return text && (parse_frame(text, bytes, result) || damaged(path, error));
}

static bool read_pieces(const char *path, frame *result, weir_error *error)
{
    g_autofree char *text = load_frame(path, NULL, error), *folder = g_path_get_dirname(path);
    bool sound = text && strstr(text, "</PUnstructuredGrid>");
    for (const char *tag = text; sound && (tag = strstr(tag, "<Piece ")); tag++) {
        char source[LONGEST_VALUE];
        g_autofree char *file = g_build_filename(folder, attribute(tag, "Source", source), NULL);
        frame piece = {0};
        bool is_first = !result->points;
        sound = !strstr(source, "..") && read_grid(file, is_first ? result : &piece, error) &&
                (is_first || add_piece(result, &piece));
        frame_free(&piece);
    }
    return (sound && result->points) || damaged(path, error);
}

bool frame_read(const char *path, frame *result, weir_error *error)
{
    *result = (frame){0};
    bool read = (g_str_has_suffix(path, ".pvtu") ? read_pieces : read_grid)(path, result, error);
    if (!read)
        frame_free(result);
    return read;
}

void frame_free(frame *loaded)
{
    for (size_t k = 0; k < loaded->field_count; k++) {
        free(loaded->fields[k].values);
        free(loaded->fields[k].vectors);
    }
    free(loaded->fields);
    free(loaded->points);
    free(loaded->ids);
    *loaded = (frame){0};
}

const float *frame_values(const frame *loaded, const char *name, bool of_cells)
{
    for (size_t k = 0; k < loaded->field_count; k++)
        if (loaded->fields[k].of_cells == of_cells && strcmp(loaded->fields[k].name, name) == 0)
            return loaded->fields[k].values;
    return NULL;
}

const point *frame_vectors(const frame *loaded, const char *name)
{
    for (size_t k = 0; k < loaded->field_count; k++)
        if (!loaded->fields[k].of_cells && strcmp(loaded->fields[k].name, name) == 0)
            return loaded->fields[k].vectors;
    return NULL;
}
