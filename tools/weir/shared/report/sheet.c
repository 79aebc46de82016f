/* A table of results: for the terminal, as CSV, and in a page. */
#include "shared/report/sheet.h"

#include "shared/command/memory.h"
#include "shared/command/quote.h"

#include <math.h>
#include <string.h>

enum { WIDEST_HEADING = 12 };

unsigned row_colour(size_t row)
{
    static const unsigned colours[ROW_COLOURS] = {0x1f6fc4, 0xe8801a, 0x1f9e6e, 0xd23b4b, 0x8659c7,
                                                  0x27b3cf, 0x96603a, 0xe377bd, 0xa3a823, 0x66727f};
    return colours[row % ROW_COLOURS];
}

void write_row_label(FILE *file, size_t row, const char *label)
{
    fprintf(file, "<i class=\"mark%s\" style=\"color:#%06x\"></i>", row >= ROW_COLOURS ? " dashed" : "",
            row_colour(row));
    quote_html(file, label);
}

sheet_row *sheet_add_row(sheet *table, const char *folder, const char *label)
{
    sheet_row row = {folder,
                     label,
                     NULL,
                     new_array(table->column_count, sizeof(double)),
                     new_array(table->column_count, sizeof(double)),
                     table->row_count,
                     false};
    for (size_t c = 0; c < table->column_count; c++)
        row.values[c] = row.spreads[c] = NAN;
    APPEND(table->rows, table->row_count, row);
    return &table->rows[table->row_count - 1];
}

void sheet_free(sheet *table)
{
    for (size_t r = 0; r < table->row_count; r++) {
        free(table->rows[r].values);
        free(table->rows[r].spreads);
    }
    free(table->rows);
    free(table->columns);
}

const char *sheet_number(const sheet_column *column, double value)
{
    value *= column->factor;
    if (!isfinite(value))
        return "-";
    if (fabs(value) >= 1e9)
        return phrase("%.1e", value);
    int decimals = column->decimals;
    if (decimals < 0 && value != 0 && fabs(value) < 1e-4)
        return phrase("%.*e", -decimals - 1, value);
    if (decimals < 0)
        decimals = value == 0 ? 0 : (int)fmax(0, fmin(6, -decimals - 1 - floor(log10(fabs(value)))));
    return phrase("%.*f", decimals, value);
}

static const char *spread_text(const sheet *table, size_t r, size_t c)
{
    sheet_column column = table->columns[c];
    column.decimals = column.decimals < 0 ? -2 : column.decimals;
    return table->rows[r].spreads[c] > 0 ? phrase("±%s", sheet_number(&column, table->rows[r].spreads[c])) : "";
}

static bool is_shown(const sheet *table, size_t c, unsigned place)
{
    bool filled = false;
    for (size_t r = 0; r < table->row_count; r++)
        filled |= isfinite(table->rows[r].values[c]);
    return filled && table->columns[c].shown >= place;
}

/* ---- The terminal ---- */

static int letters_in(const char *text)
{
    int letters = 0;
    for (; *text; text++)
        letters += (*text & 0xc0) != 0x80;
    return letters;
}

static void print_text(FILE *file, const char *text)
{
    for (; *text; text++)
        fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
}

/* Lines 0 and 1 are the headings; then each row has a line of values and a line of spreads. */
static const char *terminal_cell(const sheet *table, size_t line, size_t c)
{
    if (line < 2)
        return phrase("%.*s", WIDEST_HEADING, line ? table->columns[c].subheading : table->columns[c].heading);
    size_t r = line / 2 - 1;
    return line % 2 ? spread_text(table, r, c) : sheet_number(&table->columns[c], table->rows[r].values[c]);
}

static bool has_spreads(const sheet *table, const sheet_row *row)
{
    bool found = false;
    for (size_t c = 0; c < table->column_count; c++)
        found |= row->spreads[c] > 0 && table->columns[c].shown == IN_TERMINAL;
    return found;
}

