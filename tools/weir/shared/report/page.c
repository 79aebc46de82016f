/* The frame of a report, with its style sheet and scripts. */
#include "shared/report/page.h"

#include "shared/command/embed.h"
#include "shared/command/files.h"
#include "shared/command/memory.h"
#include "shared/command/quote.h"

#include <string.h>
#include <unistd.h>

EMBED(page_style, EMBEDDED "/page.css");
EMBED(page_script, EMBEDDED "/page.js");
EMBED(marks_script, EMBEDDED "/marks.js");
EMBED(painter_script, EMBEDDED "/painter.js");
EMBED(player_script, EMBEDDED "/player.js");

enum { CLOSING_BYTES = 8000 }; /* kept for the headings and links that follow the last large item */

bool page_begin(page *report, const output_folder *folder, page_head head)
{
    const char *title = head.config ? weir_config_get(head.config, "report.title") : NULL;
    const char *notes = head.config ? weir_config_get(head.config, "report.notes") : NULL;
    title = title && *title ? title : head.title;
    *report = (page){folder, folder_create(folder, head.file), head.budget, false};
    FILE *file = report->output.stream;
    if (!file)
        return false;
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          file);
    quote_html(file, title);
    fprintf(file, "</title>\n<style>\n%s</style>\n<script>\n%s%s%s%s</script></head>\n", page_style, page_script,
            painter_script, marks_script, player_script);
    fprintf(file, "<body><header><p class=\"maker\">weir %s</p><h1>", weir_version());
    quote_html(file, title);
    fputs("</h1><p>", file);
    quote_html(file, head.summary);
    fputs("</p></header>\n<nav></nav><main>\n", file);
    if (notes && *notes) {
        fputs("<p class=\"remarks\">", file);
        quote_html(file, notes);
        fputs("</p>\n", file);
    }
    return true;
}

void page_note(page *report, const char *text)
{
    fputs("<p class=\"note\">", report->output.stream);
    quote_html(report->output.stream, text);
    fputs("</p>\n", report->output.stream);
}

void page_section(page *report, const char *heading, const char *introduction)
{
    fputs(report->in_section ? "</section>\n<section><h2>" : "<section><h2>", report->output.stream);
    quote_html(report->output.stream, heading);
    fputs("</h2>\n", report->output.stream);
    if (introduction)
        page_note(report, introduction);
    report->in_section = true;
}

size_t page_room(const page *report)
{
    size_t used = (size_t)ftell(report->output.stream) + CLOSING_BYTES;
    return report->budget > used ? report->budget - used : 0;
}

void page_links(page *report, const char *name, bool drawn)
{
    FILE *file = report->output.stream;
    if (drawn)
        fprintf(file, "<a href=\"%s.svg\">SVG</a> ", name);
    fprintf(file, "<a href=\"%s.csv\">CSV</a> <a href=\"%s.gp\">gnuplot</a>", name, name);
}

void page_figure(page *report, figure about, bool drawn)
{
    const char *stem = phrase("%s/%s", report->folder->path, about.name);
    if (access(phrase("%s.csv", stem), F_OK) != 0)
        return; /* there was nothing to draw */
    FILE *file = report->output.stream;
    size_t bytes = 0;
    char *svg = drawn ? load_file(phrase("%s.svg", stem), &bytes) : NULL;
    /* As an image, an SVG keeps its ids to itself and runs nothing. A third of the budget is left for what follows. */
    if (svg && bytes * 4 / 3 + report->budget / 3 < page_room(report)) {
        fputs("<figure><img alt=\"", file);
        quote_html(file, about.title);
        g_autofree char *encoded = g_base64_encode((const unsigned char *)svg, bytes);
        fprintf(file, "\" src=\"data:image/svg+xml;base64,%s\">", encoded);
    } else {
        fputs("<figure><h3>", file);
        quote_html(file, about.title);
        fputs("</h3>", file);
        page_note(report,
                  svg ? "Left out to keep this page within --report-size."
                      : "Not drawn: gnuplot is missing or failed. On Debian or Ubuntu: sudo apt install gnuplot");
    }
    free(svg);
    fputs("<figcaption>", file);
    page_links(report, about.name, drawn);
    fputs("</figcaption></figure>\n", file);
}

bool page_end(page *report)
{
    fputs(report->in_section ? "</section></main></body></html>\n" : "</main></body></html>\n", report->output.stream);
    return folder_finish(report->folder, report->output);
}
