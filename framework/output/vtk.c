/* VTK's XML formats, with the arrays appended as raw bytes. */
#include "output/vtk.h"

#include "simulation/simulation.h"

#include <inttypes.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are written as they lie in memory");

enum { VTK_VERTEX = 1, VTK_LINE = 3, VTK_TRIANGLE = 5 };

static const char *const type_names[] = {
    [WEIR_FLOAT32] = "Float32", [WEIR_FLOAT64] = "Float64", [WEIR_INT32] = "Int32"};

static void begin_tag(FILE *file, const char *tag, const char *name, const char *type, int components)
{
    fprintf(file, "<%s type=\"%s\" Name=\"", tag, type);
    for (; *name; name++)
        fprintf(file, strchr("<>&\"", *name) ? "&#%d;" : "%c", *name);
    if (components > 1)
        fprintf(file, "\" NumberOfComponents=\"%d", components);
    fputc('"', file);
}

/* Each array is a block: its length, then its bytes. The blocks lie in the reverse order of their declarations,
 * because meshio renumbers the offsets in place and would otherwise mistake one that it has done for the next. */
static void declare(FILE *file, const char *name, const char *type, int components, uint64_t bytes, uint64_t *offset)
{
    *offset -= sizeof bytes + bytes;
    begin_tag(file, "DataArray", name, type, components);
    fprintf(file, " format=\"appended\" offset=\"%" PRIu64 "\"/>\n", *offset);
}

static void declare_array(FILE *file, const vtk_array *array, uint64_t *offset)
{
    declare(file, array->name, type_names[array->values.type], array->values.components, values_bytes(&array->values),
            offset);
}

static void begin_block(FILE *file, uint64_t bytes)
{
    fwrite(&bytes, sizeof bytes, 1, file);
}

static void write_sequence(FILE *file, size_t count, int32_t first, int32_t stride)
{
    begin_block(file, count * sizeof(int32_t));
    int32_t stretch[8192];
    for (size_t done = 0, k; done < count; done += k) {
        for (k = 0; k < sizeof stretch / sizeof *stretch && done + k < count; k++)
            stretch[k] = first + (int32_t)(done + k) * stride;
        fwrite(stretch, sizeof *stretch, k, file);
    }
}

static void write_cells(FILE *file, size_t cells, int corners)
{
    static const int types[] = {[1] = VTK_VERTEX, [2] = VTK_LINE, [3] = VTK_TRIANGLE};
    begin_block(file, cells);
    for (size_t i = 0; i < cells; i++)
        putc_unlocked(types[corners], file);
    write_sequence(file, cells, corners, corners);
    write_sequence(file, cells * (size_t)corners, 0, 1);
}

void vtk_write_values(void *file, const weir_values *values)
{
    if (values->count)
        fwrite(values->data, 1, values_bytes(values), file);
}

void vtk_write_grid(FILE *file, const vtk_grid *grid, double time, vtk_source *source, void *user)
{
    size_t points = grid->arrays[0].values.count, cells = points / (size_t)grid->corners;
    uint64_t offset = (grid->array_count + 3) * sizeof(uint64_t) + 4 * points + 5 * cells;
    for (size_t i = 0; i < grid->array_count; i++)
        offset += values_bytes(&grid->arrays[i].values);

    fprintf(file,
            "<?xml version=\"1.0\"?>\n"
            "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
            "<UnstructuredGrid>\n<FieldData>\n"
            "<DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" format=\"ascii\">%.15g</DataArray>\n"
            "</FieldData>\n<Piece NumberOfPoints=\"%zu\" NumberOfCells=\"%zu\">\n<Points>\n",
            time, points, cells);
    declare_array(file, &grid->arrays[0], &offset);
    const char *data = grid->data_on_cells ? "CellData" : "PointData";
    fprintf(file, "</Points>\n<%s>\n", data);
    for (size_t i = 1; i < grid->array_count; i++)
        declare_array(file, &grid->arrays[i], &offset);
    fprintf(file, "</%s>\n<Cells>\n", data);
    declare(file, "connectivity", "Int32", 1, 4 * points, &offset);
    declare(file, "offsets", "Int32", 1, 4 * cells, &offset);
    declare(file, "types", "UInt8", 1, cells, &offset);
    fputs("</Cells>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_", file);

    write_cells(file, cells, grid->corners);
    for (size_t i = grid->array_count; i-- > 0;) {
        const weir_values *values = &grid->arrays[i].values;
        begin_block(file, values_bytes(values));
        if (source)
            source(file, &grid->arrays[i], user);
        else
            vtk_write_values(file, values);
    }
    fputs("\n</AppendedData>\n</VTKFile>\n", file);
}

void vtk_write_index(FILE *file, const vtk_grid *grid, frame_kind kind, size_t number, int pieces)
{
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"PUnstructuredGrid\" version=\"1.0\">\n"
          "<PUnstructuredGrid GhostLevel=\"0\">\n<PPoints>\n",
          file);
    for (const vtk_array *array = grid->arrays; array < grid->arrays + grid->array_count; array++) {
        begin_tag(file, "PDataArray", array->name, type_names[array->values.type], array->values.components);
        fputs(array == grid->arrays ? "/>\n</PPoints>\n<PPointData>\n" : "/>\n", file);
    }
    fputs("</PPointData>\n", file);
    for (int rank = 0; rank < pieces; rank++)
        fprintf(file, "<Piece Source=\"%s\"/>\n", piece_name(kind, number, rank).text + strlen(FRAMES_FOLDER "/"));
    fputs("</PUnstructuredGrid>\n</VTKFile>\n", file);
}

void vtk_write_collection(FILE *file, frame_kind kind, const double *times, const bool *in_pieces, size_t count)
{
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n", file);
    for (size_t i = 0; i < count; i++)
        if (!isnan(times[i]))
            fprintf(file, "<DataSet timestep=\"%.15g\" file=\"%s\"/>\n", times[i],
                    (in_pieces && in_pieces[i] ? index_name : frame_name)(kind, i).text);
    fputs("</Collection>\n</VTKFile>\n", file);
}