void sheet_print(const sheet *table, FILE *file)
{
    size_t lines = 2 + 2 * table->row_count;
    int *widths = new_array(table->column_count, sizeof *widths), name_width = (int)strlen("variant");
    for (size_t c = 0; c < table->column_count; c++)
        for (size_t line = 0; is_shown(table, c, IN_TERMINAL) && line < lines; line++)
            widths[c] = (int)fmax(widths[c], letters_in(terminal_cell(table, line, c)));
    for (size_t r = 0; r < table->row_count; r++)
        name_width = (int)fmax(name_width, (double)strlen(table->rows[r].folder));
    for (size_t line = 0; line < lines; line++) {
        const sheet_row *row = line >= 2 ? &table->rows[line / 2 - 1] : NULL;
        if (row && line % 2 && (!has_spreads(table, row) || row->failure))
            continue;
        fprintf(file, "%-*s", name_width, line == 0 ? "variant" : row && line % 2 == 0 ? row->folder : "");
        if (row && row->failure)
            print_text(file, phrase("  %s: %s", row->refused ? "refused" : "failed", row->failure));
        for (size_t c = 0; !(row && row->failure) && c < table->column_count; c++) {
            const char *cell = terminal_cell(table, line, c);
            if (widths[c])
                print_text(file, phrase("%*s%s", widths[c] + 2 - letters_in(cell), "", cell));
        }
        fputc('\n', file);
    }
    free(widths);
}

/* ---- Files ---- */

static void write_csv_number(FILE *file, double value)
{
    fputc(',', file);
    if (isfinite(value))
        fprintf(file, value == floor(value) ? "%.15g" : "%.6g", value);
}

bool sheet_write_csv(const sheet *table, const output_folder *folder, const char *name)
{
    output_file output = folder_create(folder, name);
    FILE *file = output.stream;
    if (!file)
        return false;
    fputs("variant,status", file);
    for (size_t c = 0; c < table->column_count; c++) {
        for (int spread = 0; spread <= table->repeated; spread++) {
            fputc(',', file);
            quote_csv(file, phrase("%s%s", table->columns[c].name, spread ? "_spread" : ""));
        }
    }
    fputs(",label,reason\n", file);
    for (const sheet_row *row = table->rows; row < table->rows + table->row_count; row++) {
        fprintf(file, "%s,%s", row->folder, row->refused ? "refused" : row->failure ? "failed" : "finished");
        for (size_t c = 0; c < table->column_count; c++) {
            write_csv_number(file, row->values[c]);
            if (table->repeated)
                write_csv_number(file, row->spreads[c]);
        }
        fputc(',', file);
        quote_csv(file, row->label);
        fputc(',', file);
        quote_csv(file, row->failure ? row->failure : "");
        fputc('\n', file);
    }
    return folder_finish(folder, output);
}

static void write_html_row(const sheet *table, size_t r, size_t shown_count, FILE *file)
{
    const sheet_row *row = &table->rows[r];
    fputs("<tr><th>", file);
    if (table->subject)
        quote_html(file, row->label);
    else
        write_row_label(file, row->colour, row->label);
    fputs("</th>", file);
    if (row->failure) {
        fprintf(file, "<td class=\"failed\" colspan=\"%zu\"><b>%s:</b> ", shown_count ? shown_count : 1,
                row->refused ? "Refused" : "Failed");
        quote_html(file, row->failure);
        fputs("</td>", file);
    }
    for (size_t c = 0; !row->failure && c < table->column_count; c++)
        if (is_shown(table, c, IN_PAGE))
            fprintf(file, "<td>%s<small>%s</small></td>", sheet_number(&table->columns[c], row->values[c]),
                    spread_text(table, r, c));
    fputs("</tr>\n", file);
}

static void write_html_heading(const sheet_column *column, const char *tag, FILE *file)
{
    fprintf(file, "<%s>", tag);
    quote_html(file, column->heading);
    fputs(" <small>", file);
    quote_html(file, column->subheading);
    fprintf(file, "</small></%s>", tag);
}

void sheet_write_html(const sheet *table, FILE *file)
{
    size_t shown_count = 0;
    fprintf(file, "<div class=\"scroll\"><table class=\"numbers\"><thead><tr><th>%s</th>",
            table->subject ? table->subject : "variant");
    for (size_t c = 0; c < table->column_count; c++) {
        if (is_shown(table, c, IN_PAGE)) {
            write_html_heading(&table->columns[c], "th", file);
            shown_count++;
        }
    }
    fputs("</tr></thead><tbody>\n", file);
    for (size_t r = 0; r < table->row_count; r++)
        write_html_row(table, r, shown_count, file);
    fputs("</tbody></table></div>\n<details><summary>What the columns mean</summary><dl>", file);
    for (size_t c = 0; c < table->column_count; c++) {
        if (is_shown(table, c, IN_PAGE)) {
            write_html_heading(&table->columns[c], "dt", file);
            fputs("<dd>", file);
            quote_html(file, table->columns[c].meaning);
            fputs("</dd>\n", file);
        }
    }
    fputs("</dl></details>\n", file);
}
