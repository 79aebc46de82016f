/* The frame of a report: one HTML file that needs no other. */
#ifndef WEIR_PAGE_H
#define WEIR_PAGE_H

#include "shared/report/figure.h"

typedef struct page {
    const output_folder *folder;
    output_file output; /* write the body to its stream, and users' text through quote_html */
    size_t budget;      /* bytes */
    bool in_section;
} page;

typedef struct page_head {
    const char *file, *title, *summary;
    const weir_config *config; /* its [report] may give another title, and notes; or NULL */
    size_t budget;
} page_head;

/* Starts a page in a claimed folder. All texts are plain text. */
bool page_begin(page *report, const output_folder *folder, page_head head);
void page_section(page *report, const char *heading, const char *introduction); /* the latter may be NULL */
void page_note(page *report, const char *text);
/* Shows a figure, with links to its files; only the links if it was not drawn or would take too much of the budget. */
void page_figure(page *report, figure about, bool drawn);
void page_links(page *report, const char *name, bool drawn);
size_t page_room(const page *report); /* what is left of the budget */
bool page_end(page *report);

#endif
